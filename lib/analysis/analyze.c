#include "analysis/analyze.h"

#include "analysis/answers/purpose.h"
#include "analysis/bound.h"
#include "analysis/path.h"
#include "analysis/trip.h"
#include "isa/operands.h"
#include "isa/rewriting/branch.h"
#include "machine/cu/bound.h"
#include "machine/gpu.h"
#include "machine/timing/demand.h"
#include "program/address.h"
#include "registers/usage.h"

#include <stdlib.h>

static int compare_charges(const void *first, const void *second) {
  const Charge *a = first, *b = second;
  if (a->clocks != b->clocks)
    return a->clocks > b->clocks ? -1 : 1;
  return a->issue < b->issue ? -1 : 1;
}

static void charge_stalls(Arena *arena, Stretch *stretch) {
  const Timeline *timeline = &stretch->timeline;
  stretch->charges = NEW(arena, Charge, timeline->count);
  int32_t ready = 0;
  for (uint32_t i = 0; i < timeline->count; i++) {
    const Issue *issue = &timeline->issues[i];
    bool pads = opcode_has(issue->instruction->opcode, TRAIT_PADDING);
    int32_t end = pads ? issue->cost.ready : issue->cost.issue;
    Charge charge = {issue, pads && end > ready ? STALL_WAIT_STATES : issue->cost.stall,
                     end - ready, MINIMUM(issue->exposed, end - ready)};
    stretch->charges[i] = charge;
    stretch->totals[charge.cause].clocks += charge.clocks;
    stretch->totals[charge.cause].exposed += charge.exposed;
    if (charge.clocks && charge.cause != STALL_MATRIX_PIPE)
      APPEND(arena, &stretch->stalls, charge);
    ready = issue->cost.ready;
  }
  if (stretch->stalls.count)
    qsort(stretch->stalls.items, stretch->stalls.count, sizeof(Charge), compare_charges);
}

// Whether a few trips of every wave fit the model's clock even if nothing overlaps.
static bool fits_clock(const Analysis *analysis, const Model *model, const Path *path) {
  const GpuFigures *gpu = gpu_figures(analysis->machine);
  int64_t clocks = 0;
  for (uint32_t i = 0; i < path->count; i++) {
    const Demand *demand = model_demand(model, path->instructions[i]);
    Timing timing = model_timing(model, path->instructions[i]);
    clocks += MAXIMUM(timing.latency, timing.occupancy) +
              (demand->awaits ? gpu->barrier_clocks : 0) +
              (demand->global.count ? gpu->memory_latency : 0);
  }
  return clocks * analysis->launch.launch.waves < ANALYSIS_MOST_CLOCKS;
}

// `model` is of one wave at best. `live` is for each instruction of the path.
static Stretch run_stretch(Arena *arena, const Analysis *analysis, const Model *model,
                           ModelMode mode, const Path *path, Pressure *live) {
  const Setup *setup = model_setup(model);
  Stretch stretch = {.loop = path->loop,
                     .staggered = path->staggered,
                     .path = *path,
                     .launch = analysis->launch.launch,
                     .live = live,
                     .too_long = !fits_clock(analysis, model, path)};
  stretch.path.instructions = COPY(arena, const Instruction *, path->instructions, path->count);
  stretch.path.taken = COPY(arena, bool, path->taken, path->count);
  if (!stretch.too_long)
    stretch.timeline = cu_run(arena, analysis->machine, setup->opcodes, setup->cell_count, mode,
                              path, analysis->launch.launch);
  if (!stretch.too_long && path->loop)
    stretch.busiest =
        cu_work(arena, analysis->machine, setup->opcodes, path, analysis->launch.launch);
  for (uint32_t i = 0; i < stretch.timeline.count; i++) {
    const Instruction *instruction = path->instructions[i];
    stretch.location = i ? stretch.location : instruction->location;
    stretch.peak = pressure_maximum(stretch.peak, live[i]);
    stretch.spills += instruction_is_spill(instruction);
    stretch.copies += instruction_is_copy(instruction);
    stretch.partial |= !model_demand(model, instruction)->supported;
  }
  charge_stalls(arena, &stretch);
  return stretch;
}

static void survey(Arena *arena, const Model *model, const OpcodeTable *opcodes,
                   const Instruction *instructions, const Pressure *live, uint32_t count,
                   Analysis *analysis) {
  Word *named = bitset_create(arena, opcodes->list.count);
  for (uint32_t i = 0; i < count; i++) {
    const Opcode *opcode = instructions[i].opcode;
    analysis->peak = pressure_maximum(analysis->peak, live[i]);
    analysis->spills += instruction_is_spill(&instructions[i]);
    if (model_demand(model, &instructions[i])->supported || bitset_has(named, opcode->index))
      continue;
    bitset_add(named, opcode->index);
    APPEND(arena, &analysis->unsupported, &instructions[i]);
  }
}

// What the stretches of one function share.
typedef struct Analyzer {
  const Analysis *analysis;
  const Function *function;
  const Opcode *fence;
  Model *model;
  const Pressure *live;
} Analyzer;

static Analyzer analyzer_create(Arena *scratch, const Analysis *analysis,
                                const Function *function) {
  const Opcode *fence = bound_fence(function->opcodes);
  return (Analyzer){analysis, function, fence,
                    model_create(scratch, cu_at_best(scratch, analysis->machine), function->opcodes,
                                 function->cell_count, MODEL_LITERAL),
                    usage_of_function(scratch, function)};
}

static int32_t cost_of_conflicts(Arena *arena, const Analyzer *analyzer, const Path *path,
                                 int32_t clocks) {
  const Machine *machine = analyzer->analysis->machine;
  bool any = false;
  for (uint32_t i = 0; i < path->count; i++) {
    const Conflict *conflict = path->instructions[i]->opcode->conflict;
    any |= conflict && conflict->degree > 1;
  }
  if (!any || !gpu_figures(machine)->known_conflicts)
    return 0;
  Arena *scratch = arena_scratch(arena);
  GpuFigures *gpu = gpu_amend(scratch, &machine);
  gpu->known_conflicts = 0;
  gpu->bank_conflicts = MINIMUM(gpu->bank_conflicts, 100);
  const Setup *setup = model_setup(analyzer->model);
  clocks -= cu_run(scratch, machine, setup->opcodes, setup->cell_count, MODEL_LITERAL, path,
                   analyzer->analysis->launch.launch)
                .clocks;
  arena_destroy(scratch);
  return MAXIMUM(clocks, 0);
}

static Stretch run_path(Arena *arena, const Analyzer *analyzer, const Path *path, bool with_bound) {
  const Analysis *analysis = analyzer->analysis;
  Pressure *live = NEW(arena, Pressure, path->count);
  for (uint32_t i = 0; i < path->count; i++)
    live[i] = analyzer->live[path->instructions[i] - analyzer->function->instructions.items];
  Stretch stretch = run_stretch(arena, analysis, analyzer->model, MODEL_LITERAL, path, live);
  if (!with_bound || stretch.too_long)
    return stretch;
  stretch.bound = bound_of_final_code(arena, analysis->machine, analyzer->model, analyzer->fence,
                                      path, analysis->launch.launch);
  stretch.conflict_clocks = cost_of_conflicts(arena, analyzer, path, stretch.timeline.clocks);
  return stretch;
}

void analyze_paths(Arena *arena, Analysis *analysis, const Function *function, uint32_t first,
                   uint32_t end, const Path *paths, const Launch *launches, uint32_t count) {
  Arena *scratch = arena_scratch(arena);
  analysis->function = function;
  Analysis launched = *analysis;
  Analyzer analyzer = analyzer_create(scratch, &launched, function);
  survey(arena, analyzer.model, function->opcodes, function->instructions.items + first,
         analyzer.live + first, end - first, analysis);
  for (uint32_t i = 0; i < count; i++) {
    launched.launch.launch = launches[i];
    APPEND(arena, &analysis->stretches, run_path(arena, &analyzer, &paths[i], true));
  }
  arena_destroy(scratch);
}

static void add_skipped(Arena *arena, const Analyzer *analyzer, const Block *block,
                        Stretch *stretch) {
  const Instruction *all = analyzer->function->instructions.items;
  if (block->first == block->end)
    return;
  Skipped skipped = {block, all[block->first].location, 0};
  for (uint32_t i = block->first; i < block->end; i++)
    skipped.issue_clocks += model_timing(analyzer->model, &all[i]).issue;
  APPEND(arena, &stretch->skipped, skipped);
}

// A jump to an unknown place is taken to reach every label whose address is known. So subroutines
// seem to loop through one another's returns.
static bool is_conjectured(const Function *function, const Loop *loop) {
  bool closes = false;
  const IndexList *sources = &function->blocks.items[loop->header].predecessors;
  for (uint32_t i = 0; i < sources->count && !closes; i++) {
    const Block *block = &function->blocks.items[sources->items[i]];
    bool is_unknown = block->end > block->first && block->successors.count > 1 &&
                      address_jumps(function->instructions.items[block->end - 1].opcode);
    closes = !is_unknown && loop_has_block(loop, sources->items[i]);
  }
  return !closes;
}

// The branch that ends a rotated loop's tail is never taken: all ways there have just found its
// condition false.
static bool frames_rotation(const Function *function, const Loop *loop) {
  const Block *head = &function->blocks.items[loop->header], *trip = head + 1, *tail = head + 2;
  if (loop->blocks.count != 3 || loop->blocks.items[1] != loop->header + 1 ||
      loop->blocks.items[2] != loop->header + 2 || trip->loop == head->loop)
    return false;
  const Instruction *code = function->instructions.items, *branch = &code[tail->end - 1];
  Operation test = branch->opcode->operation;
  bool is_known = branch_opposite(test) && code[trip->end - 1].opcode->operation == test &&
                  code[head->end - 1].opcode->operation == branch_opposite(test) &&
                  tail->predecessors.count == 2;
  for (uint32_t i = tail->first; is_known && i < tail->end - 1; i++)
    is_known = !instruction_feeds(&code[i], branch);
  return is_known;
}

static Stretch run_loop(Arena *arena, Arena *scratch, const Analyzer *analyzer, const Loop *loop,
                        bool with_bound) {
  const Function *function = analyzer->function;
  UsualTrip trip = path_usual(scratch, function, loop);
  Stretch stretch = run_path(arena, analyzer, &trip.path, with_bound);
  stretch.name = function->blocks.items[trip.blocks.items[0]].name;
  stretch.innermost = loop && loop->innermost;
  stretch.block_count = trip.blocks.count;
  for (uint32_t k = 0; k < trip.skipped.count; k++)
    add_skipped(arena, analyzer, &function->blocks.items[trip.skipped.items[k]], &stretch);
  return stretch;
}

Analysis analyze_function(Arena *arena, const Machine *machine, const Function *function,
                          bool with_bounds) {
  machine = machine_adapt(arena, machine, function->wave_size, true);
  Analysis analysis = {.name = function->name,
                       .location = function->location,
                       .machine = machine,
                       .function = function,
                       .allocated = usage_allocated(function),
                       .size = function->instructions.count,
                       .unread = function_unread(function)};
  analysis.occupancy = MINIMUM(machine_allocated_occupancy(machine, function, analysis.allocated),
                               machine_workgroup_occupancy(machine, function));
  analysis.launch = launch_find(machine, function, analysis.allocated);
  // llc's figure leaves out that LDS is handed out in granules.
  if (analysis.launch.limit && analysis.launch.lds_bytes &&
      analysis.launch.workgroup_basis != BASIS_ASSUMED)
    analysis.occupancy =
        MINIMUM(analysis.occupancy, analysis_simd_waves(&analysis, analysis.launch.launch));
  if (analysis.unread)
    return analysis;
  Arena *scratch = arena_scratch(arena);
  Analyzer analyzer = analyzer_create(scratch, &analysis, function);
  survey(arena, analyzer.model, function->opcodes, function->instructions.items, analyzer.live,
         function->instructions.count, &analysis);
  uint32_t hot_loop = function_hot_loop(function), hot = NONE;
  for (uint32_t i = 0; i < function->loops.count; i++) {
    const Loop *loop = &function->loops.items[i];
    hot = i == hot_loop ? analysis.stretches.count : hot;
    if (i == hot_loop || (!is_conjectured(function, loop) && !frames_rotation(function, loop)))
      APPEND(arena, &analysis.stretches, run_loop(arena, scratch, &analyzer, loop, with_bounds));
  }
  if (function->blocks.count && !analysis.stretches.count)
    APPEND(arena, &analysis.stretches, run_loop(arena, scratch, &analyzer, NULL, with_bounds));
  analysis.hot = hot == NONE ? NULL : &analysis.stretches.items[hot];
  arena_destroy(scratch);
  return analysis;
}

Analysis analyze_region(Arena *arena, const Machine *machine, const Region *region) {
  Analysis analysis = {.name = region->function, .machine = machine};
  Model *model = model_create(arena, cu_at_best(arena, machine), region->opcodes,
                              region->cell_count, MODEL_ATTACHING);
  const Pressure *usage = usage_of_region(arena, region);
  survey(arena, model, region->opcodes, region->instructions, usage, region->count, &analysis);
  analysis.allocated = analysis.peak;
  analysis.occupancy = machine_occupancy(machine, analysis.peak);
  analysis.launch = trip_launch(machine, region);

  Path path = trip_path(arena, region, order_identity(arena, region->count));
  Pressure *live = NEW(arena, Pressure, path.count);
  for (uint32_t i = 0; i < region->count; i++)
    live[i] = usage[i];
  Stretch stretch = run_stretch(arena, &analysis, model, MODEL_ATTACHING, &path, live);
  stretch.name = region->block;
  stretch.innermost = true;
  stretch.block_count = 1;
  if (!stretch.too_long)
    stretch.bound = bound_of_region(
        arena, model_create(arena, machine, region->opcodes, region->cell_count, MODEL_ATTACHING),
        region);
  analysis.location = stretch.location;
  APPEND(arena, &analysis.stretches, stretch);
  analysis.hot = stretch.loop && stretch.timeline.matrix_clocks ? analysis.stretches.items : NULL;
  return analysis;
}
