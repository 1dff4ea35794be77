#include "report/finding.h"

#include "isa/print.h"
#include "report/name.h"

static const Style styles[] = {[SEVERITY_NOTE] = STYLE_FAINT,
                               [SEVERITY_WARNING] = STYLE_DOUBTFUL,
                               [SEVERITY_ERROR] = STYLE_BAD};

const char *report_describe(Arena *arena, const Instruction *instruction) {
  const char *text = instruction_describe(arena, instruction);
  if (instruction->source)
    text = arena_format(arena, "%s  ; %s", text, location_brief(arena, *instruction->source));
  return report_printable(arena, text);
}

void report_instruction(Report *report, const Instruction *instruction) {
  Arena *arena = report->text.arena;
  if (instruction)
    text_print(&report->text, "%7u | %s\n", instruction->location.line,
               report_describe(arena, instruction));
}

// The first line has the form of a compiler's, so that editors can jump to it.
void report_finding(Report *report, const Function *function, const Finding *finding) {
  Arena *arena = report->text.arena;
  Text *text = &report->text;
  Location location = finding->instruction ? finding->instruction->location : function->location;
  text_print(text, "%s:%u:", report_printable(arena, location.file), location.line);
  if (location.column)
    text_print(text, "%u:", location.column);
  text_print(text, " %s: in %s: %s",
             report_styled(report, styles[finding->severity], severity_name(finding->severity)),
             name_printable(arena, function->name), report_printable(arena, finding->message));
  text_print(text, "%s\n", finding->rule ? arena_format(arena, " [%s]", finding->rule) : "");
  report_instruction(report, finding->producer);
  report_instruction(report, finding->instruction);
  if (finding->mend)
    text_print(text, "   mend: %s\n", finding->mend);
  if (finding->source)
    text_print(text, "   from: %s\n", authority_name(finding->source));
}

json_t *report_json_instruction(Arena *arena, const Instruction *instruction) {
  if (!instruction)
    return json_null();
  return json_pack("{so so so*}", "text",
                   report_json_string(arena, instruction_describe(arena, instruction)), "location",
                   report_json_location(arena, instruction->location), "source",
                   instruction->source ? report_json_location(arena, *instruction->source) : NULL);
}

json_t *report_json_finding(Arena *arena, const Finding *finding) {
  return json_pack("{ss ss ss? ss? so so so ss?}", "kind", finding_kind_name(finding->kind),
                   "severity", severity_name(finding->severity), "rule", finding->rule, "source",
                   authority_name(finding->source), "instruction",
                   report_json_instruction(arena, finding->instruction), "producer",
                   report_json_instruction(arena, finding->producer), "message",
                   report_json_string(arena, finding->message), "mend", finding->mend);
}
