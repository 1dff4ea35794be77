#include "report/run/conflicts.h"

#include "report/finding.h"

#include <ctype.h>

enum { MOST_LINES = 8 };

static bool are_alike(Arena *arena, const LdsSite *a, const LdsSite *b) {
  return a->conflict.degree == b->conflict.degree && a->conflict.lanes == b->conflict.lanes &&
         strcmp(opcode_stem(arena, a->instruction->opcode),
                opcode_stem(arena, b->instruction->opcode)) == 0;
}

// Such as "0-3, 8".
static const char *list_lanes(Arena *arena, uint64_t lanes) {
  Text text = {.arena = arena};
  FOR_EACH_LANE (lane, lanes) {
    bool follows = lane && lanes >> (lane - 1) & 1, leads = lanes >> lane & 2;
    if (!follows || !leads)
      text_print(&text, "%s%u", !text.length ? "" : follows ? "-" : ", ", (uint32_t)lane);
  }
  return text_string(&text);
}

static void print_group(Report *report, uint32_t indent, LdsSiteList sites, uint32_t first,
                        bool *is_printed) {
  Arena *arena = report->text.arena;
  const LdsSite *site = &sites.items[first];
  Text lines = {.arena = arena};
  uint32_t count = 0;
  for (uint32_t i = first; i < sites.count; i++) {
    if (is_printed[i] || !are_alike(arena, site, &sites.items[i]))
      continue;
    is_printed[i] = true;
    if (count++ < MOST_LINES)
      text_print(&lines, "%s%u", count > 1 ? ", " : "", sites.items[i].instruction->location.line);
  }
  if (count > MOST_LINES)
    text_print(&lines, " and %u more", count - MOST_LINES);
  char *name = arena_format(arena, "%s", opcode_stem(arena, site->instruction->opcode));
  for (char *at = name; *at; at++)
    *at = (char)tolower((unsigned char)*at);
  report_wrapped(report, indent, indent + 2, "%u-way: %s, lanes %s on one bank%s; line%s %s",
                 site->conflict.degree, name, list_lanes(arena, site->conflict.lanes),
                 site->conflict.is_assumed ? " (phases assumed)" : "", plural(count),
                 text_string(&lines));
}

const char *conflicts_describe_clear(Arena *arena, LdsSiteList sites) {
  uint32_t clear = 0, assumed = 0;
  for (const LdsSite *site = sites.items; site < sites.items + sites.count; site++) {
    clear += site->conflict.degree == 1;
    assumed += site->conflict.degree == 1 && site->conflict.is_assumed;
  }
  if (!clear)
    return NULL;
  return arena_format(arena, "no conflict in %s%u LDS instruction%s%s",
                      clear < sites.count ? "the other " : "", clear, plural(clear),
                      assumed ? arena_format(arena, " (phases assumed for %u)", assumed) : "");
}

void report_conflicts(Report *report, uint32_t indent, LdsSiteList sites) {
  bool *is_printed = NEW(report->text.arena, bool, sites.count);
  for (uint32_t i = 0; i < sites.count; i++)
    if (!is_printed[i] && sites.items[i].conflict.degree > 1)
      print_group(report, indent, sites, i, is_printed);
  const char *clear = conflicts_describe_clear(report->text.arena, sites);
  if (clear)
    report_wrapped(report, indent, indent + 2, "%s", clear);
}

json_t *report_json_conflicts(Arena *arena, LdsSiteList sites) {
  json_t *array = json_array();
  for (uint32_t i = 0; i < sites.count; i++) {
    Conflict conflict = sites.items[i].conflict;
    json_t *lanes = json_array();
    FOR_EACH_LANE (lane, conflict.lanes)
      json_array_append_new(lanes, json_integer((json_int_t)lane));
    json_array_append_new(array,
                          json_pack("{so si sf so sb}", "instruction",
                                    report_json_instruction(arena, sites.items[i].instruction),
                                    "degree", (int)conflict.degree, "factor",
                                    (double)conflict.turns / (double)conflict.phases, "lanes",
                                    lanes, "phases_assumed", conflict.is_assumed));
  }
  return array;
}

LdsSiteList stretch_conflicts(Arena *arena, const Stretch *stretch, uint32_t *unknown) {
  LdsSiteList sites = {0};
  *unknown = 0;
  for (uint32_t i = 0; i < stretch->timeline.count; i++) {
    const Instruction *instruction = stretch->timeline.issues[i].instruction;
    const Opcode *opcode = instruction->opcode;
    if (opcode->conflict)
      APPEND(arena, &sites, (LdsSite){instruction, *opcode->conflict});
    else
      *unknown += opcode->kind == KIND_LDS && opcode_has(opcode, TRAIT_LOADS | TRAIT_STORES);
  }
  return sites;
}
