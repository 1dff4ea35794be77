#include "choose/chooser.h"

#include "choose/foreign.h"
#include "choose/interface.h"

const char *source_name(Source source) {
  static const char *const names[SOURCE_COUNT] = {"own", "rescheduled", "compiled"};
  return names[source];
}

Chooser chooser_create(Arena *arena, Terms terms) {
  terms.options = options_override((Options){{[OPTION_STRATEGY] = "auto"}}, terms.options);
  return (Chooser){.arena = arena, .terms = terms};
}

void chooser_take_ir(Chooser *chooser, const Input *ir) {
  if (machine_find(chooser->terms.cpu))
    candidate_start(chooser->arena, &chooser->candidates[SOURCE_COMPILED], SOURCE_COMPILED,
                    &chooser->terms, ir);
}

void chooser_stop(Chooser *chooser) {
  for (Source source = 0; source < SOURCE_COUNT; source++)
    candidate_stop(chooser->arena, &chooser->candidates[source]);
}

static bool is_wanted(const Chooser *chooser, const RatedFunction *function) {
  const char *only = chooser->terms.function;
  return function->rating.has_matrix_loop && (!only || strcmp(only, function->name) == 0);
}

bool chooser_take_assembly(Chooser *chooser, const Input *assembly) {
  Arena *arena = chooser->arena;
  Candidate *candidates = chooser->candidates, *own = &candidates[SOURCE_OWN];
  const char *cpu = chooser->terms.cpu, *failure = NULL;
  bool has_work = false;
  chooser->own_text = assembly->bytes;
  if (text_names_matrix_work(assembly->bytes) && machine_find(cpu)) {
    Input encoded = *assembly;
    encoded.bytes = foreign_encode(arena, assembly->bytes, machine_find(cpu));
    encoded.size = strlen(encoded.bytes);
    candidate_start(arena, own, SOURCE_OWN, &chooser->terms, &encoded);
    candidate_start(arena, &candidates[SOURCE_RESCHEDULED], SOURCE_RESCHEDULED, &chooser->terms,
                    &encoded);
    candidate_wait(arena, own);
    failure = own->failure;
    for (uint32_t i = 0; own->text && i < own->functions.count; i++)
      has_work |= is_wanted(chooser, &own->functions.items[i]);
  } else if (text_names_matrix_work(assembly->bytes)) {
    failure = arena_format(arena, "iglp has no model of %s", cpu);
  }
  if (!has_work) {
    chooser_stop(chooser);
    own->failure = failure;
  }
  for (Source source = 0; source < SOURCE_COUNT; source++)
    candidate_wait(arena, &candidates[source]);
  return has_work;
}

void chooser_refuse(Chooser *chooser, Source source, const char *reason) {
  chooser->candidates[source] = (Candidate){.failure = reason};
}

typedef struct Judge {
  const Chooser *chooser;
  Parts files[SOURCE_COUNT];
  bool forced; // the user wants the pipeline at any cost
  Ruling ruling;
} Judge;

static void warn(Judge *judge, const char *warning) {
  StringList *warnings = &judge->ruling.warnings;
  for (uint32_t i = 0; i < warnings->count; i++)
    if (strcmp(warnings->items[i], warning) == 0)
      return;
  APPEND(judge->chooser->arena, warnings, warning);
}

// Why the source's function may not take the place of the host's; NULL if it may.
static const char *objection(Judge *judge, Source source, const RatedFunction *own) {
  const Parts *host = &judge->files[SOURCE_OWN], *file = &judge->files[source];
  const Rating *rating = candidate_rating(&judge->chooser->candidates[source], own->name);
  const FunctionParts *function = parts_function(host, own->name);
  if (!rating || !function || !parts_function(file, own->name))
    return "it was not found";
  bool is_kernel = function->descriptor.first < function->descriptor.end;
  const char *difference =
      source == SOURCE_COMPILED && is_kernel ? interface_difference(host, file, own->name) : NULL;
  if (difference && own->rating.has_matrix_loop)
    warn(judge,
         arena_format(host->arena, "iglp's compile of a kernel is not used, since %s", difference));
  if (difference)
    return difference;
  return judge->forced && rating->errors <= own->rating.errors ? NULL
                                                               : rating_harm(rating, &own->rating);
}

static bool stands_alone(const Judge *judge, const Decision *decision) {
  const Parts *host = &judge->files[SOURCE_OWN];
  return parts_is_kernel(parts_function(host, decision->name)) &&
         !decision->ratings[SOURCE_COMPILED]->has_calls &&
         merge_can_graft(host, &judge->files[SOURCE_COMPILED], decision->name);
}

static void pick_winner(const Judge *judge, Decision *decision) {
  decision->winner = SOURCE_OWN;
  for (Source source = SOURCE_RESCHEDULED; source < SOURCE_COUNT; source++)
    if (decision->ratings[source] && !decision->refusals[source] &&
        (judge->forced ||
         rating_is_better(decision->ratings[source], decision->ratings[decision->winner])))
      decision->winner = source;
}

static Decision decide(Judge *judge, const RatedFunction *own) {
  Decision decision = {own->name, .ratings[SOURCE_OWN] = &own->rating};
  for (Source source = SOURCE_RESCHEDULED; source < SOURCE_COUNT; source++) {
    decision.ratings[source] = candidate_rating(&judge->chooser->candidates[source], own->name);
    if (decision.ratings[source])
      decision.refusals[source] = objection(judge, source, own);
  }
  pick_winner(judge, &decision);
  return decision;
}

static bool whole_is_harmless(Judge *judge) {
  const Candidate *own = &judge->chooser->candidates[SOURCE_OWN];
  for (uint32_t i = 0; i < own->functions.count; i++)
    if (objection(judge, SOURCE_COMPILED, &own->functions.items[i]))
      return false;
  return true;
}

// Functions that call each other must come from one compiler, so where iglp's is to have one of
// them, it has the whole file. It also has it where it wins everywhere, as that keeps all of the
// debug information. Otherwise its kernels that stand alone are grafted into the host's file.
static bool takes_whole_file(Judge *judge) {
  Ruling *ruling = &judge->ruling;
  uint32_t wins = 0;
  int64_t gain = 0; // of the whole file over the grafts
  bool is_tied = false;
  Decision *grafted =
      COPY(judge->chooser->arena, Decision, ruling->decisions.items, ruling->decisions.count);
  for (uint32_t i = 0; i < ruling->decisions.count; i++) {
    Decision *decision = &grafted[i];
    wins += decision->winner == SOURCE_COMPILED;
    if (decision->winner == SOURCE_COMPILED && !stands_alone(judge, decision)) {
      is_tied = true;
      decision->refusals[SOURCE_COMPILED] = "it needs the rest of its file, which is no better";
      pick_winner(judge, decision);
    }
    if (decision->ratings[SOURCE_COMPILED])
      gain +=
          decision->ratings[decision->winner]->clocks - decision->ratings[SOURCE_COMPILED]->clocks;
  }
  bool wins_all = wins == judge->chooser->candidates[SOURCE_OWN].functions.count;
  if (wins_all || (is_tied && (gain > 0 || judge->forced) && !judge->chooser->terms.function &&
                   whole_is_harmless(judge))) {
    for (uint32_t i = 0; i < ruling->decisions.count; i++)
      ruling->decisions.items[i].winner = SOURCE_COMPILED;
    return true;
  }
  ruling->decisions.items = grafted;
  ruling->decisions.capacity = ruling->decisions.count;
  return false;
}

static void write_text(Judge *judge) {
  Ruling *ruling = &judge->ruling;
  const Parts *host = &judge->files[SOURCE_OWN];
  bool whole = takes_whole_file(judge);
  Source *sources = NEW(host->arena, Source, host->functions.count);
  for (uint32_t i = 0; i < ruling->decisions.count; i++) {
    const Decision *decision = &ruling->decisions.items[i];
    ruling->uses[decision->winner] = true;
    if (decision->winner != SOURCE_OWN)
      sources[names_find(&host->names, decision->name)] = decision->winner;
  }
  if (!ruling->uses[SOURCE_RESCHEDULED] && !ruling->uses[SOURCE_COMPILED])
    return;
  Text text = whole ? merge_whole(host, &judge->files[SOURCE_COMPILED])
                    : merge_functions(judge->files, sources);
  ruling->text = text_string(&text);
}

static void gather_messages(Judge *judge) {
  static const char *const consequences[SOURCE_COUNT] = {"the compiler's own code is kept",
                                                         "the compiler's code is not rescheduled",
                                                         "iglp's own compile is left out"};
  const Chooser *chooser = judge->chooser;
  for (Source source = 0; source < SOURCE_COUNT; source++) {
    const Candidate *candidate = &chooser->candidates[source];
    if (candidate->failure)
      warn(judge,
           arena_format(chooser->arena, "%s, since %s", consequences[source], candidate->failure));
    for (uint32_t i = 0; judge->ruling.uses[source] && i < candidate->warnings.count; i++)
      warn(judge, candidate->warnings.items[i]);
    // Only the IR has all of the hints, so its verdicts count where there are any.
    if (candidate->text && option_is_on(chooser->terms.options.value[OPTION_STRICT]))
      judge->ruling.errors = candidate->unmet;
  }
}

Ruling chooser_rule(const Chooser *chooser) {
  const Candidate *own = &chooser->candidates[SOURCE_OWN];
  Judge judge = {chooser,
                 .forced = option_is_on(chooser->terms.options.value[OPTION_FORCE_PIPELINE]),
                 .ruling.text = chooser->own_text};
  for (Source source = 0; source < SOURCE_COUNT; source++) {
    const char *text = chooser->candidates[source].text;
    judge.files[source] = parts_find(chooser->arena, text ? text : "");
  }
  for (uint32_t i = 0; own->text && i < own->functions.count; i++)
    if (is_wanted(chooser, &own->functions.items[i])) {
      Decision decision = decide(&judge, &own->functions.items[i]);
      APPEND(chooser->arena, &judge.ruling.decisions, decision);
    }
  if (judge.ruling.decisions.count)
    write_text(&judge);
  gather_messages(&judge);
  return judge.ruling;
}
