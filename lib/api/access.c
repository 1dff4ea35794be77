#include "api/context.h"

#include "machine/timing/descriptors.h"

struct iglp_access {
  MemoryDescriptor descriptor;
};

const iglp_access *iglp_region_access(const iglp_region *region, uint32_t node) {
  if (node >= region->region.count)
    return NULL;
  return (const iglp_access *)memory_describe(region->region.instructions[node].opcode);
}

const iglp_access *iglp_access_select(uint32_t mask, uint32_t bytes, const uint32_t *strides,
                                      uint32_t stride_count) {
  static const uint32_t masks[] = {[ACCESS_LDS_READ] = IGLP_DS_READ,
                                   [ACCESS_LDS_WRITE] = IGLP_DS_WRITE,
                                   [ACCESS_GLOBAL_LOAD] = IGLP_VMEM_READ,
                                   [ACCESS_GLOBAL_STORE] = IGLP_VMEM_WRITE};
  for (AccessKind access = 0; access < COUNT_OF(masks); access++)
    if (masks[access] == mask)
      return (const iglp_access *)memory_select(access, bytes, strides, stride_count);
  return NULL;
}

const char *iglp_access_name(const iglp_access *access) {
  return access ? access->descriptor.name : NULL;
}

uint32_t iglp_access_get(const iglp_access *access, iglp_access_property property) {
  if (!access)
    return 0;
  const uint32_t values[] = {[IGLP_ACCESS_BYTES] = memory_total_bytes(&access->descriptor),
                             [IGLP_ACCESS_BLOCK_BYTES] = access->descriptor.block_bytes,
                             [IGLP_ACCESS_OFFSET_UNIT] = access->descriptor.multiplier,
                             [IGLP_ACCESS_ISSUE_SLOTS] = access->descriptor.issue_slots};
  return (uint32_t)property < COUNT_OF(values) ? values[property] : 0;
}
