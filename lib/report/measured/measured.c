#include "report/measured/measured.h"

#include "isa/print.h"
#include "machine/gpu.h"
#include "report/name.h"
#include "support/file.h"
#include "support/limits.h"

#include <inttypes.h>
#include <math.h>

enum { MOST_DISAGREEMENTS = 8, LABEL = 4, VALUE = 14, INSTRUCTION_COLUMN = 52 };

static double error_of(const Stretch *stretch) {
  double measured = stretch->agreement->clocks;
  return measured > 0 ? stretch->timeline.clocks / measured - 1 : 0;
}

static bool is_listed(const Stretch *stretch) {
  return stretch->timeline.count <= LIMIT_TRACE_LISTED;
}

static const char *cause_at(const Stretch *stretch, uint32_t at) {
  const Charge *charge = &stretch->charges[at];
  if (charge->clocks > 0 && charge->cause != STALL_NONE)
    return stall_name(charge->cause);
  return stretch->agreement->instructions[at].modelled_stall > 0 ? "branch" : NULL;
}

static void print_measured(Report *report, const MeasuredLoop *loop) {
  if (!loop->from_waves) {
    report_wrapped(report, LABEL, VALUE, "measured  %.0f, the mean of %" PRIu64 " %s%s, from sums",
                   loop->clocks, loop->trips, loop->path.loop ? "trip" : "wave",
                   plural(loop->trips));
    return;
  }
  report_wrapped(report, LABEL, VALUE,
                 "measured  %.0f, the median of %" PRIu64 " trip%s; p10 %.0f, p90 %.0f, mean %.0f",
                 loop->clocks, loop->trips, plural(loop->trips), loop->p10, loop->p90, loop->mean);
  if (loop->path_trips && loop->path_trips < loop->trips)
    report_wrapped(report, VALUE, VALUE, "%" PRIu64 " of them took the path that is modelled",
                   loop->path_trips);
  if (loop->other_trips)
    report_wrapped(report, VALUE, VALUE,
                   "%" PRIu64 " more had another number of waves on their SIMD, and are left out",
                   loop->other_trips);
  if (loop->missing_waves)
    report_wrapped(report, VALUE, VALUE,
                   "%u traced wave%s no file; the mean over all waves is %.0f", loop->missing_waves,
                   loop->missing_waves == 1 ? " has" : "s have", loop->mean_of_sums);
}

void measured_print_clocks(Report *report, const Analysis *analysis, const Stretch *stretch) {
  const Agreement *agreement = stretch->agreement;
  double error = 100 * error_of(stretch);
  print_measured(report, agreement->measured);
  if (stretch->loop && !stretch->innermost)
    report_wrapped(report, VALUE, VALUE, "%.0f with each inner loop passed once, as it is modelled",
                   agreement->clocks);
  if (agreement->waves != analysis->launch.launch.waves)
    report_wrapped(report, VALUE, VALUE, "with %u wave%s on the CU", agreement->waves,
                   plural(agreement->waves));
  report_wrapped(report, LABEL, VALUE,
                 "model     %+.1f%%; it charges %.0f%% of the measured stall clocks to the same "
                 "instruction",
                 fabs(error) < 0.05 ? 0 : error, 100 * agreement->stall_share);
}

static void print_row(Report *report, const Stretch *stretch, uint32_t at) {
  Arena *arena = report->text.arena;
  const Beside *beside = &stretch->agreement->instructions[at];
  const Instruction *instruction = stretch->timeline.issues[at].instruction;
  const char *cause = cause_at(stretch, at);
  report_wrapped(report, LABEL, INSTRUCTION_COLUMN, "%8.0f  %8d  %-12s %7u  %s", beside->measured,
                 beside->modelled, cause ? cause : "", instruction->location.line,
                 report_printable(arena, instruction_describe(arena, instruction)));
}

static void print_heading(Report *report, const char *title) {
  report_wrapped(report, LABEL, VALUE, "%s", title);
  report_wrapped(
      report, LABEL, VALUE, "%s",
      report_styled(report, STYLE_FAINT, "measured  modelled  cause           line  instruction"));
}

void measured_print_instructions(Report *report, const Stretch *stretch, bool all) {
  const Agreement *agreement = stretch->agreement;
  if (agreement->largest.count)
    print_heading(report, "largest disagreements");
  for (uint32_t i = 0; i < MINIMUM(agreement->largest.count, MOST_DISAGREEMENTS); i++) {
    const char *source = agreement->measured->instructions[agreement->largest.items[i]].source;
    print_row(report, stretch, agreement->largest.items[i]);
    if (source)
      report_wrapped(report, INSTRUCTION_COLUMN - 6, INSTRUCTION_COLUMN, "%s",
                     report_styled(report, STYLE_FAINT,
                                   report_printable(report->text.arena, file_base_name(source))));
  }
  if (!all || !is_listed(stretch))
    return;
  print_heading(report, "each instruction");
  for (uint32_t i = 0; i < stretch->timeline.count; i++)
    print_row(report, stretch, i);
}

static json_t *instruction_json(Arena *arena, const Stretch *stretch, uint32_t at) {
  const MeasuredLoop *loop = stretch->agreement->measured;
  const Beside *beside = &stretch->agreement->instructions[at];
  const Instruction *instruction = loop->path.instructions[at];
  return json_pack("{si so so so sb sf sf si si ss?}", "index", (int)at,                        //
                   "text", report_json_string(arena, instruction_describe(arena, instruction)), //
                   "location", report_json_location(arena, instruction->location),              //
                   "source", report_json_string(arena, loop->instructions[at].source),          //
                   "taken", loop->path.taken[at], "measured", beside->measured,                 //
                   "measured_stall", beside->measured_stall, "modelled", beside->modelled,      //
                   "modelled_stall", beside->modelled_stall, "cause", cause_at(stretch, at));
}

// Reals are written with six digits, and a trip may have more.
static json_t *clocks_json(double clocks, bool known) {
  return known ? json_integer((json_int_t)MINIMUM(clocks + 0.5, 1e18)) : json_null();
}

json_t *measured_json(Arena *arena, const Stretch *stretch) {
  const Agreement *agreement = stretch->agreement;
  const MeasuredLoop *loop = agreement->measured;
  json_t *instructions = is_listed(stretch) ? json_array() : json_null(), *largest = json_array();
  for (uint32_t i = 0; is_listed(stretch) && i < stretch->timeline.count; i++)
    json_array_append_new(instructions, instruction_json(arena, stretch, i));
  for (uint32_t i = 0; i < MINIMUM(agreement->largest.count, MOST_DISAGREEMENTS); i++)
    json_array_append_new(largest, instruction_json(arena, stretch, agreement->largest.items[i]));
  return json_pack(
      "{so ss so so so sI so sI si so si so sf sf so so}", "clocks",
      clocks_json(loop->clocks, true),                                                          //
      "statistic", loop->from_waves ? "median" : "mean", "mean", clocks_json(loop->mean, true), //
      "p10", clocks_json(loop->p10, loop->from_waves),                                          //
      "p90", clocks_json(loop->p90, loop->from_waves), "trips", (json_int_t)loop->trips,        //
      "path_trips", clocks_json((double)loop->path_trips, loop->path_trips),                    //
      "other_trips", (json_int_t)loop->other_trips, "waves", (int)agreement->waves,             //
      "mean_of_sums", clocks_json(loop->mean_of_sums, true), "missing_waves",
      (int)loop->missing_waves,                                                            //
      "compared_clocks", clocks_json(agreement->clocks, true), "error", error_of(stretch), //
      "stall_share", agreement->stall_share, "disagreements", largest,                     //
      "instructions", instructions);
}

static int32_t whole_clocks(double clocks) { return (int32_t)MINIMUM(clocks + 0.5, INT32_MAX); }

Timeline measured_timeline(Arena *arena, const Agreement *agreement, Timeline modelled) {
  Timeline timeline = modelled;
  timeline.issues = COPY(arena, Issue, modelled.issues, modelled.count);
  double clock = 0;
  for (uint32_t i = 0; i < timeline.count; i++) {
    const Beside *beside = &agreement->instructions[i];
    Cost *cost = &timeline.issues[i].cost;
    cost->issue = whole_clocks(clock + beside->measured_stall);
    cost->ready = cost->done = timeline.clocks = whole_clocks(clock += beside->measured);
    cost->blocker = NULL;
  }
  return timeline;
}

void measured_print_summary(Report *report, const TraceSummary *summary) {
  Arena *arena = report->text.arena;
  report_wrapped(report, 2, 4, "processor: %s", summary->cpu_reason);
  const Fit *fit = summary->fit;
  if (fit)
    report_wrapped(report, 2, 4,
                   "fitted, with %u bytes a clock of global bandwidth, to %s in %s, which took %d "
                   "modelled clocks before",
                   gpu_figures(fit->machine)->global.bytes_per_clock, fit->loop->name,
                   name_printable(arena, fit->kernel->name), fit->clocks_before);
}

json_t *measured_summary_json(Arena *arena, const TraceSummary *summary) {
  const Fit *fit = summary->fit;
  json_t *fitted = json_null();
  if (fit)
    fitted =
        json_pack("{so ss si si}", "function", report_json_string(arena, fit->kernel->name), "loop",
                  fit->loop->name, "clocks_before", fit->clocks_before, "global_bytes_per_clock",
                  (int)gpu_figures(fit->machine)->global.bytes_per_clock);
  return json_pack("{ss so}", "cpu_reason", summary->cpu_reason, "fit", fitted);
}
