#include "report/schedule.h"
#include "emit/compilation.h"
#include "emit/patch.h"
#include "emit/splice.h"
#include "utils/iglp/assembly_input.h"
#include "utils/iglp/dag_input.h"
#include "utils/iglp/packets.h"

enum { OWN_LISTING, OWN_EMIT_DAG };

static void save_regions(Invocation *invocation, const ScheduleReport *schedule) {
  Text text = {.arena = invocation->arena};
  for (uint32_t i = 0; i < schedule->functions.count; i++)
    for (uint32_t j = 0; j < schedule->functions.items[i].scenes.count; j++)
      dag_text_write(&text, schedule->functions.items[i].scenes.items[j].region);
  if (text.length)
    command_output(invocation, invocation->own[OWN_EMIT_DAG], text.bytes, text.length);
  else
    command_fail(invocation, "--emit-dag: no region was scheduled, so there is none to save");
}

static void demand_verdicts(Invocation *invocation, const char *function, VerdictList verdicts) {
  for (uint32_t i = 0; i < verdicts.count; i++) {
    const Verdict *verdict = &verdicts.items[i];
    if (verdict->outcome != OUTCOME_MET)
      diagnose(invocation->diagnostics, SEVERITY_ERROR,
               verdict->location.file ? verdict->location
                                      : (Location){.file = invocation->input.name},
               "in %s: %s", function, verdict_describe(invocation->arena, verdict));
  }
}

// Every kind of input ends here.
static Status finish(Invocation *invocation, ScheduleReport *schedule, const Request *request) {
  schedule->input = invocation->input.name;
  schedule->choice = request->choice;
  schedule->listing = invocation->own[OWN_LISTING] != NULL;
  if (invocation->own[OWN_EMIT_DAG])
    save_regions(invocation, schedule);
  if (invocation->diagnostics->error_count)
    return STATUS_ERROR;
  report_schedule(&invocation->report, schedule);
  for (uint32_t i = 0; request->strict && i < schedule->functions.count; i++) {
    const FunctionResult *result = schedule->functions.items[i].result;
    if (!result)
      continue;
    demand_verdicts(invocation, result->name, result->verdicts);
    for (uint32_t j = 0; j < result->regions.count; j++)
      demand_verdicts(invocation, result->name, result->regions.items[j].verdicts);
  }
  return invocation->diagnostics->error_count ? STATUS_FINDING : STATUS_DONE;
}

static ScheduleReport gather(Arena *arena, const Compilation *compilation, const char *cpu) {
  ScheduleReport schedule = {.cpu = cpu};
  for (uint32_t i = 0; i < compilation->functions.count; i++) {
    const CompiledFunction *function = &compilation->functions.items[i];
    if (function->result || function->resources)
      schedule_add(arena, &schedule, function->result, function->resources);
  }
  return schedule;
}

static Status schedule_packets(Invocation *invocation, Module *module, RegionList regions) {
  PackedList packed = packets_report(invocation, module, regions, true);
  if (invocation->diagnostics->error_count)
    return STATUS_ERROR;
  Text text = {.arena = invocation->arena};
  for (uint32_t i = 0; i < packed.count; i++) {
    if (invocation->own[OWN_EMIT_DAG])
      dag_text_write(&text, packed.items[i].region);
    if (packed.items[i].strict)
      demand_verdicts(invocation, packed.items[i].region->function, packed.items[i].verdicts);
  }
  command_output(invocation, invocation->own[OWN_EMIT_DAG], text_string(&text), text.length);
  return invocation->diagnostics->error_count ? STATUS_FINDING : STATUS_DONE;
}

static Status schedule_module(Invocation *invocation) {
  Request request;
  Module *module = command_load_module(invocation, &request);
  if (!module)
    return STATUS_ERROR;
  if (request.machine->kind->issues_packets) {
    Status status = schedule_packets(invocation, module, (RegionList){0});
    module_dispose(module);
    return status;
  }
  Compilation compilation = {.options = invocation->options, .function = invocation->function};
  Status status = STATUS_ERROR;
  if (compilation_run(&compilation, module)) {
    ScheduleReport schedule = gather(invocation->arena, &compilation, module->cpu);
    status = finish(invocation, &schedule, &request);
  }
  if (status == STATUS_DONE)
    command_output(invocation, invocation->output_path, compilation.assembly, compilation.size);
  compilation_dispose(&compilation);
  module_dispose(module);
  return status;
}

static Status schedule_dag(Invocation *invocation) {
  Arena *arena = invocation->arena;
  if (invocation->output_path)
    return command_fail(invocation, "-o writes assembly, and .dag text cannot give any");
  RegionList regions = command_load_regions(invocation);
  if (!regions.count)
    return STATUS_ERROR;
  if (packets_suit(invocation, regions))
    return schedule_packets(invocation, NULL, regions);
  Request request = {0};
  LIST(FunctionResult) results = {0};
  for (uint32_t i = 0; i < regions.count; i++) {
    const Region *region = regions.items[i];
    if (!command_request(invocation, region->cpu, &request))
      return STATUS_ERROR;
    if (!results.count || strcmp(results.items[results.count - 1].name, region->function) != 0)
      APPEND(arena, &results, (FunctionResult){.name = region->function});
    APPEND(arena, &results.items[results.count - 1].regions,
           region_schedule(arena, region, &request, true, invocation->diagnostics));
  }
  ScheduleReport schedule = {.cpu = request.machine->cpu};
  for (uint32_t i = 0; i < results.count; i++)
    schedule_add(arena, &schedule, &results.items[i], NULL);
  return finish(invocation, &schedule, &request);
}

// NULL if the new code can be written.
static const char *why_unwritable(const Invocation *invocation, const Assembly *assembly) {
  if (invocation->input.kind == INPUT_DISASSEMBLY)
    return "a disassembly cannot be rewritten; give its object";
  if (!assembly->text && !assembly->file)
    return "a compressed bundle cannot be rewritten; take the code object out first";
  if (assembly->is_generic)
    return "the new code has the nops of one processor, and this target is generic; name the "
           "processor with --mcpu";
  return NULL;
}

static Status write_object(Invocation *invocation, const Assembly *assembly,
                           const EditScript *scripts) {
  const char *object = patch_scripts(invocation->arena, assembly, scripts, invocation->diagnostics);
  if (!object)
    return STATUS_ERROR;
  char *file = COPY(invocation->arena, char, assembly->file, assembly->file_size);
  memcpy(file + (assembly->object - assembly->file), object, assembly->object_size);
  command_output(invocation, invocation->output_path, file, assembly->file_size);
  return STATUS_DONE;
}

static Status schedule_assembly(Invocation *invocation) {
  Arena *arena = invocation->arena;
  Request request;
  const Assembly *assembly = command_load_assembly(invocation, &invocation->input, &request);
  if (!assembly)
    return STATUS_ERROR;
  const char *refusal = invocation->output_path ? why_unwritable(invocation, assembly) : NULL;
  if (refusal)
    return command_fail(invocation, "-o: %s", refusal);
  if (invocation->report.format == FORMAT_HTML || invocation->report.format == FORMAT_DOT)
    assembly_find_lines(arena, assembly);
  Rescheduled rescheduled = reschedule_assembly(
      arena, assembly, &request, invocation->function,
      assembly->text ? &splicing_assembler : &patching_assembler, invocation->diagnostics);
  ScheduleReport schedule = {.cpu = assembly->cpu};
  for (uint32_t i = 0; i < rescheduled.functions.count; i++)
    schedule_add(arena, &schedule, &rescheduled.functions.items[i], NULL);
  Status status = finish(invocation, &schedule, &request);
  if (status != STATUS_DONE || !invocation->output_path)
    return status;
  if (!assembly->text)
    return write_object(invocation, assembly, rescheduled.scripts);
  Text text = splice_scripts(arena, assembly, rescheduled.scripts);
  command_output(invocation, invocation->output_path, text.bytes, text.length);
  return status;
}

static Status run(Invocation *invocation) {
  InputKind kind = invocation->input.kind;
  if (assembly_reads(kind))
    return schedule_assembly(invocation);
  invocation->takes_packets = true;
  return module_reads(kind) ? schedule_module(invocation) : schedule_dag(invocation);
}

const Command schedule_command = {
    .name = "schedule",
    .summary = "Apply the hints, a strategy or a pipeline, and show the order before and after",
    .inputs = ".ll .bc .mir .dag .s .o",
    .examples = "  iglp schedule kernel.ll --strategy auto -o kernel.s\n"
                "  iglp schedule kernel.ll --strict\n"
                "  iglp schedule kernel.ll --strategy auto --format html > kernel.html\n"
                "  iglp schedule kernel.ll --format dot | dot -Tsvg > kernel.svg\n",
    .output_help = "write the assembly, or the object",
    .formats = 1 << FORMAT_JSON | 1 << FORMAT_DOT | 1 << FORMAT_HTML,
    .options = (1 << OPTION_COUNT) - 1,
    .own_options = {[OWN_LISTING] = {"listing", NULL, "list every group, edge and instruction"},
                    [OWN_EMIT_DAG] = {"emit-dag", "FILE", "save the regions as .dag text"}},
    .run = run,
};
