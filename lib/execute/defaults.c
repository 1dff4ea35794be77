#include "execute/defaults.h"

#include "execute/execute.h"
#include "execute/outcome.h"
#include "machine/gpu.h"
#include "support/limits.h"

#include <string.h>

enum {
  WANTED_TRIPS = 4,
  LARGEST_SCALE = 16384,
  STEPS_OF_A_WAVE = 20 * 1000, // in one try, beside a pass through all of the kernel for each trip
  STEPS_OF_THE_SEARCH = 4 * 1000 * 1000,
  STEPS_OF_A_START = 1000, // what setting up a wave costs
  USUAL_THREADS = 256,
};

typedef struct Search {
  Arena *arena;
  const Kernel *kernel;
  World *world;
  int64_t steps_left;
} Search;

typedef struct Score {
  bool is_enough, is_endless;
  bool has_faults; // other than that
  uint64_t points;
} Score;

// The user may ask for fewer trips than we would, or for more than a try has steps for.
static bool is_as_asked(const World *world, Score score, Reach reach) {
  return world_has_given_bound(world) &&
         (score.is_endless ? reach.trips >= WANTED_TRIPS
                           : !score.has_faults && !world_has_open_bound(world));
}

// Code that ran counts, so that no fault is avoided by not running the code that has it.
static Score try_world(Search *search, bool checks) {
  Arena *scratch = arena_scratch(search->arena);
  const Function *function = search->kernel->routine->function;
  Execution *execution = kernel_start(scratch, search->kernel, search->world, checks);
  uint64_t each = STEPS_OF_A_WAVE + (uint64_t)WANTED_TRIPS * function->instructions.count;
  execute(execution, (uint32_t)MINIMUM(execution->wave_count * each, LIMIT_RUN_STEPS), NULL);
  search->steps_left -= execution->steps + STEPS_OF_A_START * execution->wave_count;
  Reach reach = execution_reach(execution, search->kernel);
  bool stores = execution->stores.words.count, is_clean = !execution_errors(execution);
  bool is_endless =
      execution->is_stopped &&
      execution->findings.items[execution->findings.count - 1].kind == FINDING_ENDLESS;
  uint32_t trips = function->loops.count ? MINIMUM(reach.trips, WANTED_TRIPS) : WANTED_TRIPS;
  Score score = {is_clean && stores && trips == WANTED_TRIPS, is_endless,
                 execution_errors(execution) > is_endless,
                 (uint64_t)(trips > 0) << 42 | (uint64_t)(stores && !execution->is_stopped) << 41 |
                     (uint64_t)(execution->is_stopped ? 0 : trips) << 32 |
                     (uint64_t)reach.covered << 1 | is_clean};
  score.is_enough |= (stores || score.is_endless) && is_as_asked(search->world, score, reach);
  arena_destroy(scratch);
  return score;
}

// The smallest scale that is enough, or else the best. One that is no multiple of a loop's step may
// make it endless, and so may one that is too large.
static Score choose_scale(Search *search) {
  World *world = search->world;
  Score best = {0};
  uint32_t chosen = WANTED_TRIPS, endless = 0;
  for (world->scale = chosen;
       world->scale <= LARGEST_SCALE && search->steps_left > 0 && !best.is_enough && endless < 8;
       world->scale *= 2) {
    Score score = try_world(search, false);
    endless += score.is_endless;
    if (score.is_enough || score.points > best.points) {
      best = score;
      chosen = world->scale;
    }
  }
  world->scale = chosen;
  return best;
}

// Counts of splits, flags and offsets are often 1 or 0.
static void vary(Search *search, uint32_t buffer, Setting *setting, Score *best) {
  const uint32_t values[] = {1, 0, 1 << 20};
  for (size_t i = 0; i < COUNT_OF(values) && !best->is_enough && search->steps_left > 0 &&
                     setting_is_open(search->world, buffer, setting);
       i++) {
    Setting before = *setting;
    setting->is_chosen = true;
    setting->chosen = values[i];
    Score score = try_world(search, false);
    if (score.is_enough || score.points > best->points) {
      *best = score;
    } else {
      setting->is_chosen = before.is_chosen;
      setting->chosen = before.chosen;
    }
  }
}

static Score vary_each(Search *search) {
  World *world = search->world;
  Score best = try_world(search, false);
  for (uint64_t before = UINT64_MAX; best.points != before;) {
    before = best.points;
    for (uint32_t i = 0; i < world->buffers.count; i++) {
      Buffer *buffer = world->buffers.items[i];
      for (uint32_t word = 0; word < (buffer->words ? RECORD_WORDS : 1); word++)
        vary(search, i, buffer->words ? &buffer->words[word] : &buffer->whole, &best);
    }
  }
  return best;
}

static void forget_choices(World *world) {
  for (uint32_t i = 0; i < world->buffers.count; i++) {
    Buffer *buffer = world->buffers.items[i];
    buffer->whole.is_chosen = false;
    for (uint32_t word = 0; buffer->words && word < RECORD_WORDS; word++)
      buffer->words[word].is_chosen = false;
  }
}

// In workgroup 0, most of the arithmetic that finds a tile gives 0 whatever it does.
static Score choose_workgroup(Search *search, bool is_given) {
  static const uint32_t ids[][3] = {{9, 1, 1}, {1, 0, 0}, {0, 0, 0}};
  Score score = {0};
  for (size_t i = 0; i < (is_given ? 1 : COUNT_OF(ids)) && !score.is_enough; i++) {
    if (!is_given)
      memcpy(search->world->workgroup_id, ids[i], sizeof(ids[i]));
    search->steps_left = STEPS_OF_THE_SEARCH / 4;
    score = choose_scale(search);
  }
  return score;
}

static void choose_values(Search *search, bool has_workgroup_id) {
  enum { USUAL_SCALE = 1024 };
  World *world = search->world;
  Score plain = choose_workgroup(search, has_workgroup_id);
  uint32_t scale = world->scale;
  if (plain.is_enough)
    return;
  search->steps_left = STEPS_OF_THE_SEARCH;
  Score varied = vary_each(search);
  if (!varied.is_enough) {
    world->scale = USUAL_SCALE;
    vary_each(search);
  }
  search->steps_left = STEPS_OF_THE_SEARCH / 4;
  varied = choose_scale(search);
  if (!varied.is_enough && varied.points <= plain.points) {
    forget_choices(world);
    world->scale = scale;
  }
}

static void set_shape(World *world, uint32_t threads, uint32_t rows) {
  memcpy(world->shape, (uint32_t[]){threads / rows, rows, 1}, sizeof(world->shape));
}

// A kernel that is launched in a shape that it was not written for has races and goes out of
// bounds. Compilers declare 1,024 threads where the author gave no number.
static void choose_shape(Search *search, uint32_t threads, bool is_firm) {
  World *world = search->world;
  uint32_t most_rows = kernel_dimensions(search->kernel) > 1 ? 16 : 1;
  uint32_t most_threads = is_firm ? threads : LIMIT_RUN_THREADS;
  if (most_rows == 1 && is_firm)
    return;
  for (uint32_t count = threads; count <= most_threads; count *= 2) {
    for (uint32_t rows = 1; rows <= most_rows && count % rows == 0; rows *= 2) {
      set_shape(world, count, rows);
      if (!try_world(search, true).has_faults)
        return;
    }
  }
  set_shape(world, threads, 1);
}

void defaults_choose(Arena *arena, const Kernel *kernel, Given given, World *world) {
  Search search = {arena, kernel, world, STEPS_OF_THE_SEARCH};
  const uint32_t *required = kernel->signature ? kernel->signature->required_shape : NULL;
  if (!given.has_shape && required && required[0] && required[1] && required[2] &&
      (uint64_t)required[0] * required[1] * required[2] <= LIMIT_RUN_THREADS) {
    memcpy(world->shape, required, sizeof(world->shape));
    given.has_shape = true;
  }
  uint32_t asked = gpu_figures(kernel->machine)->given.workgroup_size;
  uint32_t declared = kernel->routine->function->workgroup_size;
  bool is_firm = asked || (declared && declared < LIMIT_RUN_THREADS);
  uint32_t threads = asked ? MINIMUM(asked, LIMIT_RUN_THREADS) : is_firm ? declared : USUAL_THREADS;
  if (!given.has_shape)
    set_shape(world, threads, 1);
  world->scale = WANTED_TRIPS;
  try_world(&search, false); // learns the uses of most arguments
  choose_values(&search, given.has_workgroup_id);
  if (!given.has_shape)
    choose_shape(&search, threads, is_firm || !declared);
  world->learns = false;
}
