// What the decoders of arithmetic and of memory accesses share.
#ifndef IGLP_ISA_SEMANTICS_DECODING_H
#define IGLP_ISA_SEMANTICS_DECODING_H

#include "isa/semantics/meanings.h"
#include "isa/semantics/statement.h"

typedef struct Decoding {
  const ActionDecoder *decoder;
  const Statement *statement;
  const Meaning *meaning;
  Types types;
} Decoding;

// Each fills in an action that has its instruction and its row's verbs.
void decode_arithmetic(const Decoding *decoding, Action *action);
void decode_access(const Decoding *decoding, Action *action);

static inline Term term_of_mask(const Decoding *decoding, uint32_t cell) {
  return term_of_register(cell, decoding->decoder->wave_size / 32);
}

#endif
