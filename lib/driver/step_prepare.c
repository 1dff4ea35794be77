// The step before the compiler's scheduler.
#include "driver/step.h"

#include "schedule/accumulators.h"
#include "support/limits.h"
#include "support/text.h"

// A pipeline that is too large does not stop the build: the strategy `none` takes its place.
static bool parse_request(Compile *compile) {
  Diagnostics *diagnostics = &compile->diagnostics;
  Options options = compile->subject.options;
  if (request_parse(compile->arena, &options, compile->subject.cpu, &compile->request, diagnostics))
    return true;
  Diagnostic *refusal = &diagnostics->list.items[diagnostics->list.count - 1];
  if (compile->request.strict || !starts_with(refusal->message, PIPELINE_PAST_LIMIT))
    return false;
  refusal->severity = SEVERITY_WARNING;
  refusal->message = arena_format(compile->arena, "%s, so it is not applied", refusal->message);
  diagnostics->error_count--;
  options = options_override(options, (Options){{[OPTION_STRATEGY] = "none"}});
  return request_parse(compile->arena, &options, compile->subject.cpu, &compile->request,
                       diagnostics);
}

static bool choose_machine(Compile *compile) {
  const Subject *subject = &compile->subject;
  Request *request = &compile->request;
  if (!parse_request(compile))
    return false;
  if (!request->machine) {
    if (request->choice != CHOICE_HINTS || request->strict)
      diagnose(&compile->diagnostics, request->strict ? SEVERITY_ERROR : SEVERITY_WARNING,
               (Location){0}, "there is no model of '%s', so LLVM schedules the function",
               subject->cpu);
    return false;
  }
  request->machine =
      machine_adapt(compile->arena, request->machine, subject->wave_size, !subject->xnack_off);
  return true;
}

// False where the span's hints will be dropped, so that it stays as LLVM would have it.
static bool will_be_ordered(const Span *span, Choice choice) {
  bool ordered = span->chosen && choice != CHOICE_NONE;
  for (uint32_t i = 0; i < span->hints.count; i++) {
    const Hint *hint = &span->hints.items[i];
    ordered |=
        hint->kind != HINT_STRATEGY || (choice == CHOICE_HINTS && strategy_by_number(hint->mask));
  }
  return ordered;
}

static void join_chains(Compile *compile, Arena *arena, const Function *function) {
  bool ordered = false;
  for (uint32_t i = 0; i < compile->spans.count; i++)
    ordered |= will_be_ordered(&compile->spans.items[i], compile->request.choice);
  if (!ordered)
    return;
  Liveness liveness = liveness_compute(arena, function);
  Edits edits = accumulators_join(arena, &liveness);
  if (step_edit(compile, arena, function, &edits))
    APPEND(compile->arena, &compile->result.notes,
           arena_format(compile->arena,
                        "%u matrix results share their addend's register; keep-accumulators "
                        "turns this off",
                        edits.joins.count));
}

static void prepare(void *context) {
  Compile *compile = context;
  compile->active = false;
  if (!choose_machine(compile))
    return;
  const Function *function = step_snapshot(compile, compile->arena);
  compile->spans = spans_cut(compile->arena, function, compile->request.choice);
  for (Span *span = compile->spans.items; span < compile->spans.items + compile->spans.count;
       span++) {
    if (!span_has_work(span))
      continue;
    const char *refusal = compile->subject.optimised ? span_refusal(compile->arena, span)
                                                     : "the function is marked optnone";
    if (!refusal) {
      compile->active = true;
      continue;
    }
    if (compile->subject.optimised)
      diagnose(&compile->diagnostics, SEVERITY_WARNING, (Location){0},
               "%s, so LLVM schedules it without its hints", refusal);
    step_decline(compile, span, refusal);
    *span = (Span){.block = span->block, .first = span->first, .end = span->end};
  }
  compile->calls->erase_hints(compile->host);
  if (!compile->active)
    return;
  compile->calls->remember_ids(compile->host);
  if (step_may_edit(compile)) {
    Arena *scratch = arena_scratch(compile->arena);
    join_chains(compile, scratch, function);
    arena_destroy(scratch);
  }
}

void compile_prepare(Compile *compile, Host *host) { step_run(compile, host, prepare); }
