// Assembly that is accepted has well-formed functions, which the hazard checker can walk. If it
// assembles, it is equivalent to itself.
#include "fuzz.h"

#include "analysis/check.h"
#include "load/assembly/assembly.h"
#include "program/declarations.h"
#include "verify/equivalence.h"

#include <string.h>

static void require_shape(const Assembly *assembly, uint32_t index) {
  const Function *function = assembly->functions.items[index];
  uint32_t covered = 0;
  for (uint32_t i = 0; i < function->blocks.count; i++) {
    REQUIRE(function->blocks.items[i].first == covered);
    covered = function->blocks.items[i].end;
  }
  REQUIRE(covered == function->instructions.count);
  for (uint32_t i = 0; i < function->instructions.count; i++) {
    const Origin *origin = &assembly->origins[index][function->instructions.items[i].id];
    REQUIRE(origin->begin <= origin->end && origin->end <= assembly->length);
  }
}

void fuzz_one(Arena *arena, const char *bytes, size_t size) {
  if (!fuzz_suits_assembler(bytes, size))
    return;
  Diagnostics diagnostics = {.arena = arena};
  const char *cpu = strstr(bytes, ".amdgcn_target") ? NULL : "gfx942";
  Reading reading = {cpu, .decodes_numbers = true};
  const Assembly *assembly = assembly_read(arena, "input", bytes, size, reading, &diagnostics);
  fuzz_require_outcome(assembly, &diagnostics);
  for (uint32_t i = 0; assembly && i < assembly->functions.count; i++) {
    require_shape(assembly, i);
    check_function(arena, machine_find(assembly->cpu), assembly->functions.items[i], CHECK_EXCESS);
    DeclarationList numbers =
        declarations_find(arena, assembly, assembly->functions.items[i]->name);
    for (uint32_t k = 0; k < numbers.count; k++)
      REQUIRE(numbers.items[k].begin < numbers.items[k].end && numbers.items[k].end <= size);
  }
  const Image *image = assembly ? assembly_image(arena, assembly, &diagnostics) : NULL;
  if (image)
    REQUIRE(!equivalence_compare(arena, machine_find(assembly->cpu), image, image, NULL).count);
}
