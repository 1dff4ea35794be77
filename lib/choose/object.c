#include "choose/object.h"

#include "choose/foreign.h"
#include "choose/parts.h"
#include "choose/rating.h"
#include "load/assembly/assembly.h"
#include "load/sandbox.h"
#include "machine/gpu.h"
#include "verify/equivalence.h"

bool object_may_have_matrix_loop(Arena *arena, const Input *object) {
  Child child;
  if (!sandbox_start(&child))
    return true;
  if (child.id)
    return child_wait(&child, &(Text){.arena = arena}) != CHILD_ANSWERED;
  Diagnostics diagnostics = {.arena = arena};
  const Assembly *assembly =
      object_load(arena, object->name, object->bytes, object->size, (Reading){0}, &diagnostics);
  if (!assembly)
    child_fail();
  for (uint32_t i = 0; i < assembly->functions.count; i++)
    if (rating_untimed(assembly->functions.items[i]).has_matrix_loop)
      child_fail();
  child_answer(&child, "", 0);
}

// Such a function is the host's own. Its word is data in the text, and an instruction in the
// object.
static bool has_encoded_word(const Parts *parts, const char *name) {
  const FunctionParts *function = parts_function(parts, name);
  for (uint32_t i = function ? function->code.first : 0; function && i < function->code.end; i++)
    if (strstr(parts->lines.items[i], ENCODED_MARK))
      return true;
  return false;
}

// "" if there is none.
static const char *find_difference(Arena *arena, const Input *object, const char *text,
                                   const char *cpu) {
  Diagnostics diagnostics = {.arena = arena};
  const Assembly *meant = foreign_load(arena, text, cpu, &diagnostics);
  const Assembly *made = object_load(arena, "its object", object->bytes, object->size,
                                     (Reading){.cpu = cpu}, &diagnostics);
  const Image *expected = meant && made ? assembly_image(arena, meant, &diagnostics) : NULL;
  const Image *found = expected ? assembly_image(arena, made, &diagnostics) : NULL;
  if (!found)
    return diagnostics_last(&diagnostics)->message;
  // An old assembler is told the code object version by an option, and not by the text.
  Image versioned = *expected;
  versioned.abi = found->abi;
  const Machine *machine = machine_adapt(arena, machine_find(cpu), meant->wave_size, meant->xnack);
  // In an object, a section of mere padding looks like one more function.
  bool at_once = made->functions.count == meant->functions.count && !strstr(text, ENCODED_MARK);
  Parts parts = parts_find(arena, at_once ? "" : text);
  for (uint32_t i = 0; i < (at_once ? 1 : meant->functions.count); i++) {
    if (!at_once && has_encoded_word(&parts, meant->functions.items[i]->name))
      continue;
    DifferenceList differences = equivalence_compare(
        arena, machine, &versioned, found, at_once ? NULL : meant->functions.items[i]->name);
    for (uint32_t j = 0; j < differences.count; j++)
      if (differences.items[j].is_proved)
        return differences.items[j].message;
  }
  return "";
}

const char *object_difference(Arena *arena, const Input *object, const char *text,
                              const char *cpu) {
  Child child;
  Text answer = {.arena = arena};
  bool started = sandbox_start(&child);
  if (started && !child.id) {
    const char *difference = find_difference(arena, object, text, cpu);
    child_answer(&child, difference, strlen(difference));
  }
  if (!started || child_wait(&child, &answer) != CHILD_ANSWERED)
    return "the two could not be compared";
  return answer.length ? text_string(&answer) : NULL;
}
