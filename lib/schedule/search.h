// The search for a quick order within the register limit.
#ifndef IGLP_SCHEDULE_SEARCH_H
#define IGLP_SCHEDULE_SEARCH_H

#include "registers/pressure.h"
#include "schedule/timer.h"
#include "support/random.h"

typedef struct Candidate {
  const uint32_t *order;
  Pressure peak;
  int32_t excess; // registers above the search's limit
  int32_t clocks[PACE_COUNT];
  int32_t alone;  // the usual clocks of a wave that has its SIMD to itself
  bool is_shared; // the other clocks are those of several waves
} Candidate;

typedef struct Search {
  Arena *arena;
  const Region *region;
  Values values;
  Timer timer;
  int64_t floor; // no candidate_clocks are lower
  bool limited;
  Pressure limit;
  Random random;
  const uint32_t *earlier;   // a result under other limits to start from, or NULL
  uint64_t work;             // beside the timer's
  LIST(Candidate) finalists; // the best order of each stage
} Search;

Search *search_create(Arena *arena, const Region *region, const Machine *machine);

// What an order may use of `registers`. The allocator cannot pack them perfectly.
Pressure search_usable(Pressure registers);

// Whether `clocks` are above `least` by more than the model's error.
bool search_is_noticeable(int64_t least, int64_t clocks);

Candidate search_judge(Search *search, const uint32_t *order);
// Over all paces, each by its weight.
int64_t candidate_clocks(const Candidate *candidate);
bool candidate_beats(const Candidate *candidate, const Candidate *rival);

// If `order`, whose pressure is `peak`, is no worse than `best`, puts it there and returns true.
bool search_challenge(Search *search, const uint32_t *order, Pressure peak, Candidate *best);

// All that the search has done so far, in the units of Heuristics.
uint64_t search_work(const Search *search);
// Whether it should go on from `best`, given work up to `end`.
bool search_continues(const Search *search, const Candidate *best, uint64_t end);

// Makes the candidate a finalist, with an order of its own.
Candidate search_keep(Search *search, Candidate candidate);

// The order of least pressure that it finds, starting from `guide`, which the graph need not allow.
const uint32_t *search_leanest(Search *search, const Dag *dag, const uint32_t *guide);

// Builds orders that the graph allows until `work` is spent, and returns the best of them and
// `start`.
Candidate search_improve(Search *search, const Dag *dag, Candidate start, uint64_t work);

// Of the finalists that are nearly as good as `leader`, the best on the whole CU. Waves that drift
// apart can favour another order than the estimate does.
Candidate search_pick(Search *search, Candidate leader);

#endif
