// Cuts a function into regions.
#ifndef IGLP_DRIVER_FUNCTION_H
#define IGLP_DRIVER_FUNCTION_H

#include "driver/request.h"
#include "machine/cu/cu.h"
#include "registers/liveness.h"

// The place of a region: instructions `first` to `end` - 1, which may be none.
typedef struct Span {
  uint32_t block, first, end;
  HintList hints; // with their positions in the function
  bool chosen;    // the request's strategy or pipeline is meant for it
} Span;

typedef LIST(Span) SpanList;

// Every span of the function, whose loops must have been found.
SpanList spans_cut(Arena *arena, const Function *function, Choice choice);

static inline bool span_has_work(const Span *span) { return span->chosen || span->hints.count; }

// NULL, or which of the stated limits the span is past.
const char *span_refusal(Arena *arena, const Span *span);

// A loop's usual trip, written out twice, so that each of its regions finds the rest in one piece.
typedef struct SharedTrip {
  Instruction *twice; // NULL until it is needed
  uint32_t count;
  bool staggered;
} SharedTrip;

// What all regions of one function share.
typedef struct Surroundings {
  const Machine *machine;
  Liveness liveness;
  uint32_t counted_waits;
  const Word *asm_loaded;
  Arena *arena;
  SharedTrip *trips;     // of each loop
  uint32_t *places;      // of each block in its loop's trip, plus 1; 0 if the trip skips it
  uint64_t context_left; // instructions that may still be copied into trips
  Launch launch;         // the caller's to set, where it is known
} Surroundings;

Surroundings surroundings_find(Arena *arena, const Function *function, const Machine *machine);

// The span as it stands in the function, without its edges, alias facts and register limits.
Region *region_from_span(Arena *arena, Surroundings *surroundings, const Span *span);

// A span that has its region is taken to run once for every 2 to this power trips of an innermost
// loop. An outer loop runs less often, and so do a block that the usual trip skips and the
// code around the loops.
uint32_t span_rarity(const Surroundings *surroundings, const Span *span);

// Shows the other regions of its loop the span in the order of `instructions[order[i]]`.
void surroundings_reorder(const Surroundings *surroundings, const Span *span,
                          const Instruction *instructions, const uint32_t *order);

// Puts the span's instructions in the order of `instructions[order[i]]`.
void span_reorder(Function *function, const Span *span, const Instruction *instructions,
                  const uint32_t *order);

#endif
