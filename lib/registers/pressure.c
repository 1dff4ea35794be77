#include "registers/pressure.h"

#include <string.h>

// What one cell holds from a write to the next.
typedef struct Content {
  uint32_t writer; // NONE for what the region is entered with
  RegisterFile file;
  IndexList readers;
  bool live_out;
} Content;

typedef struct ContentTracker {
  Arena *arena;
  bool virtual_only;
  LIST(Content) contents;
  uint32_t *current; // for each cell, its content's index plus 1, or 0
} ContentTracker;

static Content *begin_content(ContentTracker *tracker, uint32_t cell, uint32_t writer,
                              RegisterFile file) {
  APPEND(tracker->arena, &tracker->contents, (Content){.writer = writer, .file = file});
  tracker->current[cell] = tracker->contents.count;
  return &tracker->contents.items[tracker->contents.count - 1];
}

static void track_read(ContentTracker *tracker, uint32_t node, uint32_t cell, RegisterFile file) {
  Content *content = tracker->current[cell] ? &tracker->contents.items[tracker->current[cell] - 1]
                                            : begin_content(tracker, cell, NONE, file);
  if (!content->readers.count || content->readers.items[content->readers.count - 1] != node)
    APPEND(tracker->arena, &content->readers, node);
}

static void track(ContentTracker *tracker, uint32_t node, const Instruction *instruction,
                  uint32_t flag) {
  for (uint32_t i = 0; i < instruction->operand_count; i++) {
    const Operand *operand = &instruction->operands[i];
    if (!(operand->flags & flag) || (tracker->virtual_only && !operand_is_virtual(operand)))
      continue;
    for (uint32_t cell = operand->cell; cell < operand->cell + operand->count; cell++) {
      if (flag == OPERAND_READ)
        track_read(tracker, node, cell, operand->file);
      else
        begin_content(tracker, cell, node, operand->file);
    }
  }
}

static bool die_together(const Value *value, const Content *content) {
  size_t bytes = value->readers.count * sizeof(uint32_t);
  return value->readers.count == content->readers.count &&
         memcmp(value->readers.items, content->readers.items, bytes) == 0;
}

static void add_content(Arena *arena, Values *values, const Content *content) {
  if (!content->readers.count && !content->live_out)
    return;
  pressure_add(content->writer == NONE ? &values->at_entry : &values->born[content->writer],
               content->file, 1);
  if (content->live_out)
    return;
  uint32_t count = values->list.count;
  if (!count || !die_together(&values->list.items[count - 1], content)) {
    IndexList readers = content->readers;
    readers.items = COPY(arena, uint32_t, readers.items, readers.count);
    APPEND(arena, &values->list, (Value){.readers = readers});
    for (uint32_t i = 0; i < readers.count; i++)
      APPEND(arena, &values->reads[readers.items[i]], count);
  }
  pressure_add(&values->list.items[values->list.count - 1].size, content->file, 1);
}

const Word *values_live_above(Arena *arena, const Region *region, uint32_t count) {
  Word *live = bitset_create(arena, region->cell_count);
  if (region->live_out)
    bitset_unite(live, region->live_out, bitset_words(region->cell_count));
  for (uint32_t node = count; node-- > 0;) {
    FOR_EACH_CELL (cell, &region->instructions[node], OPERAND_WRITE)
      bitset_remove(live, cell);
    FOR_EACH_CELL (cell, &region->instructions[node], OPERAND_READ)
      bitset_add(live, cell);
  }
  return live;
}

Values values_find(Arena *arena, const Region *region) {
  Arena *scratch = arena_scratch(arena);
  ContentTracker tracker = {.arena = scratch,
                            .virtual_only = region->cell_count > CELL_FIRST_VIRTUAL,
                            .current = NEW(scratch, uint32_t, region->cell_count)};
  for (uint32_t node = 0; node < region->count; node++) {
    track(&tracker, node, &region->instructions[node], OPERAND_READ);
    track(&tracker, node, &region->instructions[node], OPERAND_WRITE);
  }
  for (uint32_t cell = 0; region->live_out && cell < region->cell_count; cell++)
    if (tracker.contents.count && tracker.current[cell] && bitset_has(region->live_out, cell))
      tracker.contents.items[tracker.current[cell] - 1].live_out = true;
  Values values = {.node_count = region->count,
                   .reads = NEW(arena, IndexList, region->count),
                   .born = NEW(arena, Pressure, region->count),
                   .at_entry = region->live_through};
  for (uint32_t i = 0; i < tracker.contents.count; i++)
    add_content(arena, &values, &tracker.contents.items[i]);
  arena_destroy(scratch);
  return values;
}

Pressure *pressure_profile(Arena *arena, const Values *values, const uint32_t *order) {
  Pressure *profile = NEW(arena, Pressure, values->node_count);
  uint32_t *seen = NEW(arena, uint32_t, values->list.count);
  Pressure pressure = values->at_entry;
  for (uint32_t i = 0; i < values->node_count; i++) {
    const IndexList *reads = &values->reads[order[i]];
    for (uint32_t k = 0; k < reads->count; k++) {
      const Value *value = &values->list.items[reads->items[k]];
      if (++seen[reads->items[k]] == value->readers.count)
        pressure = pressure_difference(pressure, value->size);
    }
    profile[i] = pressure = pressure_sum(pressure, values->born[order[i]]);
  }
  return profile;
}

Pressure pressure_peak(Arena *arena, const Values *values, const uint32_t *order) {
  const Pressure *profile = pressure_profile(arena, values, order);
  Pressure peak = values->at_entry;
  for (uint32_t i = 0; i < values->node_count; i++)
    peak = pressure_maximum(peak, profile[i]);
  return peak;
}

PressureTrack pressure_track_create(Arena *arena, const Values *values, const uint32_t *order) {
  PressureTrack track = {.values = values,
                         .profile = pressure_profile(arena, values, order),
                         .tried_profile = NEW(arena, Pressure, values->node_count),
                         .death = NEW(arena, uint32_t, values->list.count),
                         .tried_death = NEW(arena, uint32_t, values->list.count),
                         .seen = NEW(arena, uint32_t, values->list.count)};
  for (uint32_t i = 0; i < values->node_count; i++)
    for (uint32_t k = 0; k < values->reads[order[i]].count; k++)
      track.death[values->reads[order[i]].items[k]] = i;
  return track;
}

// Below the changed positions the same values are live as before, so it works upwards from there.
Pressure pressure_track_try(PressureTrack *track, const uint32_t *order, uint32_t first,
                            uint32_t end) {
  const Values *values = track->values;
  track->tried = order;
  track->first = first;
  track->end = end;
  track->tries++;
  Pressure peak = values->at_entry, pressure = track->profile[end - 1];
  for (uint32_t i = end; i-- > first;) {
    peak = pressure_maximum(peak, track->tried_profile[i] = pressure);
    pressure = pressure_difference(pressure, values->born[order[i]]);
    for (uint32_t k = 0; k < values->reads[order[i]].count; k++) {
      uint32_t value = values->reads[order[i]].items[k];
      if (track->death[value] >= end || track->seen[value] == track->tries)
        continue;
      track->seen[value] = track->tries;
      track->tried_death[value] = i;
      pressure = pressure_sum(pressure, values->list.items[value].size);
    }
  }
  return peak;
}

Pressure pressure_track_peak(const PressureTrack *track) {
  Pressure peak = track->values->at_entry;
  for (uint32_t i = 0; i < track->values->node_count; i++)
    peak = pressure_maximum(peak, i >= track->first && i < track->end ? track->tried_profile[i]
                                                                      : track->profile[i]);
  return peak;
}

void pressure_track_accept(PressureTrack *track) {
  for (uint32_t i = track->first; i < track->end; i++) {
    track->profile[i] = track->tried_profile[i];
    const IndexList *reads = &track->values->reads[track->tried[i]];
    for (uint32_t k = 0; k < reads->count; k++)
      if (track->seen[reads->items[k]] == track->tries)
        track->death[reads->items[k]] = track->tried_death[reads->items[k]];
  }
}
