// A back end of the driver whose proposal has no regions.
#include "driver/compiler/sink.h"

#include "machine/gpu.h"
#include "registers/sinking.h"
#include "schedule/search.h"
#include "verify/edits/sinks.h"
#include "verify/edits/values.h"

typedef struct Sinking {
  Compile *compile;
  Rival *rival;
  const Function *function;
  Trial trial;
} Sinking;

static void gather(void *self, Proposal *proposal) {
  Sinking *sinking = self;
  sinking->function = phase_snapshot(sinking->compile, proposal->arena);
}

static int32_t peak_in_loops(Arena *arena, const Function *function) {
  Liveness liveness = liveness_compute(arena, function);
  const Pressure *profile = liveness_profile(arena, &liveness);
  int32_t peak = 0;
  for (uint32_t b = 0; b < function->blocks.count; b++) {
    const Block *block = &function->blocks.items[b];
    if (block->loop != NONE && function->loops.items[block->loop].innermost)
      for (uint32_t i = block->first; i < block->end; i++)
        peak = MAXIMUM(peak, profile[i].in[POOL_VECTOR]);
  }
  return peak;
}

// Only where registers are short: they may spill, or a block of them may cost a wave.
static void write_script(void *self, Proposal *proposal) {
  Arena *arena = proposal->arena;
  const Function *function = ((Sinking *)self)->function;
  const Machine *machine = proposal->request->machine;
  Liveness liveness = liveness_compute(arena, function);
  Pressure peak = liveness_peak(arena, &liveness);
  Pressure unspilt =
      search_usable(pressure_minimum(function->allocatable, machine_register_limit(machine, 1)));
  bool spills = peak.in[POOL_VECTOR] > unspilt.in[POOL_VECTOR];
  if (!spills && machine_occupancy(machine, peak) >= phase_most_waves(machine, function))
    return;
  EditScript script = sinks_find(arena, &liveness, unspilt.in[POOL_SGPR] - peak.in[POOL_SGPR]);
  if (!script.sinks.count)
    return;
  const Function *copied = edit_registers(arena, function, &script.registers);
  int32_t freed = peak_in_loops(arena, function) -
                  peak_in_loops(arena, edit_sinks(arena, copied, script.sinks));
  if (freed >= (spills ? 1 : heuristics.margin_step))
    proposal->script = script;
}

static Ruling verify(void *self, const Proposal *proposal) {
  const Ruling commit = {.decision = DECISION_COMMIT}, refuse = {.decision = DECISION_ROLL_BACK};
  Sinking *sinking = self;
  Compile *compile = sinking->compile;
  if (!proposal->script.sinks.count)
    return refuse;
  Arena *arena = proposal->arena;
  const Function *copied = edit_registers(arena, sinking->function, &proposal->script.registers);
  const char *objection = verify_values(arena, sinking->function, copied);
  objection = objection ? objection : verify_sinks(arena, copied, proposal->script.sinks);
  if (objection) {
    diagnose(&compile->diagnostics, SEVERITY_WARNING, (Location){0},
             "no value is computed later, since the checker refused the edit: %s", objection);
    return refuse;
  }
  sinking->trial = rival_start_trial(compile, false);
  if (sinking->trial.end == TRIAL_INSIDE)
    return commit;
  const Footprint *ours = trial_footprint(&sinking->trial, compile->subject.name);
  const Machine *machine = compile->request.machine;
  if (!ours || (!footprint_is_safe(machine, ours, HARM_NONE) &&
                (!rival_try(compile, sinking->rival, ours) ||
                 footprint_harm(machine, ours, sinking->rival->footprint) ||
                 rival_is_quicker(sinking->rival, ours))))
    return refuse;
  *sinking->rival = (Rival){.tried = true, .footprint = ours};
  return commit;
}

static void commit(void *self, Proposal *proposal) {
  Compile *compile = ((Sinking *)self)->compile;
  compile->calls->apply(compile->host, &proposal->script);
  phase_note(compile,
             "%u instructions sank to their readers, so that their results need no registers in "
             "the loop; keep-accumulators turns this off",
             proposal->script.sinks.count);
}

static void roll_back(void *self, Proposal *proposal, const char *reason) {
  (void)self, (void)proposal, (void)reason;
}

bool sink_waiting_values(Compile *compile, Rival *rival) {
  static const Backend backend = {gather, NULL, write_script, verify, commit, roll_back};
  if (compile->request.choice != CHOICE_AUTO || compile->request.keep_accumulators ||
      !compile->subject.allocated || !compile->subject.kernel)
    return true;
  Sinking sinking = {compile, rival, NULL, {.end = TRIAL_UNAVAILABLE}};
  Arena *scratch = arena_scratch(compile->arena);
  driver_run(scratch, &compile->request, &backend, &sinking, &compile->diagnostics);
  arena_destroy(scratch);
  return sinking.trial.end != TRIAL_INSIDE && !rival->inside;
}
