#include "driver/compiler/phase.h"

#include "dag/derive.h"
#include "isa/operands.h"
#include "machine/gpu.h"
#include "machine/timing/banks.h"
#include "verify/edits/values.h"

#include <string.h>

typedef struct Creation {
  Arena *arena;
  const HostCalls *calls;
  const Subject *subject;
  Compile *compile;
} Creation;

static void create(void *context) {
  Creation *creation = context;
  creation->compile = NEW(creation->arena, Compile, 1);
  *creation->compile = (Compile){.arena = creation->arena,
                                 .calls = creation->calls,
                                 .subject = *creation->subject,
                                 .active = true,
                                 .diagnostics.arena = creation->arena};
  Subject *subject = &creation->compile->subject;
  subject->name = arena_string(creation->arena, subject->name, strlen(subject->name));
  subject->cpu = arena_string(creation->arena, subject->cpu, strlen(subject->cpu));
  if (subject->withdrawn)
    subject->withdrawn =
        arena_string(creation->arena, subject->withdrawn, strlen(subject->withdrawn));
  creation->compile->result.name = subject->name;
}

Compile *compile_create(const HostCalls *calls, const Subject *subject) {
  Creation creation = {arena_create(), calls, subject, NULL};
  if (creation.arena && arena_guard(creation.arena, create, &creation))
    return creation.compile;
  arena_destroy(creation.arena);
  return NULL;
}

void phase_run(Compile *compile, Host *host, void (*work)(void *compile)) {
  static const Diagnostic exhausted = {SEVERITY_ERROR, {0}, "out of memory", ERROR_OTHER};
  compile->host = host;
  if (compile->active && !arena_guard(compile->arena, work, compile)) {
    compile->active = false;
    compile->result.regions.count = 0;
    compile->diagnostics.list.items = (Diagnostic *)&exhausted;
    compile->diagnostics.list.count = compile->diagnostics.list.capacity = 1;
  }
  compile->host = NULL;
}

static bool find_addresses(void *context, uint32_t id, uint32_t made_up, uint64_t *addresses) {
  const Compile *compile = context;
  return compile->calls->lane_addresses(compile->host, id, made_up, addresses);
}

// A function that is called may be given anything as an address.
void phase_mark_conflicts(Compile *compile, Arena *arena, Function *function) {
  for (uint32_t i = 0; compile->subject.kernel && i < function->instructions.count; i++) {
    Instruction *access = &function->instructions.items[i];
    if (access->opcode->kind == KIND_LDS && !access->opcode->parts.count &&
        opcode_has(access->opcode, TRAIT_LOADS | TRAIT_STORES))
      banks_mark_access(arena, compile->request.machine, function, access, find_addresses, compile);
  }
}

Function *phase_snapshot(const Compile *compile, Arena *arena) {
  Function *function =
      compile->calls->snapshot(compile->host, arena, compile->request.machine->wait_encoding);
  function->wave_size = compile->subject.wave_size;
  function_find_loops(arena, function);
  return function;
}

// Dynamic LDS is not declared, but has at least the bytes that the offsets in the code reach.
static uint32_t least_lds(const Function *function) {
  uint32_t bytes = 0;
  for (uint32_t i = 0; i < function->instructions.count; i++)
    bytes = MAXIMUM(bytes, instruction_lds_reach(&function->instructions.items[i]));
  return bytes;
}

Occupancy phase_launch(const Compile *compile, const Function *function, Pressure registers) {
  const Machine *machine = compile->request.machine;
  Function declared = *function;
  declared.is_kernel = true; // or it is run by one, which has no more waves
  // LLVM claims enough registers to keep any more waves out.
  if (function->most_waves)
    declared.vector_registers =
        (uint32_t)machine_register_limit(machine, function->most_waves + 1).in[POOL_VECTOR] + 1;
  if (function->most_waves >= gpu_figures(machine)->registers.most_waves)
    declared.vector_registers = 0;
  Occupancy roomy = launch_find(machine, &declared, registers);
  if (roomy.lds_basis != BASIS_ASSUMED)
    return roomy;
  declared.lds_bytes = least_lds(function);
  Occupancy limited = launch_find(machine, &declared, registers);
  limited.lds_basis = BASIS_ASSUMED;
  return limited.launch.waves < roomy.launch.waves ? limited : roomy;
}

uint32_t phase_most_waves(const Machine *machine, const Function *function) {
  uint32_t waves = machine_workgroup_occupancy(machine, function);
  return function->most_waves ? MINIMUM(waves, function->most_waves) : waves;
}

// LLVM tracks the two halves of a register apart, and the checker does not.
static bool names_half_cells(const Region *region) {
  for (uint32_t i = 0; i < region->count; i++)
    if (region->instructions[i].flags & INSTRUCTION_HALF_CELLS)
      return true;
  return false;
}

void phase_add_dependences(const Compile *compile, Arena *arena, Region *region, EdgeList more) {
  EdgeList edges = {0};
  uint32_t *ids = NEW(arena, uint32_t, region->count);
  for (uint32_t i = 0; i < region->count; i++)
    ids[i] = region->instructions[i].id;
  if (region->count)
    compile->calls->dependences(compile->host, arena, ids, region->count, &edges,
                                &region->disjoint);
  if (names_half_cells(region))
    derive_dependences(arena, region, &edges);
  derive_wait_orders(arena, region, &edges);
  for (uint32_t i = 0; i < more.count; i++)
    APPEND(arena, &edges, more.items[i]);
  region->dag = dag_build(arena, region->count, edges);
}

bool phase_may_edit(const Compile *compile) {
  return compile->request.solver == SOLVER_BALANCED && !compile->request.keep_accumulators &&
         gpu_figures(compile->request.machine)->registers.unified;
}

Function *phase_prove_edits(Arena *arena, const Function *function, const RegisterEdits *edits,
                            Diagnostics *diagnostics) {
  if (!edits->renames.count && !edits->to_agprs.count)
    return NULL;
  Function *edited = edit_registers(arena, function, edits);
  const char *objection = verify_values(arena, function, edited);
  if (objection)
    diagnose(diagnostics, SEVERITY_WARNING, (Location){0},
             "the accumulators stay as they are, since the checker refused the edit: %s",
             objection);
  return objection ? NULL : edited;
}

void phase_note(Compile *compile, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *note = arena_format_list(compile->arena, format, arguments);
  va_end(arguments);
  APPEND(compile->arena, &compile->result.notes, note);
}

void phase_decline(Compile *compile, const Span *span, const char *reason) {
  Verdict verdict = {.subject = span->hints.count ? "the hints" : "the chosen strategy",
                     .outcome = OUTCOME_NOT_APPLIED,
                     .cause = CAUSE_DECLINED,
                     .explanation = reason};
  if (span->hints.count)
    verdict.location = span->hints.items[0].location;
  APPEND(compile->arena, &compile->result.verdicts, verdict);
}
