// Builds a loop of LDS reads and MFMAs, and schedules it with a strategy of its own: each read is
// issued two MFMAs ahead of the one that needs it.
#include <iglp/iglp.h>

#include <stdio.h>

enum { PAIRS = 6, LEAD = 2 };

// An MFMA must need the read of an earlier group.
static bool needs_read(const iglp_trial *trial, uint32_t node, void *read_group) {
  uint32_t count;
  const uint32_t *reads = iglp_trial_members(trial, *(const uint32_t *)read_group, &count);
  return count == 0 || iglp_trial_reaches(trial, reads[0], node);
}

static const char *read_ahead(iglp_plan *plan, const iglp_region *region, void *data) {
  uint32_t *read_groups = data;
  uint32_t mfmas = 0;
  for (uint32_t node = 0; node < iglp_region_size(region); node++)
    mfmas += (iglp_region_classes(region, node) & IGLP_MFMA) != 0;
  if (mfmas > PAIRS)
    return "the loop is too long";
  for (uint32_t i = 0; i < mfmas + LEAD; i++) {
    if (i < mfmas)
      read_groups[i] = iglp_plan_add_group(plan, IGLP_DS_READ, 1, 0);
    if (i >= LEAD) {
      iglp_plan_add_group(plan, IGLP_MFMA, 1, 0);
      iglp_plan_add_rule(plan, needs_read, &read_groups[i - LEAD]);
    }
  }
  return NULL;
}

static iglp_status build_loop(iglp_context *context, const iglp_region **region) {
  iglp_builder *builder = iglp_builder_create(context, "gfx942", true);
  const iglp_operand address = {IGLP_VGPR, 0, 1}, sum = {IGLP_AGPR, 1, 4};
  for (int64_t i = 0; i < PAIRS; i++) {
    const iglp_operand fragment = {IGLP_VGPR, 2 + i, 2}, offset = {IGLP_IMMEDIATE, 512 * i, 0};
    iglp_builder_instruction(builder, "ds_read_b64", (iglp_operand[]){fragment, address, offset}, 3,
                             1);
    iglp_builder_instruction(builder, "v_mfma_f32_16x16x16_f16",
                             (iglp_operand[]){sum, fragment, fragment, sum}, 4, 1);
  }
  return iglp_builder_finish(builder, region);
}

int main(void) {
  iglp_context *context = iglp_context_create();
  if (!context)
    return 1;
  const iglp_region *region;
  iglp_result *result;
  uint32_t read_groups[PAIRS];
  bool done = build_loop(context, &region) == IGLP_OK &&
              iglp_set_strategy(context, "read-ahead", read_ahead, read_groups) == IGLP_OK &&
              iglp_schedule(context, region, &result) == IGLP_OK;
  for (uint32_t i = 0; iglp_diagnostic_at(context, i); i++)
    fprintf(stderr, "%s\n", iglp_diagnostic_at(context, i)->text);
  if (done) {
    printf("order: ");
    for (uint32_t i = 0; i < iglp_region_size(region); i++)
      putchar(iglp_region_classes(region, iglp_result_order(result)[i]) & IGLP_MFMA ? 'M' : 'R');
    printf("\n%s\n", iglp_result_verdict_at(result, 0)->text);
    printf("modelled clocks: %u before, %u after\n", iglp_result_clocks_before(result),
           iglp_result_clocks_after(result));
  }
  iglp_context_destroy(context);
  return !done;
}
