#include "choose/rating.h"

#include "analysis/analyze.h"
#include "analysis/check.h"

Rating rating_untimed(const Function *function) {
  Rating rating = {0};
  for (uint32_t i = 0; i < function->blocks.count; i++) {
    const Block *block = &function->blocks.items[i];
    for (uint32_t j = block->first; j < block->end; j++) {
      const Opcode *opcode = function->instructions.items[j].opcode;
      rating.has_matrix_loop |= opcode->kind == KIND_MATRIX && block->loop != NONE;
      rating.has_calls |= opcode_has(opcode, TRAIT_CALL);
    }
  }
  return rating;
}

// Where all matrix work lies in outer loops, the one with the most of it stands in.
static const Stretch *hot_loop(const Analysis *analysis) {
  const Stretch *hot = analysis->hot;
  for (uint32_t i = 0; !analysis->hot && i < analysis->stretches.count; i++) {
    const Stretch *stretch = &analysis->stretches.items[i];
    if (stretch->loop && stretch->timeline.matrix_clocks > (hot ? hot->timeline.matrix_clocks : 0))
      hot = stretch;
  }
  return hot;
}

// Registers that allow more waves than a launch of known size can have are worth nothing.
static uint32_t usable_occupancy(const Analysis *analysis) {
  const Occupancy *launch = &analysis->launch;
  bool known = launch->waves_basis == BASIS_GIVEN ||
               (launch->workgroup_basis == BASIS_GIVEN && launch->lds_basis == BASIS_GIVEN);
  return known ? MINIMUM(analysis->occupancy, analysis_simd_waves(analysis, launch->launch))
               : analysis->occupancy;
}

static void time_function(Arena *arena, const Machine *machine, const Function *function,
                          uint32_t grading, Rating *rating) {
  Analysis analysis = analyze_function(arena, machine, function, false);
  const Stretch *hot = hot_loop(&analysis);
  if (hot) {
    rating->clocks = analysis_simd_clocks(&analysis, hot->timeline.clocks);
    rating->matrix_clocks = hot->timeline.matrix_clocks;
  }
  rating->is_timed = true;
  for (uint32_t i = 0; i < analysis.stretches.count; i++) {
    const Stretch *stretch = &analysis.stretches.items[i];
    if (stretch != hot && stretch->loop && !stretch->innermost)
      continue;
    rating->is_timed &= !stretch->too_long;
    rating->all_clocks += analysis_simd_clocks(&analysis, stretch->timeline.clocks);
  }
  rating->waves = analysis.launch.launch.waves;
  rating->occupancy = usable_occupancy(&analysis);
  rating->errors =
      findings_count(check_function(arena, machine, function, grading), SEVERITY_ERROR);
}

Rating *rating_of_functions(Arena *arena, const Machine *machine, const Assembly *assembly) {
  uint32_t count = assembly->functions.count;
  Rating *ratings = NEW(arena, Rating, count);
  bool has_calls = false;
  for (uint32_t i = 0; i < count; i++) {
    ratings[i] = rating_untimed(assembly->functions.items[i]);
    has_calls |= ratings[i].has_calls;
  }
  for (uint32_t i = 0; i < count; i++)
    if (ratings[i].has_matrix_loop || has_calls)
      time_function(arena, machine, assembly->functions.items[i], check_grading(assembly),
                    &ratings[i]);
  return ratings;
}

const char *rating_harm(const Rating *rating, const Rating *own) {
  if (!rating->is_timed || !own->is_timed || rating->has_matrix_loop != own->has_matrix_loop)
    return "it cannot be compared";
  if (rating->has_calls && !own->has_calls)
    return "it makes a call";
  if (rating->errors > own->errors)
    return "it lacks a wait or a nop";
  if (rating->scratch_bytes > own->scratch_bytes)
    return "more scratch";
  if (rating->waves < own->waves || rating->occupancy < own->occupancy)
    return "fewer waves";
  // A trip that does less matrix work is not faster for that.
  if (rating->clocks > own->clocks || rating->all_clocks > own->all_clocks ||
      (int64_t)rating->clocks * own->matrix_clocks > (int64_t)own->clocks * rating->matrix_clocks)
    return "more clocks";
  return NULL;
}

bool rating_is_better(const Rating *rating, const Rating *other) {
  if (rating->errors != other->errors)
    return rating->errors < other->errors;
  if (rating->clocks != other->clocks)
    return rating->clocks < other->clocks;
  if (rating->all_clocks != other->all_clocks)
    return rating->all_clocks < other->all_clocks;
  return rating->scratch_bytes < other->scratch_bytes;
}
