// The vocabulary that the reader and the writer of .dag text share.
#ifndef IGLP_DAG_TEXT_WORDS_H
#define IGLP_DAG_TEXT_WORDS_H

#include "dag/region.h"

// Each table ends with a NULL name.
typedef struct Keyword {
  const char *name;
  uint32_t value;
} Keyword;

extern const Keyword text_traits[], text_operand_flags[], text_operand_roles[],
    text_instruction_flags[], text_counters[], text_edge_kinds[], text_hints[], text_files[];

// NULL if there is none.
const Keyword *keyword_by_name(const Keyword *table, const char *name);
const char *keyword_name(const Keyword *table, uint32_t value);

// Physical registers. The last bank holds every cell, so that none lacks a name.
typedef struct Bank {
  const char *name;
  uint32_t cell, count;
} Bank;

extern const Bank text_banks[];

#endif
