// Whether `auto`'s orders gain anything on the whole CU. The search times each region by an
// estimate, and with only a part of a long trip, so a loop's regions are judged together here.
#ifndef IGLP_DRIVER_COMPILER_DRAFT_GAINS_H
#define IGLP_DRIVER_COMPILER_DRAFT_GAINS_H

#include "driver/compiler/draft/draft.h"

// Before the search: tells the tasks of each loop whether the compiler's orders are at its limit.
void gains_survey(Draft *draft);

// Takes back the optional orders of each loop that they do not make quicker.
void gains_judge(Draft *draft);

// Gives the results the clocks of their whole trip, and each loop one note.
void gains_explain(Draft *draft);

// Whether the results leave an innermost loop noticeably above its busiest unit.
bool gains_are_left(Draft *draft);

// The trip of a loop that has only this task, in its result's order.
int32_t gains_trip_clocks(Draft *draft, uint32_t task);

// What a SIMD takes for one trip of each innermost loop, with the results' orders in that launch.
int64_t gains_simd_clocks(Draft *draft, Launch launch);
// The same with their baselines, in the draft's own launch.
int64_t gains_baseline_simd_clocks(Draft *draft);

// Whether a trip of these clocks, of the region's loop, is too near its busiest unit to search.
bool gains_are_exhausted(Arena *arena, const Machine *machine, const Region *region,
                         int32_t clocks);

// Whether a change of the region's loop is worth having.
bool gains_are_real(const Machine *machine, const Region *region, int32_t before, int32_t after);

// Nobody asked for this order, and LLVM's is as safe.
bool gains_is_optional(const RegionResult *result);

#endif
