// The phase after the compiler's scheduler, as a back end of the driver. Each proposal is more
// frugal than the last, until a trial shows one to do no harm. Failing that, the compiler's own
// code stands. The first proposal may be followed by a tight one, for more waves.
#include "driver/compiler/draft/agprs.h"
#include "driver/compiler/draft/gains.h"
#include "driver/compiler/draft/rotate.h"
#include "driver/compiler/draft/vgprs.h"
#include "driver/compiler/draft/waves.h"
#include "driver/compiler/markers.h"
#include "driver/compiler/sink.h"
#include "machine/gpu.h"
#include "schedule/search.h"

typedef struct Scheduling {
  Compile *compile;
  const uint32_t *former_ids;
  Budget budget;
  Draft *draft;           // of the latest proposal
  Draft *roomy;           // the first, once one for more waves has been tried
  const char *more_waves; // what that one gains, if it is kept
  uint32_t next_waves;    // the occupancy to try next, or 0
  uint32_t proposals;
  const char *first_harm;
  Rival rival;
} Scheduling;

static const uint32_t *unrotated_order(const RegionResult *result) {
  return (result->unrotated ? result->unrotated : result)->order;
}

static void gather(void *self, Proposal *proposal) {
  Scheduling *scheduling = self;
  const Draft *former = scheduling->draft;
  scheduling->draft =
      draft_create(scheduling->compile, scheduling->budget, scheduling->former_ids, proposal);
  // A tight budget adds tasks.
  for (uint32_t i = 0, k = 0; former && i < proposal->tasks.count; i++)
    if (k < former->proposal->tasks.count &&
        former->proposal->tasks.items[k].span->first == proposal->tasks.items[i].span->first &&
        former->proposal->tasks.items[k].span->end == proposal->tasks.items[i].span->end)
      proposal->tasks.items[i].brief.earlier =
          unrotated_order(&former->proposal->results.items[k++]);
  if (proposal->request->choice == CHOICE_AUTO)
    gains_survey(scheduling->draft);
  scheduling->proposals += !scheduling->budget.tight;
}

static void adopt(void *self, const Proposal *proposal, uint32_t index) {
  draft_use_order(((Scheduling *)self)->draft, index, proposal->results.items[index].order);
}

static bool changes_code(const Proposal *proposal) {
  for (uint32_t i = 0; i < proposal->results.count; i++)
    if (region_is_ordered(&proposal->results.items[i]))
      return true;
  return proposal->script.registers.renames.count != 0;
}

static void write_script(void *self, Proposal *proposal) {
  Scheduling *scheduling = self;
  Draft *draft = scheduling->draft;
  if (proposal->request->choice == CHOICE_AUTO)
    gains_judge(draft);
  if (changes_code(proposal))
    vgprs_fit(draft);
  // Rotation takes the registers that another wave would need.
  bool is_first = !scheduling->roomy && scheduling->proposals == 1;
  scheduling->next_waves = is_first ? waves_worth_trying(draft) : 0;
  if (draft->budget.rotates)
    rotate_loops(draft);
  for (uint32_t i = 0; i < proposal->tasks.count; i++) {
    Task task = proposal->tasks.items[i];
    const RegionResult *result = &proposal->results.items[i];
    if (!task.region->count || !region_is_ordered(result) || result->deferred)
      continue;
    Replacement moved =
        replacement_in_order(proposal->arena, task.span, task.region, result->order);
    APPEND(proposal->arena, &proposal->script.replacements,
           result->is_loose ? moved : markers_around(proposal->arena, moved, i));
  }
}

// An order that the user spelt out may cost a wave. One that they insist on may cost anything.
static Harm tolerated_harm(const Compile *compile, const Proposal *proposal) {
  bool has_groups = false, spelt_out = false;
  for (uint32_t i = 0; i < proposal->results.count; i++) {
    const Plan *plan = proposal->results.items[i].plan;
    has_groups |= plan->groups.count != 0;
    for (uint32_t k = 0; k < plan->constraints.count; k++)
      spelt_out |= plan->constraints.items[k].kind != CONSTRAINT_STRATEGY &&
                   !plan->constraints.items[k].declined;
  }
  if (has_groups && !options_spare_registers(&compile->subject.options))
    return HARM_SCRATCH;
  Choice choice = compile->request.choice;
  return spelt_out && choice != CHOICE_AUTO && choice != CHOICE_STRATEGY ? HARM_WAVES : HARM_NONE;
}

static Ruling give_up(const Compile *compile, Harm harm, const char *effect) {
  return (Ruling){DECISION_ROLL_BACK, harm == HARM_FAILURE ? REGION_FAILED : REGION_HARMFUL,
                  arena_format(compile->arena, "in a trial, iglp's order %s", effect)};
}

static int32_t registers_to_give_up(const Footprint *ours, const Footprint *theirs) {
  int32_t spilled = ((int32_t)ours->scratch_bytes - (int32_t)theirs->scratch_bytes) / 4;
  return MAXIMUM(heuristics.margin_step, MINIMUM(spilled, heuristics.longest_margin_step));
}

// The first proposal went by an estimate of the compiler's waves, and the next goes by their
// number.
static Ruling retry(Scheduling *scheduling, const Footprint *ours, Harm harm, const char *effect) {
  if (scheduling->proposals == heuristics.most_proposals)
    return give_up(scheduling->compile, harm, effect);
  const Machine *machine = scheduling->compile->request.machine;
  const Draft *draft = scheduling->draft;
  Budget *budget = &scheduling->budget;
  budget->waves = footprint_waves(machine, scheduling->rival.footprint);
  Pressure limit =
      pressure_minimum(draft->spill_limit, machine_register_limit(machine, budget->waves));
  if (harm != HARM_FAILURE && !pressure_excess(draft->occupancy_limit, limit))
    budget->margin += registers_to_give_up(ours, scheduling->rival.footprint);
  budget->edits &= harm != HARM_FAILURE && scheduling->proposals + 1 < heuristics.most_proposals;
  if (!scheduling->first_harm)
    scheduling->first_harm = effect;
  return (Ruling){.decision = DECISION_RETRY};
}

// SGPRs spill to the lanes of a VGPR, which costs no scratch but many instructions.
static bool may_spill_sgprs(const Draft *draft) {
  return liveness_peak(draft->arena, &draft->surroundings.liveness).in[POOL_SGPR] >
         search_usable(draft->spill_limit).in[POOL_SGPR];
}

static Ruling verify_harmless(Scheduling *scheduling, const Proposal *proposal) {
  const Ruling commit = {.decision = DECISION_COMMIT};
  Compile *compile = scheduling->compile;
  const Machine *machine = compile->request.machine;
  if (!changes_code(proposal))
    return scheduling->first_harm ? give_up(compile, HARM_WAVES, scheduling->first_harm) : commit;
  Harm tolerated = tolerated_harm(compile, proposal);
  // With debug instructions, LLVM's whole-wave pass crashes on some orders whatever the registers.
  if (!compile->subject.allocated ||
      (!compile->subject.has_debug_info && vgprs_are_ample(scheduling->draft, tolerated)))
    return commit;
  Trial trial = rival_start_trial(compile, may_spill_sgprs(scheduling->draft));
  const Footprint *ours = trial_footprint(&trial, compile->subject.name);
  if (trial.end == TRIAL_INSIDE ||
      (ours && !ours->clocks && vgprs_outdo_compiler(scheduling->draft, ours, tolerated)))
    return commit;
  // LLVM's code may spill more, but the unrotated order may not spill at all.
  if (ours && ours->scratch_bytes && proposal->script.rotations.count)
    return (Ruling){.decision = DECISION_RETRY};
  Rival *rival = &scheduling->rival;
  if (trial.end == TRIAL_UNAVAILABLE || !rival_try(compile, rival, ours)) {
    if (!rival->inside)
      diagnose(&compile->diagnostics, SEVERITY_WARNING, (Location){0},
               "no process could be started for a trial, so LLVM schedules the function");
    return give_up(compile, HARM_FAILURE, "could not be tried");
  }
  if (!ours && !rival->footprint)
    return give_up(compile, HARM_FAILURE, "does not compile");
  Harm harm = footprint_harm(machine, ours, rival->footprint);
  if (!ours || harm > tolerated)
    return retry(scheduling, ours, harm,
                 footprint_describe_harm(compile->arena, machine, ours, rival->footprint));
  if (tolerated == HARM_NONE && rival_is_quicker(rival, ours))
    return give_up(compile, HARM_SCRATCH,
                   arena_format(compile->arena,
                                "takes a SIMD %u modelled clocks with its spills, against %u",
                                ours->clocks, rival->footprint->clocks));
  return commit;
}

// Rotation is the first thing to give up, and does not count as one of the proposals. A lone wave
// gains the most by it, and has registers to give, so there it gets a second try.
static Ruling verify_rotated(Scheduling *scheduling, const Proposal *proposal) {
  const Scheduling before = *scheduling;
  Ruling ruling = verify_harmless(scheduling, proposal);
  if (ruling.decision == DECISION_COMMIT || scheduling->rival.inside)
    return ruling;
  scheduling->budget = before.budget;
  scheduling->budget.rotates = before.draft->waves == 1 && !before.budget.rotation_margin;
  scheduling->budget.rotation_margin = heuristics.longest_margin_step;
  scheduling->first_harm = before.first_harm;
  scheduling->proposals--;
  if (!scheduling->budget.rotates)
    phase_note(scheduling->compile,
               "no loop is rotated: a trial of that showed scratch or a lost wave");
  return (Ruling){.decision = DECISION_RETRY};
}

// A tight proposal gets one trial, in which it must reach its waves.
static Ruling verify_tight(Scheduling *scheduling, const Proposal *proposal) {
  Compile *compile = scheduling->compile;
  const Machine *machine = compile->request.machine;
  Rival *rival = &scheduling->rival;
  scheduling->more_waves =
      changes_code(proposal) ? waves_gain(scheduling->draft, scheduling->roomy) : NULL;
  Trial trial = scheduling->more_waves ? rival_start_trial(compile, false)
                                       : (Trial){.end = TRIAL_UNAVAILABLE};
  const Footprint *ours = trial_footprint(&trial, compile->subject.name);
  if (trial.end == TRIAL_INSIDE ||
      (ours && !ours->scratch_bytes && footprint_waves(machine, ours) >= scheduling->draft->waves &&
       (vgprs_outdo_compiler(scheduling->draft, ours, HARM_NONE) ||
        (rival_try(compile, rival, ours) && !footprint_harm(machine, ours, rival->footprint)))))
    return (Ruling){.decision = DECISION_COMMIT};
  if (rival->inside)
    return give_up(compile, HARM_FAILURE, "could not be tried");
  scheduling->more_waves = NULL;
  scheduling->draft = scheduling->roomy;
  scheduling->budget = scheduling->roomy->budget;
  return (Ruling){.decision = DECISION_GO_BACK};
}

// Inside a trial the ruling is what the trial is there to try: to commit, or to roll back.
static Ruling verify(void *self, const Proposal *proposal) {
  Scheduling *scheduling = self;
  if (scheduling->budget.tight)
    return verify_tight(scheduling, proposal);
  if (scheduling->roomy || !scheduling->next_waves || !gains_are_left(scheduling->draft))
    return proposal->script.rotations.count ? verify_rotated(scheduling, proposal)
                                            : verify_harmless(scheduling, proposal);
  scheduling->roomy = scheduling->draft;
  scheduling->budget.waves = scheduling->next_waves;
  scheduling->budget.rotates = false;
  scheduling->budget.tight = true;
  return (Ruling){.decision = DECISION_RETRY};
}

static void commit(void *self, Proposal *proposal) {
  const Scheduling *scheduling = self;
  Compile *compile = scheduling->compile;
  if (!changes_code(proposal))
    return;
  compile->settles = true;
  compile->calls->apply(compile->host, &proposal->script);
  if (proposal->script.registers.renames.count)
    phase_note(compile,
               "%u matrix results share their addend's register; keep-accumulators turns this off",
               proposal->script.registers.renames.count);
  rotate_explain(scheduling->draft);
  vgprs_guide_allocator(scheduling->draft);
  agprs_relieve(scheduling->draft);
  if (scheduling->more_waves)
    phase_note(compile, "%s", scheduling->more_waves);
  if (scheduling->first_harm)
    phase_note(compile, "iglp took a more frugal order: in a trial, its first order %s",
               scheduling->first_harm);
}

// LLVM does not know the orders that waits in inline assembly, and counted waits, rely on. A wrong
// result is worse than any harm, so where its order breaks one, that is put right. Returns whether
// the region has such orders.
static bool repair_host_order(Arena *arena, Task task, RegionResult *result, EditScript *repairs) {
  const Region *region = result->region = task.region;
  bool relied_on = region->counted_waits || region->asm_loaded;
  result->order = region->host_order;
  if (relied_on && !dag_allows(arena, &region->dag, region->host_order)) {
    result->order =
        dag_sort(arena, &region->dag, order_positions(arena, region->host_order, region->count));
    APPEND(arena, &repairs->replacements,
           replacement_in_order(arena, task.span, region, result->order));
  }
  result->baseline = result->order;
  return relied_on;
}

static void roll_back(void *self, Proposal *proposal, const char *reason) {
  const Scheduling *scheduling = self;
  Compile *compile = scheduling->compile;
  if (scheduling->rival.inside)
    return;
  // The same tasks, with the compiler's own registers and dependences.
  Proposal unedited = {.arena = proposal->arena, .diagnostics.arena = proposal->arena};
  draft_create(compile, (Budget){0}, scheduling->former_ids, &unedited);
  for (uint32_t i = 0; i < proposal->results.count; i++)
    compile->refines |= repair_host_order(proposal->arena, unedited.tasks.items[i],
                                          &proposal->results.items[i], &unedited.script);
  compile->calls->apply(compile->host, &unedited.script);
  compile->settles = compile->refines;
  phase_note(compile, "the function keeps LLVM's own code%s: %s",
             compile->refines || compile->request.choice == CHOICE_AUTO
                 ? ", reordered only after register allocation"
                 : "",
             reason);
}

static void schedule(void *context) {
  static const Backend backend = {gather, adopt, write_script, verify, commit, roll_back};
  Compile *compile = context;
  Rival rival = {.tried = compile->unscheduled != NULL, .footprint = compile->unscheduled};
  if (!sink_waiting_values(compile, &rival))
    return;
  phase_snapshot(compile, compile->arena);
  Scheduling scheduling = {
      .compile = compile,
      .former_ids = compile->calls->recall_ids(compile->host, compile->arena),
      .budget = {.edits = phase_may_edit(compile), .rotates = rotate_is_wanted(&compile->request)},
      .rival = rival};
  compile->result.regions =
      driver_run(compile->arena, &compile->request, &backend, &scheduling, &compile->diagnostics);
  if (compile->subject.explained && compile->request.choice == CHOICE_AUTO)
    gains_explain(scheduling.draft);
  if (compile->subject.explained)
    phase_note(compile, "modelled with %s",
               launch_describe(compile->arena, &scheduling.draft->launch));
  const SpanList *declined = &scheduling.draft->declined;
  for (uint32_t i = 0; i < declined->count; i++)
    phase_decline(compile, &declined->items[i], "LLVM's scheduler rewrote the region");
}

void compile_schedule(Compile *compile, Host *host) { phase_run(compile, host, schedule); }
