#include "report/analyze.h"

#include "machine/gpu.h"
#include "report/finding.h"
#include "report/name.h"
#include "report/run/conflicts.h"
#include "report/scene.h"
#include "support/repeats.h"

enum { MOST_STALLS = 8, LABEL = 4, VALUE = 14, PROFILE_COLUMNS = 64, INSTRUCTION_COLUMNS = 52 };

const char *stretch_order(Arena *arena, const Stretch *stretch) {
  Text letters = {.arena = arena};
  for (uint32_t i = 0; i < stretch->timeline.count; i++) {
    char letter = opcode_letter(stretch->timeline.issues[i].instruction->opcode);
    text_append(&letters, &letter, letter && strchr("MRWGSTB", letter));
  }
  return repeats_format_letters(arena, text_string(&letters));
}

static const char *registers_text(Arena *arena, Pressure pressure) {
  int32_t vgprs = pressure.in[POOL_VGPR], agprs = pressure.in[POOL_AGPR];
  const char *either =
      pressure.in[POOL_VECTOR] > vgprs + agprs
          ? arena_format(arena, " (%d with those that may be either)", pressure.in[POOL_VECTOR])
          : "";
  return arena_format(arena, "%d VGPRs, %d AGPRs%s, %d SGPRs", vgprs, agprs, either,
                      pressure.in[POOL_SGPR]);
}

static void print_bound(Report *report, const Stretch *stretch) {
  const Bound *bound = &stretch->bound;
  Text parts = {.arena = report->text.arena};
  for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
    if (bound->parts[limit] && bound->parts[limit] != bound->clocks)
      text_print(&parts, "%s%s %d", parts.length ? ", " : ": ",
                 limit == LIMIT_DEPENDENCES ? "dependences" : limit_name(limit),
                 bound->parts[limit]);
  report_wrapped(report, LABEL, VALUE, "bound     %d, set %sby the %s%s", bound->clocks,
                 parts.length ? "mostly " : "", bound->limit, text_string(&parts));
  const Bound *busiest = &stretch->busiest;
  if (busiest->clocks)
    report_wrapped(report, LABEL, VALUE, "busiest   %s, %d; a trip takes %.1f%% longer",
                   busiest->limit, busiest->clocks,
                   100.0 * (stretch->timeline.clocks - busiest->clocks) / busiest->clocks);
}

// The live vector registers from the first clock to the last, in eighths of their peak.
static void print_profile(Report *report, const Stretch *stretch) {
  static const char *const bars[] = {"▁", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const Timeline *timeline = &stretch->timeline;
  int32_t peak = stretch->peak.in[POOL_VECTOR];
  if (!peak || timeline->count < PROFILE_COLUMNS)
    return;
  int64_t span = timeline->issues[timeline->count - 1].cost.ready;
  text_print(&report->text, "%*s", VALUE, "");
  for (uint32_t column = 1, at = 0; column <= PROFILE_COLUMNS; column++) {
    int32_t most = stretch->live[at].in[POOL_VECTOR];
    while (at + 1 < timeline->count &&
           timeline->issues[at + 1].cost.issue < span * column / PROFILE_COLUMNS) {
      at++;
      most = MAXIMUM(most, stretch->live[at].in[POOL_VECTOR]);
    }
    text_print(&report->text, "%s", bars[MAXIMUM(most, 0) * 8 / peak]);
  }
  text_print(&report->text, "\n");
}

// Where the clocks go in which the matrix pipe has no work.
static void print_idle(Report *report, const Stretch *stretch, const Costs *costs) {
  int32_t idle = stretch->timeline.clocks - stretch->timeline.matrix_clocks;
  if (!stretch->timeline.matrix_clocks || idle <= 0)
    return;
  Text causes = {.arena = report->text.arena};
  for (Stall cause = 0; cause < STALL_COUNT; cause++) {
    int32_t exposed = stretch->totals[cause].exposed;
    if (exposed)
      text_print(&causes, "%s %d, ", stall_name(cause), exposed);
  }
  report_wrapped(report, LABEL, VALUE, "pipe idle %d: %sother instructions %d", idle,
                 text_string(&causes), costs->other);
  answers_print_kinds(report, costs);
}

static void print_conflicts(Report *report, const Analysis *analysis, const Stretch *stretch) {
  uint32_t unknown, conflicting = 0;
  LdsSiteList sites = stretch_conflicts(report->text.arena, stretch, &unknown);
  if (!sites.count)
    return;
  for (uint32_t i = 0; i < sites.count; i++)
    conflicting += sites.items[i].conflict.degree > 1;
  const char *cost =
      gpu_figures(analysis->machine)->known_conflicts
          ? arena_format(report->text.arena, "cost %d clocks", stretch->conflict_clocks)
          : "give way to --bank-conflicts";
  report_wrapped(report, LABEL, VALUE, "banks     %s%s%s", conflicting ? "conflicts " : "",
                 conflicting ? cost : conflicts_describe_clear(report->text.arena, sites),
                 unknown ? arena_format(report->text.arena, "; %u address%s not known", unknown,
                                        unknown == 1 ? " is" : "es are")
                         : "");
  if (conflicting)
    report_conflicts(report, VALUE, sites);
}

static void print_stalls(Report *report, const Stretch *stretch) {
  Arena *arena = report->text.arena;
  if (!stretch->stalls.count)
    return;
  report_wrapped(
      report, LABEL, VALUE, "%s",
      report_styled(report, STYLE_FAINT, "stall  cause           line  behind  instruction"));
  int32_t rest = 0;
  for (uint32_t i = 0; i < stretch->stalls.count; i++) {
    const Charge *charge = &stretch->stalls.items[i];
    const Instruction *instruction = charge->issue->instruction,
                      *blocker = charge->issue->cost.blocker;
    if (i >= MOST_STALLS)
      rest += charge->clocks;
    else
      report_wrapped(report, LABEL, REPORT_COLUMNS - INSTRUCTION_COLUMNS, "%5d  %-12s %7u %7s  %s",
                     charge->clocks, stall_name(charge->cause), instruction->location.line,
                     blocker ? arena_format(arena, "%u", blocker->location.line) : "",
                     report_describe(arena, instruction));
  }
  if (rest)
    report_wrapped(report, LABEL, VALUE, "%5d  in %u more", rest,
                   stretch->stalls.count - MOST_STALLS);
}

static void print_stretch(Report *report, const Analysis *analysis, const Stretch *stretch) {
  Arena *arena = report->text.arena;
  const Timeline *timeline = &stretch->timeline;
  const char *title =
      !stretch->loop ? "no loop"
                     : arena_format(arena, "%sloop %s",
                                    stretch == analysis->hot ? "hot "
                                    : stretch->innermost     ? ""
                                                             : "outer ",
                                    report_printable(arena, stretch->name ? stretch->name : ""));
  text_print(&report->text, "\n");
  report_wrapped(
      report, 2, LABEL, "%s, line %u: %u instruction%s%s",
      report_styled(report, STYLE_HEADING, title), stretch->location.line, timeline->count,
      plural(timeline->count),
      stretch->block_count > 1 ? arena_format(arena, " in %u blocks", stretch->block_count) : "");
  report_wrapped(report, LABEL, VALUE, "clocks    %d%s; matrix %d, efficiency %.1f%%",
                 timeline->clocks, stretch->loop ? " a trip" : "", timeline->matrix_clocks,
                 100 * stretch_efficiency(stretch));
  if (stretch->agreement)
    measured_print_clocks(report, analysis, stretch);
  if (stretch->partial)
    report_wrapped(report, LABEL, VALUE,
                   "partial   these figures count only the issue of some instructions");
  if (stretch->staggered)
    report_wrapped(report, LABEL, VALUE,
                   "ping-pong half of each workgroup runs one barrier behind");
  for (uint32_t i = 0; i < stretch->skipped.count; i++) {
    const Skipped *skipped = &stretch->skipped.items[i];
    uint32_t count = skipped->block->end - skipped->block->first;
    report_wrapped(
        report, LABEL, VALUE,
        "skipped   line %u: %u instruction%s, taken to be rare; %d clocks more where not",
        skipped->location.line, count, plural(count), skipped->issue_clocks);
  }
  print_bound(report, stretch);
  Costs costs = costs_find(arena, stretch);
  print_idle(report, stretch, &costs);
  print_conflicts(report, analysis, stretch);
  const char *order = stretch_order(arena, stretch);
  if (*order)
    report_wrapped(report, LABEL, VALUE, "order     %s", order);
  if (stretch->spills || stretch->copies)
    report_wrapped(report, LABEL, VALUE, "overhead  %u spills and reloads, %u register copies",
                   stretch->spills, stretch->copies);
  report_wrapped(report, LABEL, VALUE, "live      %s", registers_text(arena, stretch->peak));
  print_profile(report, stretch);
  if (stretch->agreement)
    measured_print_instructions(report, stretch, stretch == analysis->hot || !stretch->loop);
  else
    print_stalls(report, stretch);
  answers_print_lines(report, costs.lines);
}

void report_analyses_text(Report *report, const char *input, AnalysisList analyses,
                          const TraceSummary *trace) {
  Arena *arena = report->text.arena;
  const Machine *machine = analyses.items[0].machine;
  report_wrapped(report, 0, 2, "%s: %s, %s", report_printable(arena, input),
                 report_printable(arena, machine->cpu), scene_describe_model(arena, machine));
  if (trace)
    measured_print_summary(report, trace);
  for (const Analysis *analysis = analyses.items; analysis < analyses.items + analyses.count;
       analysis++) {
    text_print(&report->text, "\n");
    const char *name = report_styled(report, STYLE_HEADING, name_printable(arena, analysis->name));
    if (analysis->unread) {
      report_wrapped(report, 0, 2,
                     "%s: no figures, since %u of its %u instructions are not understood", name,
                     analysis->unread, analysis->size);
      continue;
    }
    report_wrapped(report, 0, 2, "%s: %s; %u wave%s a SIMD; %u spills and reloads", name,
                   registers_text(arena, analysis->allocated), analysis->occupancy,
                   plural(analysis->occupancy), analysis->spills);
    if (analysis->dispatch && strcmp(analysis->dispatch, input) != 0)
      report_wrapped(report, 2, 4, "from %s", report_printable(arena, analysis->dispatch));
    report_wrapped(report, 2, 4, "%s", launch_describe(arena, &analysis->launch));
    if (!analysis->dispatch)
      answers_print_spills(report, costs_of_spills(arena, analysis->function));
    for (uint32_t i = 0; i < analysis->stretches.count; i++)
      print_stretch(report, analysis, &analysis->stretches.items[i]);
    answers_print_advice(report, analysis->advice);
  }
}
