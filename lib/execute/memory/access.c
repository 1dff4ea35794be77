#include "execute/memory/access.h"

#include "execute/alu/alu.h"
#include "execute/flights.h"
#include "execute/memory/races.h"
#include "execute/memory/spaces.h"

#include <string.h>

// A lane's data. The host is little-endian, as the GPU is.
typedef union Data {
  uint32_t words[2 * MOST_LOADED_WORDS];
  uint8_t bytes[8 * MOST_LOADED_WORDS];
  uint64_t wide;
} Data;

static uint32_t *word_of(Registers *registers, const Term *term, uint32_t word, uint32_t lane) {
  return term->kind == TERM_VECTOR ? &registers->vectors[term->cell + word][lane]
                                   : scalar_at(registers, term->cell + word);
}

static void take_data(Registers *registers, const Term *term, uint32_t lane, Data *data) {
  data->wide = 0;
  for (uint32_t word = 0; term_is_register(term) && word < term->count; word++)
    data->words[word] = *word_of(registers, term, word, lane) >> term->shift;
}

static void give_data(Registers *registers, const Action *action, uint32_t lane, Data *data) {
  const Term *result = &action->result;
  uint32_t bits = 8U * action->access.bytes;
  if (bits < 32 && result->extends)
    data->words[0] = (uint32_t)sign_extended(data->words[0], bits);
  for (uint32_t word = 0; term_is_register(result) && word < result->count; word++) {
    uint32_t *to = word_of(registers, result, word, lane), value = data->words[word];
    *to = result->keeps ? (*to & ~(0xFFFFU << result->shift)) | (value & 0xFFFF) << result->shift
                        : value;
  }
}

// In each row of 16 lanes, the elements that were loaded form a matrix, which is turned over.
static void transpose(Registers *registers, const Action *action) {
  const Term *result = &action->result;
  uint32_t size = action->access.transposes, each = action->access.bytes / size;
  Data before[MOST_LANES];
  for (uint32_t lane = 0; lane < registers->lanes; lane++)
    take_data(registers, result, lane, &before[lane]);
  for (uint32_t lane = 0; lane < registers->lanes; lane++) {
    Data after = {0};
    for (uint32_t i = 0; i < each; i++) {
      uint32_t element = 16 * i + lane % 16;
      memcpy(after.bytes + i * size,
             before[lane - lane % 16 + element / each].bytes + element % each * size, size);
    }
    give_data(registers, action, lane, &after);
  }
}

static void run_lane(Transfer transfer, const Action *action, const uint64_t *copy_to,
                     uint32_t copied) {
  Registers *registers = &transfer.wave->registers;
  uint32_t lane = transfer.lane, bytes = action->access.bytes;
  uint64_t first = transfer.address;
  Data data, loaded;
  memset(&loaded, 0, bytes * action->access.blocks <= 16 ? 16 : sizeof(loaded));
  for (uint32_t block = 0; transfer.size && block < action->access.blocks; block++) {
    transfer.address = address_of_block(action, first, block);
    if (action->verb != VERB_STORE)
      transfer_read(&transfer, loaded.bytes + block * bytes);
    if (action->verb == VERB_LOAD || action->verb == VERB_COPY_TO_LDS)
      continue;
    take_data(registers, &action->sources[AT_DATA + block], lane, &data);
    if (action->verb == VERB_ATOMIC) {
      Data compared;
      take_data(registers, &action->sources[AT_MORE_DATA], lane, &compared);
      data.wide = alu_atomic(action, loaded.wide, data.wide, compared.wide);
    }
    transfer_write(&transfer, data.bytes);
  }
  if (action->verb == VERB_COPY_TO_LDS) {
    transfer.space = SPACE_LDS;
    transfer.address = copy_to[lane];
    transfer.size = copied;
    transfer_write(&transfer, loaded.bytes);
  }
  give_data(registers, action, lane, &loaded);
}

void access_execute(Execution *execution, Wave *wave, Visits *visits) {
  const Action *action = place_action(wave->place);
  Addresses addresses;
  addresses_find(&wave->registers, action, &addresses);
  bool copies = action->verb == VERB_COPY_TO_LDS;
  Values copy_to;
  uint32_t copied = copies ? addresses_of_copy(&wave->registers, action, copy_to) : 0;
  if (execution->checks) {
    Flight flight = flight_issue(execution, wave, action, addresses.in_lds);
    flights_expect(execution, wave, action, flight);
    if (addresses.in_lds || copies)
      races_begin(execution, wave, flight,
                  action->verb == VERB_LOAD     ? TOUCH_READ
                  : action->verb == VERB_ATOMIC ? TOUCH_ATOMIC
                                                : TOUCH_WRITE);
    if (action->access.space == SPACE_LDS)
      conflict_add(&visits->conflict,
                   banks_conflict(execution->machine->architecture, execution->lanes, action,
                                  addresses.lanes, addresses.at));
  }
  uint32_t bytes = action->access.bytes;
  FOR_EACH_LANE (lane, addresses.lanes) {
    uint32_t in_range = addresses.in_range[lane]; // is tested for each dword
    Transfer transfer = {execution,
                         wave,
                         action->instruction,
                         wave->place.routine->uses->loaded[wave->place.index],
                         addresses.in_lds >> lane & 1       ? SPACE_LDS
                         : addresses.in_scratch >> lane & 1 ? SPACE_SCRATCH
                                                            : SPACE_GLOBAL,
                         (uint32_t)lane,
                         in_range >= bytes ? bytes : in_range / 4 * 4,
                         addresses.at[lane]};
    run_lane(transfer, action, copy_to, copied);
  }
  if (action->access.transposes)
    transpose(&wave->registers, action);
}
