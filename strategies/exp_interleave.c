// iglp_opt(2), for any loop in which exponentials feed MFMAs. The work falls into rounds: some
// exponentials, and the MFMAs that need no later ones. Each round's exponentials are spread between
// the MFMAs of the round before. The arithmetic around them follows by its dependences.
#include "strategies/strategies.h"

typedef struct Round {
  Word *exps, *mfmas;
  uint32_t exp_count, mfma_count;
} Round;

typedef struct Work {
  Plan *plan;
  Reach reach;
  Word *exps, *mfmas; // those in no round yet
} Work;

// Keeps the exponentials that reach an MFMA, and the MFMAs that they reach.
static void keep_connected(Work *work) {
  const Reach *reach = &work->reach;
  FOR_EACH_BIT (exp, work->exps, reach->words)
    if (!bitset_intersects(reach_descendants(reach, exp), work->mfmas, reach->words))
      bitset_remove(work->exps, exp);
  FOR_EACH_BIT (mfma, work->mfmas, reach->words)
    if (!bitset_intersects(reach_ancestors(reach, mfma), work->exps, reach->words))
      bitset_remove(work->mfmas, mfma);
}

// The first of the MFMAs that need the fewest further exponentials, or NONE.
static uint32_t cheapest_mfma(const Work *work) {
  const Reach *reach = &work->reach;
  uint32_t cheapest = NONE;
  uint32_t fewest = NONE;
  FOR_EACH_BIT (mfma, work->mfmas, reach->words) {
    if (bitset_intersects(reach_ancestors(reach, mfma), work->mfmas, reach->words))
      continue;
    uint32_t needed = bitset_count_common(reach_ancestors(reach, mfma), work->exps, reach->words);
    if (needed < fewest) {
      fewest = needed;
      cheapest = mfma;
    }
  }
  return cheapest;
}

static Round next_round(Work *work, uint32_t first_mfma) {
  const Reach *reach = &work->reach;
  Round round = {.exps = bitset_create(work->plan->arena, reach->count),
                 .mfmas = bitset_create(work->plan->arena, reach->count)};
  for (uint32_t i = 0; i < reach->words; i++)
    round.exps[i] = work->exps[i] & reach_ancestors(reach, first_mfma)[i];
  bitset_subtract(work->exps, round.exps, reach->words);
  FOR_EACH_BIT (mfma, work->mfmas, reach->words)
    if (!bitset_intersects(reach_ancestors(reach, mfma), work->exps, reach->words))
      bitset_add(round.mfmas, mfma);
  bitset_subtract(work->mfmas, round.mfmas, reach->words);
  round.exp_count = bitset_count(round.exps, reach->words);
  round.mfma_count = bitset_count(round.mfmas, reach->words);
  return round;
}

// How many of a round's MFMAs must issue before the next round's exponentials can.
static uint32_t mfmas_feeding(const Work *work, const Round *round, const Round *next) {
  uint32_t count = 0;
  FOR_EACH_BIT (mfma, round->mfmas, work->reach.words)
    count +=
        bitset_intersects(reach_descendants(&work->reach, mfma), next->exps, work->reach.words);
  return count;
}

static void append(Plan *plan, uint32_t mask, uint32_t count, const Word *among) {
  if (count)
    plan_append(plan, 0, mask, count)->among = among;
}

static void append_overlap(const Work *work, const Round *round, const Round *next) {
  uint32_t feeding = mfmas_feeding(work, round, next);
  uint32_t leading = MAXIMUM(feeding, 1);
  uint32_t gaps = round->mfma_count - leading + 1;
  for (uint32_t gap = 0; gap < gaps; gap++) {
    append(work->plan, CLASS_MFMA, gap ? 1 : leading, round->mfmas);
    // Rounded up, so that the last exponential has time to finish.
    uint32_t done = (next->exp_count * gap + gaps - 1) / gaps;
    uint32_t due = (next->exp_count * (gap + 1) + gaps - 1) / gaps;
    append(work->plan, CLASS_TRANS, due - done, next->exps);
  }
}

static const char *append_rounds(Work *work) {
  Plan *plan = work->plan;
  if (!plan_count(plan, CLASS_MFMA))
    return NO_MATRIX_INSTRUCTION;
  if (!plan_count(plan, CLASS_TRANS))
    return "the region has no exponential or other transcendental";
  keep_connected(work);
  uint32_t mfma = cheapest_mfma(work);
  if (mfma == NONE)
    return "no exponential or other transcendental feeds a matrix instruction";
  Round round = next_round(work, mfma);
  append(plan, CLASS_TRANS, round.exp_count, round.exps);
  while ((mfma = cheapest_mfma(work)) != NONE) {
    Round next = next_round(work, mfma);
    append_overlap(work, &round, &next);
    round = next;
  }
  append(plan, CLASS_MFMA, round.mfma_count, round.mfmas);
  return NULL;
}

const char *strategy_exp_interleave(Plan *plan, void *context) {
  (void)context;
  if (plan->as_llvm)
    return strategy_exp_interleave_as_llvm(plan);
  Arena *scratch = arena_scratch(plan->arena);
  Work work = {plan, reach_create(scratch, &plan->region->dag),
               plan_matching(scratch, plan, CLASS_TRANS), plan_matching(scratch, plan, CLASS_MFMA)};
  const char *declined = append_rounds(&work);
  arena_destroy(scratch);
  return declined;
}
