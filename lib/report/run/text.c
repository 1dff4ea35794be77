#include "report/finding.h"
#include "report/name.h"
#include "report/run/conflicts.h"
#include "report/run/content.h"
#include "report/run/run.h"

#include <ctype.h>

static void print_launch(Report *report, const Run *run) {
  Arena *arena = report->text.arena;
  const Execution *execution = run->ours.execution;
  const uint32_t *id = run->world->workgroup_id, *shape = run->world->shape;
  report_wrapped(report, 0, 2, "%s: %s, workgroup %u,%u,%u of %ux%ux%u threads, %u bytes of LDS",
                 report_styled(report, STYLE_HEADING,
                               name_printable(arena, run->ours.kernel->routine->function->name)),
                 execution->machine->cpu, id[0], id[1], id[2], shape[0], shape[1], shape[2],
                 execution->lds_bytes);
  Text values = {.arena = arena};
  for (uint32_t i = 0; i < run->arguments.count; i++) {
    const ArgumentValue *argument = &run->arguments.items[i];
    bool points = strcmp(argument->kind, "pointer") == 0;
    text_print(&values, "%s%s%s%s%s=%s%s%s", i ? " " : "", argument->label,
               *argument->name ? "(" : "", report_printable(arena, argument->name),
               *argument->name ? ")" : "", points ? "[" : "", argument->value, points ? "]" : "");
  }
  if (values.length)
    report_wrapped(report, 2, 4, "arguments: %s", text_string(&values));
}

static void print_coverage(Report *report, const RunOutcome *outcome) {
  Arena *arena = report->text.arena;
  const Execution *execution = outcome->execution;
  Reach reach = outcome->reach;
  report_wrapped(report, 2, 4, "ran %u steps in %u wave%s%s, and stored %u word%s",
                 execution->steps, execution->wave_count, plural(execution->wave_count),
                 reach.has_matrix_loop ? arena_format(arena, ", with %u trip%s of the matrix loop",
                                                      reach.trips, plural(reach.trips))
                                       : "",
                 execution->stores.words.count, plural(execution->stores.words.count));
  enum { MOST_LISTED = 20 };
  Text list = {.arena = arena};
  for (uint32_t i = 0; i < MINIMUM(outcome->unreached.count, MOST_LISTED); i++)
    text_print(&list, "%s%s (line %u)", i ? ", " : "",
               report_printable(arena, outcome->unreached.items[i].block),
               outcome->unreached.items[i].location.line);
  if (outcome->unreached.count > MOST_LISTED)
    text_print(&list, ", and %u more", outcome->unreached.count - MOST_LISTED);
  report_wrapped(report, 2, 4, "blocks that never ran: %s", list.length ? list.bytes : "none");
  list = (Text){.arena = arena};
  for (uint32_t i = 0; i < outcome->scrambled.count; i++)
    text_print(&list, " %s", outcome->scrambled.items[i]);
  for (size_t i = 0; i < list.length; i++)
    list.bytes[i] = (char)tolower((unsigned char)list.bytes[i]);
  if (list.length)
    report_wrapped(report, 2, 4, "scrambled, as matrix instructions are:%s", list.bytes);
  if (outcome->lds.count)
    report_wrapped(report, 2, 4, "bank conflicts:");
  report_conflicts(report, 4, outcome->lds);
}

static void print_difference(Report *report, const Run *run) {
  enum { AT_EACH_END = 4 };
  Finding finding = difference_as_finding(report->text.arena, run);
  report_finding(report, run->ours.kernel->routine->function, &finding);
  InstructionChain chain = run->difference.chain;
  if (chain.count > 1)
    text_print(&report->text, "   behind it, from the first value that the other never has:\n");
  for (uint32_t i = 0; i + 1 < chain.count; i++) {
    if (i < AT_EACH_END || i + AT_EACH_END >= chain.count)
      report_instruction(report, chain.items[i]);
    else if (i == AT_EACH_END)
      text_print(&report->text, "%7s |\n", "...");
  }
}

static void print_verdict(Report *report, const Run *run) {
  Arena *arena = report->text.arena;
  uint32_t errors = 0, words = run->difference.words;
  for (uint32_t i = 0; i < run->findings.count; i++)
    errors += run->findings.items[i].severity == SEVERITY_ERROR;
  Text verdict = {.arena = arena};
  text_print(&verdict, "%s",
             errors ? arena_format(arena, "%u error%s", errors, plural(errors))
                    : "no race, and no late result");
  if (run->comparison) {
    const char *other = report_printable(arena, run->theirs.kernel->program->image->path);
    if (run->comparison == COMPARISON_DIFFERENT)
      text_print(&verdict, "; differs from %s in %u word%s", other, words, plural(words));
    else
      text_print(&verdict, "; %s %s",
                 run->comparison == COMPARISON_SAME ? "stores the same as" : "not shown to match",
                 other);
  }
  text_print(&report->text, "%s: %s\n",
             report_printable(arena, run->ours.kernel->program->image->path),
             report_styled(report, run_passes(run) ? STYLE_GOOD : STYLE_BAD, verdict.bytes));
}

void report_runs_text(Report *report, RunList runs) {
  for (const Run *run = runs.items; run < runs.items + runs.count; run++) {
    text_print(&report->text, "%s", run == runs.items ? "" : "\n");
    print_launch(report, run);
    print_coverage(report, &run->ours);
    for (uint32_t i = 0; i < run->findings.count; i++)
      report_finding(report, run->ours.kernel->routine->function, &run->findings.items[i]);
    if (run->difference.words)
      print_difference(report, run);
    print_verdict(report, run);
  }
}
