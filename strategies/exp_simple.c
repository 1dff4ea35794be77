// iglp_opt(3): one transcendental after each MFMA.
#include "strategies/strategies.h"

const char *strategy_exp_simple(Plan *plan, void *context) {
  (void)context;
  uint32_t mfma_count = plan_count(plan, CLASS_MFMA);
  for (uint32_t i = 0; i < 3 * mfma_count; i++) {
    plan_append(plan, 0, CLASS_MFMA, 1);
    plan_append(plan, 0, CLASS_TRANS, 1)->paced = true;
  }
  return mfma_count ? NULL : NO_MATRIX_INSTRUCTION;
}
