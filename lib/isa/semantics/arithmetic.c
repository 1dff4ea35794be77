// The operands of instructions that work lane by lane, and the modifiers that pick parts of them.
#include "isa/semantics/decoding.h"

#include "isa/tables/pattern.h"
#include "support/text.h"

static const Type WORD = {AS_UNSIGNED, 32};

static bool has_form(const Decoding *decoding, uint32_t form) {
  return decoding->meaning->form & form;
}

static bool is_named(const Decoding *decoding, const char *patterns) {
  return name_matches(decoding->statement->mnemonic, patterns);
}

static Term lane_mask_at(const Decoding *decoding, uint32_t index) {
  return statement_term(decoding->statement, index,
                        (Type){AS_UNSIGNED, (uint8_t)decoding->decoder->wave_size});
}

static bool is_test(Verb verb) {
  return verb == VERB_COMPARE || verb == VERB_CLASSIFY || verb == VERB_TEST_BIT;
}

static void add_twin(const Decoding *decoding, Action *action, const Action *twin) {
  action->twin = COPY(decoding->decoder->arena, Action, twin, 1);
}

// Returns the index of the first source in the text.
static uint32_t take_results(const Decoding *decoding, Action *action) {
  const Term scc = term_of_register(CELL_SCC, 1);
  if (is_test(action->verb)) {
    bool named = decoding->statement->count > 2;
    action->flagging = FLAGS_NONZERO;
    action->flag = action->is_scalar ? scc
                   : named           ? lane_mask_at(decoding, 0)
                                     : term_of_mask(decoding, CELL_EXEC);
    return named;
  }
  action->result = statement_term(decoding->statement, 0, decoding->types.result);
  action->result.is_relative = has_form(decoding, FORM_RELATIVE_RESULT);
  if (has_form(decoding, FORM_CARRY_OUT)) {
    action->flagging = action->verb == VERB_DIVISION_SCALE ? FLAGS_NOTHING : FLAGS_CARRY;
    action->flag = action->is_scalar ? scc : lane_mask_at(decoding, 1);
    return action->is_scalar ? 1 : 2;
  }
  bool chooses = (action->verb == VERB_MINIMUM || action->verb == VERB_MAXIMUM) &&
                 !type_is_float(decoding->types.source);
  if (action->is_scalar && (chooses || has_form(decoding, FORM_SETS_SCC))) {
    action->flagging = chooses ? FLAGS_FIRST : FLAGS_NONZERO;
    action->flag = scc;
  }
  return 1;
}

static Type source_type(const Decoding *decoding, const Action *action, uint32_t number) {
  Types types = decoding->types;
  if (number == 1 && has_form(decoding, FORM_B_IS_INTEGER))
    return (Type){AS_SIGNED, (uint8_t)MINIMUM(types.source.bits, 32)};
  if (has_form(decoding, FORM_MIXED)) {
    bool is_half = statement_list(decoding->statement, "op_sel_hi", 1, 0) >> number & 1;
    return is_half ? (Type){types.source.encoding, 16} : (Type){AS_FLOAT, 32};
  }
  // The name of such an opcode gives the type of a pair's or a quad's parts.
  if (action->verb == VERB_SCRAMBLE && is_named(decoding, "*_PK* V_DOT* *SAD* *_U8 *8 *4"))
    return type_is_float(types.source) ? (Type){AS_FLOAT, 32} : WORD;
  return number == 2 && action->verb != VERB_SCRAMBLE ? types.result : types.source;
}

static void take_sources(const Decoding *decoding, Action *action, uint32_t first) {
  const Statement *statement = decoding->statement;
  Term *sources = action->sources;
  uint32_t count = 0;
  for (uint32_t i = first; i < statement->count && count < 3; i++, count++) {
    if (count == 1 && has_form(decoding, FORM_B_IS_PARAMETER))
      sources[count++] = term_of_constant(decoding->meaning->parameter);
    sources[count] = statement_term(statement, i, source_type(decoding, action, count));
  }
  Term *last = &sources[count - !!count];
  if (has_form(decoding, FORM_SHORT)) {
    last->width = 16;
    last->extends = last->type.encoding == AS_SIGNED;
  }
  if (has_form(decoding, FORM_ACCUMULATES) && count < 3)
    sources[count++] = action->result;
  if (has_form(decoding, FORM_ALWAYS))
    sources[0] = term_of_constant(0);
  action->carries = has_form(decoding, FORM_CARRY_IN);
  if (action->carries || action->verb == VERB_SELECT) {
    sources[2] = action->is_scalar ? term_of_register(CELL_SCC, 1)
                 : count == 3      ? lane_mask_at(decoding, first + 2)
                                   : term_of_mask(decoding, CELL_VCC);
    count = 3;
  }
  if (has_form(decoding, FORM_FIELD)) {
    sources[0].shift = (uint8_t)decoding->meaning->parameter;
    sources[0].width = sources[0].type.bits;
  }
  sources[0].is_relative = has_form(decoding, FORM_RELATIVE_SOURCE);
  action->source_count = (uint8_t)count;
}

static void select_half(Term *term, bool high) {
  if (term->type.bits == 16 && high && !term->keeps) {
    term->shift = 16;
    term->width = 16;
  }
}

// The bits of op_sel stand for the sources in the text, and then for the result.
static void apply_op_sel(const Decoding *decoding, Action *action, uint32_t written) {
  const Statement *statement = decoding->statement;
  uint32_t selected = statement_list(statement, "op_sel", 1, 0);
  for (uint32_t i = 0; i < MINIMUM(written, 3); i++)
    select_half(&action->sources[i], selected >> i & 1);
  Term *result = &action->result;
  if (has_form(decoding, FORM_PART)) {
    uint32_t bits = decoding->meaning->parameter;
    uint32_t part = bits == 16
                        ? selected >> written & 1
                        : (uint32_t)statement_number(statement, "byte_sel", selected >> 2 & 3);
    result->shift = result->keeps ? result->shift : (uint8_t)(part * bits % 32);
    result->type = (Type){AS_UNSIGNED, (uint8_t)bits};
  } else if (has_form(decoding, FORM_MIXED)) {
    result->shift = (uint8_t)decoding->meaning->parameter;
  } else {
    select_half(result, selected >> written & 1);
  }
  if (result->kind != TERM_VECTOR || result->type.bits >= 32)
    return;
  // On gfx9 the opcodes that have no op_sel clear the rest of the register.
  result->keeps = decoding->decoder->generation != WAITS_GFX9 ||
                  action->instruction->opcode->flags & (FLAG_OP_SEL | FLAG_VOP3P) ||
                  has_form(decoding, FORM_PART);
  result->width = result->keeps ? result->type.bits : 32;
}

static void select_field(const Statement *statement, const char *modifier, Term *term) {
  const char *field = statement_modifier(statement, modifier);
  if (!field || strlen(field) < strlen("BYTE_0") || starts_with(field, "DWORD"))
    return;
  term->width = *field == 'B' ? 8 : 16;
  term->shift = (uint8_t)((field[strlen("BYTE_")] - '0') * term->width & 31);
}

static void apply_sdwa(const Statement *statement, Action *action) {
  select_field(statement, "src0_sel", &action->sources[0]);
  select_field(statement, "src1_sel", &action->sources[1]);
  action->result.width = 32;
  select_field(statement, "dst_sel", &action->result);
  const char *unused = statement_modifier(statement, "dst_unused");
  action->result.keeps = unused && starts_with(unused, "UNUSED_PRESERVE");
  action->result.extends = unused && starts_with(unused, "UNUSED_SEXT");
}

static Dpp dpp_of(const Statement *statement) {
  static const struct {
    const char *name;
    Shuffle shuffle;
    int32_t amount; // 0 if the modifier gives it
  } table[] = {
      {"row_shl", SHUFFLE_ROW_LEFT, 0},        {"row_shr", SHUFFLE_ROW_RIGHT, 0},
      {"row_ror", SHUFFLE_ROW_ROTATE, 0},      {"row_xmask", SHUFFLE_ROW_XOR, 0},
      {"row_mirror", SHUFFLE_ROW_XOR, 15},     {"row_half_mirror", SHUFFLE_ROW_XOR, 7},
      {"row_share", SHUFFLE_ROW_SHARE, 0},     {"row_newbcast", SHUFFLE_ROW_SHARE, 0},
      {"row_bcast", SHUFFLE_ROW_BROADCAST, 0}, {"wave_shl", SHUFFLE_WAVE_SHIFT, 1},
      {"wave_shr", SHUFFLE_WAVE_SHIFT, -1},    {"wave_rol", SHUFFLE_WAVE_ROTATE, 1},
      {"wave_ror", SHUFFLE_WAVE_ROTATE, -1},
  };
  bool by_eight = statement_modifier(statement, "dpp8");
  Dpp dpp = {(int32_t)(by_eight ? statement_list(statement, "dpp8", 3, 0)
                                : statement_list(statement, "quad_perm", 2, 0)),
             by_eight ? SHUFFLE_EIGHT : SHUFFLE_QUAD,
             (uint8_t)statement_number(statement, "row_mask", 15),
             (uint8_t)statement_number(statement, "bank_mask", 15),
             by_eight || statement_modifier(statement, "bound_ctrl"),
             statement_number(statement, "fi", 0) != 0,
             false};
  for (size_t i = 0; i < COUNT_OF(table); i++) {
    if (!statement_modifier(statement, table[i].name))
      continue;
    dpp.shuffle = (uint8_t)table[i].shuffle;
    dpp.amount =
        table[i].amount ? table[i].amount : (int32_t)statement_number(statement, table[i].name, 0);
  }
  return dpp;
}

static Term half_of(Term term, bool high) {
  if (term.type.bits == 16) {
    term.shift = high ? 16 : 0;
    term.width = 16;
    term.keeps = true;
  } else if (term_is_register(&term)) {
    term.cell += high && term.count > 1;
    term.count = 1;
    term.width = 32;
  }
  return term;
}

static void split_packed(const Decoding *decoding, Action *action) {
  const Statement *statement = decoding->statement;
  uint32_t picks[] = {statement_list(statement, "op_sel", 1, 0),
                      statement_list(statement, "op_sel_hi", 1, 7)};
  uint32_t signs[] = {statement_list(statement, "neg_lo", 1, 0),
                      statement_list(statement, "neg_hi", 1, 0)};
  Action halves[] = {*action, *action};
  for (uint32_t high = 0; high < 2; high++) {
    halves[high].result = half_of(action->result, high);
    for (uint32_t i = 0; i < action->source_count; i++) {
      halves[high].sources[i] = half_of(action->sources[i], picks[high] >> i & 1);
      halves[high].sources[i].negated = signs[high] >> i & 1 && type_is_float(action->result.type);
    }
  }
  if (action->verb == VERB_MOVE) { // a half from each source
    halves[1].sources[0] = half_of(action->sources[1], picks[0] >> 1 & 1);
    halves[0].source_count = halves[1].source_count = 1;
  }
  *action = halves[0];
  add_twin(decoding, action, &halves[1]);
}

static void split_pack(const Decoding *decoding, Action *action) {
  uint32_t picks = statement_list(decoding->statement, "op_sel", 1, decoding->meaning->parameter);
  Action halves[] = {*action, *action};
  for (uint32_t high = 0; high < 2; high++) {
    halves[high].result.type.bits = 16;
    halves[high].result = half_of(halves[high].result, high);
    halves[high].sources[0] = action->sources[high];
    select_half(halves[high].sources, picks >> high & 1);
    halves[high].source_count = 1;
  }
  *action = halves[0];
  add_twin(decoding, action, &halves[1]);
}

// The instructions that also write a second register, with a copy or with the same result.
static void add_second_result(const Decoding *decoding, Action *action) {
  Action twin = *action;
  Term exec = term_of_register(CELL_EXEC, MAXIMUM(action->result.count, 1));
  if (has_form(decoding, FORM_SWAPS)) {
    twin.result = action->sources[0];
    twin.sources[0] = action->result;
  } else if (is_named(decoding, "*_SAVEEXEC_* *_WREXEC_*")) {
    bool saves = is_named(decoding, "*_SAVEEXEC_*");
    exec.negated = has_form(decoding, FORM_NOT_B);
    action->sources[1] = twin.sources[1] = exec;
    action->source_count = twin.source_count = 2;
    exec.negated = false;
    twin.result = exec;
    if (saves)
      *action = (Action){action->instruction, .verb = VERB_MOVE,        .source_count = 1,
                         .is_scalar = true,   .result = action->result, .sources = {exec}};
  } else if (is_named(decoding, "V_CMPX_*") && decoding->statement->count > 2) {
    twin.flag = term_of_mask(decoding, CELL_EXEC);
  } else {
    return;
  }
  add_twin(decoding, action, &twin);
}

static void order_sources(const Decoding *decoding, Action *action) {
  Term *sources = action->sources, first = sources[0];
  if (has_form(decoding, FORM_REVERSED)) {
    sources[0] = sources[1];
    sources[1] = first;
  }
  sources[0].negated |= has_form(decoding, FORM_NOT_A);
  sources[1].negated |= has_form(decoding, FORM_NOT_B);
}

// A sign modifier on an operand that is typed as bits, as those of v_cndmask_b32 are, is a float's.
static void type_signed_sources(Action *action) {
  for (uint32_t i = 0; i < action->source_count; i++)
    if ((action->sources[i].negated || action->sources[i].absolute) &&
        !type_is_float(action->sources[i].type))
      action->sources[i].type.encoding = AS_FLOAT;
}

static uint32_t parameter_of(const Decoding *decoding, Verb verb) {
  const Statement *statement = decoding->statement;
  if (verb == VERB_COMPARE)
    return meaning_relation(statement->mnemonic, decoding->types.source);
  if (verb == VERB_TRUTH_TABLE)
    return (uint32_t)statement_number(statement, "bitop3", 0);
  return verb == VERB_SCRAMBLE ? statement_hash(statement) : decoding->meaning->parameter;
}

void decode_arithmetic(const Decoding *decoding, Action *action) {
  const Statement *statement = decoding->statement;
  uint32_t flags = action->instruction->opcode->flags, first = take_results(decoding, action);
  action->parameter = parameter_of(decoding, action->verb);
  action->inverts = has_form(decoding, FORM_NOT_RESULT);
  action->truncates = has_form(decoding, FORM_TRUNCATES);
  action->clamps = statement_modifier(statement, "clamp");
  action->exponent = (int8_t)(statement_number(statement, "mul", 0) / 2 -
                              statement_number(statement, "div", 0) / 2);
  take_sources(decoding, action, first);
  type_signed_sources(action);
  if (action->verb == VERB_SCRAMBLE && !has_form(decoding, FORM_PART) &&
      is_named(decoding, "*_PK* *SAD*"))
    action->result.type = (Type){AS_UNSIGNED, action->result.width};
  if (flags & FLAG_DPP)
    action->dpp = dpp_of(statement);
  if (has_form(decoding, FORM_PACKS)) {
    split_pack(decoding, action);
  } else if (starts_with(statement->mnemonic, "V_PK_") && action->verb != VERB_SCRAMBLE) {
    split_packed(decoding, action);
    order_sources(decoding, action);
    order_sources(decoding, (Action *)action->twin);
  } else {
    apply_op_sel(decoding, action, statement->count - MINIMUM(first, statement->count));
    if (flags & FLAG_SDWA)
      apply_sdwa(statement, action);
    order_sources(decoding, action);
    action->dpp.shuffles_b = has_form(decoding, FORM_REVERSED);
    add_second_result(decoding, action);
  }
}
