// Where the lanes of a load, a store or an atomic go.
#ifndef IGLP_EXECUTE_MEMORY_ADDRESS_H
#define IGLP_EXECUTE_MEMORY_ADDRESS_H

#include "execute/registers.h"

// The base that the runtime's resource for scratch has, on targets that reach it as a buffer.
#define SCRATCH_RESOURCE_BASE (1ULL << 32)

typedef struct Addresses {
  uint64_t lanes;                // that take part
  uint64_t in_lds, in_scratch;   // those of them that are not in global memory
  Values at;                     // of the first block
  uint32_t in_range[MOST_LANES]; // the bytes that a buffer's range lets through
} Addresses;

void addresses_find(const Registers *registers, const Action *action, Addresses *addresses);

// Where a copy to LDS puts each lane's bytes, and how many they are.
uint32_t addresses_of_copy(const Registers *registers, const Action *action, uint64_t *at);

#endif
