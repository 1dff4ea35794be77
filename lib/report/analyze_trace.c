#include "report/analyze.h"
#include "report/finding.h"

static void trace_stretch(Text *text, const Analysis *analysis, const Stretch *stretch) {
  Arena *arena = text->arena;
  const char *function = report_printable(arena, analysis->name);
  const char *block = report_printable(arena, stretch->name ? stretch->name : "");
  for (uint32_t i = 0; i < stretch->timeline.count; i++) {
    const Charge *charge = &stretch->charges[i];
    const Issue *issue = charge->issue;
    const int32_t *live = stretch->live[i].in;
    text_print(text, "%s\t%s\t%u\t%d\t%d\t%d\t%s\t%d\t%d\t%d\t%s\n", function, block,
               issue->instruction->location.line, issue->cost.issue, issue->cost.done,
               charge->clocks, charge->clocks ? stall_name(charge->cause) : "", live[POOL_VGPR],
               live[POOL_AGPR], live[POOL_SGPR], report_describe(arena, issue->instruction));
  }
}

void report_trace(Text *text, AnalysisList analyses) {
  text_print(
      text, "# iglp-trace 1\n"
            "function\tblock\tline\tissue\tdone\tstall\tcause\tvgprs\tagprs\tsgprs\tinstruction\n");
  for (uint32_t i = 0; i < analyses.count; i++)
    for (uint32_t j = 0; j < analyses.items[i].stretches.count; j++)
      trace_stretch(text, &analyses.items[i], &analyses.items[i].stretches.items[j]);
}
