#include "load/module.h"

#include "load/cpu.h"
#include "load/hexagon/machine.h"
#include "support/text.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Support.h>
#include <stdlib.h>

// For input that names no target.
#define USUAL_TRIPLE "amdgcn-amd-amdhsa"

// The one test of which targets iglp schedules for.
static bool is_our_target(const char *triple) {
  return starts_with(triple, "amdgcn") || starts_with(triple, "hexagon");
}

static Location whole_input(const Module *module) {
  return (Location){.file = module->input->name};
}

static const char *skip(const char *text, const char *prefix) {
  return starts_with(text, prefix) ? text + strlen(prefix) : text;
}

// LLVM-C gives a message only as text: "FILE:LINE:COLUMN: error: WHAT", then the source line.
static void relay_text(Module *module, Severity severity, const char *text) {
  Location location = whole_input(module);
  const char *rest = skip(skip(text, location.file), "YAML"); // as the MIR parser calls its input
  if (rest != text && *rest == ':') {
    char *end;
    location.line = (uint32_t)strtoul(rest + 1, &end, 10);
    if (*end == ':')
      location.column = (uint32_t)strtoul(end + 1, &end, 10);
    text = skip(skip(end, ":"), " ");
  }
  text = skip(skip(text, "<unknown>:0:0: "), "error: ");
  ErrorCode code = strstr(text, "iglp: ") ? ERROR_OTHER : ERROR_FROM_LLVM;
  text = skip(text, "iglp: ");
  diagnose(module->diagnostics, severity, location, "%.*s", (int)strcspn(text, "\n"), text);
  diagnostics_last(module->diagnostics)->code = code;
}

void module_relay(LLVMDiagnosticInfoRef diagnostic, void *module) {
  LLVMDiagnosticSeverity severity = LLVMGetDiagInfoSeverity(diagnostic);
  if (severity != LLVMDSError && severity != LLVMDSWarning)
    return;
  char *text = LLVMGetDiagInfoDescription(diagnostic);
  relay_text(module, severity == LLVMDSError ? SEVERITY_ERROR : SEVERITY_WARNING, text);
  LLVMDisposeMessage(text);
}

static bool parse_ir(Module *module, const char *bytes, size_t size) {
  LLVMMemoryBufferRef buffer =
      LLVMCreateMemoryBufferWithMemoryRange(bytes, size, module->input->name, true);
  char *message = NULL;
  if (LLVMParseIRInContext2(module->context, buffer, &module->code, &message))
    relay_text(module, SEVERITY_ERROR, message);
  LLVMDisposeMessage(message);
  LLVMDisposeMemoryBuffer(buffer);
  return module->code != NULL;
}

static bool parse(Module *module) {
  const Input *input = module->input;
  if (input->kind != INPUT_MIR)
    return parse_ir(module, input->bytes, input->size);
  // LLVM's YAML reader knows the closing "..." only with a line end after it.
  const char *text = arena_format(module->arena, "%s\n", input->bytes);
  module->mir = bridge_mir_open(module->context, input->name, text, input->size + 1, &module->code);
  return !module->diagnostics->error_count;
}

// The verifier gives no line, but quotes what it objects to, usually just as the input spells it.
static bool verify(Module *module) {
  char *message = NULL;
  bool broken = LLVMVerifyModule(module->code, LLVMReturnStatusAction, &message);
  if (broken) {
    const Input *input = module->input;
    size_t length = strcspn(message, "\n");
    const char *quote = message + length + strspn(message + length, "\n ");
    quote = arena_string(module->arena, quote, strcspn(quote, "\n"));
    const char *place = *quote ? strstr(input->bytes, quote) : NULL;
    bool unique = place && !strstr(place + 1, quote);
    diagnose(module->diagnostics, SEVERITY_ERROR,
             unique ? input_locate(input, place) : whole_input(module), "invalid IR: %.*s%s%s",
             (int)length, message, *quote ? " At: " : "", quote);
  }
  LLVMDisposeMessage(message);
  return !broken;
}

// Whether the module's processor is a Hexagon that can run its code.
static bool check_hexagon(const Module *module) {
  Location input = whole_input(module);
  if (module->mir)
    return diagnose(module->diagnostics, SEVERITY_ERROR, input,
                    "expected IR or bitcode for Hexagon, found machine IR");
  if (!hexagon_is_cpu(module->cpu) || !bridge_hexagon_opcodes(module->arena, module->cpu).count)
    return diagnose(module->diagnostics, SEVERITY_ERROR, input,
                    "expected a Hexagon processor, as in --mcpu hexagonv68, found '%s'",
                    module->cpu ? module->cpu : "");
  for (LLVMValueRef function = NULL; (function = module_next_function(module, function));) {
    unsigned long version =
        hexagon_latest_version(module_attribute(module, function, "target-features"));
    if (version > hexagon_version(module->cpu))
      return diagnose(module->diagnostics, SEVERITY_ERROR, input,
                      "expected code for %s, found '%s' with the instructions of V%lu", module->cpu,
                      module_function_name(module, function), version);
  }
  return true;
}

static bool choose_cpu(Module *module) {
  for (LLVMValueRef function = NULL;
       !module->cpu && (function = module_next_function(module, function));)
    module->cpu = module_attribute(module, function, "target-cpu");
  if (starts_with(LLVMGetTarget(module->code), "hexagon"))
    return check_hexagon(module);
  return cpu_check(module->cpu, whole_input(module), module->diagnostics);
}

// LLVM would compile each function for its own processor, and label the file with another.
static bool retarget_functions(Module *module) {
  for (LLVMValueRef function = NULL; (function = module_next_function(module, function));) {
    const char *cpu = module_attribute(module, function, "target-cpu");
    const char *features = module_attribute(module, function, "target-features");
    if (cpu && strcmp(cpu, module->cpu) != 0 && features && strstr(features, "-insts"))
      return diagnose(module->diagnostics, SEVERITY_ERROR, whole_input(module),
                      "expected code for %s, found '%s' with the instruction sets of %s",
                      module->cpu, module_function_name(module, function), cpu);
    module_set_attribute(module, function, "target-cpu", module->cpu);
  }
  return true;
}

// The parser takes alignments that the text leaves out from the layout, so it must know that first.
static bool apply_data_layout(Module *module) {
  const Input *input = module->input;
  LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(module->target);
  LLVMSetModuleDataLayout(module->code, layout);
  LLVMDisposeTargetData(layout);
  if (input->kind != INPUT_IR || strstr(input->bytes, "target datalayout"))
    return true;
  const char *text =
      arena_format(module->arena, "target datalayout = \"%s\" target triple = \"%s\" %s",
                   LLVMGetDataLayoutStr(module->code), LLVMGetTarget(module->code), input->bytes);
  LLVMDisposeModule(module->code);
  return parse_ir(module, text, strlen(text));
}

// The target machine of `llc -O3 -mcpu`.
static bool create_target(Module *module) {
  if (!*LLVMGetTarget(module->code))
    LLVMSetTarget(module->code, hexagon_is_cpu(module->cpu) ? "hexagon" : USUAL_TRIPLE);
  const char *given = arena_format(module->arena, "%s", LLVMGetTarget(module->code));
  const char *triple = triple_as_known(module->arena, given);
  if (triple != given)
    LLVMSetTarget(module->code, triple);
  LLVMTargetRef target = NULL;
  if (!is_our_target(triple) || LLVMGetTargetFromTriple(triple, &target, NULL))
    return diagnose(module->diagnostics, SEVERITY_ERROR, whole_input(module),
                    "expected code for an AMD GPU (" USUAL_TRIPLE "), found the target '%s'",
                    triple);
  if (!choose_cpu(module))
    return false;
  module->target =
      LLVMCreateTargetMachine(target, triple, module->cpu, "", LLVMCodeGenLevelAggressive,
                              LLVMRelocDefault, LLVMCodeModelDefault);
  LLVMSetTargetMachineAsmVerbosity(module->target, true);
  return apply_data_layout(module) && retarget_functions(module);
}

// LLVM goes on from where the text's compile stopped. The second starting point lies above the
// pass that takes the hints out, and running it twice does no harm.
static bool read_machine_functions(Module *module) {
  uint32_t stages[MIR_STAGE_COUNT] = {0};
  if (!bridge_mir_read_functions(module->mir, module->code, module->target, stages))
    return false;
  if (stages[MIR_ALLOCATED] || !(stages[MIR_SSA] + stages[MIR_BEFORE_ALLOCATION]))
    return diagnose(module->diagnostics, SEVERITY_ERROR, whole_input(module),
                    "expected machine functions from before register allocation, as from "
                    "llc -stop-before=machine-scheduler, found %s",
                    stages[MIR_ALLOCATED] ? "allocated ones" : "none");
  const char *words[] = {"iglp", stages[MIR_BEFORE_ALLOCATION]
                                     ? "-start-before=rename-independent-subregs"
                                     : "-start-after=finalize-isel"};
  LLVMParseCommandLineOptions(COUNT_OF(words), words, NULL);
  return true;
}

Module *module_load(Arena *arena, const Input *input, const char *cpu, Diagnostics *diagnostics) {
  LLVMInitializeAllTargetInfos();
  LLVMInitializeAllTargets();
  LLVMInitializeAllTargetMCs();
  LLVMInitializeAllAsmPrinters();
  LLVMInitializeAllAsmParsers();
  Module *module = NEW(arena, Module, 1);
  *module = (Module){arena, input, diagnostics, cpu, .context = LLVMContextCreate()};
  LLVMContextSetDiagnosticHandler(module->context, module_relay, module);
  if (parse(module) && create_target(module) && verify(module) &&
      (!module->mir || read_machine_functions(module)))
    return module;
  module_dispose(module);
  return NULL;
}

void module_dispose(Module *module) {
  bridge_mir_close(module->mir);
  LLVMDisposeModule(module->code);
  LLVMDisposeTargetMachine(module->target);
  LLVMContextDispose(module->context);
}

LLVMValueRef module_next_function(const Module *module, LLVMValueRef function) {
  do
    function = function ? LLVMGetNextFunction(function) : LLVMGetFirstFunction(module->code);
  while (function && LLVMIsDeclaration(function));
  return function;
}

const char *module_function_name(const Module *module, LLVMValueRef function) {
  size_t length;
  const char *name = LLVMGetValueName2(function, &length);
  return arena_string(module->arena, length ? name : "", length);
}

const char *module_attribute(const Module *module, LLVMValueRef function, const char *name) {
  LLVMAttributeRef attribute = LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                                             name, (unsigned)strlen(name));
  if (!attribute)
    return NULL;
  unsigned length;
  const char *value = LLVMGetStringAttributeValue(attribute, &length);
  return arena_string(module->arena, length ? value : "", length);
}

void module_set_attribute(const Module *module, LLVMValueRef function, const char *name,
                          const char *value) {
  unsigned length = (unsigned)strlen(name);
  LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, name, length);
  if (value)
    LLVMAddAttributeAtIndex(
        function, LLVMAttributeFunctionIndex,
        LLVMCreateStringAttribute(module->context, name, length, value, (unsigned)strlen(value)));
}
