#include "execute/memory/address.h"

typedef struct BufferResource {
  uint64_t base, records;
  uint32_t stride;
  bool adds_lane;
} BufferResource;

static BufferResource resource_of(const Registers *registers, const Term *term) {
  uint32_t words[4] = {0};
  for (uint32_t i = 0; term->kind == TERM_SCALAR && i < MINIMUM(term->count, 4); i++)
    words[i] = registers->scalars[term->cell - CELL_SGPR + i];
  uint64_t low = words[0] | (uint64_t)words[1] << 32, high = words[2] | (uint64_t)words[3] << 32;
  if (registers->has_wide_resources)
    return (BufferResource){low_bits(low, 57), low >> 57 | low_bits(high, 38) << 7,
                            (uint32_t)(high >> 44 & 0x3FFF), false};
  return (BufferResource){low_bits(low, 48), words[2], words[1] >> 16 & 0x3FFF, words[3] >> 23 & 1};
}

// The scalar offset of a vector access does not count against the range.
static void find_in_buffer(const Registers *registers, const Action *action, const uint64_t *vector,
                           Addresses *addresses) {
  const Access *access = &action->access;
  BufferResource resource = resource_of(registers, &action->sources[AT_BASE]);
  uint32_t scalar = (uint32_t)term_scalar(registers, &action->sources[AT_SCALAR]);
  bool is_scratch = resource.base - SCRATCH_RESOURCE_BASE <= UINT32_MAX && resource.adds_lane;
  addresses->in_scratch = is_scratch ? addresses->lanes : 0;
  FOR_EACH_LANE (lane, addresses->lanes) {
    uint64_t index = (access->has_index ? (uint32_t)vector[lane] : 0) + resource.adds_lane * lane;
    uint32_t own = access->has_offset ? (uint32_t)(vector[lane] >> 32 * access->has_index) : 0;
    uint32_t offset = own + (uint32_t)access->offsets[0] + (action->is_scalar ? scalar : 0);
    if (is_scratch) { // where the scalar offsets count the bytes of all lanes
      addresses->at[lane] = offset + ((uint32_t)resource.base + scalar) / registers->lanes;
      continue;
    }
    addresses->at[lane] =
        resource.base + (action->is_scalar ? 0 : scalar) + offset + index * resource.stride;
    if (access->has_index && resource.stride)
      addresses->in_range[lane] = index < resource.records ? UINT32_MAX : 0;
    else
      addresses->in_range[lane] =
          (uint32_t)MINIMUM(resource.records - MINIMUM(resource.records, offset), UINT32_MAX);
  }
}

// A flat address of scratch may have the lane's number above its aperture.
static void sort_flat(Addresses *addresses) {
  FOR_EACH_LANE (lane, addresses->lanes) {
    uint64_t aperture = low_bits(addresses->at[lane] >> 32, 20);
    addresses->in_lds |= (uint64_t)(aperture == APERTURE_LDS) << lane;
    addresses->in_scratch |= (uint64_t)(aperture == APERTURE_SCRATCH) << lane;
  }
}

void addresses_find(const Registers *registers, const Action *action, Addresses *addresses) {
  const Access *access = &action->access;
  const Term *sources = action->sources;
  addresses->lanes = action->is_scalar ? 1 : registers_exec(registers);
  addresses->in_lds = access->space == SPACE_LDS ? addresses->lanes : 0;
  addresses->in_scratch = access->space == SPACE_SCRATCH ? addresses->lanes : 0;
  Values vector;
  term_read(registers, &sources[AT_VECTOR], action->is_scalar ? 1 : registers->lanes, vector);
  FOR_EACH_LANE (lane, addresses->lanes)
    addresses->in_range[lane] = UINT32_MAX;
  if (access->space == SPACE_BUFFER) {
    find_in_buffer(registers, action, vector, addresses);
  } else {
    uint64_t unit = access->scales ? access->bytes : 1;
    uint64_t base = term_scalar(registers, &sources[AT_BASE]) + (uint64_t)access->offsets[0] +
                    term_scalar(registers, &sources[AT_SCALAR]) *
                        (sources[AT_SCALAR].kind == TERM_SCALAR ? unit : 1);
    bool is_signed = registers->has_wide_resources && sources[AT_VECTOR].count == 1;
    FOR_EACH_LANE (lane, addresses->lanes)
      addresses->at[lane] = base + access->adds_lane * 4 * lane +
                            unit * (is_signed ? sign_extended(vector[lane], 32) : vector[lane]);
  }
  if (access->space == SPACE_FLAT)
    sort_flat(addresses);
  FOR_EACH_LANE (lane, addresses->in_lds | addresses->in_scratch)
    addresses->at[lane] = (uint32_t)addresses->at[lane];
  if (action->is_scalar && access->bytes >= 4)
    addresses->at[0] &= ~3ULL;
}

// Without an address of its own, each lane has a dword, or four of them, from M0 on.
uint32_t addresses_of_copy(const Registers *registers, const Action *action, uint64_t *at) {
  const Access *access = &action->access;
  term_read(registers, &action->sources[AT_LDS], registers->lanes, at);
  for (uint32_t lane = 0; lane < registers->lanes; lane++) {
    uint64_t own =
        access->is_async ? at[lane] : low_bits(at[lane], 18) + lane * (access->bytes > 4 ? 16 : 4);
    at[lane] = (uint32_t)(own + (uint64_t)access->offsets[0]);
  }
  return access->is_async ? access->bytes : MAXIMUM(access->bytes, 4U);
}
