// The register pressure of any order of a region.
#ifndef IGLP_REGISTERS_PRESSURE_H
#define IGLP_REGISTERS_PRESSURE_H

#include "dag/region.h"

// Cells that have the same readers, and die with the last of them.
typedef struct Value {
  Pressure size;
  IndexList readers;
} Value;

// The dependences fix which write each read sees, so these hold for every order.
typedef struct Values {
  uint32_t node_count;
  LIST(Value) list;
  IndexList *reads; // for each node, the values that it reads
  Pressure *born;   // for each node, what it writes that is ever read
  Pressure at_entry;
} Values;

// The cells that are live above the first `count` nodes, if the region's live-out cells are live
// below those.
const Word *values_live_above(Arena *arena, const Region *region, uint32_t count);

Values values_find(Arena *arena, const Region *region);

// The pressure just below each position of `order`.
Pressure *pressure_profile(Arena *arena, const Values *values, const uint32_t *order);
Pressure pressure_peak(Arena *arena, const Values *values, const uint32_t *order);

// The pressure of an order that changes a few positions at a time.
typedef struct PressureTrack {
  const Values *values;
  Pressure *profile, *tried_profile;
  uint32_t *death, *tried_death; // for each value, the position of its last reader
  uint32_t *seen, tries;         // a value has a tried death if it was seen in the latest try
  const uint32_t *tried;
  uint32_t first, end;
} PressureTrack;

PressureTrack pressure_track_create(Arena *arena, const Values *values, const uint32_t *order);
// The peak of `order` from `first` to `end` - 1. Elsewhere it must be the tracked one.
Pressure pressure_track_try(PressureTrack *track, const uint32_t *order, uint32_t first,
                            uint32_t end);
// The peak of all of the order last tried.
Pressure pressure_track_peak(const PressureTrack *track);
// Tracks the order last tried, which must still be as it was.
void pressure_track_accept(PressureTrack *track);

#endif
