// iglp_opt(0): two LDS accesses after each MFMA.
#include "strategies/strategies.h"

const char *strategy_small_gemm(Plan *plan, void *context) {
  (void)context;
  uint32_t mfma_count = plan_count(plan, CLASS_MFMA);
  // Three times as many, so that an MFMA which waits for reads still finds a slot after them.
  for (uint32_t i = 0; i < 3 * mfma_count; i++) {
    plan_append(plan, 0, CLASS_MFMA, 1);
    plan_append(plan, 0, CLASS_DS, 2)->paced = true;
  }
  return mfma_count ? NULL : NO_MATRIX_INSTRUCTION;
}
