#include "execute/execute.h"

#include "execute/alu/alu.h"
#include "execute/barrier.h"
#include "execute/flights.h"
#include "execute/memory/access.h"

#include <inttypes.h>

// A wave that polls for another's store must let the other run.
enum { LONGEST_TURN = 1 << 18 };

static Visits *visits_at(Execution *execution, Place place) {
  Visits **visits = &execution->visits[place.routine->number];
  if (!*visits)
    *visits = NEW(execution->arena, Visits, place.routine->function->instructions.count);
  return &(*visits)[place.index];
}

// Code that is no kernel may end by running off its end, or by returning to a caller that it lacks.
static void jump(Execution *execution, Wave *wave, uint64_t address, bool may_end) {
  const Instruction *from = place_action(wave->place)->instruction;
  Place place = program_place(execution->program, address);
  if (place.routine)
    wave->place = place;
  else if (may_end)
    wave->end = from;
  else
    execution_stop(execution, FINDING_BOUNDS, from, NULL,
                   "wave %u goes to address 0x%" PRIx64 ", where the file has no instruction",
                   wave->number, address);
}

static void advance(Execution *execution, Wave *wave, bool is_snippet) {
  const Routine *routine = wave->place.routine;
  if (wave->place.index + 1 < routine->function->instructions.count)
    wave->place.index++;
  else
    jump(execution, wave, routine->ends[wave->place.index], is_snippet);
}

// Returns whether it has set the wave's place.
static bool transfer_control(Execution *execution, Wave *wave, const Action *action,
                             bool is_snippet) {
  Registers *registers = &wave->registers;
  uint64_t next = wave->place.routine->ends[wave->place.index];
  uint64_t direct = wave->place.routine->targets[wave->place.index];
  uint64_t value = term_scalar(registers, &action->sources[0]);
  if (action->verb == VERB_BRANCH && !value != action->inverts)
    return false;
  if (action->verb == VERB_CALL || action->verb == VERB_GET_PC)
    term_write(registers, &action->result, 1, &next);
  if (action->verb == VERB_GET_PC)
    return false;
  jump(execution, wave,
       direct         ? direct
       : action->then ? next + value
                      : value,
       is_snippet && action->verb != VERB_CALL);
  return true;
}

static void move_data(Execution *execution, Wave *wave, const Action *action, Visits *visits) {
  if (verb_is_access(action->verb)) {
    access_execute(execution, wave, visits);
    return;
  }
  if (execution->checks && action->instruction->opcode->kind > KIND_MATRIX)
    flights_expect(execution, wave, action, flight_issue(execution, wave, action, false));
  alu_execute(&wave->registers, action);
}

// Returns whether the wave's turn goes on.
static bool step(Execution *execution, Wave *wave, const Watcher *watcher, bool is_snippet) {
  Action spare;
  const Instruction *instruction = place_action(wave->place)->instruction;
  const Action *action = action_resolve(&wave->registers, place_action(wave->place), &spare);
  Visits *visits = visits_at(execution, wave->place);
  visits->count++;
  visits->waves |= 1U << wave->number;
  execution->steps++;
  if (!action) {
    execution_stop(execution, FINDING_BOUNDS, instruction, NULL,
                   "wave %u indexes a register out of bounds", wave->number);
    return false;
  }
  if (execution->checks)
    flights_check(execution, wave, action);
  switch (action->verb) {
  case VERB_NONE:
    if (execution->checks && instruction->opcode->kind == KIND_GLOBAL)
      flight_issue(execution, wave, action, false);
    break;
  case VERB_BRANCH:
  case VERB_JUMP:
  case VERB_CALL:
  case VERB_GET_PC:
    if (transfer_control(execution, wave, action, is_snippet))
      return !wave->end;
    break;
  case VERB_END:
    wave->end = instruction;
    return false;
  case VERB_TRAP:
    execution_stop(execution, FINDING_BOUNDS, instruction, NULL, "wave %u traps", wave->number);
    return false;
  case VERB_UNKNOWABLE:
    execution_stop(execution, FINDING_UNMODELLED, instruction, NULL,
                   "this cannot be executed, and no scramble can stand in for it");
    return false;
  case VERB_WAIT:
    flights_wait(execution, wave, action);
    break;
  case VERB_BARRIER:
  case VERB_SIGNAL:
    barrier_arrive(wave, instruction);
    wave->is_waiting = action->verb == VERB_BARRIER;
    break;
  case VERB_AWAIT:
    wave->is_waiting = true;
    break;
  case VERB_SLEEP:
    break;
  default:
    if (watcher)
      watcher->before(watcher->context, execution, wave, action);
    move_data(execution, wave, action, visits);
    if (watcher)
      watcher->after(watcher->context, execution, wave, action);
  }
  wave->latest = instruction;
  advance(execution, wave, is_snippet);
  return !wave->is_waiting && !wave->end && action->verb != VERB_SLEEP;
}

// The branch that has run most often is the one that keeps the loop going.
static void stop_endless(Execution *execution, const Wave *wave, uint32_t most_steps) {
  Place busiest = wave->place;
  uint32_t most = 0;
  for (Place place = {wave->place.routine, 0};
       place.index < place.routine->function->instructions.count; place.index++) {
    uint32_t count = visits_at(execution, place)->count;
    uint64_t target = place.routine->targets[place.index];
    if (target && target <= place.routine->addresses[place.index] && count > most) {
      busiest = place;
      most = count;
    }
  }
  execution_stop(execution, FINDING_ENDLESS, place_action(busiest)->instruction,
                 "if an argument sets the number of trips, make it smaller with --arg",
                 "this loop may be endless: it has not ended at the limit of %u steps", most_steps);
}

void execute(Execution *execution, uint32_t most_steps, const Watcher *watcher) {
  bool is_snippet = !execution->waves->place.routine->function->is_kernel;
  for (bool has_run = true; has_run && !execution->is_stopped;) {
    has_run = false;
    for (uint32_t i = 0; i < execution->wave_count && !execution->is_stopped; i++) {
      Wave *wave = &execution->waves[i];
      if (wave->end || wave->is_waiting)
        continue;
      has_run = true;
      uint32_t last = MINIMUM(execution->steps + LONGEST_TURN, most_steps);
      while (execution->steps < last && step(execution, wave, watcher, is_snippet) &&
             !execution->is_stopped)
        ;
      if (execution->steps >= most_steps && !wave->end)
        stop_endless(execution, wave, most_steps);
    }
    barrier_release(execution);
  }
  for (uint32_t i = 0; i < execution->wave_count; i++)
    if (!execution->waves[i].end)
      execution_stop(execution, FINDING_BARRIER, execution->waves[i].latest, NULL,
                     "wave %u waits for ever at this barrier, which some wave never signals", i);
}
