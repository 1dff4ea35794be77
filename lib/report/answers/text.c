#include "report/answers/answers.h"

enum { LABEL = 4, VALUE = 14, MOST_LINES = 10 };

static const char *line_name(Arena *arena, const LineCost *cost) {
  return cost->line.file ? report_printable(arena, location_brief(arena, cost->line)) : "(no line)";
}

void answers_print_kinds(Report *report, const Costs *costs) {
  Text text = {.arena = report->text.arena};
  for (uint32_t i = 0; i < costs->kinds.count && costs->kinds.items[i].idle; i++)
    text_print(&text, "%s%s %d", i ? ", " : "", purpose_name(costs->kinds.items[i].purpose),
               costs->kinds.items[i].idle);
  if (text.length)
    report_wrapped(report, LABEL, VALUE, "other     %s", text_string(&text));
}

static void print_line(Report *report, const LineCost *cost, const char *name) {
  Text more = {.arena = report->text.arena};
  if (cost->conflicts)
    text_print(&more, "; %u bank conflict%s, up to %u-way", cost->conflicts,
               plural(cost->conflicts), cost->degree);
  if (cost->spills)
    text_print(&more, "; %u %s", cost->spills,
               cost->spills == 1 ? "spill or reload" : "spills and reloads");
  const char *measured =
      cost->is_measured ? arena_format(more.arena, "%8.0f  ", cost->measured) : "";
  report_wrapped(report, LABEL, REPORT_COLUMNS / 2, "%s%5d %7d %8d %13u  %s%s", measured,
                 cost->idle, cost->clocks, cost->stalled, cost->instructions, name,
                 text_string(&more));
}

void answers_print_lines(Report *report, LineCosts lines) {
  Arena *arena = report->text.arena;
  if (!lines.count)
    return;
  LineCost rest = {.is_measured = lines.items[0].is_measured};
  const char *heading = arena_format(arena, "%s idle  clocks  stalled  instructions  source",
                                     rest.is_measured ? "measured  " : "");
  report_wrapped(report, LABEL, VALUE, "%s", report_styled(report, STYLE_FAINT, heading));
  uint32_t folded = 0;
  for (uint32_t i = 0; i < lines.count; i++) {
    const LineCost *cost = &lines.items[i];
    if (i < MOST_LINES || cost->conflicts || cost->spills) {
      print_line(report, cost, line_name(arena, cost));
      continue;
    }
    folded++;
    rest.measured += cost->measured;
    rest.idle += cost->idle;
    rest.clocks += cost->clocks;
    rest.stalled += cost->stalled;
    rest.instructions += cost->instructions;
  }
  if (folded)
    print_line(report, &rest, arena_format(arena, "%u more line%s", folded, plural(folded)));
}

void answers_print_spills(Report *report, LineCosts lines) {
  Text text = {.arena = report->text.arena};
  for (uint32_t i = 0; i < MINIMUM(lines.count, MOST_LINES); i++)
    text_print(&text, "%s%u at %s", i ? ", " : "", lines.items[i].spills,
               line_name(text.arena, &lines.items[i]));
  if (lines.count > MOST_LINES)
    text_print(&text, ", and more at %u others", lines.count - MOST_LINES);
  if (lines.count)
    report_wrapped(report, 2, LABEL, "spills and reloads: %s", text_string(&text));
}

void answers_print_advice(Report *report, const Advice *advice) {
  if (!advice)
    return;
  int32_t now = advice->loop->timeline.clocks;
  text_print(&report->text, "\n");
  report_wrapped(report, 2, LABEL, "%s, against %d modelled clocks for a trip of the hot loop",
                 report_styled(report, STYLE_HEADING, "changes to try"), now);
  for (uint32_t i = 0; i < advice->changes.count; i++) {
    const Change *change = &advice->changes.items[i];
    report_wrapped(report, LABEL, LABEL + VALUE, "%5d %+4.0f%%   %s: %s", change->clocks,
                   100.0 * (change->clocks - now) / now, change->name,
                   report_printable(report->text.arena, change->how));
  }
  if (!advice->changes.count)
    report_wrapped(report, LABEL, LABEL, "none of those tried gains 1%%");
  if (advice->lacks_auto)
    report_wrapped(report, LABEL, LABEL,
                   "auto would take long, and was not tried; `iglp schedule --strategy auto` does");
}
