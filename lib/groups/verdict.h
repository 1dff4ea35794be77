// Whether each constraint came true, and if not, why.
#ifndef IGLP_GROUPS_VERDICT_H
#define IGLP_GROUPS_VERDICT_H

#include "groups/cause.h"
#include "groups/solvers/solve.h"

typedef enum Outcome { OUTCOME_MET, OUTCOME_PARTLY_MET, OUTCOME_NOT_APPLIED } Outcome;

typedef struct Verdict {
  const char *subject;
  Location location;
  Outcome outcome;
  Cause cause;
  bool is_barrier;
  uint64_t requested, achieved; // slots; of a barrier, the instructions that may not cross it
  const char *explanation;      // of the cause, with the instructions behind it; NULL if met
} Verdict;

typedef LIST(Verdict) VerdictList;

// One verdict for each constraint, judged on `order`. If the scheduler broke some of the solution's
// edges to save registers, `pressure_reason` says why; otherwise it is NULL.
VerdictList verdicts_judge(Arena *arena, const Plan *plan, const Solution *solution,
                           const uint32_t *order, const char *pressure_reason);

// Lowers the verdicts on `order` where the region's final instructions, after register allocation,
// no longer show what it achieved. Spill code and accumulator moves fill no slot.
void verdicts_confirm(Arena *arena, VerdictList *verdicts, const Plan *plan,
                      const Solution *solution, const uint32_t *order,
                      const Instruction *const *final, uint32_t final_count);

// One sentence: the subject, the outcome, requested against achieved, and the cause.
const char *verdict_describe(Arena *arena, const Verdict *verdict);

const char *outcome_name(Outcome outcome);
const char *cause_name(Cause cause);

#endif
