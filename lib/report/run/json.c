#include "report/finding.h"
#include "report/run/conflicts.h"
#include "report/run/content.h"
#include "report/run/run.h"

static json_t *pack_triple(const uint32_t *numbers) {
  return json_pack("[iii]", (int)numbers[0], (int)numbers[1], (int)numbers[2]);
}

static json_t *pack_arguments(Arena *arena, ArgumentValueList arguments) {
  json_t *array = json_array();
  for (uint32_t i = 0; i < arguments.count; i++) {
    const ArgumentValue *argument = &arguments.items[i];
    json_array_append_new(
        array, json_pack("{ss so ss ss sb}", "argument", argument->label, "name",
                         report_json_string(arena, *argument->name ? argument->name : NULL), "kind",
                         argument->kind, "value", argument->value, "given", argument->is_given));
  }
  return array;
}

static json_t *pack_unreached(Arena *arena, const RunOutcome *outcome) {
  json_t *array = json_array();
  for (uint32_t i = 0; i < outcome->unreached.count; i++) {
    const Unreached *block = &outcome->unreached.items[i];
    json_array_append_new(array,
                          json_pack("{so so si}", "block", report_json_string(arena, block->block),
                                    "location", report_json_location(arena, block->location),
                                    "last_line", (int)block->last_line));
  }
  return array;
}

static json_t *pack_findings(Arena *arena, const Run *run) {
  json_t *array = json_array();
  for (uint32_t i = 0; i < run->findings.count; i++)
    json_array_append_new(array, report_json_finding(arena, &run->findings.items[i]));
  if (!run->difference.words)
    return array;
  Finding finding = difference_as_finding(arena, run);
  json_t *packed = report_json_finding(arena, &finding), *chain = json_array();
  for (uint32_t i = 0; i + 1 < run->difference.chain.count; i++)
    json_array_append_new(chain, report_json_instruction(arena, run->difference.chain.items[i]));
  json_object_set_new(packed, "behind", chain);
  json_array_append_new(array, packed);
  return array;
}

static json_t *pack_run(Arena *arena, const Run *run) {
  static const char *const comparisons[] = {NULL, "same", "different", "inconclusive"};
  const RunOutcome *ours = &run->ours;
  const Execution *execution = ours->execution;
  json_t *packed = json_pack(
      "{so sb so so si so si si so so so so so}", "name",
      report_json_string(arena, ours->kernel->routine->function->name), "passed", run_passes(run),
      "workgroup_id", pack_triple(run->world->workgroup_id), "shape",
      pack_triple(run->world->shape), "lds_bytes", (int)execution->lds_bytes, "arguments",
      pack_arguments(arena, run->arguments), "steps", (int)execution->steps, "stored_words",
      (int)execution->stores.words.count, "trips",
      ours->reach.has_matrix_loop ? json_integer(ours->reach.trips) : json_null(), "never_ran",
      pack_unreached(arena, ours), "scrambled", report_json_strings(arena, ours->scrambled),
      "conflicts", report_json_conflicts(arena, ours->lds), "findings", pack_findings(arena, run));
  if (run->comparison) {
    bool has_ended = !execution->is_stopped && !run->theirs.execution->is_stopped;
    json_object_set_new(packed, "comparison", json_string(comparisons[run->comparison]));
    json_object_set_new(packed, "differing_words",
                        has_ended ? json_integer(run->difference.words) : json_null());
  }
  return packed;
}

void report_runs_json(Report *report, RunList runs) {
  json_t *array = json_array();
  for (uint32_t i = 0; i < runs.count; i++)
    json_array_append_new(array, pack_run(report->text.arena, &runs.items[i]));
  report_json(report, json_pack("{ss so}", "cpu", runs.items->ours.execution->machine->cpu,
                                "functions", array));
}
