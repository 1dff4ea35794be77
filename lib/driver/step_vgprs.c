// LLVM's allocator knows nothing of occupancy: it takes one more register rather than pack tighter.
// So where the values are known to fit, it is held to the limit and shown how they fit.
#include "driver/step_schedule.h"

#include "schedule/allocation.h"
#include "schedule/search.h"

// Where the orders cannot be packed into the registers, they are sought again with this many fewer.
enum { TIGHTENING = 8, TIGHTENINGS = 2 };

// Solves again each region that comes near its lowered limit. False if none can give way.
static bool tighten(Step *step) {
  Compile *compile = step->compile;
  Diagnostics said_already = {.arena = step->scratch};
  bool gave_way = false;
  for (uint32_t i = 0; i < step->tasks.count; i++) {
    Pressure *limit = &step->tasks.items[i].region->occupancy_limit;
    RegionResult *result = &compile->result.regions.items[i];
    limit->in[POOL_VECTOR] -= TIGHTENING;
    int32_t before = result->after.pressure.in[POOL_VECTOR];
    if (result->left_alone || before <= search_usable(*limit).in[POOL_VECTOR])
      continue;
    *result = step_solve_task(step, &step->tasks.items[i], &compile->request, &said_already);
    gave_way |= result->after.pressure.in[POOL_VECTOR] < before;
  }
  return gave_way;
}

static const uint32_t *allocate(const Step *step, int32_t vgprs) {
  return allocation_find(step->scratch, &step->surroundings.liveness, (uint32_t)vgprs,
                         step->compile->request.machine->registers.unified ? 2 : 1);
}

// Nobody asked for this order, and LLVM's is as safe.
static bool is_optional(const RegionResult *result) {
  return !result->left_alone && !result->plan->wishes.count &&
         result->baseline == result->region->host_order;
}

static void use_orders(const Step *step, bool baseline) {
  for (uint32_t i = 0; i < step->tasks.count; i++) {
    const RegionResult *result = &step->compile->result.regions.items[i];
    if (is_optional(result))
      span_reorder(step->function, step->tasks.items[i].span, result->region->instructions,
                   baseline ? result->baseline : result->order);
  }
}

// Goes back to LLVM's orders if those fit.
static const uint32_t *retreat(const Step *step, int32_t vgprs) {
  Compile *compile = step->compile;
  use_orders(step, true);
  const uint32_t *places = allocate(step, vgprs);
  if (!places)
    use_orders(step, false);
  for (uint32_t i = 0; places && i < step->tasks.count; i++) {
    RegionResult *result = &compile->result.regions.items[i];
    if (!is_optional(result))
      continue;
    result->order = result->baseline;
    result->after = result->before;
    result->left_alone = true;
    result->pipeline = NULL;
    result->notes.count = 0;
    APPEND(compile->arena, &result->notes,
           arena_format(compile->arena,
                        "auto keeps LLVM's order of %s: its own does not fit %d VGPRs",
                        result->region->block, vgprs));
  }
  return places;
}

static bool suggest_places(Step *step, int32_t vgprs) {
  const Compile *compile = step->compile;
  const uint32_t *places = allocate(step, vgprs);
  for (int i = 0; !places && i < TIGHTENINGS && tighten(step); i++)
    places = allocate(step, vgprs);
  places = places ? places : retreat(step, vgprs);
  if (!places)
    return false;
  compile->calls->suggest_vgprs(compile->host, places);
  // Clauses would lengthen live ranges that the places were chosen for.
  compile->calls->set_attribute(compile->host, "amdgpu-max-memory-clause", "1");
  return true;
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

void step_fit_into_vgprs(Step *step) {
  const Compile *compile = step->compile;
  const Machine *machine = compile->request.machine;
  bool unified = machine->registers.unified;
  Pressure peak = liveness_peak(step->scratch, &step->surroundings.liveness);
  Pressure limit = step->occupancy_limit;
  int32_t needed = peak.in[POOL_VECTOR] - peak.in[POOL_AGPR];
  // The user's groups may have cost a wave already.
  if (needed > limit.in[POOL_VGPR]) {
    Pressure taken = {{[POOL_VGPR] = needed, [POOL_VECTOR] = needed}};
    limit = pressure_minimum(step->spill_limit,
                             machine_register_limit(machine, machine_occupancy(machine, taken)));
  }
  int32_t vgprs = limit.in[POOL_VGPR];
  if (needed > vgprs || (unified && limit.in[POOL_VECTOR] > vgprs) || !compile->subject.kernel ||
      needs_other_registers(step->function, vgprs, unified))
    return;
  // Beside separate AGPRs, LLVM needs a VGPR for copies between them. It takes the last one, and
  // trades that for a lower one only if the allocator has left one unused. So no limit is set.
  bool separate = !unified && machine->registers.agprs;
  vgprs -= separate;
  // With a quarter to spare, the allocator needs no places. The pressure misses results that must
  // not overlap their sources, so only a packing shows that there is room.
  bool roomy = 4 * needed <= 3 * vgprs && allocate(step, vgprs);
  if ((!roomy && !suggest_places(step, vgprs)) || separate)
    return;
  // With a unified store, LLVM doubles the number.
  compile->calls->set_attribute(compile->host, "amdgpu-num-vgpr",
                                arena_format(step->scratch, "%d", unified ? vgprs / 2 : vgprs));
  if (unified)
    compile->calls->set_attribute(compile->host, "amdgpu-agpr-alloc", "0");
}
