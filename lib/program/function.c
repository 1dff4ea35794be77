#include "program/function.h"

uint32_t function_unread(const Function *function) {
  uint32_t unread = 0;
  for (uint32_t i = 0; i < function->instructions.count; i++)
    unread += opcode_has(function->instructions.items[i].opcode, TRAIT_UNMODELLED);
  return 2 * unread > function->instructions.count ? unread : 0;
}
