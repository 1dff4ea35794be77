// Runs the scalar arithmetic with which compilers and Tensile add an offset to s_getpc_b64's
// result.
#include "program/address.h"

#include "isa/operands.h"

enum { MOST_STEPS = 64 };

// OP_OTHER for all that is no part of such arithmetic.
static Operation operation_of(const Opcode *opcode) {
  Operation operation = opcode->operation;
  if (operation == OP_COMPARE_GE)
    return opcode->compared == INTEGER_I32 ? operation : OP_OTHER;
  bool followed = (operation >= OP_MOVE && operation <= OP_ADD_64) || operation == OP_GET_PC ||
                  operation == OP_SET_PC || operation == OP_BRANCH_SCC1;
  return followed ? operation : OP_OTHER;
}

bool address_reads_pc(const Opcode *opcode) { return opcode->operation == OP_GET_PC; }

bool address_jumps(const Opcode *opcode) { return opcode->operation == OP_SET_PC; }

bool address_of_branch(const Section *section, const Slot *slot, uint64_t *offset) {
  const Instruction *instruction = slot->instruction;
  if (!opcode_has(instruction->opcode, TRAIT_BRANCH | TRAIT_CALL) || slot->size != 4)
    return false;
  for (uint32_t i = 0; i < instruction->operand_count; i++) {
    if (!instruction->operands[i].count && !address_jumps(instruction->opcode)) {
      int64_t words = (int16_t)image_number(section->bytes + slot->offset, 2);
      *offset = slot->offset + 4 + (uint64_t)(4 * words);
      return true;
    }
  }
  return false;
}

typedef struct Follower {
  const Section *section;
  Trail trail;
  Operand pair; // that holds the address
  uint64_t sum;
  bool has_sum;
  Operation half; // OP_ADD or OP_SUBTRACT between the two halves of an addition
  uint32_t low;
  // One other register whose value is known, with the slot that gave it, and likewise SCC.
  Operand known;
  uint32_t value, value_slot;
  bool knows_scc, scc;
} Follower;

// An expression's value is the literal that follows the instruction's first word.
static bool evaluate(const Follower *follower, const Slot *slot, uint32_t source, uint64_t *value) {
  const Operand *operand = instruction_source(slot->instruction, source);
  if (operand->count)
    *value = follower->value;
  else if (operand->flags & OPERAND_IMMEDIATE)
    *value = (uint64_t)operand->value;
  else
    *value = image_number(follower->section->bytes + slot->offset + 4, MINIMUM(slot->size - 4, 8));
  return !operand->count || (operand->count == 1 && operands_overlap(operand, &follower->known));
}

static void add_term(Trail *trail, uint32_t slot) {
  trail->is_lost |= trail->term_count == TRAIL_MOST_TERMS;
  if (!trail->is_lost)
    trail->terms[trail->term_count++] = slot;
}

// False if the instruction is no part of an addition to the address.
static bool add_to_address(Follower *follower, uint32_t index, Operation operation) {
  const Slot *slot = &follower->section->slots.items[index];
  const Instruction *instruction = slot->instruction;
  bool is_high = operation == OP_ADD_WITH_CARRY || operation == OP_SUBTRACT_WITH_BORROW ||
                 operation == OP_EXTEND_16;
  uint32_t cell = follower->pair.cell + is_high;
  if (operation < OP_EXTEND_16 || operation > OP_ADD_64 ||
      instruction_result(instruction)->cell != cell)
    return false;
  if (operation == OP_EXTEND_16)
    return instruction_source(instruction, 0)->cell == cell && !follower->has_sum;
  bool subtracts = operation == OP_SUBTRACT || operation == OP_SUBTRACT_WITH_BORROW;
  uint32_t own = instruction_source(instruction, 0)->cell == cell || subtracts ? 0 : 1;
  Operation expected = !is_high ? OP_OTHER : subtracts ? OP_SUBTRACT : OP_ADD;
  uint64_t value = 0;
  if (instruction_source(instruction, own)->cell != cell || follower->half != expected ||
      !evaluate(follower, slot, 1 - own, &value))
    return false;
  add_term(&follower->trail,
           instruction_source(instruction, 1 - own)->count ? follower->value_slot : index);
  follower->half = operation == OP_ADD || operation == OP_SUBTRACT ? operation : OP_OTHER;
  if (follower->half) {
    follower->low = (uint32_t)value;
    return true;
  }
  value = is_high ? value << 32 | follower->low : value;
  follower->sum += subtracts ? -value : value;
  follower->has_sum = true;
  return true;
}

static void track_constants(Follower *follower, uint32_t index, Operation operation) {
  const Slot *slot = &follower->section->slots.items[index];
  const Instruction *instruction = slot->instruction;
  uint64_t a = 0, b = 0;
  if (operation == OP_COMPARE_GE) {
    follower->knows_scc = evaluate(follower, slot, 0, &a) && evaluate(follower, slot, 1, &b);
    follower->scc = (int32_t)a >= (int32_t)b;
    return;
  }
  follower->knows_scc &=
      !instruction_touches(instruction, &(Operand){.cell = CELL_SCC, .count = 1}, OPERAND_WRITE);
  if ((operation == OP_MOVE || operation == OP_ABSOLUTE || operation == OP_ADD) &&
      evaluate(follower, slot, 0, &a) && (operation != OP_ADD || evaluate(follower, slot, 1, &b))) {
    if (!instruction_touches(instruction, &follower->known, OPERAND_READ))
      follower->value_slot = index;
    follower->known = *instruction_result(instruction);
    follower->value = (uint32_t)(operation == OP_ABSOLUTE && (int32_t)a < 0 ? -a : a + b);
  } else if (instruction_touches(instruction, &follower->known, OPERAND_WRITE)) {
    follower->known = (Operand){0};
  }
}

// The slot that runs next, or NONE where the trail ends.
static uint32_t follow_one(Follower *follower, uint32_t index) {
  const Slot *slot = &follower->section->slots.items[index];
  const Instruction *instruction = slot->instruction;
  Operation operation = operation_of(instruction->opcode);
  uint64_t target = 0;
  if (add_to_address(follower, index, operation)) {
    follower->knows_scc = false;
    return index + 1;
  }
  if (instruction_touches(instruction, &follower->pair, OPERAND_READ | OPERAND_WRITE)) {
    bool reads = instruction_touches(instruction, &follower->pair, OPERAND_READ);
    follower->trail.is_indexed =
        reads && instruction->opcode->flags & (FLAG_SALU | FLAG_VALU) && operation != OP_SET_PC &&
        operation != OP_MOVE && !opcode_has(instruction->opcode, TRAIT_CALL) &&
        (operation != OP_OTHER || instruction_touches(instruction, &follower->pair, OPERAND_WRITE));
    follower->has_sum |= operation == OP_SET_PC;
    return NONE;
  }
  if (operation == OP_BRANCH_SCC1 && follower->knows_scc &&
      address_of_branch(follower->section, slot, &target))
    return follower->scc ? section_slot_from(follower->section, target) : index + 1;
  track_constants(follower, index, operation);
  return opcode_has(instruction->opcode,
                    TRAIT_BRANCH | TRAIT_NO_FALL_THROUGH | TRAIT_CALL | TRAIT_UNMODELLED)
             ? NONE
             : index + 1;
}

Trail address_follow(const Image *image, uint32_t section_index, uint32_t slot) {
  const Section *section = &image->sections.items[section_index];
  const Slot *slots = section->slots.items;
  Follower follower = {section, .pair = *instruction_result(slots[slot].instruction)};
  for (uint32_t i = slot + 1, steps = 0; i < section->slots.count && steps < MOST_STEPS; steps++)
    i = follow_one(&follower, i);
  Trail trail = follower.trail;
  trail.is_lost |= !follower.has_sum || follower.half;
  uint64_t pc = slots[slot].offset + slots[slot].size;
  for (uint32_t i = 0; i < trail.term_count; i++) {
    const Relocation *relocation = section_relocation_in(section, &slots[trail.terms[i]]);
    if (!relocation)
      continue;
    trail.is_lost |= !relocation_is_relative(relocation);
    uint64_t offset = (uint64_t)relocation->addend - (relocation->offset - pc) + follower.sum;
    trail.targets[trail.target_count++] =
        (struct TrailTarget){relocation,
                             (int64_t)offset,
                             {relocation->symbol.section, relocation->symbol.offset + offset}};
  }
  if (!trail.target_count)
    trail.targets[trail.target_count++].address =
        image->is_linked ? image_locate(image, section->address + pc + follower.sum)
                         : (Address){section_index, pc + follower.sum};
  return trail;
}
