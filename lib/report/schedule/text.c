#include "report/schedule/text.h"

#include "isa/print.h"
#include "report/name.h"

#include <inttypes.h>

enum { FIELD_INDENT = 4, VALUE_COLUMN = 15, MOST_QUIET_REGIONS = 2 };

// A labelled line. `label` has 10 characters at most.
static void field(Report *report, Style style, const char *label, const char *value) {
  Arena *arena = report->text.arena;
  report_wrapped(report, FIELD_INDENT, VALUE_COLUMN, "%s %s",
                 report_styled(report, style, arena_format(arena, "%-10s", label)),
                 report_printable(arena, value));
}

static void show_verdicts(Report *report, VerdictList verdicts, StringList notes) {
  static const Style styles[] = {STYLE_GOOD, STYLE_DOUBTFUL, STYLE_BAD};
  Arena *arena = report->text.arena;
  for (uint32_t i = 0; i < verdicts.count; i++) {
    const Verdict *verdict = &verdicts.items[i];
    const char *sentence = names_shortened(arena, verdict_describe(arena, verdict));
    if (verdict->location.file && verdict->location.line)
      sentence = arena_format(arena, "%s:%u: %s", verdict->location.file, verdict->location.line,
                              sentence);
    field(report, styles[verdict->outcome], verdict->outcome == OUTCOME_MET ? "met" : "missed",
          sentence);
  }
  for (uint32_t i = 0; i < notes.count; i++)
    field(report, STYLE_FAINT, "note", names_shortened(arena, notes.items[i]));
}

static void show_measures(Report *report, const Scene *scene) {
  Arena *arena = report->text.arena;
  Measure before = scene->result->before, after = scene->result->after;
  double change = 100.0 * (after.clocks - before.clocks) / MAXIMUM(before.clocks, 1);
  field(report, STYLE_FAINT, "clocks",
        arena_format(arena, "%d -> %d%s (%+.0f%%), modelled; lower bound %d%s%s", before.clocks,
                     after.clocks, scene->region->in_loop ? " a trip" : "", change,
                     scene->bound.clocks, scene->bound.limit ? ", set by " : "",
                     scene->bound.limit ? scene->bound.limit : ""));
  field(report, STYLE_FAINT, "registers",
        arena_format(arena, "%d -> %d vector and %d -> %d scalar, live at the peak",
                     before.pressure.in[POOL_VECTOR], after.pressure.in[POOL_VECTOR],
                     before.pressure.in[POOL_SGPR], after.pressure.in[POOL_SGPR]));
}

static void show_solution(Report *report, const Scene *scene) {
  const Solution *solution = &scene->result->solution;
  uint32_t groups = scene_group_count(scene), members = 0;
  uint32_t edges = solution->barrier_edges.count + solution->group_edges.count;
  if (!groups && !edges)
    return;
  for (uint32_t i = 0; i < groups; i++)
    members += solution->members[i].count;
  Text text = {.arena = report->text.arena};
  text_print(&text, "%s: %u group%s with %u member%s, %u edge%s added, cost %" PRIu64,
             solver_name(scene->result->solver), groups, plural(groups), members, plural(members),
             edges, plural(edges), solution->cost);
  if (solution->bounded && solution->lower_bound == solution->cost)
    text_print(&text, " (optimal)");
  else if (solution->bounded)
    text_print(&text, " (at most %" PRIu64 " above optimal)",
               solution->cost - solution->lower_bound);
  field(report, STYLE_FAINT, "solver", text_string(&text));
}

static void list_groups(Report *report, const Scene *scene) {
  Arena *arena = report->text.arena;
  for (uint32_t i = 0; i < scene_group_count(scene); i++) {
    const Group *group = &scene->result->plan->groups.items[i];
    IndexList members = scene->result->solution.members[i];
    Text text = {.arena = arena};
    text_print(&text, "%s, sync id %d, %u", mask_describe(arena, group->mask), group->sync_id,
               members.count);
    if (group->capacity != NONE)
      text_print(&text, " of %u", group->capacity);
    for (uint32_t j = 0; j < members.count; j++)
      text_print(&text, "%s %u", j ? "" : ":", members.items[j]);
    field(report, STYLE_FAINT, arena_format(arena, "group %u", i), text_string(&text));
  }
  EdgeList edges = scene_added_edges(arena, scene);
  Text text = {.arena = arena};
  for (uint32_t i = 0; i < edges.count; i++)
    text_print(&text, "%s%u->%u", i ? " " : "", edges.items[i].from, edges.items[i].to);
  if (edges.count)
    field(report, STYLE_FAINT, "edges", text_string(&text));
}

static void list_track(Report *report, const Scene *scene, const Track *track) {
  Arena *arena = report->text.arena;
  const uint32_t *groups = scene_node_groups(arena, scene);
  const char *heading =
      arena_format(arena, "%6s %-20s %5s %5s  instruction", "clock", "stall", "group", "node");
  text_print(&report->text, "\n    %s\n    %s\n",
             report_styled(report, STYLE_HEADING, track->title),
             report_styled(report, STYLE_FAINT, heading));
  for (uint32_t i = 0; i < scene->region->count; i++) {
    const Issue *issue = &track->timeline.issues[i];
    uint32_t node = track->order[i];
    int32_t stall = issue->cost.issue - track_ready(track, i);
    report_wrapped(report, FIELD_INDENT, 47, "%6d %-20s %5s %5u  %s", issue->cost.issue,
                   stall > 0 ? arena_format(arena, "%d %s", stall, stall_name(issue->cost.stall))
                             : "",
                   groups[node] == NONE ? "" : arena_format(arena, "%u", groups[node]), node,
                   report_printable(arena, instruction_describe(arena, issue->instruction)));
  }
}

static void show_scene(Report *report, const Scene *scene, bool listing) {
  Arena *arena = report->text.arena;
  const RegionResult *result = scene->result;
  text_print(&report->text, "\n");
  report_wrapped(report, 2, FIELD_INDENT, "%s%s%s",
                 report_printable(arena, scene_heading(arena, scene)),
                 result->strategy ? ", strategy " : "", result->strategy ? result->strategy : "");
  show_measures(report, scene);
  show_verdicts(report, result->verdicts, result->notes);
  field(report, STYLE_FAINT, "before", schedule_compact_order(arena, scene, result->baseline));
  field(report, STYLE_FAINT, "after", schedule_compact_order(arena, scene, result->order));
  if (result->pipeline)
    field(report, STYLE_FAINT, "pipeline", result->pipeline);
  show_solution(report, scene);
  if (!listing)
    return;
  list_groups(report, scene);
  for (uint32_t i = 0; i < scene->track_count; i++)
    list_track(report, scene, &scene->tracks[i]);
}

static bool has_news(const Scene *scene) {
  const RegionResult *result = scene->result;
  return result->verdicts.count || (scene->region->in_loop && result->notes.count) ||
         memcmp(result->order, result->baseline, scene->region->count * sizeof(uint32_t)) != 0;
}

// sched_barrier(0) can cut a loop into hundreds of regions, which would bury those that changed.
static void show_scenes(Report *report, SceneList scenes, bool listing) {
  uint32_t quiet = 0;
  for (uint32_t i = 0; i < scenes.count; i++)
    quiet += !has_news(&scenes.items[i]);
  bool folded = !listing && quiet > MOST_QUIET_REGIONS;
  for (uint32_t i = 0; i < scenes.count; i++)
    if (!folded || has_news(&scenes.items[i]))
      show_scene(report, &scenes.items[i], listing);
  if (folded)
    text_print(&report->text, "\n  %u of the %u regions keep their order; --listing shows them.\n",
               quiet, scenes.count);
}

static const char *figure(Arena *arena, int32_t value, const char *noun) {
  if (value < 0)
    return arena_format(arena, "? %ss", noun);
  return arena_format(arena, "%d %s%s", value, noun, plural((uint64_t)value));
}

static void show_resources(Report *report, const int32_t *of) {
  Arena *arena = report->text.arena;
  const char *spills = report_styled(report, STYLE_GOOD, "no spills");
  if (of[RESOURCE_SPILLED_VGPRS] || of[RESOURCE_SPILLED_SGPRS])
    spills = report_styled(report, STYLE_BAD,
                           arena_format(arena, "%s and %s spilled",
                                        figure(arena, of[RESOURCE_SPILLED_VGPRS], "VGPR"),
                                        figure(arena, of[RESOURCE_SPILLED_SGPRS], "SGPR")));
  report_wrapped(
      report, 2, FIELD_INDENT, "%s, %s, %s; %s; %s of scratch; %s a SIMD",
      figure(arena, of[RESOURCE_VGPRS], "VGPR"), figure(arena, of[RESOURCE_AGPRS], "AGPR"),
      figure(arena, of[RESOURCE_SGPRS], "SGPR"), spills,
      figure(arena, of[RESOURCE_SCRATCH_BYTES], "byte"), figure(arena, of[RESOURCE_WAVES], "wave"));
}

static void show_why_untouched(Report *report, uint32_t indent, const char *lead, Choice choice) {
  const char *reason = "no hint applies, and no region open to iglp has a matrix instruction";
  if (choice == CHOICE_HINTS)
    reason = "no hint applies, and no --strategy or --pipeline was given";
  else if (choice == CHOICE_NONE)
    reason = "no hint applies, and the strategy is none";
  report_wrapped(report, indent, indent + 2, "%s: %s.", lead, reason);
}

static void show_function(Report *report, const ScheduleReport *schedule,
                          const ScheduledFunction *function) {
  Arena *arena = report->text.arena;
  report_wrapped(report, 0, 2, "%s (%s)",
                 report_styled(report, STYLE_HEADING, name_printable(arena, function->name)),
                 schedule->cpu);
  if (function->resources)
    show_resources(report, function->resources->of);
  const FunctionResult *result = function->result;
  if (result)
    show_verdicts(report, result->verdicts, result->notes);
  if (!result || !(result->regions.count + result->verdicts.count + result->notes.count))
    show_why_untouched(report, 2, "Left as it is", schedule->choice);
  show_scenes(report, function->scenes, schedule->listing);
}

void schedule_text(Report *report, const ScheduleReport *schedule) {
  bool any_scene = false;
  for (uint32_t i = 0; i < schedule->functions.count; i++) {
    text_print(&report->text, "%s", i ? "\n" : "");
    show_function(report, schedule, &schedule->functions.items[i]);
    any_scene |= schedule->functions.items[i].scenes.count != 0;
  }
  if (!schedule->functions.count)
    show_why_untouched(report, 0, "Nothing was scheduled", schedule->choice);
  if (any_scene)
    text_print(&report->text, "\n%s\n",
               report_styled(report, STYLE_FAINT,
                             "M matrix  R W LDS read, write  G S global load, store  "
                             "T transcendental  V vector  B barrier"));
}
