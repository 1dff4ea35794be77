#include "isa/semantics/decode.h"

#include "isa/operands.h"
#include "isa/semantics/decoding.h"
#include "support/text.h"

#include <stdlib.h>

static const Type WORD = {AS_UNSIGNED, 32}, ADDRESS = {AS_UNSIGNED, 64};

// The result, if there is one, and then the sources, each with all its registers.
static void take_operands(const Decoding *decoding, Action *action, bool has_result, Type type) {
  const Statement *statement = decoding->statement;
  if (has_result)
    action->result = statement_term(statement, 0, type);
  for (uint32_t i = has_result; i < statement->count && action->source_count < MOST_SOURCES; i++)
    action->sources[action->source_count++] = statement_term(statement, i, type);
}

static int64_t first_immediate(const Instruction *instruction) {
  for (uint32_t i = 0; i < instruction->operand_count; i++)
    if (instruction->operands[i].flags & OPERAND_IMMEDIATE)
      return instruction->operands[i].value;
  return 0;
}

// The sparse forms accumulate in their result, and have their index where C would be.
static void decode_matrix(const Decoding *decoding, Action *action) {
  const Statement *statement = decoding->statement;
  take_operands(decoding, action, true, decoding->types.result);
  if (action->sources[2].count && action->sources[2].count != action->result.count) {
    action->sources[3] = action->sources[2];
    action->sources[2] = action->result;
    action->source_count = 4;
  }
  const char *shape = strchr(statement->mnemonic, 'X');
  while (shape && shape > statement->mnemonic && shape[-1] != '_')
    shape--;
  unsigned long rows = shape ? strtoul(shape, NULL, 10) : 0;
  action->rows = rows == 4 || rows == 32 ? (uint8_t)rows : 16;
  action->parameter = statement_hash(statement);
}

static void decode_branch(const Decoding *decoding, Action *action) {
  uint32_t form = decoding->meaning->form;
  action->sources[0] = form & FORM_ALWAYS    ? term_of_constant(1)
                       : form & FORM_ON_VCC  ? term_of_mask(decoding, CELL_VCC)
                       : form & FORM_ON_EXEC ? term_of_mask(decoding, CELL_EXEC)
                                             : term_of_register(CELL_SCC, 1);
  action->source_count = 1;
  action->inverts = form & FORM_NOT_RESULT;
}

static void decode_other(const Decoding *decoding, Action *action) {
  const Statement *statement = decoding->statement;
  const Instruction *instruction = action->instruction;
  switch (action->verb) {
  case VERB_BRANCH:
    decode_branch(decoding, action);
    break;
  case VERB_JUMP:
  case VERB_CALL:
  case VERB_GET_PC:
    take_operands(decoding, action, action->verb != VERB_JUMP, ADDRESS);
    break;
  case VERB_WAIT:
    if (strcmp(statement->mnemonic, "S_WAIT_ASYNCCNT") == 0)
      action->parameter = 1 + (uint16_t)instruction_immediate(instruction);
    break;
  case VERB_SIGNAL: // the workgroup's barrier is number -1
  case VERB_AWAIT:
    if ((int16_t)instruction_immediate(instruction) != -1)
      action->verb = VERB_UNKNOWABLE;
    break;
  case VERB_INDEX:
    action->sources[0] = statement_term(statement, 0, WORD);
    action->sources[1] =
        term_of_constant(statement->count ? (uint64_t)instruction_immediate(instruction) : 0);
    action->source_count = 2;
    break;
  case VERB_MATRIX:
    decode_matrix(decoding, action);
    break;
  case VERB_SWAP_ROWS:
    take_operands(decoding, action, false, WORD);
    action->result = action->sources[0];
    action->flag = action->sources[1];
    break;
  case VERB_GATHER:
  case VERB_SCATTER:
  case VERB_SWIZZLE:
    action->parameter = (uint32_t)first_immediate(instruction);
    take_operands(decoding, action, true, WORD);
    break;
  case VERB_SCRAMBLE_WIDE:
    action->parameter = statement_hash(statement);
    // fall through
  case VERB_READ_FIRST_LANE:
  case VERB_READ_LANE:
  case VERB_WRITE_LANE:
  case VERB_PERMUTE_ROWS:
    take_operands(decoding, action, true, WORD);
  }
}

static bool has_wide_operand(const Statement *statement) {
  bool wide = statement->count > 4;
  for (uint32_t i = 0; i < statement->count; i++)
    wide |= statement->operands[i].term.count > (i ? 1 : 2) && !strstr(statement->mnemonic, "64");
  return wide;
}

// The text has the low 8 bits of a VGPR's number, and the operands have its bank too. They list
// the results first.
typedef struct Banking {
  const Instruction *instruction;
  uint32_t next[2]; // for sources, and for results
} Banking;

static void apply_banks(Banking *banking, Statement *statement, bool has_result) {
  const Instruction *instruction = banking->instruction;
  for (uint32_t i = 0; i < statement->count; i++) {
    Term *term = &statement->operands[i].term;
    bool is_result = has_result && !i;
    for (uint32_t k = banking->next[is_result];
         term->kind == TERM_VECTOR && k < instruction->operand_count; k++) {
      const Operand *operand = &instruction->operands[k];
      if (operand->count != term->count || operand->file != FILE_VGPR ||
          operand->cell % 256 != term->cell || !(operand->flags & OPERAND_WRITE) == is_result)
        continue;
      term->cell = (uint16_t)operand->cell;
      banking->next[is_result] = k + 1;
      break;
    }
  }
}

static Action decode_statement(ActionDecoder *decoder, const Instruction *instruction,
                               const Statement *statement) {
  const Meaning *meaning = meaning_find(decoder, statement->mnemonic);
  Decoding decoding = {decoder, statement, meaning, meaning_types(statement->mnemonic)};
  Action action = {instruction, .verb = (uint8_t)meaning->verb, .then = (uint8_t)meaning->then,
                   .is_scalar = starts_with(statement->mnemonic, "S_") ||
                                starts_with(statement->mnemonic, "V_S_"),
                   .parameter = meaning->parameter};
  if (action.verb == VERB_SCRAMBLE && !instruction_has_result(instruction))
    action.verb =
        opcode_has(instruction->opcode, TRAIT_STORES | TRAIT_BRANCH) ? VERB_UNKNOWABLE : VERB_NONE;
  else if (action.verb == VERB_SCRAMBLE && !meaning->form && has_wide_operand(statement))
    action.verb = VERB_SCRAMBLE_WIDE;
  if (verb_is_by_lane(action.verb))
    decode_arithmetic(&decoding, &action);
  else if (verb_is_access(action.verb))
    decode_access(&decoding, &action);
  else
    decode_other(&decoding, &action);
  return action;
}

Action action_decode(ActionDecoder *decoder, const Instruction *instruction) {
  if (!instruction->text || opcode_has(instruction->opcode, TRAIT_META))
    return (Action){.instruction = instruction};
  Banking banking = {.instruction = instruction};
  bool has_result = instruction_has_result(instruction);
  Statement statement = statement_parse(instruction->text, decoder->wave_size);
  apply_banks(&banking, &statement, has_result);
  Action action = decode_statement(decoder, instruction, &statement);
  if (statement.second) {
    statement = statement_parse(statement.second, decoder->wave_size);
    apply_banks(&banking, &statement, has_result);
    Action second = decode_statement(decoder, instruction, &statement);
    action.twin = COPY(decoder->arena, Action, &second, 1);
  }
  return action;
}
