#include "execute/outcome.h"

static uint32_t matrix_count(const Function *function, const Loop *loop) {
  uint32_t count = 0;
  for (uint32_t i = 0; loop->innermost && i < loop->blocks.count; i++) {
    const Block *block = &function->blocks.items[loop->blocks.items[i]];
    for (uint32_t k = block->first; k < block->end; k++)
      count += function->instructions.items[k].opcode->kind == KIND_MATRIX;
  }
  return count;
}

static uint32_t trips_of(const Function *function, const Loop *loop, const Visits *visits,
                         bool of_matrix) {
  uint32_t most = 0;
  for (uint32_t i = 0; i < loop->blocks.count; i++) {
    const Block *block = &function->blocks.items[loop->blocks.items[i]];
    for (uint32_t k = block->first; k < block->end; k++)
      if (visits[k].count &&
          (!of_matrix || function->instructions.items[k].opcode->kind == KIND_MATRIX))
        most = MAXIMUM(most, visits[k].count / (uint32_t)__builtin_popcount(visits[k].waves));
  }
  return most;
}

// A matrix loop may also be one that has other loops in it.
static void add_reach(const Function *function, const Visits *visits, Reach *reach) {
  uint32_t hot = function_hot_loop(function);
  uint32_t most = hot == NONE ? 0 : matrix_count(function, &function->loops.items[hot]);
  bool has_matrix = false;
  for (uint32_t b = 0; b < function->blocks.count; b++) {
    const Block *block = &function->blocks.items[b];
    for (uint32_t i = block->first; i < block->end; i++) {
      reach->covered += visits[i].count > 0;
      has_matrix |=
          block->loop != NONE && function->instructions.items[i].opcode->kind == KIND_MATRIX;
    }
  }
  if (reach->has_matrix_loop)
    return;
  *reach = (Reach){has_matrix, has_matrix ? 0 : reach->trips, reach->covered};
  for (uint32_t i = 0; i < function->loops.count; i++)
    if (2 * matrix_count(function, &function->loops.items[i]) >= most)
      reach->trips =
          MAXIMUM(reach->trips, trips_of(function, &function->loops.items[i], visits, has_matrix));
}

Reach execution_reach(const Execution *execution, const Kernel *kernel) {
  Reach reach = {0};
  const FunctionList *functions = &execution->program->image->functions;
  for (uint32_t i = 0; i < functions->count; i++) {
    uint32_t number = (kernel->routine->number + i) % functions->count;
    if (execution->visits[number])
      add_reach(functions->items[number], execution->visits[number], &reach);
  }
  return reach;
}

static void add_routine(Arena *arena, const Routine *routine, const Visits *visits, Names *named,
                        RunOutcome *outcome) {
  const Function *function = routine->function;
  bool has_started = false; // the code that stands in for preloading is meant not to run
  for (uint32_t b = 0; b < function->blocks.count; b++) {
    const Block *block = &function->blocks.items[b];
    bool has_run = false;
    for (uint32_t i = block->first; i < block->end; i++) {
      const Action *action = &routine->actions[i];
      has_run |= visits[i].count > 0;
      if (visits[i].conflict.phases)
        APPEND(arena, &outcome->lds, (LdsSite){action->instruction, visits[i].conflict});
      if (!visits[i].count || (action->verb != VERB_SCRAMBLE && action->verb != VERB_SCRAMBLE_WIDE))
        continue;
      const char *stem = opcode_stem(arena, action->instruction->opcode);
      if (names_find(named, stem) == NONE)
        APPEND(arena, &outcome->scrambled, stem);
      names_set(named, stem, 0);
    }
    has_started |= has_run;
    if (has_started && !has_run && block->first < block->end)
      APPEND(arena, &outcome->unreached,
             (Unreached){block->name, function->instructions.items[block->first].location,
                         function->instructions.items[block->end - 1].location.line});
  }
}

RunOutcome execution_outcome(const Execution *execution, const Kernel *kernel) {
  RunOutcome outcome = {kernel, execution, .reach = execution_reach(execution, kernel)};
  Names named = {.arena = execution->arena};
  for (uint32_t i = 0; i < execution->program->image->functions.count; i++)
    if (execution->visits[i])
      add_routine(execution->arena, execution->program->routines[i], execution->visits[i], &named,
                  &outcome);
  return outcome;
}

uint32_t execution_errors(const Execution *execution) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < execution->findings.count; i++)
    count += execution->findings.items[i].severity == SEVERITY_ERROR;
  return count;
}
