#include "report/pictures.h"

#include "dag/text/words.h"
#include "groups/explain.h"
#include "isa/print.h"
#include "report/answers/answers.h"
#include "report/measured/measured.h"
#include "report/name.h"
#include "report/page/trip.h"
#include "report/schedule/json.h"

// The build makes these from the files in report/page: the page before its data, and after.
extern const unsigned char page_head[], page_tail[];

static json_t *index_or_null(uint32_t index) {
  return index == NONE ? json_null() : json_integer(index);
}

static uint32_t node_of(const Scene *scene, const Instruction *instruction) {
  const Region *region = scene->region;
  uintptr_t own = ((uintptr_t)instruction - (uintptr_t)region->instructions) / sizeof *instruction;
  uintptr_t rest = ((uintptr_t)instruction - (uintptr_t)region->rest_of_trip) / sizeof *instruction;
  if (own < region->count)
    return (uint32_t)own;
  return rest < region->rest_of_trip_count ? region->count + (uint32_t)rest : NONE;
}

// Before register allocation, an instruction's own place is in the source.
static json_t *pack_node(Arena *arena, const Scene *scene, const Issue *issue) {
  const Instruction *instruction = issue->instruction;
  bool is_final = scene->region->cell_count <= CELL_FIRST_VIRTUAL;
  Location source = instruction->source ? *instruction->source : (Location){0};
  if (!is_final)
    source = instruction->location;
  bool has_source = source.file && source.line;
  return json_pack("[oiiiio]", report_json_string(arena, instruction_describe(arena, instruction)),
                   instruction->opcode->kind, issue->timing.issue, issue->timing.occupancy,
                   is_final ? (int)instruction->location.line : 0,
                   report_json_string(arena, has_source ? location_brief(arena, source) : NULL));
}

static json_t *pack_nodes(Arena *arena, const Scene *scene) {
  const Track *track = &scene->tracks[0];
  json_t *nodes = json_array();
  for (uint32_t i = 0; i < track->timeline.count; i++)
    json_array_append_new(nodes, json_null());
  for (uint32_t i = 0; i < track->timeline.count; i++)
    json_array_set_new(nodes, scene_node(scene, track, i),
                       pack_node(arena, scene, &track->timeline.issues[i]));
  return nodes;
}

// The text report has the clocks of the final code, or of a loop with all its regions changed.
static int32_t reported_clocks(const Scene *scene, const Track *track) {
  if (!scene->result)
    return track->timeline.clocks;
  return (track == scene->tracks ? scene->result->before : scene->result->after).clocks;
}

static json_t *pack_track(Arena *arena, const Scene *scene, const Track *track) {
  const int32_t *registers = trip_registers(arena, scene, track);
  json_t *issues = json_array();
  for (uint32_t i = 0; i < track->timeline.count; i++) {
    const Cost *cost = &track->timeline.issues[i].cost;
    json_array_append_new(issues,
                          json_pack("[iiiioi]", scene_node(scene, track, i), track_ready(track, i),
                                    cost->issue, cost->stall,
                                    index_or_null(node_of(scene, cost->blocker)), registers[i]));
  }
  return json_pack("{ss si si si so}", "title", track->title, "reported",
                   reported_clocks(scene, track), "clocks", track->timeline.clocks, "matrix_clocks",
                   track->timeline.matrix_clocks, "issues", issues);
}

static void pack_edges(json_t *packed, EdgeList edges, bool added) {
  for (uint32_t i = 0; i < edges.count; i++) {
    Edge edge = edges.items[i];
    const char *kind = added ? "added" : keyword_name(text_edge_kinds, edge.kind);
    json_array_append_new(packed, json_pack("[iis]", edge.from, edge.to, kind));
  }
}

// For each verdict, the nodes that it names, each with its words there.
static json_t *pack_named(Arena *arena, const Scene *scene) {
  json_t *all = json_array();
  for (uint32_t k = 0; scene->result && k < scene->result->verdicts.count; k++) {
    const char *explanation = scene->result->verdicts.items[k].explanation;
    json_t *named = json_array();
    for (uint32_t node = 0; explanation && node < scene->tracks[0].timeline.count; node++) {
      const char *phrase = explain_instruction(arena, scene_instruction(scene, node));
      if (strstr(explanation, phrase))
        json_array_append_new(named, json_pack("[io]", node, report_json_string(arena, phrase)));
    }
    json_array_append_new(all, named);
  }
  return all;
}

static json_t *pack_answers(Arena *arena, const Scene *scene) {
  Costs costs = costs_find(arena, scene->stretch);
  return json_pack("{sb so so so so}", "hot", scene->is_hot, "spill_lines",
                   answers_json_lines(arena, costs_of_spills(arena, scene->function)), "other",
                   answers_json_kinds(&costs), "lines", answers_json_lines(arena, costs.lines),
                   "advice", answers_json_advice(arena, scene->advice));
}

static json_t *pack_scene(Arena *arena, const Scene *scene) {
  json_t *packed = schedule_json_region(arena, scene);
  json_t *tracks = json_array(), *edges = json_array();
  for (uint32_t i = 0; i < scene->track_count; i++)
    json_array_append_new(tracks, pack_track(arena, scene, &scene->tracks[i]));
  pack_edges(edges, scene->region->dag.edges, false);
  pack_edges(edges, trip_values(arena, scene), false);
  pack_edges(edges, scene_added_edges(arena, scene), true);
  json_object_update_new(
      packed,
      json_pack("{so so so so so so so so so so}", "symbol",
                report_json_string(arena, scene->region->function), "function",
                report_json_string(arena, name_short(arena, scene->region->function)), "setting",
                report_json_string(arena, scene->setting), "named", pack_named(arena, scene), "cpu",
                report_json_string(arena, scene->region->cpu), "heading",
                report_json_string(arena, scene_heading(arena, scene)), "resources",
                schedule_json_resources(scene->resources), "nodes", pack_nodes(arena, scene),
                "edges", edges, "tracks", tracks));
  if (scene->stretch)
    json_object_update_new(packed, pack_answers(arena, scene));
  if (scene->stretch && scene->stretch->agreement)
    json_object_set_new(packed, "measured", measured_json(arena, scene->stretch));
  return packed;
}

static json_t *pack_functions(Arena *arena, FunctionResults results) {
  json_t *functions = json_array();
  for (uint32_t i = 0; i < results.count; i++) {
    const FunctionResult *result = results.items[i];
    if (result->verdicts.count || result->notes.count)
      json_array_append_new(
          functions, json_pack("{so so so so}", "symbol", report_json_string(arena, result->name),
                               "name", report_json_string(arena, name_short(arena, result->name)),
                               "verdicts", schedule_json_verdicts(arena, result->verdicts), "notes",
                               report_json_strings(arena, result->notes)));
  }
  return functions;
}

// With no "<" left, nothing in the data can end its script element or open a comment there.
static int append_inert(const char *bytes, size_t length, void *text) {
  for (size_t i = 0; i < length; i++)
    text_append(text, bytes[i] == '<' ? "\\u003c" : bytes + i, bytes[i] == '<' ? 6 : 1);
  return 0;
}

void report_html(Report *report, const char *input, SceneList scenes, FunctionResults results) {
  Arena *arena = report->text.arena;
  json_t *stalls = json_array(), *regions = json_array();
  for (Stall stall = 0; stall < STALL_COUNT; stall++)
    json_array_append_new(stalls, json_string(stall_name(stall)));
  for (uint32_t i = 0; i < scenes.count; i++)
    json_array_append_new(regions, pack_scene(arena, &scenes.items[i]));
  json_t *data = json_pack("{so so so so}", "input", report_json_string(arena, input), "stalls",
                           stalls, "regions", regions, "functions", pack_functions(arena, results));
  text_print(&report->text, "%s", page_head);
  json_dump_callback(data, append_inert, &report->text, JSON_COMPACT);
  text_print(&report->text, "%s", page_tail);
  json_decref(data);
}
