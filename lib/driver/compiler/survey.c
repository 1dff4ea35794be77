#include "driver/compiler/survey.h"

#include "machine/gpu.h"

#include <string.h>

typedef struct Survey {
  Arena *arena;
  Member *members, *end;
  bool (*concerns)(const Member *member);
  Trial (*start_trial)(void *host, Arena *arena);
  void *host;
} Survey;

static bool is_concerned(const Member *member) {
  const Options *options = &member->subject.options;
  if (!options_spare_registers(options) || !machine_find(member->subject.cpu))
    return false;
  const char *strategy = options->value[OPTION_STRATEGY];
  bool chosen = strategy && strcmp(strategy, "none") != 0;
  return member->has_deletable_hints || member->has_masked_barriers
             ? chosen || member->called
             : chosen && member->called && member->has_matrix_work;
}

// Masked barriers change nothing that LLVM selects.
static bool can_wait(const Member *member) {
  return !member->has_deletable_hints && !member->called;
}

bool survey_concerns(const Member *member) { return is_concerned(member) && !can_wait(member); }

bool survey_spares_strategy_hints(const Member *member) {
  const char *strategy = member->subject.options.value[OPTION_STRATEGY];
  return survey_concerns(member) && strategy && strcmp(strategy, "auto") == 0;
}

static const Machine *machine_of(const Survey *survey, const Member *member) {
  const Machine *machine = machine_find(member->subject.cpu);
  return machine ? machine_adapt(survey->arena, machine, member->subject.wave_size, true) : NULL;
}

// NULL if the member is unharmed. A function that is called counts through its callers.
static const char *harm_to(const Survey *survey, const Member *member, const Trial *ours,
                           const Trial *plain) {
  const Machine *machine = member->called ? NULL : machine_of(survey, member);
  const Footprint *own = trial_footprint(ours, member->subject.name);
  const Footprint *other = trial_footprint(plain, member->subject.name);
  return machine && footprint_harm(machine, own, other)
             ? footprint_describe_harm(survey->arena, machine, own, other)
             : NULL;
}

static void treat_all(const Survey *survey, Treatment treatment) {
  for (Member *member = survey->members; member < survey->end; member++) {
    member->subject.treatment = treatment;
    member->loses_hints = treatment == TREAT_NOT_AT_ALL;
  }
}

static bool is_beyond_harm(const Survey *survey, const Trial *unscheduled) {
  for (const Member *member = survey->members; member < survey->end; member++) {
    const Footprint *own = trial_footprint(unscheduled, member->subject.name);
    if (survey->concerns(member) &&
        !(own && footprint_is_safe(machine_of(survey, member), own, HARM_NONE)))
      return false;
  }
  return true;
}

static bool harms_any(const Survey *survey, const Trial *ours, const Trial *plain) {
  for (const Member *member = survey->members; member < survey->end; member++)
    if (survey->concerns(member) && harm_to(survey, member, ours, plain))
      return true;
  return false;
}

// Without its hints, a kernel is what LLVM alone would select, and the later phases can do the
// rest.
static void withdraw(const Survey *survey, const Trial *ours, const Trial *plain, bool callees) {
  const char *to_caller = NULL;
  for (Member *member = survey->members; member < survey->end; member++) {
    const char *harm = harm_to(survey, member, ours, plain);
    if (harm && callees)
      to_caller = arena_format(survey->arena, "with it scheduled, %s %s with LLVM alone",
                               member->subject.name, harm);
    if (!harm || !survey->concerns(member))
      continue;
    member->loses_hints = true;
    member->subject.treatment = member->has_masked_barriers ? TREAT_NOT_AT_ALL : TREAT_FULLY;
    member->subject.withdrawn = arena_format(survey->arena, "with its hints the function %s%s",
                                             harm, ours->end == TRIAL_DONE ? " without them" : "");
  }
  for (Member *member = survey->members; to_caller && member < survey->end; member++)
    if (member->called && survey->concerns(member)) {
      member->loses_hints = true;
      member->subject.treatment = TREAT_NOT_AT_ALL;
      member->subject.withdrawn = to_caller;
    }
}

// Returns the first trial.
static Trial run(const Survey *survey) {
  bool callees = false;
  for (const Member *member = survey->members; member < survey->end; member++)
    callees |= member->called && survey->concerns(member);

  // A kernel can always fall back to this, which is far cheaper to try than its schedule.
  Trial unscheduled =
      callees ? (Trial){.end = TRIAL_FAILED} : survey->start_trial(survey->host, survey->arena);
  if (unscheduled.end == TRIAL_INSIDE) {
    treat_all(survey, TREAT_HINTS_ONLY);
    return unscheduled;
  }
  if (is_beyond_harm(survey, &unscheduled))
    return unscheduled;
  Trial plain = survey->start_trial(survey->host, survey->arena);
  if (plain.end == TRIAL_INSIDE)
    treat_all(survey, TREAT_NOT_AT_ALL);
  if (plain.end != TRIAL_DONE || (!callees && !harms_any(survey, &unscheduled, &plain)))
    return unscheduled;
  Trial ours = survey->start_trial(survey->host, survey->arena);
  if (ours.end != TRIAL_INSIDE)
    withdraw(survey, &ours, &plain, callees);
  return unscheduled;
}

void survey_module(Arena *arena, Member *members, uint32_t count,
                   Trial (*try_module)(void *host, Arena *arena), void *host) {
  run(&(Survey){arena, members, members + count, survey_concerns, try_module, host});
}

static Trial try_function(void *context, Arena *arena) {
  const Compile *compile = context;
  return compile->calls->try_function(compile->host, arena);
}

void survey_function(Compile *compile, HintList hints) {
  Member member = {.subject = compile->subject, .called = !compile->subject.kernel};
  for (uint32_t i = 0; i < hints.count; i++) {
    member.has_masked_barriers |= hints.items[i].kind == HINT_BARRIER;
    member.has_deletable_hints |= hints.items[i].kind != HINT_BARRIER;
  }
  if (member.subject.treatment != TREAT_FULLY || !member.subject.allocated ||
      !member.subject.optimised || member.subject.obstacle || !is_concerned(&member) ||
      !can_wait(&member))
    return;
  Trial first =
      run(&(Survey){compile->arena, &member, &member + 1, is_concerned, try_function, compile});
  compile->unscheduled = trial_footprint(&first, member.subject.name);
  compile->subject = member.subject;
}
