// The phase before the compiler's scheduler.
#include "driver/compiler/phase.h"
#include "driver/compiler/survey.h"
#include "machine/gpu.h"

// A pipeline that is too large does not stop the build: the strategy `none` takes its place.
static bool parse_request(Compile *compile) {
  Diagnostics *diagnostics = &compile->diagnostics;
  Options options = compile->subject.options;
  if (request_parse(compile->arena, &options, compile->subject.cpu, &compile->request, diagnostics))
    return true;
  Diagnostic *refusal = diagnostics_last(diagnostics);
  if (compile->request.strict || refusal->code != ERROR_PIPELINE_PAST_LIMIT)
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
  request->estimates = !subject->explained || request->choice == CHOICE_AUTO;
  request->machine =
      machine_adapt(compile->arena, request->machine, subject->wave_size, !subject->xnack_off);
  return true;
}

static bool trusts_compiler(Compile *compile) {
  const char *opcode = compile->subject.unexpected_opcode;
  if (opcode)
    diagnose(&compile->diagnostics, compile->request.strict ? SEVERITY_ERROR : SEVERITY_WARNING,
             (Location){0},
             "this LLVM does not describe %s as iglp expects, so LLVM schedules the function",
             opcode);
  return !opcode;
}

// The hints stay in the code, for the compiler.
static void give_up(Compile *compile) {
  const char *obstacle = compile->subject.obstacle;
  for (uint32_t i = 0; i < compile->spans.count; i++)
    if (span_has_work(&compile->spans.items[i])) {
      if (!compile->request.strict)
        diagnose(&compile->diagnostics, SEVERITY_WARNING, (Location){0},
                 "LLVM schedules the function, since %s", obstacle);
      phase_decline(compile, &compile->spans.items[i], obstacle);
      return;
    }
}

static void report_withdrawal(Compile *compile) {
  const Subject *subject = &compile->subject;
  APPEND(compile->arena, &compile->result.verdicts,
         (Verdict){.subject = "the hints",
                   .outcome = OUTCOME_NOT_APPLIED,
                   .cause = CAUSE_PRESSURE,
                   .explanation = subject->withdrawn});
  if (subject->treatment == TREAT_NOT_AT_ALL)
    phase_note(compile, "the function keeps LLVM's own code: %s", subject->withdrawn);
}

static void prepare(void *context) {
  Compile *compile = context;
  compile->active = false;
  if (!choose_machine(compile) || !trusts_compiler(compile))
    return;
  const Function *function = phase_snapshot(compile, compile->arena);
  survey_function(compile, function->hints);
  if (compile->subject.withdrawn)
    report_withdrawal(compile);
  if (compile->subject.treatment == TREAT_NOT_AT_ALL)
    return;
  compile->spans = spans_cut(compile->arena, function, compile->request.choice);
  if (compile->subject.obstacle) {
    give_up(compile);
    return;
  }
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
    phase_decline(compile, span, refusal);
    *span = (Span){.block = span->block, .first = span->first, .end = span->end};
  }
  compile->calls->erase_hints(compile->host);
  compile->active &= compile->subject.treatment == TREAT_FULLY;
  if (!compile->active)
    return;
  compile->calls->remember_ids(compile->host);
}

void compile_prepare(Compile *compile, Host *host) { phase_run(compile, host, prepare); }
