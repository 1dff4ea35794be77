// iglp_opt(1), for a loop that reads LDS, multiplies, permutes the last trip's global data, writes
// it to LDS and reloads the same registers.
#include "strategies/strategies.h"

enum { SYNC_VECTOR = 0, SYNC_MEMORY = 1, LEADING_MFMAS = 4, LOAD_BITS = 128 };

typedef struct Census {
  uint32_t mfmas, reads, writes;
  uint32_t packed_writes; // those with a v_perm as a predecessor
  uint32_t shared_writes; // those of them that have their reloads in common with another
  Word *permutes, *loads;
  Word *leading_mfmas;
} Census;

// The loads that overwrite the sources of a write's permutes, in edge order and with repeats.
static IndexList reloads_of(Plan *plan, const Census *census, uint32_t write, bool *packed) {
  const Dag *dag = &plan->region->dag;
  IndexList reloads = {0};
  for (uint32_t i = 0; i < dag->predecessors[write].count; i++) {
    uint32_t permute = dag->predecessors[write].edges[i].from;
    if (!bitset_has(census->permutes, permute))
      continue;
    *packed = true;
    for (uint32_t k = 0; k < dag->successors[permute].count; k++)
      if (bitset_has(census->loads, dag->successors[permute].edges[k].to))
        APPEND(plan->arena, &reloads, dag->successors[permute].edges[k].to);
  }
  return reloads;
}

// Whether the write pairs up with an earlier one. `owner` holds a write + 1 for each load.
static bool pair_up(uint32_t write, IndexList reloads, uint32_t *owner, Word *paired) {
  for (uint32_t i = 0; i < reloads.count; i++) {
    if (!owner[reloads.items[i]]) {
      for (; i < reloads.count; i++)
        owner[reloads.items[i]] = write + 1;
      return false;
    }
    if (bitset_has(paired, owner[reloads.items[i]] - 1))
      return false;
  }
  if (!reloads.count)
    return false;
  bitset_add(paired, write);
  bitset_add(paired, owner[reloads.items[reloads.count - 1]] - 1);
  return true;
}

static void count_writes(Plan *plan, Census *census) {
  uint32_t *owner = NEW(plan->arena, uint32_t, plan->region->count);
  Word *paired = bitset_create(plan->arena, plan->region->count);
  for (uint32_t node = 0; node < plan->region->count; node++) {
    if (!node_matches(plan, node, CLASS_DS_WRITE) || node_matches(plan, node, CLASS_DS_READ))
      continue;
    bool packed = false;
    census->shared_writes +=
        2 * pair_up(node, reloads_of(plan, census, node, &packed), owner, paired);
    census->packed_writes += packed;
    census->writes++;
  }
}

static Census take_census(Plan *plan) {
  uint32_t count = plan->region->count;
  Census census = {.reads = plan_count(plan, CLASS_DS_READ),
                   .permutes = bitset_create(plan->arena, count),
                   .loads = plan_matching(plan->arena, plan, CLASS_VMEM_READ),
                   .leading_mfmas = bitset_create(plan->arena, count)};
  for (uint32_t node = 0; node < count; node++) {
    if (node_is_permute(plan, node))
      bitset_add(census.permutes, node);
    if (node_matches(plan, node, CLASS_MFMA) && census.mfmas++ < LEADING_MFMAS)
      bitset_add(census.leading_mfmas, node);
  }
  count_writes(plan, &census);
  return census;
}

static void append_mfma(Plan *plan) { plan_append(plan, SYNC_MEMORY, CLASS_MFMA, 1); }

// Returns the group of the write.
static uint32_t append_pack(Plan *plan, const Census *census) {
  uint32_t permutes = plan->groups.count;
  plan_append(plan, SYNC_MEMORY, CLASS_VALU, 4)->among = census->permutes;
  plan_add_rule(plan, (Rule){rule_packs, 0, NULL});
  plan_append(plan, SYNC_MEMORY, CLASS_DS_WRITE, 1);
  plan_add_rule(plan, (Rule){rule_follows, permutes, NULL});
  return permutes + 1;
}

// `write` is the group whose permutes free the registers, or NONE.
static void append_reload(Plan *plan, uint32_t write) {
  plan_append(plan, SYNC_MEMORY, CLASS_VMEM_READ, 4)->may_stay_short = true;
  if (write != NONE)
    plan_add_rule(plan, (Rule){rule_reloads, write, NULL});
  plan_add_rule(plan, (Rule){rule_fits_bits, LOAD_BITS, NULL});
  append_mfma(plan);
}

static void append_writes(Plan *plan, const Census *census) {
  for (uint32_t i = census->shared_writes; i < census->packed_writes; i++) {
    uint32_t write = append_pack(plan, census);
    append_reload(plan, write);
    append_reload(plan, write);
  }
  for (uint32_t i = census->packed_writes; i < census->writes; i++) {
    plan_append(plan, SYNC_MEMORY, CLASS_DS_WRITE, 1);
    append_reload(plan, NONE);
  }
  // Each round serves a pair, so half of these groups are spare.
  for (uint32_t i = 0; i < census->shared_writes; i++) {
    append_pack(plan, census);
    append_mfma(plan);
    uint32_t write = append_pack(plan, census);
    append_mfma(plan);
    append_reload(plan, write);
    append_reload(plan, write);
  }
}

const char *strategy_single_wave(Plan *plan, void *context) {
  (void)context;
  Census census = take_census(plan);
  if (!census.mfmas && !plan->as_llvm)
    return NO_MATRIX_INSTRUCTION;
  plan_append(plan, SYNC_MEMORY, CLASS_DS_READ, LEADING_MFMAS);
  plan_add_rule(plan, (Rule){rule_feeds, 0, census.leading_mfmas});
  append_mfma(plan);
  for (uint32_t i = LEADING_MFMAS; i < census.reads; i++) {
    plan_append(plan, SYNC_MEMORY, CLASS_DS_READ, 1);
    append_mfma(plan);
  }
  append_writes(plan, &census);
  for (uint32_t i = 0; census.packed_writes && i < census.mfmas; i++) {
    plan_append(plan, SYNC_VECTOR, CLASS_MFMA, 1);
    plan_append(plan, SYNC_VECTOR, CLASS_VALU, 2);
  }
  return NULL;
}
