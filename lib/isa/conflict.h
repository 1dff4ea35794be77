// The bank conflicts of an LDS access. The lanes of a wave are served in phases. In a phase, lanes
// that want different words of one bank take turns.
#ifndef IGLP_ISA_CONFLICT_H
#define IGLP_ISA_CONFLICT_H

#include <stdbool.h>
#include <stdint.h>

typedef struct Conflict {
  uint32_t degree;        // the most words that one phase wants from one bank; 1 is no conflict
  uint64_t lanes;         // that collide there, one for each word
  uint64_t turns, phases; // their ratio is the factor by which the banks take longer
  bool is_assumed;        // no source gives the phases of this access on this target
} Conflict;

#endif
