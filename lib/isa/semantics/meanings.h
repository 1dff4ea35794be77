// The table of what each mnemonic does.
#ifndef IGLP_ISA_SEMANTICS_MEANINGS_H
#define IGLP_ISA_SEMANTICS_MEANINGS_H

#include "isa/semantics/action.h"

// How the operands in the text become an action's.
typedef enum Form {
  FORM_REVERSED = 1 << 0,    // a and b change places
  FORM_ACCUMULATES = 1 << 1, // the result's old value is the last source
  FORM_SHORT = 1 << 2,       // the constant has 16 bits
  FORM_CARRY_OUT = 1 << 3,
  FORM_CARRY_IN = 1 << 4,
  FORM_NOT_A = 1 << 5,
  FORM_NOT_B = 1 << 6,
  FORM_NOT_RESULT = 1 << 7,
  FORM_SETS_SCC = 1 << 8,
  FORM_B_IS_PARAMETER = 1 << 9, // and the text's second source is c
  FORM_B_IS_INTEGER = 1 << 10,
  FORM_PACKS = 1 << 11, // a goes to the result's low half, and b to its high half
  FORM_MIXED = 1 << 12, // op_sel_hi says which sources have 16 bits
  FORM_FIELD = 1 << 13, // `parameter` is the first bit of a narrow source
  FORM_PART = 1 << 14,  // op_sel picks the `parameter` bits of the result that it writes
  FORM_SWAPS = 1 << 15,
  FORM_TRUNCATES = 1 << 16,
  FORM_RELATIVE_SOURCE = 1 << 17,
  FORM_RELATIVE_RESULT = 1 << 18,
  FORM_ON_VCC = 1 << 19, // a branch's condition; otherwise it is SCC
  FORM_ON_EXEC = 1 << 20,
  FORM_ALWAYS = 1 << 21,
} Form;

typedef struct Meaning {
  const char *patterns;
  Verb verb, then;
  uint32_t form, parameter;
} Meaning;

// The last row matches all, and is a scramble.
const Meaning *meaning_find(ActionDecoder *decoder, const char *mnemonic);

// The types in a mnemonic, such as the two of V_CVT_F32_I32. Where it has one, they are the same.
typedef struct Types {
  Type result, source;
} Types;

Types meaning_types(const char *mnemonic);

// The outcomes for which a comparison holds.
uint32_t meaning_relation(const char *mnemonic, Type type);

#endif
