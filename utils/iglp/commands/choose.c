#include "load/cpu.h"
#include "report/choose/ruling.h"
#include "utils/iglp/command.h"

enum { OWN_IR, OWN_LLC_FLAGS };

static StringList split_words(Arena *arena, const char *text) {
  static const char blanks[] = " \t\r\n";
  StringList words = {0};
  while (text && *(text += strspn(text, blanks))) {
    size_t length = strcspn(text, blanks);
    APPEND(arena, &words, arena_string(arena, text, length));
    text += length;
  }
  return words;
}

static bool read_assembly(Invocation *invocation) {
  Input *input = &invocation->input;
  if (!input_read(invocation->arena, invocation->input_path, input, invocation->diagnostics))
    return false;
  if (input->kind != INPUT_ASSEMBLY)
    command_fail(invocation, "expected a compiler's assembly, found %s",
                 input_kind_name(input->kind));
  return input->kind == INPUT_ASSEMBLY;
}

static bool read_ir(Invocation *invocation, Input *ir) {
  const char *path = invocation->own[OWN_IR];
  command_source(invocation, path);
  if (!input_read(invocation->arena, path, ir, invocation->diagnostics))
    return false;
  return ir->kind == INPUT_IR || ir->kind == INPUT_BITCODE ||
         diagnose(invocation->diagnostics, SEVERITY_ERROR, (Location){.file = ir->name},
                  "expected IR or bitcode, found %s", input_kind_name(ir->kind));
}

static bool find_function(Invocation *invocation, const Parts *parts) {
  StringList names = {0};
  for (uint32_t i = 0; i < parts->functions.count; i++)
    APPEND(invocation->arena, &names, parts->functions.items[i].name);
  return command_choose_function(invocation, names);
}

// Where it can, the compile starts first, so that a compiler can still be writing the assembly.
static bool gather(Invocation *invocation, Chooser *chooser) {
  Arena *arena = invocation->arena;
  const char *cpu = invocation->cpu ? cpu_name(arena, invocation->cpu) : NULL;
  bool compiles_first = cpu && !invocation->function;
  if (!compiles_first) {
    if (!read_assembly(invocation))
      return false;
    Parts parts = parts_find(arena, invocation->input.bytes);
    if (!find_function(invocation, &parts))
      return false;
    cpu = cpu ? cpu : cpu_name(arena, parts.target);
  }
  if (!*cpu)
    return cpu_check(NULL, (Location){.file = invocation->input.name}, invocation->diagnostics);
  Request request;
  Input ir;
  if (!request_parse(arena, &invocation->options, cpu, &request, invocation->diagnostics) ||
      (invocation->own[OWN_IR] && !read_ir(invocation, &ir)))
    return false;
  *chooser = chooser_create(arena, (Terms){cpu, invocation->options, invocation->function,
                                           split_words(arena, invocation->own[OWN_LLC_FLAGS])});
  if (invocation->own[OWN_IR])
    chooser_take_ir(chooser, &ir);
  if (compiles_first && !read_assembly(invocation)) {
    chooser_stop(chooser);
    return false;
  }
  chooser_take_assembly(chooser, &invocation->input);
  return true;
}

static Status run(Invocation *invocation) {
  Chooser chooser = {0};
  if (!gather(invocation, &chooser))
    return STATUS_ERROR;
  Ruling ruling = chooser_rule(&chooser);
  for (uint32_t i = 0; i < ruling.warnings.count; i++)
    diagnose(invocation->diagnostics, SEVERITY_WARNING, (Location){0}, "%s",
             ruling.warnings.items[i]);
  for (uint32_t i = 0; i < ruling.errors.count; i++)
    command_fail(invocation, "%s", ruling.errors.items[i]);
  report_ruling(&invocation->report, chooser.terms.cpu, &ruling);
  if (ruling.errors.count)
    return STATUS_FINDING;
  command_output(invocation, invocation->output_path, ruling.text, strlen(ruling.text));
  return STATUS_DONE;
}

const Command choose_command = {
    .name = "choose",
    .summary = "Give each kernel the best of another compiler's assembly, that assembly "
               "rescheduled, and iglp's compile of its IR",
    .inputs = ".s",
    .reads_input_itself = true,
    .examples =
        "  iglp choose kernel.s --ir kernel.ll -o best.s\n"
        "  iglp choose kernel.amdgcn --ir kernel.llir --llc-flags=-fp-contract=fast --lds 32768\n",
    .output_help = "write the chosen assembly",
    .formats = 1 << FORMAT_JSON,
    .options = (1 << OPTION_COUNT) - 1,
    .own_options = {[OWN_IR] = {"ir", "FILE", "the optimised IR from which INPUT was made"},
                    [OWN_LLC_FLAGS] = {"llc-flags", "FLAGS",
                                       "how that compiler makes code, as in '-O2 -mattr=-xnack'"}},
    .run = run,
};
