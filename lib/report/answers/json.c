#include "report/answers/answers.h"

json_t *answers_json_kinds(const Costs *costs) {
  json_t *kinds = json_object();
  for (uint32_t i = 0; i < costs->kinds.count; i++) {
    const KindCost *kind = &costs->kinds.items[i];
    json_object_set_new(
        kinds, purpose_name(kind->purpose),
        json_pack("{si si}", "instructions", (int)kind->instructions, "idle", kind->idle));
  }
  return kinds;
}

json_t *answers_json_lines(Arena *arena, LineCosts lines) {
  json_t *array = json_array();
  for (uint32_t i = 0; i < lines.count; i++) {
    const LineCost *cost = &lines.items[i];
    json_array_append_new(
        array,
        json_pack("{so si si si si si si si so*}", "source",
                  report_json_location(arena, cost->line), "instructions", (int)cost->instructions,
                  "clocks", cost->clocks, "stalled", cost->stalled, "idle", cost->idle, "conflicts",
                  (int)cost->conflicts, "degree", (int)cost->degree, "spills", (int)cost->spills,
                  "measured", cost->is_measured ? json_real(cost->measured) : NULL));
  }
  return array;
}

json_t *answers_json_advice(Arena *arena, const Advice *advice) {
  if (!advice)
    return json_null();
  json_t *changes = json_array();
  for (uint32_t i = 0; i < advice->changes.count; i++) {
    const Change *change = &advice->changes.items[i];
    json_array_append_new(changes, json_pack("{ss so si}", "name", change->name, "how",
                                             report_json_string(arena, change->how), "clocks",
                                             change->clocks));
  }
  return json_pack("{so sb}", "changes", changes, "lacks_auto", advice->lacks_auto);
}
