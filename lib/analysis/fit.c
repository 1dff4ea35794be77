// Many sets of figures give the same trip, so the clocks of each instruction choose among them. A
// coarse grid comes first, since the model is not smooth, and smaller steps follow.
#include "analysis/fit.h"

#include "analysis/measured_compare.h"
#include "machine/gpu.h"

#include <math.h>
#include <string.h>

// What a set of figures costs: the error of the trip, as a share of it, counts this many times as
// much as the share of the clocks that go to the wrong instruction.
static const double TRIP_WEIGHT = 6;
// And so much for each figure that moves, so that one which explains nothing stays.
static const double CHANGE_COST = 0.004;
// Conflicts cost more as they grow, or a few slow LDS accesses would stand in for any delay.
static const double CONFLICT_COST = 0.015;

static const double CLOSE = 0.003;

enum {
  MOST_RUNS = 200,
  MOST_WORK = 1 << 22, // instructions of the path, times its waves, over all runs
  SOLVING_RUNS = 5,
  MOST_LATENCY = 10000,
  LEAST_BANDWIDTH = 4,
  MOST_CONFLICTS = 1600,
};

typedef struct Point {
  uint32_t figures[FITTED_COUNT];
  int32_t clocks;
  double cost;
} Point;

typedef struct Fitter {
  Arena *arena;
  const Machine *machine;
  const Function *function;
  const MeasuredLoop *loop;
  Launch launch;
  uint32_t least[FITTED_COUNT], most[FITTED_COUNT];
  uint32_t most_runs;
  double target;
  LIST(Point) tried; // the first has the machine's own figures
  Point best;
} Fitter;

static uint32_t *figure_in(GpuFigures *gpu, Fitted figure) {
  uint32_t *const places[] = {&gpu->memory_latency, &gpu->global.bytes_per_clock,
                              &gpu->bank_conflicts};
  return places[figure];
}

static const Machine *with_figures(Arena *arena, const Machine *machine, const Point *point) {
  GpuFigures *gpu = gpu_amend(arena, &machine);
  for (Fitted figure = 0; figure < FITTED_COUNT; figure++)
    *figure_in(gpu, figure) = point->figures[figure];
  return machine;
}

// The instructions' means add up to the mean trip, and are scaled to the median one.
static double misplaced_share(const Agreement *agreement, uint32_t count) {
  double sum = 0, misplaced = 0;
  for (uint32_t i = 0; i < count; i++)
    sum += agreement->instructions[i].measured;
  for (uint32_t i = 0; sum > 0 && i < count; i++)
    misplaced += fabs(agreement->instructions[i].measured * agreement->clocks / sum -
                      agreement->instructions[i].modelled);
  return misplaced / 2 / MAXIMUM(agreement->clocks, 1);
}

static void run(Fitter *fitter, Point *point) {
  Arena *scratch = arena_scratch(fitter->arena);
  const Machine *machine = with_figures(scratch, fitter->machine, point);
  Timeline timeline = cu_run(scratch, machine, fitter->function->opcodes, CELL_FIRST_VIRTUAL,
                             MODEL_LITERAL, &fitter->loop->path, fitter->launch);
  Agreement agreement = measured_compare(scratch, machine, fitter->loop, &timeline);
  fitter->target = MAXIMUM(agreement.clocks, 1);
  point->clocks = timeline.clocks;
  point->cost = TRIP_WEIGHT * fabs(timeline.clocks / fitter->target - 1) +
                misplaced_share(&agreement, timeline.count);
  for (Fitted figure = 0; fitter->tried.count && figure < FITTED_COUNT; figure++)
    point->cost += CHANGE_COST * (point->figures[figure] != fitter->tried.items->figures[figure]);
  point->cost += CONFLICT_COST * (point->figures[FITTED_CONFLICTS] / 100.0 - 1);
  arena_destroy(scratch);
}

// Once the runs are used up, this gives the best point so far.
static Point try_point(Fitter *fitter, Point point) {
  for (uint32_t i = 0; i < fitter->tried.count; i++)
    if (!memcmp(fitter->tried.items[i].figures, point.figures, sizeof point.figures))
      return fitter->tried.items[i];
  if (fitter->tried.count == fitter->most_runs)
    return fitter->best;
  run(fitter, &point);
  if (!fitter->tried.count || point.cost < fitter->best.cost)
    fitter->best = point;
  APPEND(fitter->arena, &fitter->tried, point);
  return point;
}

static Point with(const Fitter *fitter, Point point, Fitted figure, double value) {
  point.figures[figure] =
      (uint32_t)MINIMUM(MAXIMUM(value + 0.5, fitter->least[figure]), fitter->most[figure]);
  return point;
}

static bool is_close(const Fitter *fitter, Point point) {
  return fabs(point.clocks / fitter->target - 1) < CLOSE;
}

// Seeks the latency that gives the measured trip, starting from the point's own.
static void solve_latency(Fitter *fitter, Point point) {
  Point last = try_point(fitter, point);
  double low = fitter->least[FITTED_LATENCY], high = fitter->most[FITTED_LATENCY], slope = 1;
  for (int i = 0; i < SOLVING_RUNS && low < high && !is_close(fitter, last); i++) {
    double latency = last.figures[FITTED_LATENCY];
    *(last.clocks < fitter->target ? &low : &high) = latency;
    double guess = latency + (fitter->target - last.clocks) / slope;
    // The trip is flat until the latency shows, and a straight line then leads far astray.
    guess = MINIMUM(guess, latency + fitter->target);
    if (i && (guess <= low || guess >= high))
      guess = (low + high) / 2;
    Point next = try_point(fitter, with(fitter, point, FITTED_LATENCY, guess));
    if (next.figures[FITTED_LATENCY] == last.figures[FITTED_LATENCY])
      return;
    slope = MAXIMUM((next.clocks - last.clocks) / (next.figures[FITTED_LATENCY] - latency), 0.01);
    last = next;
  }
}

static void search_grid(Fitter *fitter, Point start) {
  static const double conflicts[] = {100, 150, 200, 300}, bandwidths[] = {1, 0.5, 0.3, 0.2};
  for (size_t c = 0; c < COUNT_OF(conflicts); c++)
    for (size_t b = 0; b < COUNT_OF(bandwidths); b++)
      solve_latency(fitter,
                    with(fitter, with(fitter, start, FITTED_CONFLICTS, conflicts[c]),
                         FITTED_BANDWIDTH, bandwidths[b] * start.figures[FITTED_BANDWIDTH]));
}

// Less bandwidth or more conflicts must be paid for with less latency, or no step would gain.
static void refine(Fitter *fitter) {
  static const double steps[] = {1.25, 1.1, 1.04, 1.015};
  for (size_t s = 0; s < COUNT_OF(steps);) {
    double before = fitter->best.cost;
    for (Fitted figure = 0; figure < FITTED_COUNT; figure++) {
      Point from = fitter->best;
      double values[] = {from.figures[figure] * steps[s], from.figures[figure] / steps[s],
                         fitter->tried.items->figures[figure]};
      for (size_t i = 0; i < COUNT_OF(values) - (s > 0); i++)
        if (figure == FITTED_LATENCY)
          try_point(fitter, with(fitter, from, figure, values[i]));
        else
          solve_latency(fitter, with(fitter, from, figure, values[i]));
    }
    s += fitter->best.cost >= before;
  }
}

// Whether the figure has a say in any access of the path.
static bool path_needs(const Path *path, Fitted figure) {
  for (uint32_t i = 0; i < path->count; i++) {
    const Opcode *opcode = path->instructions[i]->opcode;
    if (figure == FITTED_CONFLICTS ? opcode->kind == KIND_LDS && !opcode->conflict
                                   : opcode->kind == KIND_GLOBAL)
      return true;
  }
  return false;
}

Fit fit_machine(Arena *arena, const Machine *machine, const MeasuredKernel *kernel, uint32_t held) {
  const MeasuredLoop *loop = measured_hottest(kernel);
  GpuFigures gpu = *gpu_figures(machine);
  const GpuFigures *built_in = gpu_figures(machine_find(machine->cpu));
  Fitter fitter = {.arena = arena_scratch(arena),
                   .machine = machine_adapt(arena, machine, kernel->function->wave_size, true),
                   .function = kernel->function,
                   .loop = loop,
                   .least = {gpu.least_memory_latency, LEAST_BANDWIDTH, 100},
                   .most = {MOST_LATENCY, built_in->global.bytes_per_clock, MOST_CONFLICTS}};
  fitter.launch = measured_launch(fitter.machine, kernel, loop).launch;
  uint32_t affordable = MOST_WORK / fitter.launch.waves / loop->path.count;
  fitter.most_runs = MINIMUM(MAXIMUM(affordable, SOLVING_RUNS + 1), MOST_RUNS);
  Point start = {0};
  for (Fitted figure = 0; figure < FITTED_COUNT; figure++) {
    uint32_t value = start.figures[figure] = *figure_in(&gpu, figure);
    bool moves = !(held & 1U << figure) && path_needs(&loop->path, figure);
    fitter.least[figure] = moves ? MINIMUM(fitter.least[figure], value) : value;
    fitter.most[figure] = moves ? MAXIMUM(fitter.most[figure], value) : value;
  }
  start = try_point(&fitter, start);
  search_grid(&fitter, start);
  refine(&fitter);
  arena_destroy(fitter.arena);
  return (Fit){kernel, loop, with_figures(arena, machine, &fitter.best), start.clocks};
}
