#include "report/schedule/json.h"

#include "isa/print.h"

static json_t *pack_indices(const uint32_t *indices, uint32_t count) {
  json_t *array = json_array();
  for (uint32_t i = 0; i < count; i++)
    json_array_append_new(array, json_integer(indices[i]));
  return array;
}

json_t *schedule_json_resources(const Resources *resources) {
  if (!resources)
    return json_null();
  json_t *object = json_object();
  for (Resource resource = 0; resource < RESOURCE_COUNT; resource++)
    json_object_set_new(object, resource_name(resource),
                        resources->of[resource] < 0 ? json_null()
                                                    : json_integer(resources->of[resource]));
  return object;
}

json_t *schedule_json_verdicts(Arena *arena, VerdictList verdicts) {
  json_t *array = json_array();
  for (uint32_t i = 0; i < verdicts.count; i++) {
    const Verdict *verdict = &verdicts.items[i];
    json_array_append_new(
        array,
        json_pack("{so so ss ss? sI sI so}", "subject", report_json_string(arena, verdict->subject),
                  "location", report_json_location(arena, verdict->location), "outcome",
                  outcome_name(verdict->outcome), "cause",
                  verdict->cause == CAUSE_NONE ? NULL : cause_name(verdict->cause), "requested",
                  (json_int_t)verdict->requested, "achieved", (json_int_t)verdict->achieved,
                  "message", report_json_string(arena, verdict_describe(arena, verdict))));
  }
  return array;
}

static json_t *pack_groups(Arena *arena, const Scene *scene) {
  json_t *array = json_array();
  for (uint32_t i = 0; i < scene_group_count(scene); i++) {
    const Group *group = &scene->result->plan->groups.items[i];
    IndexList members = scene->result->solution.members[i];
    json_array_append_new(
        array, json_pack("{ss so si si so}", "class", mask_describe(arena, group->mask), "size",
                         group->capacity == NONE ? json_null() : json_integer(group->capacity),
                         "sync_id", group->sync_id, "verdict", group->constraint, "members",
                         pack_indices(members.items, members.count)));
  }
  return array;
}

json_t *schedule_json_region(Arena *arena, const Scene *scene) {
  const Region *region = scene->region;
  const RegionResult none = {0}, *result = scene->result ? scene->result : &none;
  return json_pack("{so sb si s{si ss?} ss? so so so so}", "block",
                   report_json_string(arena, region->block), "loop", region->in_loop, "size",
                   region->count, "bound", "clocks", scene->bound.clocks, "limit",
                   scene->bound.limit, "strategy", result->strategy, "pipeline",
                   report_json_string(arena, result->pipeline), "verdicts",
                   schedule_json_verdicts(arena, result->verdicts), "notes",
                   report_json_strings(arena, result->notes), "groups", pack_groups(arena, scene));
}

static json_t *pack_order(Arena *arena, const Scene *scene, const Track *track, Measure measure) {
  const int32_t *live = measure.pressure.in;
  return json_pack("{si s{si si} ss so}", "clocks", measure.clocks, "registers", "vector",
                   live[POOL_VECTOR], "scalar", live[POOL_SGPR], "compact",
                   schedule_compact_order(arena, scene, track->order), "order",
                   pack_indices(track->order, scene->region->count));
}

static json_t *pack_solution(Arena *arena, const Scene *scene) {
  const Solution *solution = &scene->result->solution;
  json_t *edges = json_array();
  EdgeList added = scene_added_edges(arena, scene);
  for (uint32_t i = 0; i < added.count; i++)
    json_array_append_new(edges, json_pack("[ii]", added.items[i].from, added.items[i].to));
  return json_pack("{ss sI so so}", "solver", solver_name(scene->result->solver), "cost",
                   (json_int_t)solution->cost, "least_cost",
                   solution->bounded ? json_integer((json_int_t)solution->lower_bound)
                                     : json_null(),
                   "edges", edges);
}

static json_t *pack_region(Arena *arena, const Scene *scene) {
  const Region *region = scene->region;
  json_t *instructions = json_array();
  for (uint32_t i = 0; i < region->count; i++)
    json_array_append_new(
        instructions,
        report_json_string(arena, instruction_describe(arena, &region->instructions[i])));
  json_t *object = schedule_json_region(arena, scene);
  if (scene->busiest.clocks) {
    json_object_set_new(object, "busiest_unit", json_string(scene->busiest.limit));
    json_object_set_new(object, "busiest_unit_clocks", json_integer(scene->busiest.clocks));
  }
  json_object_update_new(object, pack_solution(arena, scene));
  json_object_update_new(
      object, json_pack("{so so so}", "before",
                        pack_order(arena, scene, &scene->tracks[0], scene->result->before), "after",
                        pack_order(arena, scene, &scene->tracks[1], scene->result->after),
                        "instructions", instructions));
  return object;
}

void schedule_json(Report *report, const ScheduleReport *schedule) {
  Arena *arena = report->text.arena;
  json_t *functions = json_array();
  for (uint32_t i = 0; i < schedule->functions.count; i++) {
    const ScheduledFunction *function = &schedule->functions.items[i];
    const FunctionResult none = {0}, *result = function->result ? function->result : &none;
    json_t *regions = json_array();
    for (uint32_t j = 0; j < function->scenes.count; j++)
      json_array_append_new(regions, pack_region(arena, &function->scenes.items[j]));
    json_array_append_new(
        functions, json_pack("{so so so so so}", "name", report_json_string(arena, function->name),
                             "resources", schedule_json_resources(function->resources), "verdicts",
                             schedule_json_verdicts(arena, result->verdicts), "notes",
                             report_json_strings(arena, result->notes), "regions", regions));
  }
  report_json(report, json_pack("{so so}", "cpu", report_json_string(arena, schedule->cpu),
                                "functions", functions));
}
