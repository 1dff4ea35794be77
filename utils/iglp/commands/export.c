#include "report/export.h"
#include "emit/compilation.h"
#include "emit/splice.h"
#include "utils/iglp/assembly_input.h"
#include "utils/iglp/command.h"
#include "utils/iglp/dag_input.h"

enum { OWN_AS };

static const char inputs[] = ".ll .bc .mir .s .dag";

typedef struct Exporter {
  Invocation *invocation;
  Notation notation;
  ExportList exports;
} Exporter;

static const char *where_to_paste(Arena *arena, const Region *region) {
  const Instruction *boundary = region->boundary_below;
  const char *place = "at the end of the block";
  if (boundary && boundary->opcode->operation == OP_SCHED_BARRIER)
    place = "above the sched_barrier(0) that ends the region";
  else if (boundary && boundary->opcode->operation == OP_SET_PRIORITY)
    place = "above the s_setprio that ends the region";
  const char *line = boundary && boundary->location.line
                         ? arena_format(arena, " (line %u)", boundary->location.line)
                         : "";
  return arena_format(arena, "Paste %s%s, in place of any group barriers and iglp_opt.", place,
                      line);
}

static uint32_t count_classless(const Region *region, Scope scope) {
  uint32_t count = 0;
  for (uint32_t node = 0; node < region->count; node++) {
    const Opcode *opcode = region->instructions[node].opcode;
    count += opcode_matches(opcode, scope.classes, false) &&
             !opcode_matches(opcode, scope.classes, true);
  }
  return count;
}

static void add_groups(const Invocation *invocation, const RegionResult *result, Scope scope,
                       Export *export) {
  Arena *arena = invocation->arena;
  const Region *region = result->region;
  APPEND(arena, &export->notes, where_to_paste(arena, region));
  uint32_t classless = count_classless(region, scope);
  if (classless)
    diagnose(invocation->diagnostics, SEVERITY_WARNING, (Location){.file = invocation->input.name},
             "in %s, %s: LLVM's groups take no inline assembly, which leaves out %u statement%s",
             region->function, region->block, classless, plural(classless));
  export->groups = portable_groups(arena, region, result->order, scope);
  if (portable_holds(arena, region, export->groups, scope))
    return;
  if (!result->strategy || strcmp(result->strategy, "auto") != 0) {
    APPEND(arena, &export->notes,
           "LLVM fills groups in source order, and dependences may keep it from meeting these.");
    return;
  }
  RegionResult portable =
      portable_schedule(arena, region, result->machine, scope, invocation->diagnostics);
  export->groups = portable_groups(arena, region, portable.order, scope);
  export->clocks = portable.after.clocks;
  APPEND(arena, &export->notes,
         arena_format(
             arena, "Each class keeps its source order, as LLVM requires; without that, %d clocks.",
             result->after.clocks));
}

static void add_region(Exporter *exporter, const RegionResult *result) {
  Arena *arena = exporter->invocation->arena;
  const Region *region = result->region;
  Scope scope = {PORTABLE_CLASSES, region->count};
  for (uint32_t i = 0; i < result->plan->groups.count; i++)
    scope.classes |= result->plan->groups.items[i].mask & CLASS_VALU;
  Export export = {region, result->before.clocks, .clocks = result->after.clocks};
  if (exporter->notation == NOTATION_HIP)
    add_groups(exporter->invocation, result, scope, &export);
  else
    export.pipeline =
        language_from_order(arena, region, result->order, scope.classes | CLASS_DS | CLASS_VMEM);
  // One group alone orders nothing.
  if (export.pipeline ? strchr(export.pipeline, ',') != NULL : export.groups.count > 1)
    APPEND(arena, &exporter->exports, export);
}

static void add_function(Exporter *exporter, const FunctionResult *result) {
  for (uint32_t i = 0; result && i < result->regions.count; i++)
    add_region(exporter, &result->regions.items[i]);
}

static Status finish(const Exporter *exporter) {
  Invocation *invocation = exporter->invocation;
  if (invocation->diagnostics->error_count)
    return STATUS_ERROR;
  if (!exporter->exports.count)
    return command_fail(invocation, "expected a region that interleaves matrix instructions with "
                                    "memory accesses, found none to export");
  report_export(&invocation->report, exporter->exports, exporter->notation);
  return STATUS_DONE;
}

static Status export_module(Exporter *exporter) {
  Invocation *invocation = exporter->invocation;
  Request request;
  Module *module = command_load_module(invocation, &request);
  if (!module)
    return STATUS_ERROR;
  Compilation compilation = {.options = invocation->options, .function = invocation->function};
  bool compiled = compilation_run(&compilation, module);
  for (uint32_t i = 0; compiled && i < compilation.functions.count; i++)
    add_function(exporter, compilation.functions.items[i].result);
  Status status = finish(exporter);
  compilation_dispose(&compilation);
  module_dispose(module);
  return status;
}

static Status export_assembly(Exporter *exporter) {
  Invocation *invocation = exporter->invocation;
  Request request;
  const Assembly *assembly = command_load_assembly(invocation, &invocation->input, &request);
  if (!assembly)
    return STATUS_ERROR;
  request.no_rotation = true; // a pipeline cannot say it
  Rescheduled done =
      reschedule_assembly(invocation->arena, assembly, &request, invocation->function,
                          &splicing_assembler, invocation->diagnostics);
  for (uint32_t i = 0; i < done.functions.count; i++)
    add_function(exporter, &done.functions.items[i]);
  return finish(exporter);
}

static Status export_dag(Exporter *exporter) {
  Invocation *invocation = exporter->invocation;
  RegionList regions = command_load_regions(invocation);
  if (!regions.count)
    return STATUS_ERROR;
  Request request = {0};
  for (uint32_t i = 0; i < regions.count; i++) {
    const Region *region = regions.items[i];
    if (!command_request(invocation, region->cpu, &request))
      return STATUS_ERROR;
    RegionResult result =
        region_schedule(invocation->arena, region, &request, true, invocation->diagnostics);
    add_region(exporter, &result);
  }
  return finish(exporter);
}

static Status run(Invocation *invocation) {
  Exporter exporter = {.invocation = invocation};
  const char *notation = invocation->own[OWN_AS];
  if (notation && strcmp(notation, "pipeline") == 0)
    exporter.notation = NOTATION_PIPELINE;
  else if (notation && strcmp(notation, "hip") != 0)
    return command_fail(invocation, "--as: expected hip or pipeline, found '%s'", notation);
  Options defaults = {.value[OPTION_STRATEGY] = "auto"};
  // Stock LLVM will not move the accumulators, so the order must not count on that.
  if (exporter.notation == NOTATION_HIP)
    defaults.value[OPTION_KEEP_ACCUMULATORS] = "true";
  invocation->options = options_override(defaults, invocation->options);
  InputKind kind = invocation->input.kind;
  if (module_reads(kind))
    return export_module(&exporter);
  if (kind == INPUT_ASSEMBLY)
    return export_assembly(&exporter);
  if (kind == INPUT_DAG)
    return export_dag(&exporter);
  return command_fail(invocation, "expected one of %s, found %s", inputs, input_kind_name(kind));
}

const Command export_command = {
    .name = "export",
    .summary = "Print the chosen order as sched_group_barrier calls for HIP, or as a pipeline",
    .inputs = inputs,
    .examples = "  iglp export kernel.ll > groups.inc\n"
                "  iglp export kernel.ll --pipeline '(ds_read, mfma*all)*all'\n"
                "  iglp export kernel.ll --as pipeline > kernel.pipeline\n",
    .formats = 1 << FORMAT_JSON,
    .options = ((1 << OPTION_COUNT) - 1) & ~(1 << OPTION_STRICT),
    .own_options = {[OWN_AS] = {"as", "NOTATION", "hip (the default) or pipeline"}},
    .run = run,
};
