#include "report/scene.h"

#include "analysis/bound.h"
#include "analysis/trip.h"
#include "dag/derive.h"
#include "dag/effects.h"
#include "machine/kind.h"
#include "registers/pressure.h"
#include "report/measured/measured.h"
#include "schedule/view.h"
#include "support/limits.h"

static uint32_t trip_count(const Region *region) {
  return region->count + region->rest_of_trip_count;
}

uint32_t scene_node(const Scene *scene, const Track *track, uint32_t position) {
  return position < scene->region->count ? track->order[position] : position;
}

const char *scene_describe_model(Arena *arena, const Machine *machine) {
  const GpuFigures *gpu = gpu_figures(machine);
  return arena_format(arena, "modelled with memory latency %u, bank-conflict factor %g%s",
                      gpu->memory_latency, gpu->bank_conflicts / 100.0,
                      gpu->known_conflicts ? " where addresses are unknown" : "");
}

Scene scene_from_result(Arena *arena, const RegionResult *result) {
  const Region *region = result->region;
  Scene scene = {.region = region,
                 .result = result,
                 .setting = result->machine->kind->issues_packets
                                ? NULL
                                : scene_describe_model(arena, result->machine),
                 .tracks = {{.title = "Before", .order = result->baseline},
                            {.title = "After", .order = result->order}},
                 .track_count = 2};
  Arena *scratch = arena_scratch(arena);
  View view = view_create(scratch, region, result->machine);
  Values values = values_find(scratch, region);
  for (Track *track = scene.tracks; track < scene.tracks + scene.track_count; track++) {
    track->timeline = trip_timeline(arena, view.model, region, track->order);
    track->pressure = pressure_profile(arena, &values, track->order);
  }
  if (result->unrotated) {
    values = values_find(scratch, result->unrotated->region);
    scene.tracks[0].pressure = pressure_profile(arena, &values, result->unrotated->baseline);
  }
  scene.bound =
      result->final_bound ? *result->final_bound : bound_of_region(scratch, view.model, region);
  scene.busiest = trip_busiest_unit(scratch, result->machine, region);
  arena_destroy(scratch);
  return scene;
}

// Copies the stretch's instructions, which lie in several blocks, into one array.
static Timeline gather(Arena *arena, Timeline timeline, Region *region) {
  Instruction *instructions = NEW(arena, Instruction, timeline.count);
  uint32_t id_count = 0;
  for (uint32_t i = 0; i < timeline.count; i++)
    id_count = MAXIMUM(id_count, timeline.issues[i].instruction->id + 1);
  const Instruction **copies = NEW(arena, const Instruction *, id_count);
  timeline.issues = COPY(arena, Issue, timeline.issues, timeline.count);
  for (uint32_t i = 0; i < timeline.count; i++) {
    instructions[i] = *timeline.issues[i].instruction;
    timeline.issues[i].instruction = copies[instructions[i].id] = &instructions[i];
    FOR_EACH_CELL (cell, &instructions[i], OPERAND_READ | OPERAND_WRITE)
      region->cell_count = MAXIMUM(region->cell_count, cell + 1);
  }
  for (Issue *issue = timeline.issues; issue < timeline.issues + timeline.count; issue++)
    issue->cost.blocker = issue->cost.blocker ? copies[issue->cost.blocker->id] : NULL;
  region->instructions = instructions;
  region->count = timeline.count;
  return timeline;
}

// The analysis counts the time of a nop as a stall, and the picture must agree with it.
static void show_padding_as_stalls(Timeline *timeline, const Charge *charges) {
  for (uint32_t i = 0; i < timeline->count; i++) {
    Issue *issue = &timeline->issues[i];
    if (!opcode_has(issue->instruction->opcode, TRAIT_PADDING))
      continue;
    issue->cost.issue = issue->cost.ready;
    issue->cost.stall = charges[i].cause;
    issue->timing = (Timing){0};
  }
}

Scene scene_from_stretch(Arena *arena, const Analysis *analysis, const Stretch *stretch) {
  Region *region = NEW(arena, Region, 1);
  *region = (Region){.function = analysis->name,
                     .block = stretch->name,
                     .cpu = analysis->machine->cpu,
                     .cell_count = CELL_FIRST_VIRTUAL,
                     .wait_encoding = analysis->machine->wait_encoding,
                     .in_loop = stretch->loop};
  Timeline timeline = gather(arena, stretch->timeline, region);
  show_padding_as_stalls(&timeline, stretch->charges);
  EdgeList edges = {0};
  if (region->count <= LIMIT_REGION_INSTRUCTIONS)
    derive_dependences(arena, region, &edges);
  region->dag = dag_build(arena, region->count, edges);
  Track track = {"As written", order_identity(arena, region->count), timeline, stretch->live};
  Scene scene = {.region = region,
                 .tracks = {track, track},
                 .track_count = 1,
                 .bound = stretch->bound,
                 .stretch = stretch,
                 .advice = stretch == analysis->hot ? analysis->advice : NULL,
                 .function = analysis->function,
                 .is_hot = stretch == analysis->hot,
                 .setting =
                     arena_format(arena, "%s; %s", scene_describe_model(arena, analysis->machine),
                                  launch_describe(arena, &analysis->launch))};
  if (stretch->agreement) {
    scene.track_count = 2;
    scene.tracks[0].title = "Measured";
    scene.tracks[0].timeline = measured_timeline(arena, stretch->agreement, timeline);
    scene.tracks[1].title = "Modelled";
  }
  return scene;
}

const char *scene_heading(Arena *arena, const Scene *scene) {
  const Region *region = scene->region;
  Text text = {.arena = arena};
  text_print(&text, "%s%s%s, %u", region->in_loop ? "loop" : "block", region->block ? " " : "",
             region->block ? region->block : "", region->count);
  if (region->rest_of_trip_count)
    text_print(&text, " of %u", trip_count(region));
  text_print(&text, " instruction%s", plural(trip_count(region)));
  return text_string(&text);
}

EdgeList scene_added_edges(Arena *arena, const Scene *scene) {
  EdgeList edges = {0};
  if (!scene->result)
    return edges;
  const Solution *solution = &scene->result->solution;
  for (uint32_t i = 0; i < solution->barrier_edges.count; i++)
    APPEND(arena, &edges, solution->barrier_edges.items[i]);
  for (uint32_t i = 0; i < solution->group_edges.count; i++)
    APPEND(arena, &edges, solution->group_edges.items[i]);
  return edges;
}

uint32_t *scene_node_groups(Arena *arena, const Scene *scene) {
  uint32_t *groups = NEW(arena, uint32_t, scene->region->count);
  memset(groups, 0xFF, scene->region->count * sizeof *groups);
  for (uint32_t group = scene_group_count(scene); group--;) {
    IndexList members = scene->result->solution.members[group];
    for (uint32_t i = 0; i < members.count; i++)
      groups[members.items[i]] = group;
  }
  return groups;
}
