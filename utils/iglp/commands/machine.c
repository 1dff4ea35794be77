#include "machine/targets/figures.h"
#include "machine/targets/file.h"
#include "utils/iglp/command.h"

enum { OWN_EXPLAIN };

// The classes of a group share their figures, so only the first is explained.
static void explain(Report *report, const char *prefix, const Figure *figures) {
  for (const Figure *figure = figures; figure->name; figure++) {
    bool classes = figure->members && figure->members->members;
    if (figure->members)
      explain(
          report,
          arena_format(report->text.arena, "%s%s.%s", prefix, figure->name, classes ? "*." : ""),
          classes ? figure->members->members : figure->members);
    else
      report_wrapped(report, 0, 34, "%-33s %s (%u to %u). Source: %s.",
                     arena_format(report->text.arena, "%s%s", prefix, figure->name),
                     figure->meaning, figure->least, figure->most, figure->source);
  }
}

static Status run(Invocation *invocation) {
  if (invocation->own[OWN_EXPLAIN]) {
    explain(&invocation->report, "", gpu_figure_list);
    return STATUS_DONE;
  }
  if (!invocation->cpu && !invocation->options.value[OPTION_MACHINE])
    return command_fail(invocation, "expected --mcpu CPU, --machine FILE or --explain");
  invocation->takes_packets = true;
  Request request;
  if (!command_request(invocation, invocation->cpu, &request))
    return STATUS_ERROR;
  machine_file_write(&invocation->report.text, request.machine);
  return STATUS_DONE;
}

const Command machine_command = {
    .name = "machine",
    .summary = "Print a machine model as a file that --machine loads",
    .examples = "  iglp machine --mcpu gfx942 > mine.json\n"
                "  iglp machine --mcpu gfx942 --machine changes.json\n"
                "  iglp machine --explain\n",
    .options = 1 << OPTION_MACHINE,
    .own_options = {[OWN_EXPLAIN] = {"explain", NULL,
                                     "list each figure's meaning, range and source instead"}},
    .run = run,
};
