// What a memory instruction moves, and what it takes to issue.
#ifndef IGLP_MACHINE_TIMING_DESCRIPTORS_H
#define IGLP_MACHINE_TIMING_DESCRIPTORS_H

#include "isa/opcode.h"

typedef enum AccessKind {
  ACCESS_LDS_READ,
  ACCESS_LDS_WRITE,
  ACCESS_GLOBAL_LOAD, // buffer, global, flat and scratch, and LDS-DMA
  ACCESS_GLOBAL_STORE,
} AccessKind;

// Sizes are in bytes a lane.
typedef struct MemoryDescriptor {
  const char *name; // the CDNA mnemonic, which stands for the other spellings
  AccessKind access;
  uint8_t addresses, offsets;
  uint8_t multiplier; // the unit of a paired offset, and the alignment of a single one
  uint8_t block_bytes;
  uint8_t issue_slots;
  const char *high_half; // the form that takes bits 16 to 31 of the register, or NULL
} MemoryDescriptor;

static inline uint32_t memory_total_bytes(const MemoryDescriptor *descriptor) {
  return descriptor->block_bytes * (descriptor->addresses > 1 || descriptor->offsets > 1 ? 2U : 1U);
}

// The row with the opcode's width, or the next wider one. NULL unless the opcode's kind is KIND_LDS
// or KIND_GLOBAL. Inline assembly has the row of its principal statement.
const MemoryDescriptor *memory_describe(const Opcode *opcode);

// The widest instruction whose block is within `bytes`, or NULL. With `strides`, two-offset forms
// count too, and an LDS form's multiplier must divide each stride.
const MemoryDescriptor *memory_select(AccessKind access, uint32_t bytes, const uint32_t *strides,
                                      uint32_t stride_count);

#endif
