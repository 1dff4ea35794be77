// The code that runs under a setting of which the rules know nothing, such as gfx12's expert
// scheduling mode, in which the hardware no longer checks dependences.
#include "driver/assembly/pins/pinner.h"
#include "isa/operands.h"

enum { REGISTER_FLAT_SCRATCH_LOW = 20, REGISTER_FLAT_SCRATCH_HIGH = 21 };

// The bits of MODE that only change what instructions compute: rounding, denormals, clamping, IEEE
// and f16 overflow. On gfx1250 every kernel also sets the bit for replay in groups.
enum { ARITHMETIC_BITS = 0x3FF | 1 << 23, REPLAY_BIT = 1 << 25 };

typedef struct Setting {
  uint32_t id;
  uint32_t bits, ones; // that it writes, and that it may set
} Setting;

// No bits for any instruction but s_setreg.
static Setting setting_of(const Instruction *instruction) {
  if (instruction->opcode->operation != OP_SET_HARDWARE_REGISTER)
    return (Setting){0};
  if (instruction->flags & INSTRUCTION_SYMBOLIC)
    return (Setting){0, ~0U, ~0U};
  HardwareField field = instruction_hardware_field(instruction);
  const Operand *value = instruction_hardware_value(instruction);
  uint32_t ones =
      value->flags & OPERAND_IMMEDIATE ? (uint32_t)value->value << __builtin_ctz(field.bits) : ~0U;
  return (Setting){field.id, field.bits, ones & field.bits};
}

static bool is_understood(const Machine *machine, Setting setting) {
  uint32_t known =
      ARITHMETIC_BITS | (machine->architecture == ARCHITECTURE_GFX1250 ? REPLAY_BIT : 0);
  if (setting.id == HARDWARE_MODE)
    return !(setting.ones & ~known);
  return !setting.ones || setting.id == REGISTER_FLAT_SCRATCH_LOW ||
         setting.id == REGISTER_FLAT_SCRATCH_HIGH;
}

// Returns whether the setting still holds at the end of a block that was not yet `covered`.
static bool pin_to_end(Pinner *pinner, uint32_t first, uint32_t cause, bool clearable,
                       bool *covered) {
  Setting setting = setting_of(&pinner->instructions[cause]);
  for (uint32_t i = first; i < pinner->function->blocks.items[pinner->blocks[first]].end; i++) {
    Setting next = setting_of(&pinner->instructions[i]);
    if (covered[i] ||
        (clearable && next.id == setting.id && !(setting.ones & (next.ones | ~next.bits))))
      return false;
    covered[i] = true;
    pinner_pin(pinner, i, i + 1, cause);
  }
  return true;
}

void pins_find_modes(Pinner *pinner) {
  const Function *function = pinner->function;
  IndexList causes = {0}, pending = {0};
  bool alike = true; // a write that ends one of the settings ends them all
  for (uint32_t i = 0; i < function->instructions.count; i++) {
    Setting setting = setting_of(&pinner->instructions[i]);
    if (is_understood(pinner->machine, setting))
      continue;
    APPEND(pinner->scratch, &causes, i);
    Setting first = setting_of(&pinner->instructions[causes.items[0]]);
    alike &= setting.id == first.id && setting.ones == first.ones;
    pinner_explain(pinner, i, "it sets a mode that is not understood, so the code under it stays");
  }
  bool *covered = NEW(pinner->scratch, bool, function->instructions.count);
  for (uint32_t k = 0; k < causes.count; k++) {
    APPEND(pinner->scratch, &pending, causes.items[k]);
    while (pending.count) {
      uint32_t first = pending.items[--pending.count];
      if (!pin_to_end(pinner, first, causes.items[k], alike, covered))
        continue;
      const IndexList *next = &function->blocks.items[pinner->blocks[first]].successors;
      for (uint32_t i = 0; i < next->count; i++)
        APPEND(pinner->scratch, &pending, function->blocks.items[next->items[i]].first);
    }
  }
}
