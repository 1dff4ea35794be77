#include "report/export.h"

#include "report/json.h"
#include "report/name.h"
#include "support/repeats.h"

// Each instruction as the name of its class, with one pointer for each name.
static RepeatTokens find_repeats(Arena *arena, PortableGroups groups) {
  const char *names[32] = {0};
  StringList words = {0};
  for (uint32_t i = 0; i < groups.count; i++) {
    const char **name = &names[__builtin_ctz(groups.items[i].mask)];
    if (!*name)
      *name = mask_describe(arena, groups.items[i].mask);
    for (uint32_t k = 0; k < groups.items[i].size; k++)
      APPEND(arena, &words, *name);
  }
  return repeats_find(arena, words.items, words.count);
}

static const char *hip_source(Arena *arena, PortableGroups groups) {
  RepeatTokens tokens = find_repeats(arena, groups);
  Text text = {.arena = arena};
  int depth = 0;
  for (uint32_t i = 0; i < tokens.count; i++) {
    const RepeatToken *token = &tokens.items[i];
    depth -= token->kind == REPEAT_END;
    if (token->kind == REPEAT_BEGIN)
      text_print(&text, "#pragma unroll\n");
    text_print(&text, "%*s", 2 * depth, "");
    if (token->kind == REPEAT_RUN)
      text_print(&text, "__builtin_amdgcn_sched_group_barrier(0x%03x, %u, 0); // %s\n",
                 mask_from_name(token->word), token->times, token->word);
    else if (token->kind == REPEAT_BEGIN)
      text_print(&text, "for (int round%d = 0; round%d < %u; round%d++) {\n", depth, depth,
                 token->times, depth);
    else
      text_print(&text, "}\n");
    depth += token->kind == REPEAT_BEGIN;
  }
  return text_string(&text);
}

static const char *source_of(Arena *arena, const Export *export, Notation notation) {
  return notation == NOTATION_HIP ? hip_source(arena, export->groups)
                                  : arena_format(arena, "%s\n", export->pipeline);
}

static void write_text(Text *text, const Export *export, Notation notation) {
  Arena *arena = text->arena;
  const char *comment = notation == NOTATION_HIP ? "//" : "#";
  text_print(text, "%s%s %s, %s: %d modelled clocks, from %d\n", text->length ? "\n" : "", comment,
             name_printable(arena, export->region->function),
             report_printable(arena, export->region->block), export->clocks, export->clocks_before);
  for (uint32_t i = 0; i < export->notes.count; i++)
    text_print(text, "%s %s\n", comment, report_printable(arena, export->notes.items[i]));
  text_print(text, "%s", source_of(arena, export, notation));
}

static json_t *to_json(Arena *arena, const Export *export, Notation notation) {
  json_t *region = json_pack(
      "{so so si si so ss}", "function", report_json_string(arena, export->region->function),
      "block", report_json_string(arena, export->region->block), "clocks", export->clocks,
      "clocks_before", export->clocks_before, "notes", report_json_strings(arena, export->notes),
      "source", source_of(arena, export, notation));
  if (notation == NOTATION_HIP) {
    json_t *groups = json_array();
    for (uint32_t i = 0; i < export->groups.count; i++)
      json_array_append_new(groups, json_pack("{si si}", "mask", (int)export->groups.items[i].mask,
                                              "size", (int)export->groups.items[i].size));
    json_object_set_new(region, "groups", groups);
  }
  return region;
}

void report_export(Report *report, ExportList exports, Notation notation) {
  if (report->format == FORMAT_TEXT) {
    for (uint32_t i = 0; i < exports.count; i++)
      write_text(&report->text, &exports.items[i], notation);
    return;
  }
  json_t *regions = json_array();
  for (uint32_t i = 0; i < exports.count; i++)
    json_array_append_new(regions, to_json(report->text.arena, &exports.items[i], notation));
  report_json(report, json_pack("{so}", "regions", regions));
}
