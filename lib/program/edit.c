#include "program/edit.h"

#include <string.h>

Instruction edit_new_instruction(Arena *arena, Operation operation, const int64_t *immediates,
                                 uint16_t count) {
  Operand *operands = NEW(arena, Operand, count);
  for (uint16_t i = 0; i < count; i++)
    operands[i] = (Operand){.value = immediates[i], .flags = OPERAND_IMMEDIATE};
  Opcode named = {operation_name(operation), .operation = operation};
  return (Instruction){.opcode = COPY(arena, Opcode, &named, 1),
                       .operands = operands,
                       .operand_count = count,
                       .id = NONE};
}

static void rename_operand(const Function *function, Operand *operand, uint32_t into) {
  const VirtualRegister *registers = function->registers.items;
  operand->cell += registers[into].cell - registers[operand->value].cell;
  operand->value = into;
  operand->file = (uint8_t)registers[into].file;
}

// Gives the operand a new register, and returns the copy that links it to the old one.
static Instruction copy_operand(Arena *arena, Function *edited, Operand *operand) {
  Operand fresh = {edited->registers.count, edited->cell_count, operand->count, FILE_VGPR, 0};
  APPEND(arena, &edited->registers, (VirtualRegister){NONE, fresh.cell, fresh.count, FILE_VGPR});
  edited->cell_count += fresh.count;
  bool writes = operand->flags & OPERAND_WRITE;
  Operand *operands = NEW(arena, Operand, 2);
  operands[!writes] = *operand;
  operands[writes] = fresh;
  operands[writes].flags = writes ? OPERAND_READ : OPERAND_WRITE;
  fresh.flags = operand->flags & (OPERAND_READ | OPERAND_WRITE);
  *operand = fresh;
  return (Instruction){.opcode = opcode_for(edited->opcodes, OP_COPY),
                       .operands = operands,
                       .operand_count = 2,
                       .id = NONE};
}

// Appends the instruction between its operands' copies, which start at `*next`.
static void append_with_copies(Arena *arena, Function *edited, Instruction instruction,
                               const RegisterEdits *edits, uint32_t *next) {
  InstructionList after = {0};
  for (; *next < edits->copies.count; ++*next) {
    OperandCopy wanted = edits->copies.items[*next];
    if (wanted.instruction != instruction.id)
      break;
    Operand *operand = &instruction.operands[wanted.operand];
    if (wanted.twin != NONE) {
      const Instruction *lender = &instruction;
      for (uint32_t i = edited->instructions.count; lender->id != wanted.lender;)
        lender = &edited->instructions.items[--i];
      *operand = lender->operands[wanted.twin];
      continue;
    }
    Instruction copy = copy_operand(arena, edited, operand);
    if (operand->flags & OPERAND_WRITE)
      APPEND(arena, &after, copy);
    else
      APPEND(arena, &edited->instructions, copy);
  }
  APPEND(arena, &edited->instructions, instruction);
  for (uint32_t i = 0; i < after.count; i++)
    APPEND(arena, &edited->instructions, after.items[i]);
}

Function *edit_registers(Arena *arena, const Function *function, const RegisterEdits *edits) {
  Function *edited = COPY(arena, Function, function, 1);
  uint32_t register_count = edited->registers.capacity = function->registers.count;
  edited->registers.items = COPY(arena, VirtualRegister, function->registers.items, register_count);
  edited->blocks.items = COPY(arena, Block, function->blocks.items, function->blocks.count);
  edited->instructions.count = edited->instructions.capacity = 0;
  uint32_t *renamed = NEW(arena, uint32_t, register_count);
  for (uint32_t i = 0; i < register_count; i++)
    renamed[i] = i;
  for (uint32_t i = 0; i < edits->renames.count; i++)
    renamed[edits->renames.items[i].from] = edits->renames.items[i].into;
  for (uint32_t i = 0; i < edits->to_agprs.count; i++)
    edited->registers.items[edits->to_agprs.items[i]].file = FILE_AGPR;

  uint32_t next_copy = 0;
  for (uint32_t b = 0; b < function->blocks.count; b++) {
    edited->blocks.items[b].first = edited->instructions.count;
    for (uint32_t i = function->blocks.items[b].first; i < function->blocks.items[b].end; i++) {
      Instruction instruction = function->instructions.items[i];
      instruction.operands = COPY(arena, Operand, instruction.operands, instruction.operand_count);
      for (uint32_t k = 0; k < instruction.operand_count; k++)
        if (operand_is_virtual(&instruction.operands[k]))
          rename_operand(edited, &instruction.operands[k], renamed[instruction.operands[k].value]);
      append_with_copies(arena, edited, instruction, edits, &next_copy);
    }
    edited->blocks.items[b].end = edited->instructions.count;
  }
  return edited;
}

Function *edit_sinks(Arena *arena, const Function *function, SinkList sinks) {
  const Instruction *all = function->instructions.items;
  uint32_t count = function->instructions.count;
  uint32_t *position = NEW(arena, uint32_t, count);
  for (uint32_t i = 0; i < count; i++)
    if (all[i].id != NONE)
      position[all[i].id] = i;
  bool *sunk = NEW(arena, bool, count);
  for (uint32_t i = 0; i < sinks.count; i++)
    sunk[position[sinks.items[i].instruction]] = true;
  Function *edited = COPY(arena, Function, function, 1);
  edited->blocks.items = COPY(arena, Block, function->blocks.items, function->blocks.count);
  edited->instructions = (InstructionList){0};
  for (uint32_t b = 0, next = 0; b < function->blocks.count; b++) {
    edited->blocks.items[b].first = edited->instructions.count;
    for (uint32_t i = function->blocks.items[b].first; i < function->blocks.items[b].end; i++) {
      if (sunk[i])
        continue;
      for (; next < sinks.count && sinks.items[next].above == all[i].id; next++)
        APPEND(arena, &edited->instructions, all[position[sinks.items[next].instruction]]);
      APPEND(arena, &edited->instructions, all[i]);
    }
    edited->blocks.items[b].end = edited->instructions.count;
  }
  return edited;
}

static IndexList redirected(Arena *arena, IndexList blocks, uint32_t from, uint32_t to) {
  IndexList result = {0};
  for (uint32_t i = 0; i < blocks.count; i++)
    APPEND(arena, &result, blocks.items[i] == from ? to : blocks.items[i]);
  return result;
}

// Appends a block with the trip's deferred instructions, or with the others and the branches.
static void append_peeled(Arena *arena, Function *edited, const Rotation *rotation, bool deferred) {
  const Replacement *trip = &rotation->trip;
  Block loop = edited->blocks.items[rotation->block];
  Block block = {loop.name, edited->instructions.count, .loop = NONE};
  for (uint32_t i = trip->first; i < (deferred ? trip->end : loop.end); i++) {
    Instruction instruction = edited->instructions.items[i];
    if ((i < trip->end && instruction.id - trip->first < rotation->deferred) == deferred)
      APPEND(arena, &edited->instructions, instruction);
  }
  block.end = edited->instructions.count;
  APPEND(arena, &edited->blocks, block);
}

Function *edit_rotation(Arena *arena, const Function *function, const Rotation *rotation) {
  Function *edited = COPY(arena, Function, function, 1);
  uint32_t count = edited->instructions.capacity = function->instructions.count;
  uint32_t prologue = edited->blocks.capacity = function->blocks.count, epilogue = prologue + 1;
  edited->instructions.items = COPY(arena, Instruction, function->instructions.items, count);
  edited->blocks.items = COPY(arena, Block, function->blocks.items, prologue);
  memcpy(edited->instructions.items + rotation->trip.first, rotation->trip.code.items,
         rotation->trip.code.count * sizeof(Instruction));
  append_peeled(arena, edited, rotation, false);
  append_peeled(arena, edited, rotation, true);

  Block *blocks = edited->blocks.items, *loop = &blocks[rotation->block];
  uint32_t exit = loop->successors.items[loop->successors.items[0] == rotation->block];
  for (Block *block = blocks; block < blocks + prologue; block++) {
    block->successors = block == loop
                            ? redirected(arena, block->successors, exit, epilogue)
                            : redirected(arena, block->successors, rotation->block, prologue);
    block->predecessors = (IndexList){0};
  }
  blocks[prologue].successors = loop->successors;
  APPEND(arena, &blocks[epilogue].successors, exit);
  for (uint32_t b = 0; b <= epilogue; b++)
    for (uint32_t i = 0; i < blocks[b].successors.count; i++)
      APPEND(arena, &blocks[blocks[b].successors.items[i]].predecessors, b);
  return edited;
}
