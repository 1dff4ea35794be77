// Moves between lanes.
#include "execute/alu/parts.h"

#include <string.h>

enum { ROW = 16 };

// The lane that `lane` reads; negative if there is none.
static int32_t dpp_source(Dpp dpp, int32_t lane, int32_t lanes) {
  int32_t place = lane % ROW, row = lane - place, amount = dpp.amount;
  switch (dpp.shuffle) {
  case SHUFFLE_QUAD:
    return (lane & ~3) | (amount >> 2 * (lane & 3) & 3);
  case SHUFFLE_EIGHT:
    return (lane & ~7) | (amount >> 3 * (lane & 7) & 7);
  case SHUFFLE_ROW_LEFT:
    return place + amount < ROW ? lane + amount : -1;
  case SHUFFLE_ROW_RIGHT:
    return place >= amount ? lane - amount : -1;
  case SHUFFLE_ROW_ROTATE:
    return row | ((place - amount) & (ROW - 1));
  case SHUFFLE_ROW_XOR:
    return lane ^ (amount & (ROW - 1));
  case SHUFFLE_ROW_SHARE:
    return row | (amount & (ROW - 1));
  case SHUFFLE_ROW_BROADCAST:
    return amount == 15 ? row - 1 : lane > 31 ? 31 : -1;
  case SHUFFLE_WAVE_SHIFT:
    return lane + amount;
  default:
    return (lane + amount) & (lanes - 1);
  }
}

uint64_t lanes_shuffle(const Registers *registers, Dpp dpp, uint64_t *values) {
  Values before;
  int32_t lanes = (int32_t)registers->lanes;
  memcpy(before, values, (size_t)lanes * sizeof(*values));
  uint64_t readable = dpp.reads_inactive ? UINT64_MAX : registers_exec(registers), written = 0;
  for (int32_t lane = 0; lane < lanes; lane++) {
    int32_t from = dpp_source(dpp, lane, lanes);
    bool is_there = from >= 0 && from < lanes && readable >> from & 1;
    values[lane] = is_there ? before[from] : 0;
    if ((is_there || dpp.reads_zero) && dpp.rows >> lane / ROW & dpp.banks >> lane / 4 % 4 & 1)
      written |= 1ULL << lane;
  }
  return written;
}

// The offset of ds_swizzle_b32 holds a rotation, a permutation of quads, or masks for AND, OR, XOR.
static uint32_t swizzle_source(uint32_t offset, uint32_t lane) {
  uint32_t kept = offset & 31, amount = offset >> 5 & 31, other = offset >> 10 & 31;
  if (offset >= 0xC000)
    return (lane & (32 | kept)) | ((other & 1 ? lane - amount : lane + amount) & 31 & ~kept);
  if (offset & 0x8000)
    return (lane & ~3U) | (offset >> 2 * (lane & 3) & 3);
  return (lane & 32) | (((lane & kept) | amount) ^ other);
}

static uint32_t source_lane(const Action *action, const uint64_t *a, uint64_t nibbles,
                            uint32_t lane) {
  if (action->verb == VERB_SWIZZLE)
    return swizzle_source(action->parameter, lane);
  if (action->verb != VERB_PERMUTE_ROWS)
    return (uint32_t)(a[lane] + action->parameter) / 4;
  uint32_t place = action->source_count > 1 ? nibbles >> 4 * (lane % ROW) & 15 : lane % ROW;
  return ((lane ^ action->parameter) & ~(ROW - 1U)) | place;
}

static void permute(Registers *registers, const Action *action, const uint64_t *a,
                    const uint64_t *b) {
  uint64_t exec = registers_exec(registers);
  uint64_t nibbles = b[0] | term_scalar(registers, &action->sources[2]) << 32;
  Values results = {0};
  FOR_EACH_LANE (lane, exec) {
    uint32_t other = source_lane(action, a, nibbles, (uint32_t)lane) % registers->lanes;
    if (action->verb == VERB_SCATTER)
      results[other] = b[lane];
    else if (action->verb == VERB_PERMUTE_ROWS)
      results[lane] = a[other];
    else if (exec >> other & 1)
      results[lane] = action->verb == VERB_GATHER ? b[other] : a[other];
  }
  term_write(registers, &action->result, exec, results);
}

static void swap_rows(Registers *registers, const Action *action, const uint64_t *a,
                      const uint64_t *b) {
  Values first, second;
  for (uint32_t lane = 0; lane < registers->lanes; lane++) {
    uint32_t other = (lane ^ action->parameter) % registers->lanes;
    first[lane] = lane & action->parameter ? b[other] : a[lane];
    second[lane] = lane & action->parameter ? b[lane] : a[other];
  }
  term_write(registers, &action->result, registers_exec(registers), first);
  term_write(registers, &action->flag, registers_exec(registers), second);
}

void lanes_execute(Registers *registers, const Action *action) {
  Values a = {0}, b = {0};
  term_read(registers, &action->sources[0], registers->lanes, a);
  term_read(registers, &action->sources[1], registers->lanes, b);
  uint64_t exec = registers_exec(registers), named = b[0] & (registers->lanes - 1);
  if (action->verb == VERB_READ_FIRST_LANE)
    term_write(registers, &action->result, 1, &a[exec ? __builtin_ctzll(exec) : 0]);
  else if (action->verb == VERB_READ_LANE)
    term_write(registers, &action->result, 1, &a[named]);
  else if (action->verb == VERB_WRITE_LANE)
    term_write(registers, &action->result, 1ULL << named, a);
  else if (action->verb == VERB_SWAP_ROWS)
    swap_rows(registers, action, a, b);
  else
    permute(registers, action, a, b);
}
