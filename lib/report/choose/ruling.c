#include "report/choose/ruling.h"

#include "report/json.h"
#include "report/name.h"

const char *decision_describe(Arena *arena, const char *cpu, const Decision *decision) {
  Rating own = *decision->ratings[SOURCE_OWN], best = *decision->ratings[decision->winner];
  Text text = {.arena = arena};
  text_print(&text, "%s (%s): %s wins; modelled clocks for a SIMD: %s %d",
             name_printable(arena, decision->name), cpu, source_name(decision->winner),
             source_name(SOURCE_OWN), own.clocks);
  for (Source source = SOURCE_RESCHEDULED; source < SOURCE_COUNT; source++) {
    if (decision->ratings[source])
      text_print(&text, ", %s %d", source_name(source), decision->ratings[source]->clocks);
    if (decision->refusals[source])
      text_print(&text, " (refused: %s)", report_printable(arena, decision->refusals[source]));
  }
  if (best.scratch_bytes != own.scratch_bytes)
    text_print(&text, "; scratch %u -> %u bytes", own.scratch_bytes, best.scratch_bytes);
  if (best.waves != own.waves)
    text_print(&text, "; %u -> %u waves on the CU", own.waves, best.waves);
  return text_string(&text);
}

static json_t *pack_decision(Arena *arena, const char *cpu, const Decision *decision) {
  const char *summary = decision_describe(arena, cpu, decision);
  json_t *candidates = json_object();
  for (Source source = 0; source < SOURCE_COUNT; source++) {
    const Rating *rating = decision->ratings[source];
    if (rating)
      json_object_set_new(candidates, source_name(source),
                          json_pack("{si sI si so}", "clocks", rating->clocks, "scratch_bytes",
                                    (json_int_t)rating->scratch_bytes, "waves", (int)rating->waves,
                                    "refusal",
                                    report_json_string(arena, decision->refusals[source])));
  }
  return json_pack("{so ss so so}", "name", report_json_string(arena, decision->name), "winner",
                   source_name(decision->winner), "candidates", candidates, "summary",
                   report_json_string(arena, summary));
}

void report_ruling(Report *report, const char *cpu, const Ruling *ruling) {
  Arena *arena = report->text.arena;
  const Decision *decisions = ruling->decisions.items;
  if (report->format == FORMAT_JSON) {
    json_t *functions = json_array();
    for (uint32_t i = 0; i < ruling->decisions.count; i++)
      json_array_append_new(functions, pack_decision(arena, cpu, &decisions[i]));
    report_json(report, json_pack("{so so}", "cpu", report_json_string(arena, cpu), "functions",
                                  functions));
    return;
  }
  for (uint32_t i = 0; i < ruling->decisions.count; i++)
    report_wrapped(report, 0, 2, "%s", decision_describe(arena, cpu, &decisions[i]));
  if (!ruling->decisions.count)
    text_print(&report->text, "No matrix loop was modelled, so the compiler's own code stands.\n");
}
