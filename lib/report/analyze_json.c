#include "machine/gpu.h"
#include "report/analyze.h"
#include "report/finding.h"
#include "report/name.h"
#include "report/run/conflicts.h"

static json_t *registers_json(Pressure pressure) {
  return json_pack("{si si si si}", "vgprs", pressure.in[POOL_VGPR], "agprs",
                   pressure.in[POOL_AGPR], "vector", pressure.in[POOL_VECTOR], "sgprs",
                   pressure.in[POOL_SGPR]);
}

static json_t *stalls_json(Arena *arena, const Stretch *stretch) {
  json_t *stalls = json_array();
  for (uint32_t i = 0; i < stretch->stalls.count; i++) {
    const Charge *charge = &stretch->stalls.items[i];
    json_array_append_new(
        stalls, json_pack("{si si ss so so}", "clocks", charge->clocks, "exposed", charge->exposed,
                          "cause", stall_name(charge->cause), "instruction",
                          report_json_instruction(arena, charge->issue->instruction), "blocker",
                          report_json_instruction(arena, charge->issue->cost.blocker)));
  }
  return stalls;
}

static json_t *causes_json(const Stretch *stretch) {
  json_t *causes = json_object();
  for (Stall cause = 0; cause < STALL_COUNT; cause++)
    if (stretch->totals[cause].clocks)
      json_object_set_new(causes, stall_name(cause),
                          json_pack("{si si}", "clocks", stretch->totals[cause].clocks, "exposed",
                                    stretch->totals[cause].exposed));
  return causes;
}

static json_t *parts_json(const Bound *bound) {
  json_t *parts = json_object();
  for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
    if (bound->parts[limit])
      json_object_set_new(parts, limit_name(limit), json_integer(bound->parts[limit]));
  return parts;
}

static json_t *skipped_json(Arena *arena, const Stretch *stretch) {
  json_t *blocks = json_array();
  for (uint32_t i = 0; i < stretch->skipped.count; i++) {
    const Skipped *skipped = &stretch->skipped.items[i];
    json_array_append_new(
        blocks, json_pack("{so si si}", "location", report_json_location(arena, skipped->location),
                          "instructions", (int)(skipped->block->end - skipped->block->first),
                          "issue_clocks", skipped->issue_clocks));
  }
  return blocks;
}

static json_t *launch_json(const Occupancy *occupancy) {
  json_t *assumed = json_array();
  const struct {
    const char *key;
    Basis basis;
  } facts[] = {{"waves", occupancy->waves_basis},
               {"workgroup_size", occupancy->workgroup_basis},
               {"lds", occupancy->lds_basis}};
  for (size_t i = 0; i < COUNT_OF(facts); i++)
    if (facts[i].basis == BASIS_ASSUMED)
      json_array_append_new(assumed, json_string(facts[i].key));
  return json_pack("{si si si so}", "waves", (int)occupancy->launch.waves, "workgroup_size",
                   (int)occupancy->workgroup_size, "lds", (int)occupancy->lds_bytes, "assumed",
                   assumed);
}

static json_t *stretch_json(Arena *arena, const Analysis *analysis, const Stretch *stretch) {
  const Timeline *timeline = &stretch->timeline;
  // In a trace, each loop may have had its own number of waves.
  Analysis launched = *analysis;
  if (stretch->agreement)
    launched.launch.launch.waves = stretch->agreement->waves;
  json_t *packed = json_pack(
      "{so so sb sb si si si si sf si ss so so si si ss so so sb sb so si}", //
      "name", report_json_string(arena, stretch->name),                      //
      "location", report_json_location(arena, stretch->location), "hot", stretch == analysis->hot,
      "innermost", stretch->innermost, "blocks", (int)stretch->block_count,                //
      "instructions", (int)timeline->count, "clocks", timeline->clocks,                    //
      "matrix_clocks", timeline->matrix_clocks, "efficiency", stretch_efficiency(stretch), //
      "bound", stretch->bound.clocks, "bound_limit", stretch->bound.limit,                 //
      "bound_parts", parts_json(&stretch->bound), "live", registers_json(stretch->peak),   //
      "spills", (int)stretch->spills, "copies", (int)stretch->copies,                      //
      "order", stretch_order(arena, stretch), "causes", causes_json(stretch),              //
      "stalls", stalls_json(arena, stretch), "staggered", stretch->staggered,              //
      "partial", stretch->partial, "skipped", skipped_json(arena, stretch),                //
      "simd_clocks", analysis_simd_clocks(&launched, timeline->clocks));
  Costs costs = costs_find(arena, stretch);
  json_object_set_new(packed, "other", answers_json_kinds(&costs));
  json_object_set_new(packed, "lines", answers_json_lines(arena, costs.lines));
  uint32_t unknown;
  json_object_set_new(packed, "conflicts",
                      report_json_conflicts(arena, stretch_conflicts(arena, stretch, &unknown)));
  json_object_set_new(packed, "conflict_clocks", json_integer(stretch->conflict_clocks));
  json_object_set_new(packed, "unknown_addresses", json_integer(unknown));
  if (stretch->busiest.clocks) {
    json_object_set_new(packed, "busiest_unit", json_string(stretch->busiest.limit));
    json_object_set_new(packed, "busiest_unit_clocks", json_integer(stretch->busiest.clocks));
  }
  if (stretch->agreement)
    json_object_set_new(packed, "measured", measured_json(arena, stretch));
  return packed;
}

static json_t *analysis_json(Arena *arena, const Analysis *analysis) {
  json_t *short_name = report_json_string(arena, name_short(arena, analysis->name));
  if (analysis->unread)
    return json_pack("{so so si s[] sn}", "name", report_json_string(arena, analysis->name),
                     "short_name", short_name, "not_understood", (int)analysis->unread, "loops",
                     "straight");
  json_t *loops = json_array(), *unsupported = json_array(), *straight = json_null();
  for (uint32_t i = 0; i < analysis->stretches.count; i++) {
    const Stretch *stretch = &analysis->stretches.items[i];
    if (stretch->loop)
      json_array_append_new(loops, stretch_json(arena, analysis, stretch));
    else
      straight = stretch_json(arena, analysis, stretch);
  }
  for (uint32_t i = 0; i < analysis->unsupported.count; i++)
    json_array_append_new(unsupported,
                          report_json_instruction(arena, analysis->unsupported.items[i]));
  json_t *packed = json_pack(
      "{so so so so so si si so so so}", "name", report_json_string(arena, analysis->name),
      "short_name", short_name, "launch", launch_json(&analysis->launch), "allocated",
      registers_json(analysis->allocated), "live", registers_json(analysis->peak), "occupancy",
      (int)analysis->occupancy, "spills", (int)analysis->spills, "unsupported", unsupported,
      "loops", loops, "straight", straight);
  json_object_set_new(packed, "advice", answers_json_advice(arena, analysis->advice));
  if (analysis->dispatch)
    json_object_set_new(packed, "dispatch", report_json_string(arena, analysis->dispatch));
  else
    json_object_set_new(packed, "spill_lines",
                        answers_json_lines(arena, costs_of_spills(arena, analysis->function)));
  return packed;
}

void report_analyses_json(Report *report, const char *input, AnalysisList analyses,
                          const TraceSummary *trace) {
  Arena *arena = report->text.arena;
  const Machine *machine = analyses.items[0].machine;
  json_t *functions = json_array();
  for (uint32_t i = 0; i < analyses.count; i++)
    json_array_append_new(functions, analysis_json(arena, &analyses.items[i]));
  report_json(report,
              json_pack("{so so si si sf so* so}", "input", report_json_string(arena, input), "cpu",
                        report_json_string(arena, machine->cpu), "waves",
                        (int)analyses.items[0].launch.launch.waves, "memory_latency",
                        (int)gpu_figures(machine)->memory_latency, "bank_conflicts",
                        gpu_figures(machine)->bank_conflicts / 100.0, "trace",
                        trace ? measured_summary_json(arena, trace) : NULL, "functions",
                        functions));
}
