#include "load/code.h"

#include "load/assembly/assembly.h"
#include "load/cpu.h"
#include "load/disassembly.h"
#include "load/offload.h"
#include "support/names.h"
#include "support/text.h"

// How well a code object suits the processor that was asked for; 0 for not at all.
static int suitability(Arena *arena, const char *target_id, const char *wanted) {
  if (!target_id || !wanted)
    return target_id != NULL;
  const char *name = cpu_name(arena, target_id), *wanted_name = cpu_name(arena, wanted);
  const char *settings = target_id + strlen(name), *wanted_settings = wanted + strlen(wanted_name);
  bool agrees = !*settings || !strstr(wanted_settings, ":xnack") || strstr(wanted, settings);
  if (!agrees || !cpu_runs(wanted_name, name))
    return 0;
  return 1 + 2 * (strcmp(name, wanted_name) == 0) + (*settings && strstr(wanted, settings));
}

// Those of one target. Where the file has nothing else, loading it says what is wrong with it.
static CodeObjectList choose(Arena *arena, const char *path, CodeObjectList all, const char *cpu,
                             Diagnostics *diagnostics) {
  if (all.count <= 1)
    return all;
  CodeObjectList chosen = {0};
  Names seen = {.arena = arena};
  Text offered = {.arena = arena};
  int best = 1;
  bool mixed = false;
  for (const CodeObject *object = all.items; object < all.items + all.count; object++) {
    if (object->target_id && names_find(&seen, object->target_id) == NONE) {
      names_set(&seen, object->target_id, 0);
      text_print(&offered, "%s%s", offered.length ? ", " : "", object->target_id);
    }
    int suits = suitability(arena, object->target_id, cpu);
    if (suits < best)
      continue;
    chosen.count = suits > best ? 0 : chosen.count;
    mixed = chosen.count && (mixed || strcmp(chosen.items[0].target_id, object->target_id) != 0);
    best = suits;
    APPEND(arena, &chosen, *object);
  }
  Location file = {.file = path};
  if (mixed)
    diagnose(diagnostics, SEVERITY_ERROR, file, "it has code for %s; choose one with --mcpu",
             text_string(&offered));
  else if (!chosen.count)
    diagnose(diagnostics, SEVERITY_ERROR, file, "expected code for %s, found %s",
             cpu ? cpu : "a processor from gfx908 to gfx1250",
             offered.length ? text_string(&offered) : "code for others");
  return mixed ? (CodeObjectList){0} : chosen;
}

static AssemblyList load_objects(Arena *arena, const Input *input, Reading reading,
                                 Diagnostics *diagnostics) {
  CodeObjectList objects =
      choose(arena, input->name,
             offload_unpack(arena, input->name, input->bytes, input->size, diagnostics),
             reading.cpu, diagnostics);
  AssemblyList list = {0};
  reading.may_be_empty = objects.count > 1;
  for (const CodeObject *object = objects.items; object < objects.items + objects.count; object++) {
    Assembly *assembly =
        object_load(arena, input->name, object->bytes, object->size, reading, diagnostics);
    if (!assembly)
      return (AssemblyList){0};
    assembly->file = object->was_compressed ? NULL : input->bytes;
    assembly->file_size = input->size;
    if (assembly->functions.count)
      APPEND(arena, &list, assembly);
  }
  if (objects.count && !list.count)
    diagnose(diagnostics, SEVERITY_ERROR, (Location){.file = input->name},
             "expected instructions, found none");
  return list;
}

AssemblyList code_load(Arena *arena, const Input *input, const char *cpu, uint32_t wave_size,
                       Diagnostics *diagnostics) {
  Reading reading = {cpu, wave_size, .decodes_numbers = true};
  if (input->kind == INPUT_OBJECT)
    return load_objects(arena, input, reading, diagnostics);
  const char *text = input->bytes;
  if (input->kind == INPUT_DISASSEMBLY)
    text = cpu || cpu_check(cpu, (Location){.file = input->name}, diagnostics)
               ? disassembly_translate(arena, input->name, text, diagnostics)
               : NULL;
  size_t size = text && text != input->bytes ? strlen(text) : input->size;
  Assembly *assembly =
      text ? assembly_read(arena, input->name, text, size, reading, diagnostics) : NULL;
  return (AssemblyList){COPY(arena, Assembly *, &assembly, 1), assembly != NULL, 1};
}
