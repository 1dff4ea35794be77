#include "isa/print.h"

#include "isa/tables/pattern.h"
#include "support/text.h"

#include <ctype.h>
#include <inttypes.h>

const char *counter_name(WaitEncoding encoding, Counter counter) {
  static const char *const names[][COUNTER_COUNT] = {{"vmcnt", "vscnt", "lgkmcnt", "lgkmcnt"},
                                                     {"loadcnt", "storecnt", "dscnt", "kmcnt"}};
  return names[encoding == WAITS_GFX12][counter];
}

static void print_mnemonic(Text *text, const char *name) {
  for (size_t i = 0, length = name_stem_length(name); i < length; i++)
    text_append(text, &(char){(char)tolower((unsigned char)name[i])}, 1);
}

const char *padding_print(Arena *arena, WaitEncoding encoding, Padding padding) {
  Text text = {.arena = arena};
  bool renamed = padding.operation == OP_WAIT_DEPENDENCIES && encoding == WAITS_GFX12;
  print_mnemonic(&text, renamed ? "S_WAIT_ALU" : operation_name(padding.operation));
  switch (padding.operation) {
  case OP_WAIT:
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
      if (wait_has(padding.wait, counter))
        text_print(&text, " %s(%u)", counter_name(encoding, counter), padding.wait.count[counter]);
    break;
  case OP_WAIT_VSCNT:
    text_print(&text, " null, 0x%x", padding.immediate);
    break;
  case OP_SCALAR_NOP:
    text_print(&text, " %u", padding.immediate);
    break;
  case OP_VECTOR_NOP:
    break;
  default:
    text_print(&text, " 0x%x", padding.immediate);
  }
  return text_string(&text);
}

StringList needs_print(Arena *arena, WaitEncoding encoding, Needs needs) {
  PaddingList padding = padding_encode(arena, encoding, needs);
  StringList statements = {0};
  for (uint32_t i = 0; i < padding.count; i++)
    APPEND(arena, &statements, padding_print(arena, encoding, padding.items[i]));
  return statements;
}

const char *instruction_describe(Arena *arena, const Instruction *instruction) {
  if (instruction->text)
    return instruction->text;
  if (opcode_principal(instruction->opcode)->operation == OP_WAIT && instruction->wait.counters)
    return padding_print(arena, WAITS_GFX9,
                         (Padding){.operation = OP_WAIT, .wait = instruction->wait});
  Text text = {.arena = arena};
  for (uint32_t i = 0; i < instruction->operand_count; i++) {
    const Operand *operand = &instruction->operands[i];
    if ((operand->flags & (OPERAND_WRITE | OPERAND_IMPLICIT)) == OPERAND_WRITE) {
      text_print(&text, "%s", text.length ? ", " : "");
      text_print(&text, "%s", operand_describe(arena, operand));
    }
  }
  text_print(&text, "%s", text.length ? " = " : "");
  print_mnemonic(&text, opcode_principal(instruction->opcode)->name);
  const char *separator = " ";
  for (uint32_t i = 0; i < instruction->operand_count; i++) {
    const Operand *operand = &instruction->operands[i];
    // Most immediates are modifiers left at 0, and those of inline assembly are LLVM's own notes.
    bool shown =
        operand->count
            ? !(operand->flags & (OPERAND_WRITE | OPERAND_IMPLICIT))
            : operand->flags & OPERAND_IMMEDIATE &&
                  (operand->value || opcode_has(instruction->opcode, TRAIT_WAIT | TRAIT_PADDING)) &&
                  !opcode_has(instruction->opcode, TRAIT_INLINE_ASM);
    if (!shown)
      continue;
    text_print(&text, "%s", separator);
    separator = ", ";
    if (operand->count)
      text_print(&text, "%s", operand_describe(arena, operand));
    else
      text_print(&text, "%" PRId64, operand->value);
  }
  return text_string(&text);
}
