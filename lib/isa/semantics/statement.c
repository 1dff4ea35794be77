#include "isa/semantics/statement.h"

#include "support/text.h"

#include <ctype.h>
#include <stdlib.h>

Term term_of_register(uint32_t cell, uint32_t count) {
  uint8_t bits = count > 1 ? 64 : 32;
  return (Term){.kind = cell < CELL_SGPR ? TERM_VECTOR : TERM_SCALAR,
                .cell = (uint16_t)cell,
                .count = (uint8_t)count,
                .width = bits,
                .type.bits = bits};
}

Term term_of_constant(uint64_t value) {
  return (Term){.kind = TERM_CONSTANT, .value = value, .width = 64, .type.bits = 64};
}

static bool is_word(const char *text, size_t length, const char *word) {
  return strlen(word) == length && memcmp(text, word, length) == 0;
}

static bool read_name(const char *text, size_t length, uint32_t wave_size, Term *term) {
  static const struct {
    const char *name;
    uint8_t kind, count; // a count of 0 is that of a lane mask
    uint64_t value;      // or a cell
  } names[] = {
      {"off", TERM_NONE, 0, 0},
      {"null", TERM_NONE, 0, 0},
      {"vcc", TERM_SCALAR, 2, CELL_VCC},
      {"vcc_lo", TERM_SCALAR, 1, CELL_VCC},
      {"vcc_hi", TERM_SCALAR, 1, CELL_VCC + 1},
      {"exec", TERM_SCALAR, 2, CELL_EXEC},
      {"exec_lo", TERM_SCALAR, 1, CELL_EXEC},
      {"exec_hi", TERM_SCALAR, 1, CELL_EXEC + 1},
      {"m0", TERM_SCALAR, 1, CELL_M0},
      {"scc", TERM_SCALAR, 1, CELL_SCC},
      {"flat_scratch", TERM_SCALAR, 2, CELL_FLAT_SCRATCH},
      {"flat_scratch_lo", TERM_SCALAR, 1, CELL_FLAT_SCRATCH},
      {"flat_scratch_hi", TERM_SCALAR, 1, CELL_FLAT_SCRATCH + 1},
      {"vccz", TERM_IS_ZERO, 0, CELL_VCC},
      {"execz", TERM_IS_ZERO, 0, CELL_EXEC},
      {"shared_base", TERM_CONSTANT, 0, (uint64_t)APERTURE_LDS << 32},
      {"shared_limit", TERM_CONSTANT, 0, (uint64_t)APERTURE_LDS << 32 | UINT32_MAX},
      {"private_base", TERM_CONSTANT, 0, (uint64_t)APERTURE_SCRATCH << 32},
      {"private_limit", TERM_CONSTANT, 0, (uint64_t)APERTURE_SCRATCH << 32 | UINT32_MAX},
      {"flat_scratch_base_lo", TERM_CONSTANT, 0, (uint64_t)APERTURE_SCRATCH << 32},
      {"flat_scratch_base_hi", TERM_CONSTANT, 0, APERTURE_SCRATCH},
  };
  size_t prefix = starts_with(text, "src_") ? strlen("src_") : 0;
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    if (!is_word(text + prefix, length - prefix, names[i].name))
      continue;
    *term = names[i].kind == TERM_SCALAR || names[i].kind == TERM_IS_ZERO
                ? term_of_register((uint32_t)names[i].value,
                                   names[i].count ? names[i].count : wave_size / 32)
                : term_of_constant(names[i].value);
    term->kind = names[i].kind;
    return true;
  }
  return false;
}

// Such as v3, v3.h or s[4:7].
static bool read_register(const char *text, size_t length, Term *term) {
  static const struct {
    const char *prefix;
    uint32_t first, end;
  } files[] = {{"v", CELL_VGPR, CELL_AGPR},
               {"a", CELL_AGPR, CELL_SGPR},
               {"s", CELL_SGPR, CELL_VCC},
               {"ttmp", CELL_TTMP, CELL_M0}};
  for (size_t i = 0; i < COUNT_OF(files); i++) {
    if (!starts_with(text, files[i].prefix))
      continue;
    const char *number = text + strlen(files[i].prefix);
    bool is_range = *number == '[';
    if (!isdigit((unsigned char)number[is_range]))
      return false;
    char *end;
    unsigned long first = strtoul(number + is_range, &end, 10);
    unsigned long last = is_range && *end == ':' ? strtoul(end + 1, &end, 10) : first;
    end += is_range && *end == ']';
    bool is_half = *end == '.' && (end[1] == 'l' || end[1] == 'h');
    if (end + (is_half ? 2 : 0) != text + length || last - first >= 32 || first > last ||
        last >= files[i].end - files[i].first)
      return false;
    *term = term_of_register(files[i].first + (uint32_t)first, (uint32_t)(last - first) + 1);
    if (is_half) {
      term->shift = end[1] == 'h' ? 16 : 0;
      term->width = 16;
      term->keeps = true;
    }
    return true;
  }
  return false;
}

static bool read_number(const char *text, size_t length, Written *written) {
  if (!isdigit((unsigned char)text[*text == '-']))
    return false;
  char *end;
  written->term = term_of_constant(strtoull(text, &end, 0));
  written->is_real = *end == '.';
  if (written->is_real) { // strtod would follow the host's locale
    double fraction = 0, unit = 1;
    for (end++; isdigit((unsigned char)*end); end++)
      fraction += (*end - '0') * (unit /= 10);
    written->real = (double)(int64_t)written->term.value + (*text == '-' ? -fraction : fraction);
  }
  return end == text + length;
}

static bool unwrap(const char **text, size_t *length, const char *opening, char closing) {
  size_t own = strlen(opening);
  if (*length <= own + 1 || !starts_with(*text, opening) || (*text)[*length - 1] != closing)
    return false;
  *text += own;
  *length -= own + 1;
  return true;
}

// False for a modifier or a symbol.
static bool read_operand(const char *text, size_t length, uint32_t wave_size, Written *written) {
  bool minus = *text == '-' && !isdigit((unsigned char)text[1]);
  text += minus;
  length -= minus;
  bool negated = minus || unwrap(&text, &length, "neg(", ')');
  bool absolute = unwrap(&text, &length, "|", '|') || unwrap(&text, &length, "abs(", ')');
  bool extends = unwrap(&text, &length, "sext(", ')');
  if (!unwrap(&text, &length, "lit(", ')'))
    unwrap(&text, &length, "lit64(", ')');
  if (!read_register(text, length, &written->term) && !read_number(text, length, written) &&
      !read_name(text, length, wave_size, &written->term))
    return false;
  written->term.negated = negated;
  written->term.absolute = absolute;
  written->term.extends = extends;
  return true;
}

static const char *read_mnemonic(const char *text, char *mnemonic) {
  static const char *const encodings[] = {"_DPP", "_SDWA", "_E32", "_E64"};
  size_t whole = strcspn(text, " \t"), length = 0;
  for (size_t i = 0; i < whole && length < STATEMENT_MOST_LETTERS; i++) {
    i += i == 1 && starts_with(text, "v_dual_") ? strlen("_dual") : 0;
    mnemonic[length++] = (char)toupper((unsigned char)text[i]);
  }
  for (size_t i = 0; i < COUNT_OF(encodings); i++) {
    size_t own = strlen(encodings[i]);
    if (length > own && strcmp(mnemonic + length - own, encodings[i]) == 0)
      mnemonic[length -= own] = '\0';
  }
  return text + whole;
}

// The length of the operand at `text`, whose brackets may hold commas and spaces.
static size_t operand_length(const char *text) {
  size_t length = 0;
  for (int depth = 0; text[length] && (depth > 0 || !strchr(", \t", text[length])); length++)
    depth +=
        (text[length] == '(' || text[length] == '[') - (text[length] == ')' || text[length] == ']');
  return length;
}

Statement statement_parse(const char *text, uint32_t wave_size) {
  Statement statement = {0};
  text = read_mnemonic(text, statement.mnemonic);
  for (bool more = true; more && statement.count < STATEMENT_MOST_TERMS;) {
    text += strspn(text, " \t");
    size_t length = operand_length(text);
    Written *written = &statement.operands[statement.count];
    if (!length || !read_operand(text, length, wave_size, written)) {
      if (!statement.count && text[length] != ',')
        break;
      *written = (Written){.term = term_of_constant(0)};
      written->term.kind = TERM_SYMBOL;
    }
    statement.count++;
    text += length;
    if (starts_with(text, " /*") && strstr(text, "*/")) // the register that a bank makes of it
      text = strstr(text, "*/") + 2;
    more = *text == ',';
    text += more;
  }
  const char *second = strstr(text, ":: ");
  statement.second = second ? second + strlen(":: ") : NULL;
  statement.modifiers = second ? "" : text;
  return statement;
}

const char *statement_modifier(const Statement *statement, const char *name) {
  size_t length = strlen(name);
  for (const char *at = statement->modifiers; (at = strstr(at, name)); at += length) {
    if (at > statement->modifiers && at[-1] != ' ')
      continue;
    if (at[length] == ':')
      return at + length + 1;
    if (at[length] == ' ' || !at[length])
      return "";
  }
  return NULL;
}

int64_t statement_number(const Statement *statement, const char *name, int64_t otherwise) {
  const char *value = statement_modifier(statement, name);
  return value ? strtoll(value, NULL, 0) : otherwise;
}

uint32_t statement_list(const Statement *statement, const char *name, uint32_t bits,
                        uint32_t otherwise) {
  const char *at = statement_modifier(statement, name);
  if (!at)
    return otherwise;
  uint32_t list = 0;
  for (uint32_t shift = 0; shift < 32 && (*at == '[' || *at == ',') && at[1]; shift += bits) {
    list |= (uint32_t)(at[1] - '0') << shift;
    at += 2;
  }
  return list;
}

// An inline constant is a normal number in each type.
static uint64_t bits_of(double real, Type type) {
  uint64_t wide;
  memcpy(&wide, &real, sizeof(wide));
  float rounded = (float)real;
  uint32_t single;
  memcpy(&single, &rounded, sizeof(single));
  if (type.bits == 64)
    return wide;
  if (type.bits != 16 || !type_is_float(type) || !single)
    return single;
  if (type.encoding == AS_BFLOAT)
    return single >> 16;
  return (single >> 16 & 0x8000) | (((single & INT32_MAX) >> 13) - ((127 - 15) << 10));
}

Term statement_term(const Statement *statement, uint32_t index, Type type) {
  Written written = index < statement->count ? statement->operands[index] : (Written){0};
  Term term = written.term;
  term.type = type;
  if (!term_is_register(&term))
    term.width = 64;
  // An integer literal has 32 bits. They are the high ones of a double.
  bool is_literal = term.kind == TERM_CONSTANT && term.value > 64 && term.value <= UINT32_MAX;
  if (written.is_real)
    term.value = bits_of(written.real, type);
  else if (is_literal && type.bits == 64 && type.encoding == AS_FLOAT)
    term.value <<= 32;
  else if (is_literal && type.bits == 64 && type.encoding == AS_SIGNED)
    term.value = (uint64_t)(int32_t)term.value;
  return term;
}

uint32_t statement_hash(const Statement *statement) {
  const char *parts[] = {statement->mnemonic, statement->modifiers};
  uint32_t hash = 0;
  for (size_t i = 0; i < COUNT_OF(parts); i++)
    for (const char *at = parts[i]; *at; at++)
      hash = hash * 16777619 ^ (unsigned char)*at;
  return hash;
}
