#include "execute/memory/races.h"

#include "execute/flights.h"

#include <string.h>

// One instruction of one wave. Number 0 stands for none.
typedef struct Visit {
  Flight flight;
  uint8_t wave, touch;
} Visit;

// The sets are of waves.
typedef struct Byte {
  uint32_t write;
  uint32_t users;   // that have touched it since, each last by its entry in `uses`
  uint32_t twins;   // that wrote the same value at the same time, which harms nobody
  uint32_t atomics; // those of the users that changed it
} Byte;

typedef struct Shadow {
  LIST(Visit) visits;
  Byte *bytes;
  uint32_t *uses;   // by byte, then by wave
  uint32_t cleared; // a visit that is known to come before the current one
} Shadow;

Shadow *races_create(const Execution *execution) {
  Arena *arena = execution->arena;
  Shadow *shadow = NEW(arena, Shadow, 1);
  shadow->bytes = NEW(arena, Byte, execution->lds_bytes);
  shadow->uses = NEW(arena, uint32_t, (size_t)execution->lds_bytes * execution->wave_count);
  APPEND(arena, &shadow->visits, (Visit){0});
  return shadow;
}

void races_begin(Execution *execution, const Wave *wave, Flight flight, Touch touch) {
  Shadow *shadow = execution->shadow;
  APPEND(execution->arena, &shadow->visits, (Visit){flight, (uint8_t)wave->number, (uint8_t)touch});
  shadow->cleared = 0;
}

static const Visit *current_visit(const Shadow *shadow) {
  return &shadow->visits.items[shadow->visits.count - 1];
}

static bool is_copy(const Visit *visit) {
  return visit->flight.queue == QUEUE_LOAD || visit->flight.queue == QUEUE_ASYNC;
}

// What the current wave knows of the progress of the visit's.
static const Progress *known_progress(const Execution *execution, const Visit *visit) {
  const Wave *own = &execution->waves[current_visit(execution->shadow)->wave];
  const Wave *other = &execution->waves[visit->wave];
  return other == own ? &own->progress : &other->at_barriers[own->passed % KEPT_BARRIERS];
}

// LDS serves a wave's accesses in order. Only a copy from global memory can be overtaken.
static bool comes_before(const Execution *execution, uint32_t number) {
  Shadow *shadow = execution->shadow;
  if (!number || number == shadow->cleared)
    return true;
  const Visit *visit = &shadow->visits.items[number], *current = current_visit(shadow);
  bool is_in_order = visit->wave == current->wave &&
                     (!is_copy(visit) || visit->flight.queue == current->flight.queue);
  if (!is_in_order && !flight_has_landed(known_progress(execution, visit), visit->flight))
    return false;
  shadow->cleared = number;
  return true;
}

static const char *verb_of(const Visit *visit) {
  static const char *const verbs[] = {"reads", "writes", "updates"};
  return is_copy(visit) ? "fills" : verbs[visit->touch];
}

static void report(Execution *execution, uint32_t number, uint32_t address) {
  Arena *arena = execution->arena;
  Shadow *shadow = execution->shadow;
  const Visit *visit = &shadow->visits.items[number], *current = current_visit(shadow);
  const Progress *progress = known_progress(execution, visit);
  bool is_own = visit->wave == current->wave;
  shadow->cleared = number;
  Finding *finding = execution_find(execution, is_own ? FINDING_LATE : FINDING_RACE,
                                    current->flight.instruction, visit->flight.instruction);
  if (!finding)
    return;
  const char *start =
      arena_format(arena, "wave %u %s LDS byte %u", current->wave, verb_of(current), address);
  uint32_t line = visit->flight.instruction->location.line;
  if (is_own) {
    finding->message = arena_format(arena, "%s, whose load no wait has forced", start);
    finding->mend = arena_format(arena, "put `%s` before it",
                                 flight_wait_needed(execution, progress, visit->flight));
  } else if (visit->flight.number <= progress->issued[visit->flight.queue]) {
    finding->message = arena_format(
        arena, "%s while wave %u still %s it: no wait forced line %u before the barrier", start,
        visit->wave, verb_of(visit), line);
    finding->mend = arena_format(arena, "put `%s` before the barrier at line %u",
                                 flight_wait_needed(execution, progress, visit->flight),
                                 progress->barrier->location.line);
  } else {
    finding->message = arena_format(arena, "%s, and wave %u %s it with no barrier between them",
                                    start, visit->wave, verb_of(visit));
    finding->mend =
        "between the two, wait for the one that must come first, and then put a barrier";
  }
}

static void check_users(Execution *execution, uint32_t address, uint32_t users) {
  const uint32_t *uses = &execution->shadow->uses[(size_t)address * execution->wave_count];
  FOR_EACH_LANE (wave, users)
    if (!comes_before(execution, uses[wave]))
      report(execution, uses[wave], address);
}

void races_touch(Execution *execution, uint32_t address, uint32_t size, const uint8_t *data) {
  Shadow *shadow = execution->shadow;
  const Visit *current = current_visit(shadow);
  uint32_t own = 1U << current->wave;
  bool is_same = data && memcmp(data, execution->lds + address, size) == 0;
  for (uint32_t at = address; at < address + size; at++) {
    Byte *byte = &shadow->bytes[at];
    bool writes = current->touch == TOUCH_WRITE;
    if (!comes_before(execution, byte->write)) {
      if (is_same && shadow->visits.items[byte->write].wave != current->wave) {
        byte->twins |= own;
        writes = false;
      } else if (current->touch != TOUCH_READ || !(byte->twins & own)) {
        report(execution, byte->write, at);
      }
    }
    if (writes)
      check_users(execution, at, byte->users & ~own);
    else if (current->touch != TOUCH_WRITE)
      check_users(
          execution, at,
          ~own & (current->touch == TOUCH_READ ? byte->atomics : byte->users & ~byte->atomics));
    if (writes) {
      *byte = (Byte){.write = shadow->visits.count - 1};
      continue;
    }
    shadow->uses[(size_t)at * execution->wave_count + current->wave] = shadow->visits.count - 1;
    byte->users |= own;
    byte->atomics = (byte->atomics & ~own) | (current->touch == TOUCH_ATOMIC ? own : 0);
  }
}
