// The operands of loads, stores and atomics.
#include "isa/semantics/decoding.h"

#include "isa/tables/pattern.h"

static bool is_named(const Decoding *decoding, const char *patterns) {
  return name_matches(decoding->statement->mnemonic, patterns);
}

static Term term_at(const Decoding *decoding, uint32_t index) {
  Term term = statement_term(decoding->statement, index, (Type){AS_UNSIGNED, 64});
  term.type.bits = term.count == 1 ? 32 : 64;
  return term;
}

// How a value of less than a dword lies in its register.
static void place_data(const Decoding *decoding, const Access *access, Term *data) {
  bool is_d16 = is_named(decoding, "*_D16*");
  data->extends = is_named(decoding, "*_SBYTE* *_SSHORT* *_I8* *_I16*");
  if (is_d16 && access->bytes < 4) {
    data->shift = is_named(decoding, "*_HI*") ? 16 : data->shift;
    data->width = 16;
    data->keeps = true;
  }
}

static void take_lds(const Decoding *decoding, Action *action, uint32_t at) {
  const Statement *statement = decoding->statement;
  Access *access = &action->access;
  access->space = SPACE_LDS;
  access->adds_lane = is_named(decoding, "*_ADDTID_*");
  action->sources[AT_VECTOR] = access->adds_lane ? (Term){0} : term_at(decoding, at++);
  if (access->adds_lane)
    action->sources[AT_SCALAR] = term_of_register(CELL_M0, 1);
  if (action->instruction->opcode->properties & PROPERTY_TWO_OFFSETS) {
    int64_t unit =
        access->bytes * (action->instruction->opcode->properties & PROPERTY_STRIDE_64 ? 64 : 1);
    access->blocks = 2;
    access->offsets[0] = (int32_t)(statement_number(statement, "offset0", 0) * unit);
    access->offsets[1] = (int32_t)(statement_number(statement, "offset1", 0) * unit);
  }
  action->sources[AT_DATA] = term_at(decoding, at);
  action->sources[AT_MORE_DATA] = term_at(decoding, at + 1);
}

// The data, unless it goes to LDS, then the vector address, the resource and the scalar offset.
static void take_buffer(const Decoding *decoding, Action *action) {
  const Statement *statement = decoding->statement;
  uint32_t at = statement->count > 3;
  action->access.space = SPACE_BUFFER;
  action->access.has_index = statement_modifier(statement, "idxen");
  action->access.has_offset = statement_modifier(statement, "offen");
  if (action->verb == VERB_STORE || action->verb == VERB_ATOMIC)
    action->sources[AT_DATA] = term_at(decoding, 0);
  action->sources[AT_VECTOR] = term_at(decoding, at);
  action->sources[AT_BASE] = term_at(decoding, at + 1);
  action->sources[AT_SCALAR] = term_at(decoding, at + 2);
}

static void take_scalar(const Decoding *decoding, Action *action) {
  action->sources[AT_DATA] = action->verb == VERB_LOAD ? (Term){0} : term_at(decoding, 0);
  action->sources[AT_BASE] = term_at(decoding, 1);
  action->sources[AT_SCALAR] = term_at(decoding, 2);
  action->access.space = action->sources[AT_BASE].count > 2 ? SPACE_BUFFER : SPACE_GLOBAL;
  uint32_t words = term_at(decoding, 0).count;
  if (action->verb == VERB_ATOMIC && action->then == VERB_SELECT)
    words = MAXIMUM(words / 2, 1);
  action->access.bytes = (uint8_t)(is_named(decoding, "*_I8 *_U8")     ? 1
                                   : is_named(decoding, "*_I16 *_U16") ? 2
                                                                       : 4 * MAXIMUM(words, 1));
}

static void take_flat(const Decoding *decoding, Action *action, uint32_t at) {
  uint32_t flags = action->instruction->opcode->flags;
  Access *access = &action->access;
  access->space = flags & FLAG_SCRATCH  ? SPACE_SCRATCH
                  : flags & FLAG_GLOBAL ? SPACE_GLOBAL
                                        : SPACE_FLAT;
  access->is_async = is_named(decoding, "*_ASYNC_*");
  access->adds_lane = is_named(decoding, "*_ADDTID_*");
  if (access->is_async)
    action->sources[AT_LDS] = term_at(decoding, at++);
  if (!access->adds_lane)
    action->sources[AT_VECTOR] = term_at(decoding, at++);
  if (action->verb == VERB_STORE || action->verb == VERB_ATOMIC)
    action->sources[AT_DATA] = term_at(decoding, at++);
  action->sources[AT_BASE] = term_at(decoding, at);
}

// What is compared is the second of the data.
static void take_atomic(const Decoding *decoding, Action *action) {
  Term *data = &action->sources[AT_DATA], *compared = &action->sources[AT_MORE_DATA];
  uint8_t words = action->access.bytes > 4 ? 2 : 1;
  action->access.bytes = 4 * words;
  action->access.blocks = 1;
  if (action->then == VERB_SELECT && data->count > words) {
    *compared = term_of_register(data->cell + words, words);
    *data = term_of_register(data->cell, words);
  } else if (decoding->meaning->form & FORM_REVERSED) {
    Term first = *data;
    *data = *compared;
    *compared = first;
  }
  action->result.count = (uint8_t)MINIMUM(action->result.count, words);
  data->type = decoding->types.source;
  if (!type_is_float(data->type))
    data->type.bits = (uint8_t)(32 * words);
  if (is_named(decoding, "*_SMIN* *_SMAX*"))
    data->type.encoding = AS_SIGNED;
  action->parameter = statement_hash(decoding->statement);
}

void decode_access(const Decoding *decoding, Action *action) {
  const Statement *statement = decoding->statement;
  const Opcode *opcode = action->instruction->opcode;
  if (statement_modifier(statement, "lds"))
    action->verb = VERB_COPY_TO_LDS;
  bool returns = action->verb == VERB_LOAD ||
                 (action->verb == VERB_ATOMIC && action->instruction->operand_count &&
                  action->instruction->operands[0].flags & OPERAND_WRITE);
  action->result = returns ? term_at(decoding, 0) : (Term){0};
  action->source_count = MOST_SOURCES;
  action->access = (Access){
      .offsets = {(int32_t)statement_number(statement, "offset", 0)},
      .blocks = 1,
      .bytes = MAXIMUM(opcode->block_bytes, 1),
      .scales = statement_modifier(statement, "scale_offset"),
      .transposes = is_named(decoding, "*_TR_B16 *_TR16_*") ? 2 : is_named(decoding, "*_TR*")};
  if (action->verb == VERB_COPY_TO_LDS)
    action->sources[AT_LDS] = term_of_register(CELL_M0, 1);
  if (opcode->flags & FLAG_DS)
    take_lds(decoding, action, returns);
  else if (opcode->flags & FLAG_SMRD)
    take_scalar(decoding, action);
  else if (opcode->flags & FLAG_FLAT)
    take_flat(decoding, action, returns);
  else
    take_buffer(decoding, action);
  Term *data = action->verb == VERB_LOAD ? &action->result : &action->sources[AT_DATA];
  Access *access = &action->access;
  if (action->verb == VERB_ATOMIC) {
    take_atomic(decoding, action);
  } else if (data->count && (access->bytes >= 4 || access->transposes)) {
    // The registers tell the size, where a name such as ds_read_b64_tr_b16 has two.
    access->bytes = (uint8_t)(4 * data->count / (action->verb == VERB_LOAD ? access->blocks : 1));
  } else {
    place_data(decoding, access, data);
  }
  // A block access moves those of its 32 registers that M0 selects.
  if (statement_modifier(statement, "gds") || !access->bytes || is_named(decoding, "*_BLOCK"))
    action->verb = VERB_UNKNOWABLE;
}
