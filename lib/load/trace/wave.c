#include "load/trace/wave.h"

#include "load/trace/files/json.h"

#include <inttypes.h>
#include <stdlib.h>

enum { TIME, CATEGORY, STALL, DURATION, NUMBER, FIELDS };
enum { CONTEXT_SWITCH = 10, SLOT = 4, MOST_OVERLAP = 64 };

typedef struct Record {
  int64_t field[FIELDS];
  uint32_t row;
} Record;

static int compare_numbers(const void *first, const void *second) {
  uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
  return (a > b) - (a < b);
}

bool wave_reader_create(Arena *arena, const Decoded *decoded, WaveReader *reader) {
  const Code *code = decoded->code;
  uint32_t count = code->rows.count;
  *reader = (WaveReader){decoded, NEW(arena, uint64_t, count), NEW(arena, uint32_t, count)};
  for (uint32_t i = count; i-- > 0;) {
    reader->numbers[i] = (uint64_t)code->rows.items[i].number << 32 | i;
    bool passed = trace_is_internal(&decoded->function->instructions.items[i]) &&
                  trace_falls_through(decoded, i);
    reader->next_solid[i] = passed ? reader->next_solid[i + 1] : i;
  }
  qsort(reader->numbers, count, sizeof(uint64_t), compare_numbers);
  for (uint32_t i = 1; i < count; i++)
    if (reader->numbers[i] >> 32 == reader->numbers[i - 1] >> 32)
      return code_refuse(code, &code->rows.items[(uint32_t)reader->numbers[i]],
                         "expected one row numbered %u, found two",
                         (uint32_t)(reader->numbers[i] >> 32));
  return true;
}

static int compare_key(const void *key, const void *element) {
  uint64_t number = *(const uint64_t *)element >> 32;
  return compare_numbers(key, &number);
}

static bool read_record(const WaveReader *reader, const JsonFile *file, const JsonPath *place,
                        const json_t *value, Record *record) {
  static const int64_t most[FIELDS] = {INT64_MAX / 4, INT32_MAX, INT32_MAX, INT32_MAX, INT32_MAX};
  if (json_array_size(value) < FIELDS)
    return json_path_refuse(file, place, "[time, category, stall, duration, line]", value);
  for (size_t i = 0; i < FIELDS; i++)
    if (!trace_json_number(file, place, value, i, 0, most[i], &record->field[i]))
      return false;
  const Code *code = reader->decoded->code;
  uint64_t key = (uint64_t)record->field[NUMBER];
  const uint64_t *found = bsearch(&key, reader->numbers, code->rows.count, sizeof key, compare_key);
  record->row = found ? (uint32_t)*found : NONE;
  // Line 0 stands for an instruction that the decoder could not place.
  if (key && (!found || !code->rows.items[record->row].hits))
    return json_path_refuse(file, &(JsonPath){place, NULL, NUMBER},
                            "the line of an instruction that ran", json_array_get(value, NUMBER));
  if (!code->is_old && record->field[CATEGORY] == CONTEXT_SWITCH)
    record->row = NONE;
  return true;
}

static bool leads_to(const WaveReader *reader, uint32_t start, uint32_t row) {
  return start < reader->decoded->code->rows.count && row >= start &&
         row <= reader->next_solid[start];
}

static bool can_follow(const WaveReader *reader, uint32_t from, uint32_t row) {
  const Decoded *decoded = reader->decoded;
  return decoded->targets[from] == TARGET_UNKNOWN ||
         leads_to(reader, decoded->targets[from], row) ||
         (trace_falls_through(decoded, from) && leads_to(reader, from + 1, row));
}

typedef struct Stepper {
  const WaveReader *reader;
  TracedWave *wave;
  int64_t clock;   // at which the latest step ended
  uint32_t caller; // the call that has not returned yet, or NONE
} Stepper;

// False if the record cannot follow the step before it.
static bool add_step(Stepper *stepper, const Record *record, int64_t next_time) {
  const Decoded *decoded = stepper->reader->decoded;
  const Instruction *instructions = decoded->function->instructions.items;
  TracedWave *wave = stepper->wave;
  uint32_t row = record->row, last = wave->count ? wave->steps[wave->count - 1].row : NONE;
  if (stepper->caller != NONE && !leads_to(stepper->reader, stepper->caller + 1, row))
    return true;
  stepper->caller = row != NONE && opcode_has(instructions[row].opcode, TRAIT_CALL) ? row : NONE;
  // From gfx10 on, the duration runs on while later instructions issue.
  int64_t end = MINIMUM(record->field[TIME] + record->field[DURATION], next_time);
  int64_t clocks = MINIMUM(MAXIMUM(end - stepper->clock, 0), INT32_MAX);
  int64_t held = decoded->code->is_old ? SLOT : end - record->field[TIME] - record->field[STALL];
  stepper->clock += clocks;
  WaveStep step = {row, (int32_t)clocks, (int32_t)MAXIMUM(clocks - MAXIMUM(held, 0), 0)};
  if (row != NONE && row == last && trace_is_internal(&instructions[row])) {
    WaveStep *first = &wave->steps[wave->count - 1];
    first->stall = (int32_t)MINIMUM((int64_t)first->clocks + step.stall, INT32_MAX);
    first->clocks = (int32_t)MINIMUM((int64_t)first->clocks + step.clocks, INT32_MAX);
    return true;
  }
  bool follows = row == NONE || last == NONE || can_follow(stepper->reader, last, row);
  // rocprofv2 matches records to code by guessing, and is sometimes wrong.
  step.row = follows ? row : NONE;
  wave->steps[wave->count++] = step;
  return follows || decoded->code->is_old;
}

static bool read_steps(Arena *arena, const WaveReader *reader, const JsonFile *file,
                       const JsonPath *place, const json_t *records, TracedWave *wave) {
  size_t count = json_array_size(records);
  wave->steps = NEW(arena, WaveStep, count);
  Stepper stepper = {reader, wave, 0, NONE};
  Record record = {0};
  for (size_t i = 0; i <= count; i++) {
    Record next = {.field[TIME] = INT64_MAX};
    JsonPath at = {place, NULL, i}, before = {place, NULL, i - 1};
    if (i < count && !read_record(reader, file, &at, json_array_get(records, i), &next))
      return false;
    if (!i)
      wave->start = stepper.clock = count ? next.field[TIME] : 0;
    else if (next.field[TIME] < record.field[TIME] - MOST_OVERLAP)
      return json_path_refuse(file, &at,
                              arena_format(arena, "a time from %" PRId64 " on", record.field[TIME]),
                              json_array_get(records, i));
    else if (!add_step(&stepper, &record, next.field[TIME]))
      return json_path_refuse(file, &before, "an instruction that can follow the one before",
                              json_array_get(records, i - 1));
    record = next;
  }
  wave->stay.begin = wave->start;
  wave->stay.end = stepper.clock;
  return true;
}

static bool read_root(Arena *arena, const WaveReader *reader, const JsonFile *file,
                      const json_t *root, TracedWave *wave) {
  JsonPath body = {NULL, "wave", 0}, place = {&body, "instructions", 0};
  const json_t *object = json_object_get(root, "wave");
  const json_t *records = json_object_get(object, "instructions");
  if (!json_is_object(object))
    return json_path_refuse(file, &body, "an object", object);
  if (!json_is_array(records) && !json_is_null(records))
    return json_path_refuse(file, &place, "an array of records", records);
  const json_t *all = json_object_get(root, "num_insts");
  const json_t *stitched = json_object_get(root, "num_stitched");
  json_int_t count = (json_int_t)json_array_size(records);
  if (all && !reader->decoded->code->is_old && json_integer_value(all) != count &&
      (!stitched || json_integer_value(stitched) != count))
    return json_path_refuse(file, &(JsonPath){NULL, "num_insts", 0},
                            arena_format(arena, "%lld, the number of records", count), all);
  return read_steps(arena, reader, file, &place, records, wave);
}

bool wave_read(Arena *arena, const WaveReader *reader, const JsonFile *file, TracedWave *wave) {
  *wave = (TracedWave){0};
  json_t *root = json_file_parse(file);
  bool read = root && read_root(arena, reader, file, root, wave);
  json_decref(root);
  return read;
}
