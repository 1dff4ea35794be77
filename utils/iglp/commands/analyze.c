#include "report/analyze.h"
#include "execute/memory/conflicts.h"
#include "isa/print.h"
#include "load/trace/trace.h"
#include "machine/targets/figures.h"
#include "machine/targets/file.h"
#include "program/calls.h"
#include "report/name.h"
#include "report/pictures.h"
#include "utils/iglp/assembly_input.h"
#include "utils/iglp/dag_input.h"
#include "utils/iglp/packets.h"
#include "utils/iglp/try_auto.h"

#include <stdlib.h>

enum { OWN_MEMORY_LATENCY, OWN_BANK_CONFLICTS, OWN_TRACE, OWN_FIT, OWN_NO_ADVICE };

extern const Command analyze_command;

// Sets a figure to the option's value times `scale`, if the option is given.
static bool set_parameter(Invocation *invocation, int option, const char *name, uint32_t scale,
                          GpuFigures *gpu) {
  const char *text = invocation->own[option];
  if (!text)
    return true;
  const Figure *figure = figure_find(gpu_figure_list, name);
  char *end;
  double value = strtod(text, &end) * scale;
  if (*end || !(value >= figure->least && value <= figure->most) ||
      (scale == 1 && value != (uint32_t)value))
    return diagnose(invocation->diagnostics, SEVERITY_ERROR, (Location){0},
                    "--%s: expected a %snumber from %g to %g, found '%s'",
                    analyze_command.own_options[option].name, scale == 1 ? "whole " : "",
                    (double)figure->least / scale, (double)figure->most / scale, text);
  figure_set(figure, gpu, (uint32_t)(2 * value + 1) / 2);
  return true;
}

// NULL after an error.
static const Machine *with_parameters(Invocation *invocation, const Request *request) {
  const Machine *machine = request->machine;
  GpuFigures *gpu = gpu_amend(invocation->arena, &machine);
  bool set = set_parameter(invocation, OWN_MEMORY_LATENCY, "memory_latency", 1, gpu) &&
             set_parameter(invocation, OWN_BANK_CONFLICTS, "bank_conflicts", 100, gpu);
  if (invocation->own[OWN_MEMORY_LATENCY])
    gpu->least_memory_latency = gpu->memory_latency;
  if (invocation->own[OWN_BANK_CONFLICTS])
    gpu->known_conflicts = 0;
  return set ? machine : NULL;
}

static SceneList scenes_of(Arena *arena, AnalysisList analyses, const TraceSummary *summary) {
  SceneList scenes = {0};
  for (const Analysis *analysis = analyses.items; analysis < analyses.items + analyses.count;
       analysis++)
    for (uint32_t i = 0; i < analysis->stretches.count; i++) {
      Scene scene = scene_from_stretch(arena, analysis, &analysis->stretches.items[i]);
      if (summary)
        scene.setting =
            arena_format(arena, "%s; processor: %s", scene.setting, summary->cpu_reason);
      APPEND(arena, &scenes, scene);
    }
  return scenes;
}

static void diagnose_gaps(Diagnostics *diagnostics, const Analysis *analysis) {
  for (uint32_t i = 0; i < analysis->unsupported.count; i++) {
    const Instruction *instruction = analysis->unsupported.items[i];
    diagnose(diagnostics, SEVERITY_WARNING, instruction->location,
             "the model of %s has no timing for '%s', and counts only its issue",
             analysis->machine->cpu, instruction_describe(diagnostics->arena, instruction));
  }
  for (uint32_t i = 0; i < analysis->stretches.count; i++)
    if (analysis->stretches.items[i].too_long)
      diagnose(diagnostics, SEVERITY_ERROR, analysis->location,
               "the latencies in '%s' add up to more than the limit of %d clocks",
               name_short(diagnostics->arena, analysis->name), ANALYSIS_MOST_CLOCKS);
}

static Status finish(Invocation *invocation, const char *name, AnalysisList analyses,
                     const TraceSummary *summary) {
  Arena *arena = invocation->arena;
  for (uint32_t i = 0; i < analyses.count; i++)
    diagnose_gaps(invocation->diagnostics, &analyses.items[i]);
  if (invocation->diagnostics->error_count)
    return STATUS_ERROR;
  if (invocation->own[OWN_TRACE]) {
    Text trace = {.arena = arena};
    report_trace(&trace, analyses);
    command_output(invocation, invocation->own[OWN_TRACE], trace.bytes, trace.length);
  }
  Report *report = &invocation->report;
  if (report->format == FORMAT_TEXT)
    report_analyses_text(report, name, analyses, summary);
  else if (report->format == FORMAT_JSON)
    report_analyses_json(report, name, analyses, summary);
  else
    report_picture(report, name, scenes_of(arena, analyses, summary), (FunctionResults){0});
  return STATUS_DONE;
}

static Analysis with_advice(const Invocation *invocation, Analysis analysis) {
  if (!invocation->own[OWN_NO_ADVICE] && invocation->report.format != FORMAT_DOT)
    analysis.advice = advice_find(invocation->arena, &analysis);
  return analysis;
}

// `input` is the command's own, or what that was compiled to.
static Status analyze_assembly(Invocation *invocation, const Input *input) {
  Arena *arena = invocation->arena;
  AssemblyList assemblies = command_load_assemblies(invocation, input);
  AnalysisList analyses = {0};
  bool is_compiled = input != &invocation->input;
  uint32_t budget = AUTO_BUDGET;
  for (uint32_t k = 0; k < assemblies.count; k++) {
    const Assembly *assembly = assemblies.items[k];
    Request request;
    const Machine *machine = command_request_for(invocation, assembly, &request)
                                 ? with_parameters(invocation, &request)
                                 : NULL;
    if (!machine)
      return STATUS_ERROR;
    assembly_place(arena, assembly);
    assembly_find_lines(arena, assembly);
    for (uint32_t i = 0; i < assembly->functions.count; i++) {
      if (!command_selects(invocation, assembly->functions.items[i]->name))
        continue;
      const Function *function = calls_follow(arena, assembly->functions.items[i]).function;
      Analysis analysis = with_advice(invocation, analyze_function(arena, machine, function, true));
      if (!is_compiled)
        try_auto_on_assembly(arena, assembly, i, &request, &analysis, &budget);
      APPEND(arena, &analyses, analysis);
    }
  }
  if (is_compiled)
    try_auto_on_module(invocation, analyses);
  return analyses.count ? finish(invocation, input->name, analyses, NULL) : STATUS_ERROR;
}

static Status analyze_packets(Invocation *invocation, Module *module, RegionList regions) {
  for (int option = 0; option <= OWN_TRACE; option++)
    if (invocation->own[option])
      return command_fail(invocation, "--%s is for GPUs only",
                          analyze_command.own_options[option].name);
  packets_report(invocation, module, regions, false);
  return invocation->diagnostics->error_count ? STATUS_ERROR : STATUS_DONE;
}

static Status analyze_module(Invocation *invocation) {
  Request request;
  Module *module = command_load_module(invocation, &request);
  if (!module)
    return STATUS_ERROR;
  Status status = STATUS_ERROR;
  Input compiled;
  if (request.machine->kind->issues_packets)
    status = analyze_packets(invocation, module, (RegionList){0});
  else if (with_parameters(invocation, &request) && command_compile(invocation, module, &compiled))
    status = analyze_assembly(invocation, &compiled);
  module_dispose(module);
  return status;
}

static Status analyze_dag(Invocation *invocation) {
  RegionList regions = command_load_regions(invocation);
  if (!regions.count)
    return STATUS_ERROR;
  if (packets_suit(invocation, regions))
    return analyze_packets(invocation, NULL, regions);
  invocation->takes_packets = false;
  AnalysisList analyses = {0};
  for (uint32_t i = 0; i < regions.count; i++) {
    const Region *region = regions.items[i];
    Request request;
    const Machine *machine = command_request(invocation, region->cpu, &request)
                                 ? with_parameters(invocation, &request)
                                 : NULL;
    if (!machine)
      return STATUS_ERROR;
    APPEND(invocation->arena, &analyses, analyze_region(invocation->arena, machine, region));
  }
  return finish(invocation, invocation->input.name, analyses, NULL);
}

// The figures that options give stay as they are.
static Fit write_fit(Invocation *invocation, const Machine *machine, const MeasuredKernel *kernel) {
  uint32_t held = (invocation->own[OWN_MEMORY_LATENCY] ? 1U << FITTED_LATENCY : 0) |
                  (invocation->own[OWN_BANK_CONFLICTS] ? 1U << FITTED_CONFLICTS : 0);
  Fit fit = fit_machine(invocation->arena, machine, kernel, held);
  Text file = {.arena = invocation->arena};
  machine_file_write_changes(&file, fit.machine);
  command_output(invocation, invocation->own[OWN_FIT], file.bytes, file.length);
  return fit;
}

static Status analyze_trace(Invocation *invocation) {
  Arena *arena = invocation->arena;
  const Trace *trace =
      trace_load(arena, &invocation->input, invocation->cpu, invocation->diagnostics);
  Request request;
  const Machine *machine = trace && command_request(invocation, trace->cpu, &request)
                               ? with_parameters(invocation, &request)
                               : NULL;
  if (!machine)
    return STATUS_ERROR;
  for (uint32_t i = 0; i < trace->files.count; i++)
    command_source(invocation, trace->files.items[i]);
  const MeasuredKernel *kernels = trace->kernels.items, *hottest = NULL;
  StringList names = {0};
  for (uint32_t i = 0; i < trace->kernels.count; i++)
    APPEND(arena, &names, kernels[i].name);
  if (!command_choose_function(invocation, names))
    return STATUS_ERROR;
  for (uint32_t i = 0; i < trace->kernels.count; i++)
    conflicts_mark(arena, machine, kernels[i].function, kernels[i].first);
  for (uint32_t i = 0; i < trace->kernels.count; i++)
    if (command_selects(invocation, kernels[i].name) &&
        (!hottest ||
         measured_hottest(&kernels[i])->summed_clocks > measured_hottest(hottest)->summed_clocks))
      hottest = &kernels[i];
  if (!hottest)
    return command_fail(invocation, "expected a kernel, found none");
  Fit fit = invocation->own[OWN_FIT] ? write_fit(invocation, machine, hottest)
                                     : (Fit){.machine = machine};
  AnalysisList analyses = {0};
  for (uint32_t i = 0; i < trace->kernels.count; i++)
    if (command_selects(invocation, kernels[i].name))
      APPEND(arena, &analyses,
             with_advice(invocation, measured_analyze(arena, fit.machine, &kernels[i])));
  return finish(invocation, invocation->input.name, analyses,
                &(TraceSummary){trace->cpu_reason, fit.loop ? &fit : NULL});
}

static Status run(Invocation *invocation) {
  InputKind kind = invocation->input.kind;
  if (kind == INPUT_TRACE)
    return analyze_trace(invocation);
  if (invocation->own[OWN_FIT])
    return command_fail(invocation, "--fit needs a thread trace, found %s", input_kind_name(kind));
  if (assembly_reads(kind))
    return analyze_assembly(invocation, &invocation->input);
  invocation->takes_packets = true;
  return kind == INPUT_DAG ? analyze_dag(invocation) : analyze_module(invocation);
}

const Command analyze_command = {
    .name = "analyze",
    .summary = "Model the code as it stands: clocks, bounds, stalls and registers",
    .inputs = ".s .o .hsaco .ll .bc .mir .dag, or a thread trace",
    .reads_traces = true,
    .examples = "  iglp analyze kernel.s\n"
                "  iglp analyze kernel.hsaco --memory-latency 1000 --bank-conflicts 2\n"
                "  iglp analyze kernel.s --trace kernel.tsv\n"
                "  iglp analyze kernel.s --format html > kernel.html\n"
                "  iglp analyze ui_output_agent_1_dispatch_2 --fit mine.json\n",
    .formats = 1 << FORMAT_JSON | 1 << FORMAT_DOT | 1 << FORMAT_HTML,
    .options = LAUNCH_OPTIONS | 1 << OPTION_MACHINE,
    .own_options =
        {[OWN_MEMORY_LATENCY] = {"memory-latency", "CLOCKS", "of a global access"},
         [OWN_BANK_CONFLICTS] = {"bank-conflicts", "FACTOR",
                                 "take this for every LDS access, whatever its addresses"},
         [OWN_TRACE] = {"trace", "FILE", "write each instruction's clocks and registers"},
         [OWN_FIT] = {"fit", "FILE", "fit the model to a thread trace, and write the machine file"},
         [OWN_NO_ADVICE] = {"no-advice", NULL, "try no changes to the hot loop, which is quicker"}},
    .run = run,
};
