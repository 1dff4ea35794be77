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
  STEPS_OF_THE_SEARCH = 2 * 1000 * 1000,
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
  bool is_enough, has_trips, is_endless;
  bool has_faults; // other than that
  uint64_t points;
} Score;

// The user or the code itself may fix fewer trips than we want, or more than a try has steps for.
static bool has_fixed_trips(const World *world, Score score, Reach reach) {
  bool is_given = world_has_given_bound(world), is_open = world_has_open_bound(world);
  if (score.is_endless)
    return (is_given || !is_open) && reach.trips >= WANTED_TRIPS;
  return !is_open && !score.has_faults && (is_given || reach.trips);
}

// Code that ran counts, so that no fault is avoided by not running the code that has it. So do
// stores, of which sizes that are too small mask most.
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
  uint32_t width = MINIMUM(execution->stores.words.count / execution->wave_count / 64, 16);
  Score score = {is_clean && stores && trips == WANTED_TRIPS, trips > 0, is_endless,
                 execution_errors(execution) > is_endless,
                 (uint64_t)(trips > 0) << 42 | (uint64_t)(stores && !execution->is_stopped) << 41 |
                     (uint64_t)(execution->is_stopped ? 0 : trips) << 32 |
                     (uint64_t)reach.covered << 8 | width << 1 | is_clean};
  score.is_enough |= (stores || score.is_endless) && has_fixed_trips(search->world, score, reach);
  arena_destroy(scratch);
  return score;
}

// The smallest scale that is enough, or else the best. One that is no multiple of a loop's step may
// make it endless, and so may one that is too large.
static Score choose_scale(Search *search) {
  World *world = search->world;
  Score best = {0};
  uint32_t chosen = WANTED_TRIPS, endless = 0;
  search->steps_left = STEPS_OF_THE_SEARCH / 3;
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

// Counts of splits, flags and offsets are often 1 or 0. Or a size must be larger than the others.
static void vary(Search *search, uint32_t buffer, Setting *setting, Score *best) {
  const uint32_t values[] = {1, 0, setting->uses & USE_BOUND ? 512 : 1 << 20};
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

static void vary_used(Search *search, uint32_t uses, Score *best) {
  for (uint32_t i = 0; i < search->world->buffers.count; i++) {
    Buffer *buffer = search->world->buffers.items[i];
    for (uint32_t word = 0; word < (buffer->words ? RECORD_WORDS : 1); word++) {
      Setting *setting = buffer->words ? &buffer->words[word] : &buffer->whole;
      if (setting->uses & uses)
        vary(search, i, setting, best);
    }
  }
}

// The bounds come first, since those of outer loops make each try long.
static Score vary_each(Search *search) {
  Score best = try_world(search, false);
  for (uint64_t before = UINT64_MAX; best.points != before;) {
    before = best.points;
    vary_used(search, USE_BOUND, &best);
    vary_used(search, ~USE_BOUND, &best);
  }
  return best;
}

static void forget_choices(World *world) {
  world->has_short_strides = false;
  for (uint32_t i = 0; i < world->buffers.count; i++) {
    Buffer *buffer = world->buffers.items[i];
    buffer->whole.is_chosen = false;
    for (uint32_t word = 0; buffer->words && word < RECORD_WORDS; word++)
      buffer->words[word].is_chosen = false;
  }
}

// For the world's workgroup. Choices are kept only if they do better than the scale alone, and
// not by skipping the loop.
static Score choose_values(Search *search) {
  enum { USUAL_SCALE = 1024 };
  World *world = search->world;
  Score plain = choose_scale(search);
  uint32_t scale = world->scale;
  if (plain.is_enough)
    return plain;
  search->steps_left = STEPS_OF_THE_SEARCH;
  world->has_short_strides = plain.has_faults; // a product of three may have left its buffer
  if (!vary_each(search).is_enough) {
    world->scale = USUAL_SCALE;
    vary_each(search);
  }
  Score varied = choose_scale(search);
  if (varied.is_enough || (varied.has_trips && varied.points > plain.points))
    return varied;
  forget_choices(world);
  world->scale = scale;
  return plain;
}

// In workgroup 0, most of the arithmetic that finds a tile gives 0 whatever it does, so it comes
// last. Under a causal mask the trips grow with one of the three numbers.
static void choose_workgroup(Search *search) {
  static const uint32_t ids[][3] = {{9, 1, 1}, {1, 0, 0}, {0, 0, 0}, {1, 5, 1}};
  World *world = search->world;
  for (size_t i = 0; i < COUNT_OF(ids); i++) {
    memcpy(world->workgroup_id, ids[i], sizeof(ids[i]));
    if (choose_scale(search).is_enough)
      return;
  }
  for (size_t i = 2; i < COUNT_OF(ids); i++) {
    forget_choices(world);
    memcpy(world->workgroup_id, ids[i], sizeof(ids[i]));
    if (choose_values(search).has_trips)
      return;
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
  if (given.has_workgroup_id)
    choose_values(&search);
  else
    choose_workgroup(&search);
  if (!given.has_shape)
    choose_shape(&search, threads, is_firm || !declared);
  world->learns = false;
}
