// Seeded pseudo-random numbers (SplitMix64), so that searches and tests reproduce.
#ifndef IGLP_SUPPORT_RANDOM_H
#define IGLP_SUPPORT_RANDOM_H

#include <stdint.h>

typedef struct Random {
  uint64_t state;
} Random;

// A number from 0 to `bound` - 1.
static inline uint32_t random_below(Random *random, uint32_t bound) {
  uint64_t mixed = random->state += 0x9E3779B97F4A7C15;
  mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9;
  mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB;
  return (uint32_t)(((mixed ^ mixed >> 31) >> 32) * bound >> 32);
}

#endif
