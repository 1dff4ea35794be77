#include "execute/memory/spaces.h"

#include "execute/memory/races.h"
#include "support/limits.h"

#include <inttypes.h>
#include <string.h>

static const char *describe(const Transfer *transfer) {
  return arena_format(transfer->execution->arena, "lane %u of wave %u accesses", transfer->lane,
                      transfer->wave->number);
}

// The hardware lets an access of LDS out of bounds pass, so the run goes on.
static uint8_t *local_bytes(const Transfer *transfer) {
  Execution *execution = transfer->execution;
  bool is_lds = transfer->space == SPACE_LDS;
  uint32_t size = is_lds ? execution->lds_bytes : execution->scratch_bytes;
  if (transfer->address + transfer->size <= size)
    return transfer->address +
           (is_lds ? execution->lds : transfer->wave->scratch + (size_t)transfer->lane * size);
  Finding *finding = execution_find(execution, FINDING_BOUNDS, transfer->instruction, NULL);
  if (finding) {
    finding->message = arena_format(
        execution->arena, "%s %u bytes at %" PRIu64 ", out of bounds of the %u bytes of %s",
        describe(transfer), transfer->size, transfer->address, size, is_lds ? "LDS" : "scratch");
    finding->mend = is_lds ? "if the launch gives more LDS, say so with --lds" : NULL;
  }
  return NULL;
}

static void stop_outside(const Transfer *transfer) {
  if (!transfer->execution->is_stopped)
    execution_stop(transfer->execution, FINDING_BOUNDS, transfer->instruction,
                   "if an argument leads there, set it with --arg",
                   "%s address 0x%" PRIx64 ", which is out of bounds of every buffer",
                   describe(transfer), transfer->address);
}

static uint64_t region_of(uint64_t address) { return 1ULL << (address >> 36) % 61; }

// The words that a transfer's bytes lie in.
typedef struct Span {
  uint64_t first;
  uint32_t count, buffer;
  uint32_t words[MOST_LOADED_WORDS + 1];
} Span;

// Where they are in the file itself, this reads them too.
static bool find_span(const Transfer *transfer, Span *span) {
  const Execution *execution = transfer->execution;
  span->first = transfer->address & ~3ULL;
  span->count = (transfer->address % 4 + transfer->size + 3) / 4;
  span->buffer = world_buffer_at(execution->world, transfer->address);
  if (span->buffer != NONE)
    return true;
  memset(span->words, 0, sizeof(span->words));
  if (!program_word(execution->program, span->first, span->words)) {
    stop_outside(transfer);
    return false;
  }
  for (uint32_t i = 1; i < span->count; i++) // a compiler may widen a load past the data's end
    program_word(execution->program, span->first + 4 * i, &span->words[i]);
  span->first = program_stable_address(execution->program, span->first);
  return true;
}

static void read_global(const Transfer *transfer, uint8_t *bytes) {
  Execution *execution = transfer->execution;
  Span span;
  if (!find_span(transfer, &span))
    return;
  if (span.buffer != NONE) {
    uint32_t word = (uint32_t)(span.first - world_address(span.buffer)) / 4;
    world_note(execution->world, span.buffer, word, transfer->uses, (transfer->size + 3) / 4);
    for (uint32_t i = 0; i < span.count; i++)
      span.words[i] = world_word(execution->world, span.buffer, word + i);
  }
  for (uint32_t i = 0; execution->stored_regions & region_of(span.first) && i < span.count; i++) {
    const Stored *stored = stores_find(&execution->stores, span.first + 4 * i);
    span.words[i] = stored ? (span.words[i] & ~stored->mask) | stored->value : span.words[i];
  }
  memcpy(bytes, (uint8_t *)span.words + transfer->address % 4, transfer->size);
}

static void write_global(const Transfer *transfer, const uint8_t *bytes) {
  Execution *execution = transfer->execution;
  Span span, masks = {0};
  if (!find_span(transfer, &span))
    return;
  memset(span.words, 0, sizeof(span.words));
  memcpy((uint8_t *)span.words + transfer->address % 4, bytes, transfer->size);
  memset((uint8_t *)masks.words + transfer->address % 4, 0xFF, transfer->size);
  execution->stored_regions |= region_of(span.first);
  for (uint32_t i = 0; i < span.count; i++)
    stores_add(&execution->stores,
               (Stored){span.first + 4 * i, transfer->instruction,
                        transfer->wave->number * execution->lanes + transfer->lane,
                        execution->steps, .value = span.words[i], .mask = masks.words[i]},
               execution->lanes);
  if (execution->stores.words.count > LIMIT_RUN_STORED_WORDS)
    execution_stop(execution, FINDING_ENDLESS, transfer->instruction,
                   "give smaller sizes with --arg",
                   "the workgroup stores more than the limit of %d words", LIMIT_RUN_STORED_WORDS);
}

void transfer_read(const Transfer *transfer, uint8_t *bytes) {
  if (transfer->space == SPACE_GLOBAL) {
    read_global(transfer, bytes);
    return;
  }
  const uint8_t *from = local_bytes(transfer);
  if (from && transfer->space == SPACE_LDS && transfer->execution->checks)
    races_touch(transfer->execution, (uint32_t)transfer->address, transfer->size, NULL);
  if (from)
    memcpy(bytes, from, transfer->size);
}

void transfer_write(const Transfer *transfer, const uint8_t *bytes) {
  if (transfer->space == SPACE_GLOBAL) {
    write_global(transfer, bytes);
    return;
  }
  uint8_t *to = local_bytes(transfer);
  if (to && transfer->space == SPACE_LDS && transfer->execution->checks)
    races_touch(transfer->execution, (uint32_t)transfer->address, transfer->size, bytes);
  if (to)
    memcpy(to, bytes, transfer->size);
}
