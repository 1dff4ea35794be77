// Opcodes of which only a name is known: those in inline assembly and in written regions.
#include "isa/opcode.h"

#include "support/text.h"

#include <ctype.h>
#include <stdlib.h>

#define MEMORY (TRAIT_LOADS | TRAIT_STORES)

// The first prefix that fits decides.
static const struct {
  const char *prefix;
  uint32_t flags, traits;
} families[] = {
    {"V_MFMA", FLAG_VALU | FLAG_MAI, 0},
    {"V_SMFMAC", FLAG_VALU | FLAG_MAI, 0},
    {"V_WMMA", FLAG_VALU | FLAG_WMMA, 0},
    {"V_SWMMAC", FLAG_VALU | FLAG_SWMMAC, 0},
    {"V_PK_", FLAG_VALU | FLAG_VOP3P, 0},
    {"V_", FLAG_VALU, 0},
    {"DS_BPERMUTE", FLAG_DS, 0},
    {"DS_PERMUTE", FLAG_DS, 0},
    {"DS_SWIZZLE", FLAG_DS, 0},
    {"DS_", FLAG_DS, MEMORY},
    {"BUFFER_", FLAG_MUBUF, MEMORY},
    {"TBUFFER_", FLAG_MTBUF, MEMORY},
    {"GLOBAL_", FLAG_FLAT | FLAG_GLOBAL, MEMORY},
    {"CLUSTER_", FLAG_FLAT | FLAG_GLOBAL, MEMORY},
    {"SCRATCH_", FLAG_FLAT | FLAG_SCRATCH, MEMORY},
    {"FLAT_", FLAG_FLAT, MEMORY},
    {"S_LOAD", FLAG_SMRD, MEMORY},
    {"S_BUFFER_", FLAG_SMRD, MEMORY},
    {"S_STORE", FLAG_SMRD, MEMORY},
    {"S_SCRATCH_", FLAG_SMRD, MEMORY},
    {"S_ATOMIC_", FLAG_SMRD, MEMORY},
    {"S_DCACHE_", FLAG_SMRD, TRAIT_SIDE_EFFECTS},
    {"S_BRANCH", FLAG_SALU, TRAIT_BRANCH | TRAIT_NO_FALL_THROUGH},
    {"S_CBRANCH", FLAG_SALU, TRAIT_BRANCH},
    {"S_ENDPGM", FLAG_SALU, TRAIT_NO_FALL_THROUGH},
    {"S_BARRIER", FLAG_SALU, TRAIT_SIDE_EFFECTS},
    {"S_WAIT", FLAG_SALU, TRAIT_SIDE_EFFECTS},
    {"S_SET", FLAG_SALU, TRAIT_SIDE_EFFECTS},
    {"S_SENDMSG", FLAG_SALU, TRAIT_SIDE_EFFECTS},
    {"S_SLEEP", FLAG_SALU, TRAIT_SIDE_EFFECTS},
    {"S_MEM", FLAG_SMRD, TRAIT_SIDE_EFFECTS},
    {"S_", FLAG_SALU, 0},
    {"ATOMIC_FENCE", FLAG_SALU, TRAIT_SIDE_EFFECTS},
    {"SCHED_BARRIER", 0, TRAIT_META},
    {"IMPLICIT_DEF", 0, TRAIT_META},
    {"KILL", 0, TRAIT_META},
};

// An access that its name calls neither a load nor a store may be both, as atomics are.
static uint32_t access_traits(const char *name) {
  if (strstr(name, "_LDS"))
    return MEMORY;
  if (strstr(name, "_LOAD") || strstr(name, "_READ"))
    return TRAIT_LOADS;
  bool exchanges = strstr(name, "_RTN") != NULL;
  return !exchanges && (strstr(name, "_STORE") || strstr(name, "_WRITE")) ? TRAIT_STORES : MEMORY;
}

const Opcode *opcode_from_name(OpcodeTable *table, const char *name, size_t length) {
  char spelled[128] = {0};
  // LLVM's names start in upper case, and their suffixes are meant to stay in lower case.
  bool mnemonic = length && islower((unsigned char)name[0]);
  for (size_t i = 0; i < MINIMUM(length, sizeof(spelled) - 1); i++)
    spelled[i] = (char)(mnemonic ? toupper((unsigned char)name[i]) : name[i]);
  const Opcode *known = opcode_find(table, spelled);
  if (known)
    return known;
  for (size_t i = 0; i < COUNT_OF(families); i++)
    if (starts_with(spelled, families[i].prefix))
      return opcode_add(table, spelled, families[i].flags,
                        families[i].traits == MEMORY ? access_traits(spelled) : families[i].traits);
  return opcode_add(table, spelled, 0, 0);
}

const Opcode *opcode_for(OpcodeTable *table, Operation operation) {
  return opcode_from_name(table, operation_name(operation), strlen(operation_name(operation)));
}

static bool is_name_character(char c) { return isalnum((unsigned char)c) || c == '_'; }

const char *inline_asm_statement(const char *line) {
  for (const char *last = NULL; line != last;) {
    last = line;
    line += strspn(line, " \t\r");
    const char *close = starts_with(line, "/*") ? strstr(line + 2, "*/") : NULL;
    // A label may hold colons of its own, as in loop${:uid}.
    size_t label = strcspn(line, " \t\r\n;/");
    while (label && line[label - 1] != ':')
      label--;
    line = close ? close + 2 : line + label;
  }
  return line;
}

// The opcode of one statement, or NULL if it is no instruction.
static const Opcode *statement_opcode(OpcodeTable *table, const char *statement) {
  char *text = arena_string(table->arena, statement, strcspn(statement, "\n;/"));
  for (char *c = text; *c; c++)
    *c = (char)(*c == '\t' || *c == ',' ? ' ' : tolower((unsigned char)*c));
  int length = 0;
  while (is_name_character(text[length]))
    length++;
  if (!length)
    return NULL;
  // A buffer load becomes LDS-DMA by a modifier.
  const char *suffix = starts_with(text, "buffer_load") && strstr(text, " lds") ? "_lds" : "";
  const char *name = arena_format(table->arena, "%.*s%s", length, text, suffix);
  return opcode_from_name(table, name, strlen(name));
}

const Opcode *opcode_from_inline_asm(OpcodeTable *table, const char *source, uint32_t traits) {
  Opcode *opcode = opcode_add(table, "INLINEASM", 0, traits);
  for (const char *line = source; *line; line += *line == '\n') {
    line = inline_asm_statement(line);
    const Opcode *part = statement_opcode(table, line);
    if (part) {
      APPEND(table->arena, &opcode->parts, part);
      opcode->flags |= part->flags;
      opcode->llvm_flags |= part->llvm_flags;
      opcode->traits |= part->traits & ~(TRAIT_META | TRAIT_PADDING | TRAIT_BRANCH |
                                         TRAIT_NO_FALL_THROUGH | TRAIT_ACCUMULATOR_MOVE);
    }
    line += strcspn(line, "\n");
  }
  const Opcode *principal = opcode_principal(opcode);
  opcode->kind = opcode->parts.count ? principal->kind : KIND_NONE;
  opcode->classes = principal->classes;
  return opcode;
}

// The sparse forms, smfmac and swmmac, have these in their names too.
bool text_names_matrix_work(const char *text) {
  return strstr(text, "mfma") || strstr(text, "wmma") || strstr(text, "V_MFMA") ||
         strstr(text, "V_SMFMAC") || strstr(text, "V_WMMA") || strstr(text, "V_SWMMAC");
}

uint32_t line_unassemblable_word(const char *line, bool from_gfx11) {
  static const char start[] = "v_readfirstlane_b32 m0, v";
  enum { VOP1_READFIRSTLANE = 0x7E000400, DESTINATION_SHIFT = 17, FIRST_VGPR = 256, VGPRS = 256 };
  line += strspn(line, " \t");
  if (!starts_with(line, start) || !isdigit((unsigned char)line[strlen(start)]))
    return 0;
  char *end;
  unsigned long source = strtoul(line + strlen(start), &end, 10);
  uint32_t m0 = from_gfx11 ? 125 : 124;
  if (source >= VGPRS || !strchr(";\r\n", end[strspn(end, " \t")]))
    return 0;
  return VOP1_READFIRSTLANE | m0 << DESTINATION_SHIFT | (FIRST_VGPR + (uint32_t)source);
}
