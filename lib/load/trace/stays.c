#include "load/trace/stays.h"

#include "load/trace/files/json.h"

#include <stdlib.h>
#include <string.h>

#define MOST_CLOCK (INT64_MAX / 4)

// The number that the key is, or NONE.
static uint32_t key_number(const char *key, uint32_t end) {
  size_t digits = strspn(key, "0123456789");
  unsigned long number = digits && !key[digits] ? strtoul(key, NULL, 10) : end;
  return number < end ? (uint32_t)number : NONE;
}

// The levels are shader engine, SIMD, slot and wave.
static bool read_level(Arena *arena, const JsonFile *file, const JsonPath *place, json_t *value,
                       uint32_t level, Stay stay, StayList *stays) {
  if (level == 4) {
    // The first versions give the file's name alone.
    if (json_is_string(value))
      return true;
    if (json_array_size(value) < 3)
      return json_path_refuse(file, place, "[file, begin, end]", value);
    if (!trace_json_number(file, place, value, 1, 0, MOST_CLOCK, &stay.begin) ||
        !trace_json_number(file, place, value, 2, stay.begin, MOST_CLOCK, &stay.end))
      return false;
    APPEND(arena, stays, stay);
    return true;
  }
  if (value && !json_is_object(value) && !json_is_null(value))
    return json_path_refuse(file, place, "an object", value);
  const char *key;
  json_t *member;
  json_object_foreach(value, key, member) {
    JsonPath below = {place, key, 0};
    stay.cu = level == 0 ? key_number(key, TRACE_MOST_ENGINES) : stay.cu;
    stay.simd = level == 1 ? key_number(key, TRACE_SIMDS) : stay.simd;
    if (stay.cu == NONE)
      return json_path_refuse_key(file, &below, "the number of a shader engine");
    if (stay.simd == NONE)
      return json_path_refuse_key(file, &below, "the number of a SIMD, from 0 to 3");
    if (!read_level(arena, file, &below, member, level + 1, stay, stays))
      return false;
  }
  return true;
}

bool stays_read_filenames(Arena *arena, const JsonFile *file, StayList *stays) {
  json_t *root = json_file_parse(file);
  bool read = root && read_level(arena, file, &(JsonPath){NULL, "wave_filenames", 0},
                                 json_object_get(root, "wave_filenames"), 0, (Stay){0}, stays);
  json_decref(root);
  return read;
}

enum { TIME, CU, SIMD, SLOT, STARTS, KERNEL, FIELDS };
enum { MOST_CUS = 256, MOST_SLOTS = 32 };

typedef struct KernelStay {
  Stay stay;
  int64_t kernel;
} KernelStay;

typedef LIST(KernelStay) KernelStayList;

// `open` has, for each slot, the index of the stay that began there last.
static bool read_events(Arena *arena, const JsonFile *file, const JsonPath *place,
                        const json_t *events, uint32_t engine, uint32_t *open,
                        KernelStayList *all) {
  static const int64_t most[FIELDS] = {MOST_CLOCK, MOST_CUS - 1, TRACE_SIMDS - 1, MOST_SLOTS - 1,
                                       1,          INT64_MAX};
  uint32_t first = all->count;
  for (size_t i = 0; i < json_array_size(events); i++) {
    const json_t *event = json_array_get(events, i);
    int64_t field[FIELDS];
    if (json_array_size(event) < FIELDS)
      return json_path_refuse(file, &(JsonPath){place, NULL, i},
                              "[time, cu, simd, slot, start, kernel]", event);
    for (size_t k = 0; k < FIELDS; k++)
      if (!trace_json_number(file, &(JsonPath){place, NULL, i}, event, k, 0, most[k], &field[k]))
        return false;
    uint32_t *latest = &open[(field[CU] * TRACE_SIMDS + field[SIMD]) * MOST_SLOTS + field[SLOT]];
    if (field[STARTS]) {
      Stay stay = {engine * MOST_CUS + (uint32_t)field[CU], (uint32_t)field[SIMD], field[TIME],
                   field[TIME]};
      APPEND(arena, all, (KernelStay){stay, field[KERNEL]});
      *latest = all->count;
    } else if (*latest > first) {
      Stay *stay = &all->items[*latest - 1].stay;
      stay->end = MAXIMUM(field[TIME], stay->begin);
      *latest = 0;
    }
  }
  return true;
}

static int compare_kernels(const void *first, const void *second) {
  const KernelStay *a = first, *b = second;
  return (a->kernel > b->kernel) - (a->kernel < b->kernel);
}

static void keep_longest(Arena *arena, KernelStayList all, StayList *stays) {
  if (!all.count)
    return;
  qsort(all.items, all.count, sizeof *all.items, compare_kernels);
  int64_t longest = 0;
  double sum = 0, most = -1;
  for (uint32_t i = 0; i < all.count; i++) {
    const KernelStay *at = &all.items[i];
    sum = (i && at[-1].kernel == at->kernel ? sum : 0) + (double)(at->stay.end - at->stay.begin);
    if (sum > most)
      most = sum, longest = at->kernel;
  }
  for (uint32_t i = 0; i < all.count; i++)
    if (all.items[i].kernel == longest && all.items[i].stay.end > all.items[i].stay.begin)
      APPEND(arena, stays, all.items[i].stay);
}

bool stays_read_occupancy(Arena *arena, const JsonFile *file, StayList *stays) {
  json_t *root = json_file_parse(file), *events;
  Arena *scratch = arena_scratch(arena);
  uint32_t *open = NEW(scratch, uint32_t, (size_t)MOST_CUS * TRACE_SIMDS * MOST_SLOTS);
  KernelStayList all = {0};
  bool read = root != NULL;
  const char *key;
  json_object_foreach(root, key, events) {
    uint32_t engine = key_number(key, TRACE_MOST_ENGINES);
    if (read && engine != NONE)
      read = read_events(scratch, file, &(JsonPath){NULL, key, 0}, events, engine, open, &all);
  }
  if (read)
    keep_longest(arena, all, stays);
  arena_destroy(scratch);
  json_decref(root);
  return read;
}
