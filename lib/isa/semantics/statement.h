// An instruction's text, as LLVM prints it, cut into its mnemonic, operands and modifiers.
#ifndef IGLP_ISA_SEMANTICS_STATEMENT_H
#define IGLP_ISA_SEMANTICS_STATEMENT_H

#include "isa/semantics/action.h"

enum { STATEMENT_MOST_TERMS = 8, STATEMENT_MOST_LETTERS = 63 };

// An operand whose type is not yet known.
typedef struct Written {
  Term term;
  bool is_real; // an inline constant such as 0.5, whose bits depend on the type
  double real;
} Written;

typedef struct Statement {
  char mnemonic[STATEMENT_MOST_LETTERS + 1]; // in upper case, without _e32 and the like
  uint32_t count;
  Written operands[STATEMENT_MOST_TERMS];
  const char *modifiers; // the rest of the text
  const char *second;    // what follows the "::" of a dual instruction, or NULL
} Statement;

Statement statement_parse(const char *text, uint32_t wave_size);

// What follows "name:" among the modifiers, or "" for a bare name. NULL if it is not there.
const char *statement_modifier(const Statement *statement, const char *name);
int64_t statement_number(const Statement *statement, const char *name, int64_t otherwise);
// A list such as op_sel:[1,0], with `bits` for each item, the first lowest.
uint32_t statement_list(const Statement *statement, const char *name, uint32_t bits,
                        uint32_t otherwise);

// Operand `index` as a term of that type. One that is not there reads as 0.
Term statement_term(const Statement *statement, uint32_t index, Type type);

// Of the mnemonic and the modifiers.
uint32_t statement_hash(const Statement *statement);

Term term_of_register(uint32_t cell, uint32_t count);
Term term_of_constant(uint64_t value);

#endif
