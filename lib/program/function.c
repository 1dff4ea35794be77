#include "program/function.h"

void function_clear(Function *function) {
  function->instructions = (InstructionList){0};
  function->hints = (HintList){0};
  function->references = (ReferenceList){0};
  function->blocks.count = function->blocks.capacity = 0;
  function->loops.count = function->loops.capacity = 0;
}

void function_end_block(Arena *arena, Function *function, Block block) {
  block.first = function->blocks.count ? function->blocks.items[function->blocks.count - 1].end : 0;
  block.end = function->instructions.count;
  APPEND(arena, &function->blocks, block);
}

uint32_t function_unread(const Function *function) {
  uint32_t unread = 0;
  for (uint32_t i = 0; i < function->instructions.count; i++)
    unread += opcode_has(function->instructions.items[i].opcode, TRAIT_UNMODELLED);
  return 2 * unread > function->instructions.count ? unread : 0;
}
