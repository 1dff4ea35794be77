#include "machine/timing/descriptors.h"

// From hipBLASLt's TensileLite; its issue slots are tuned, not measured. Widest first.
static const MemoryDescriptor descriptors[] = {
    {"ds_read_b128", ACCESS_LDS_READ, 1, 1, 16, 16, 2, NULL},
    {"ds_read2_b64", ACCESS_LDS_READ, 1, 2, 8, 8, 1, NULL},
    {"ds_read_b64", ACCESS_LDS_READ, 1, 1, 8, 8, 1, NULL},
    {"ds_read2_b32", ACCESS_LDS_READ, 1, 2, 4, 4, 1, NULL},
    {"ds_read_b32", ACCESS_LDS_READ, 1, 1, 4, 4, 1, NULL},
    {"ds_read_u16", ACCESS_LDS_READ, 1, 1, 4, 2, 1, "ds_read_u16_d16_hi"},
    {"ds_read_u8", ACCESS_LDS_READ, 1, 1, 4, 1, 1, "ds_read_u8_d16_hi"},
    {"ds_write_b128 twice", ACCESS_LDS_WRITE, 1, 1, 32, 32, 10, NULL},
    {"ds_write_b128", ACCESS_LDS_WRITE, 1, 1, 16, 16, 5, NULL},
    {"ds_write2_b64", ACCESS_LDS_WRITE, 1, 2, 8, 8, 3, NULL},
    {"ds_write_b64", ACCESS_LDS_WRITE, 1, 1, 8, 8, 3, NULL},
    {"ds_write2_b32", ACCESS_LDS_WRITE, 1, 2, 4, 4, 3, NULL},
    {"ds_write_b32", ACCESS_LDS_WRITE, 1, 1, 4, 4, 2, NULL},
    {"ds_write_b16", ACCESS_LDS_WRITE, 1, 1, 4, 2, 1, "ds_write_b16_d16_hi"},
    {"ds_write_b8", ACCESS_LDS_WRITE, 1, 1, 4, 1, 1, "ds_write_b8_d16_hi"},
    {"buffer_load_dwordx4", ACCESS_GLOBAL_LOAD, 1, 0, 0, 16, 1, NULL},
    {"buffer_load_dwordx2", ACCESS_GLOBAL_LOAD, 1, 0, 0, 8, 1, NULL},
    {"buffer_load_dword", ACCESS_GLOBAL_LOAD, 1, 0, 0, 4, 1, NULL},
    {"buffer_load_short_d16", ACCESS_GLOBAL_LOAD, 1, 0, 0, 2, 1, NULL},
    {"buffer_load_ubyte_d16", ACCESS_GLOBAL_LOAD, 1, 0, 0, 1, 1, NULL},
    {"flat_store_dwordx4", ACCESS_GLOBAL_STORE, 1, 0, 0, 16, 1, NULL},
    {"flat_store_dwordx2", ACCESS_GLOBAL_STORE, 1, 0, 0, 8, 1, NULL},
    {"flat_store_dword", ACCESS_GLOBAL_STORE, 1, 0, 0, 4, 1, NULL},
};

static AccessKind access_of(const Opcode *opcode) {
  bool writes = opcode_has(opcode, TRAIT_STORES) && !opcode_has(opcode, TRAIT_LDS_DMA);
  if (opcode->kind == KIND_LDS)
    return writes ? ACCESS_LDS_WRITE : ACCESS_LDS_READ;
  return writes ? ACCESS_GLOBAL_STORE : ACCESS_GLOBAL_LOAD;
}

const MemoryDescriptor *memory_describe(const Opcode *opcode) {
  opcode = opcode_principal(opcode);
  if (opcode->kind != KIND_LDS && opcode->kind != KIND_GLOBAL)
    return NULL;
  bool paired = opcode->properties & PROPERTY_TWO_OFFSETS;
  uint32_t bytes = opcode->block_bytes;
  AccessKind access = access_of(opcode);
  const MemoryDescriptor *narrowest = NULL;
  for (const MemoryDescriptor *row = descriptors; row < descriptors + COUNT_OF(descriptors); row++)
    if (row->access == access && (row->offsets > 1) == paired && row->block_bytes >= bytes)
      narrowest = row;
  return narrowest;
}

static bool divides_strides(const MemoryDescriptor *row, const uint32_t *strides, uint32_t count) {
  for (uint32_t i = 0; row->multiplier && i < count; i++)
    if (strides[i] % row->multiplier)
      return false;
  return true;
}

const MemoryDescriptor *memory_select(AccessKind access, uint32_t bytes, const uint32_t *strides,
                                      uint32_t stride_count) {
  for (const MemoryDescriptor *row = descriptors; row < descriptors + COUNT_OF(descriptors); row++)
    if (row->access == access && row->block_bytes <= bytes &&
        (strides ? divides_strides(row, strides, stride_count) : row->offsets < 2))
      return row;
  return NULL;
}
