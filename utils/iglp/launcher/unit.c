#include "unit.h"

#include "choose/object.h"
#include "report/choose/ruling.h"
#include "utils/iglp/command.h"
#include "utils/iglp/output.h"
#include "utils/iglp/system.h"

void unit_start(Unit *unit, Launcher *launcher, const char *cpu, StringList flags,
                const char *ir_path) {
  Arena *arena = launcher->arena;
  Diagnostics diagnostics = {.arena = arena};
  Request request;
  if (machine_find(cpu) && !request_parse(arena, &launcher->options, cpu, &request, &diagnostics)) {
    output_diagnostics(&diagnostics);
    launcher_end(launcher, wait_status(STATUS_ERROR));
  }
  *unit = (Unit){launcher,
                 .chooser = chooser_create(arena, (Terms){cpu, launcher->options, NULL, flags})};
  Input ir;
  if (input_read(arena, ir_path, &ir, &diagnostics))
    chooser_take_ir(&unit->chooser, &ir);
  else
    chooser_refuse(
        &unit->chooser, SOURCE_COMPILED,
        arena_format(arena, "the IR is not at hand: %s", diagnostics_last(&diagnostics)->message));
}

void unit_set_assembler(Unit *unit, const char *clang, const char *triple) {
  Arena *arena = unit->launcher->arena;
  const Terms *terms = &unit->chooser.terms;
  const char *words[] = {clang,         "-cc1as",    "-triple",
                         triple,        "-filetype", "obj",
                         "-target-cpu", terms->cpu,  "-mrelocation-model",
                         "pic"};
  for (size_t i = 0; i < COUNT_OF(words); i++)
    APPEND(arena, &unit->assembler, words[i]);
  for (uint32_t i = 0; i < terms->flags.count; i++) {
    const char *flag = terms->flags.items[i];
    bool is_feature = starts_with(flag, "-mattr=");
    if (!is_feature && !strstr(flag, "-amdhsa-code-object-version="))
      continue;
    APPEND(arena, &unit->assembler, is_feature ? "-target-feature" : "-mllvm");
    APPEND(arena, &unit->assembler, is_feature ? flag + strlen("-mattr=") : flag);
  }
}

const char *unit_assemble(Unit *unit, const char *assembly_path) {
  Launcher *launcher = unit->launcher;
  Arena *arena = launcher->arena;
  const char *object = launcher_file(launcher, ".o");
  StringList words = unit->assembler;
  words.capacity = words.count; // so that it grows into a copy
  APPEND(arena, &words, "-o");
  APPEND(arena, &words, object);
  APPEND(arena, &words, assembly_path);
  Text printed = {.arena = arena};
  if (launcher_run(launcher, words, &printed, &printed) == 0) {
    unit->assembly_path = assembly_path;
    unit->object_path = object;
    return NULL;
  }
  const char *error = strstr(text_string(&printed), "error: ");
  error = error ? error + strlen("error: ") : "it gave no reason";
  return arena_format(arena, "the compiler's assembler refuses it: %.*s", (int)strcspn(error, "\n"),
                      error);
}

// Makes the ruling's text the unit's result. Returns NULL, or why it cannot be.
static const char *adopt(Unit *unit, const Ruling *ruling) {
  Launcher *launcher = unit->launcher;
  Arena *arena = launcher->arena;
  const char *path = launcher_file(launcher, ".s");
  int error = system_write_file(path, ruling->text, strlen(ruling->text));
  if (error)
    return arena_format(arena, "it cannot be written: %s", strerror(error));
  const char *reason = unit_assemble(unit, path);
  if (reason || !ruling->uses[SOURCE_COMPILED])
    return reason;
  Input object = {unit->object_path, INPUT_OBJECT, NULL, 0};
  object.bytes = launcher_read(launcher, object.name, &object.size);
  reason = object.bytes ? object_difference(arena, &object, ruling->text, unit->chooser.terms.cpu)
                        : "it made no object";
  if (!reason)
    return NULL;
  unit->assembly_path = unit->object_path = NULL;
  return arena_format(arena, "the compiler's assembler reads it in another way: %s", reason);
}

bool unit_finish(Unit *unit, const char *assembly_path) {
  Launcher *launcher = unit->launcher;
  Chooser *chooser = &unit->chooser;
  Input assembly = {assembly_path, INPUT_ASSEMBLY, NULL, 0};
  assembly.bytes = launcher_read(launcher, assembly_path, &assembly.size);
  assembly.bytes = assembly.bytes ? assembly.bytes : "";
  unit->has_matrix_loop = chooser_take_assembly(chooser, &assembly);
  Ruling ruling = chooser_rule(chooser);
  for (const char *reason; (ruling.uses[SOURCE_COMPILED] || ruling.uses[SOURCE_RESCHEDULED]) &&
                           (reason = adopt(unit, &ruling));) {
    chooser_refuse(chooser, ruling.uses[SOURCE_COMPILED] ? SOURCE_COMPILED : SOURCE_RESCHEDULED,
                   reason);
    ruling = chooser_rule(chooser);
  }
  for (uint32_t i = 0; i < ruling.warnings.count; i++)
    launcher_say(launcher, SEVERITY_WARNING, "%s", ruling.warnings.items[i]);
  for (uint32_t i = 0; i < ruling.decisions.count; i++)
    launcher_say(
        launcher, SEVERITY_NOTE, "%s",
        decision_describe(launcher->arena, chooser->terms.cpu, &ruling.decisions.items[i]));
  for (uint32_t i = 0; i < ruling.errors.count; i++)
    launcher_say(launcher, SEVERITY_ERROR, "%s", ruling.errors.items[i]);
  return !ruling.errors.count;
}
