#include "verify/comparison/comparison.h"

#include <string.h>

const char *comparison_cite(const Comparison *comparison, Side side, uint32_t index) {
  const Instruction *instruction = comparison_at(comparison, side, index);
  return arena_format(comparison->scratch, "'%s' (%s:%u)", instruction->text,
                      instruction->location.file, instruction->location.line);
}

static void add_difference(Comparison *comparison, uint32_t index, const char *message,
                           bool is_proved) {
  if (comparison->differences.count < MOST_DIFFERENCES)
    APPEND(comparison->arena, &comparison->differences,
           (Difference){comparison->index, NULL, comparison_at(comparison, SIDE_NEW, index),
                        arena_string(comparison->arena, message, strlen(message)), is_proved});
}

void comparison_object(Comparison *comparison, uint32_t index, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  add_difference(comparison, index, arena_format_list(comparison->scratch, format, arguments),
                 true);
  va_end(arguments);
}

void comparison_doubt(Comparison *comparison, uint32_t index, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  add_difference(comparison, index, arena_format_list(comparison->scratch, format, arguments),
                 false);
  va_end(arguments);
}

// Offsets from one address register prove nothing, since one lane's bytes may be another's.
Footprint comparison_footprint(const Instruction *instruction) {
  enum { LDS = 1 << MEMORY_LDS, GLOBAL = 1 << MEMORY_GLOBAL, SCRATCH = 1 << MEMORY_SCRATCH };
  const Opcode *opcode = instruction->opcode;
  if (instruction->flags & INSTRUCTION_ORDERED ||
      opcode_has(opcode, TRAIT_SIDE_EFFECTS | TRAIT_BARRIER | TRAIT_UNMODELLED | TRAIT_CALL))
    return (Footprint){.writes = LDS | GLOBAL | SCRATCH, .orders = true};
  uint8_t reach = GLOBAL | SCRATCH;
  if (opcode->flags & FLAG_DS)
    reach = LDS;
  else if (opcode->flags & (FLAG_GLOBAL | FLAG_SCRATCH))
    reach = opcode->flags & FLAG_GLOBAL ? GLOBAL : SCRATCH;
  else if (opcode->flags & FLAG_FLAT)
    reach |= LDS;
  if (opcode_has(opcode, TRAIT_LDS_DMA))
    return opcode->properties & PROPERTY_STORE ? (Footprint){.reads = LDS, .writes = reach}
                                               : (Footprint){.reads = reach, .writes = LDS};
  return (Footprint){.reads = opcode_has(opcode, TRAIT_LOADS) ? reach : 0,
                     .writes = opcode_has(opcode, TRAIT_STORES) ? reach : 0};
}
