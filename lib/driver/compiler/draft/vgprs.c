#include "driver/compiler/draft/vgprs.h"

#include "driver/compiler/draft/gains.h"
#include "machine/gpu.h"
#include "registers/allocation.h"
#include "schedule/search.h"

// Solves again each region that comes near its lowered limit. False if none can give way.
static bool tighten(Draft *draft, int32_t registers) {
  Diagnostics said_already = {.arena = draft->arena};
  const Proposal *proposal = draft->proposal;
  bool gave_way = false;
  for (uint32_t i = 0; i < proposal->tasks.count; i++) {
    Task task = proposal->tasks.items[i];
    RegionResult *result = &proposal->results.items[i];
    Pressure limit = draft->occupancy_limit;
    limit.in[POOL_VECTOR] -= registers;
    int32_t before = result->after.pressure.in[POOL_VECTOR];
    if (!region_is_ordered(result) || before <= search_usable(limit).in[POOL_VECTOR])
      continue;
    task.region->occupancy_limit = limit;
    task.brief.earlier = result->order;
    *result = region_schedule_briefed(draft->arena, task.region, proposal->request, task.brief,
                                      &said_already);
    draft_use_order(draft, i, result->order);
    gave_way |= result->after.pressure.in[POOL_VECTOR] < before;
  }
  return gave_way;
}

static const uint32_t *allocate(const Draft *draft, int32_t vgprs) {
  return allocation_find(draft->arena, &draft->surroundings.liveness, (uint32_t)vgprs,
                         gpu_figures(draft->compile->request.machine)->registers.unified ? 2 : 1);
}

static void use_orders(const Draft *draft, bool baseline) {
  for (uint32_t i = 0; i < draft->proposal->tasks.count; i++) {
    const RegionResult *result = &draft->proposal->results.items[i];
    if (gains_is_optional(result))
      draft_use_order(draft, i, baseline ? result->baseline : result->order);
  }
}

// Goes back to LLVM's orders if those fit.
static const uint32_t *retreat(const Draft *draft, int32_t vgprs) {
  use_orders(draft, true);
  const uint32_t *places = allocate(draft, vgprs);
  if (!places)
    use_orders(draft, false);
  for (uint32_t i = 0; places && i < draft->proposal->tasks.count; i++) {
    RegionResult *result = &draft->proposal->results.items[i];
    if (!gains_is_optional(result))
      continue;
    region_roll_back(draft->arena, result, REGION_WITHDRAWN, NULL);
    APPEND(draft->arena, &result->notes,
           arena_format(draft->arena,
                        "auto keeps LLVM's order of %s: its own does not fit %d VGPRs",
                        result->region->block, vgprs));
  }
  return places;
}

static bool suggest_places(Draft *draft, int32_t vgprs) {
  const uint32_t *places = allocate(draft, vgprs);
  for (int i = 1; !places && i <= heuristics.tightenings &&
                  tighten(draft, draft->budget.margin + i * heuristics.margin_step);
       i++)
    places = allocate(draft, vgprs);
  draft->first_vgprs = places ? places : retreat(draft, vgprs);
  return draft->first_vgprs != NULL;
}

// A call keeps only some registers, and inline assembly may name any. The pressure shows neither.
static bool needs_other_registers(const Function *function, int32_t vgprs, bool unified) {
  for (uint32_t i = 0; i < function->instructions.count; i++) {
    const Instruction *instruction = &function->instructions.items[i];
    if (opcode_has(instruction->opcode, TRAIT_CALL))
      return true;
    FOR_EACH_CELL (cell, instruction, OPERAND_READ | OPERAND_WRITE) {
      bool agpr = cell_of->file == FILE_AGPR;
      if ((agpr && unified) ||
          (cell < CELL_SGPR && cell - (agpr ? CELL_AGPR : CELL_VGPR) >= (uint32_t)vgprs))
        return true;
    }
  }
  return false;
}

bool vgprs_fit(Draft *draft) {
  const Compile *compile = draft->compile;
  const Machine *machine = compile->request.machine;
  bool unified = gpu_figures(machine)->registers.unified;
  Pressure peak = liveness_peak(draft->arena, &draft->surroundings.liveness);
  Pressure limit = draft->occupancy_limit;
  int32_t needed = peak.in[POOL_VECTOR] - peak.in[POOL_AGPR];
  // The user's groups may have cost a wave already.
  if (needed > limit.in[POOL_VGPR]) {
    Pressure taken = {{[POOL_VGPR] = needed, [POOL_VECTOR] = needed}};
    limit = pressure_minimum(draft->spill_limit,
                             machine_register_limit(machine, machine_occupancy(machine, taken)));
  }
  int32_t vgprs = limit.in[POOL_VGPR];
  if (needed > vgprs || (unified && limit.in[POOL_VECTOR] > vgprs) || !compile->subject.kernel ||
      needs_other_registers(draft->function, vgprs, unified))
    return true;
  // Beside separate AGPRs, LLVM needs a VGPR for copies between them. It takes the last one, and
  // trades that for a lower one only if the allocator has left one unused. So no limit is set.
  bool separate = !unified && gpu_figures(machine)->registers.agprs;
  vgprs -= separate;
  // The pressure misses results that must not overlap their sources, so only a packing shows room.
  bool roomy = 100 * needed <= heuristics.roomy_percent * vgprs && allocate(draft, vgprs);
  bool fits = roomy || suggest_places(draft, vgprs);
  draft->vgpr_limit = fits && !separate ? vgprs : 0;
  return fits;
}

bool vgprs_refit(Draft *draft, Function *function) {
  Proposal no_tasks = {.arena = draft->arena};
  Draft tried = *draft;
  tried.proposal = &no_tasks;
  tried.function = function;
  tried.surroundings.liveness = liveness_compute(draft->arena, function);
  tried.first_vgprs = NULL;
  tried.vgpr_limit = 0;
  if (!vgprs_fit(&tried))
    return false;
  tried.proposal = draft->proposal;
  *draft = tried;
  return true;
}

bool vgprs_are_ample(const Draft *draft, Harm tolerated) {
  const Machine *machine = draft->compile->request.machine;
  const Function *function = draft->function;
  Pressure limit = draft->spill_limit;
  if (tolerated == HARM_NONE)
    limit = pressure_minimum(
        limit, machine_register_limit(machine, machine_workgroup_occupancy(machine, function)));
  Pressure peak = liveness_peak(draft->arena, &draft->surroundings.liveness);
  for (Pool pool = 0; pool < POOL_COUNT; pool++)
    if (100 * peak.in[pool] > heuristics.untried_percent * limit.in[pool])
      return false;
  return draft->compile->subject.kernel &&
         !needs_other_registers(function, limit.in[POOL_VGPR],
                                gpu_figures(machine)->registers.unified);
}

// No allocator gets by with far fewer registers than are live at once.
bool vgprs_outdo_compiler(const Draft *draft, const Footprint *ours, Harm tolerated) {
  const Machine *machine = draft->compile->request.machine;
  Pressure least = draft->host_peak;
  if (footprint_is_safe(machine, ours, tolerated))
    return true;
  if (ours->scratch_bytes || pressure_excess(least, draft->function->allocatable))
    return false;
  for (Pool pool = 0; pool < POOL_COUNT; pool++)
    least.in[pool] -= least.in[pool] / heuristics.doubt_share;
  least.in[POOL_SGPR] = 0;
  return footprint_waves(machine, ours) >= machine_occupancy(machine, least);
}

void vgprs_guide_allocator(const Draft *draft) {
  const Compile *compile = draft->compile;
  bool unified = gpu_figures(compile->request.machine)->registers.unified;
  if (draft->first_vgprs) {
    compile->calls->suggest_vgprs(compile->host, draft->first_vgprs);
    // Clauses would lengthen live ranges that the places were chosen for.
    compile->calls->set_attribute(compile->host, "amdgpu-max-memory-clause", "1");
  }
  if (!draft->vgpr_limit)
    return;
  // With a unified store, LLVM doubles the number.
  compile->calls->set_attribute(
      compile->host, "amdgpu-num-vgpr",
      arena_format(draft->arena, "%d", draft->vgpr_limit / (1 + unified)));
  if (unified)
    compile->calls->set_attribute(compile->host, "amdgpu-agpr-alloc", "0");
}
