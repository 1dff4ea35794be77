// A file's instructions and labels in one run, before they are cut into functions and blocks.
#ifndef IGLP_LOAD_ASSEMBLY_LISTING_H
#define IGLP_LOAD_ASSEMBLY_LISTING_H

#include "load/assembly/decode.h"

typedef struct Label {
  const char *name;
  uint32_t position; // of the entry below it; NONE if it labels no code
  uint32_t line;
  bool temporary;   // as .L names are, which objects do not keep
  bool is_function; // by its declared type
  bool is_named;    // by an instruction
  bool is_stored;   // by data, a relocation or another symbol
  bool is_exported;
  uint32_t meaning; // of an alias: the label that it stands for, plus 1
} Label;

typedef struct Entry {
  Instruction instruction; // first, so that a slot leads back to its entry
  Origin origin;
  uint32_t label;  // that a direct branch goes to, or NONE
  uint32_t serial; // as in Assembly.serials
  bool starts_section;
  bool is_zero; // as a linker's padding is, which on gfx9 decodes as an instruction
} Entry;

typedef LIST(Entry) EntryList;

// An entry's operand names a label, alone or in an expression.
typedef struct Mention {
  uint32_t entry, label;
} Mention;

typedef struct KernelFact {
  const char *kernel;
  size_t field; // offset in Function
  uint32_t value;
} KernelFact;

typedef struct Listing {
  Arena *arena; // temporary
  EntryList entries;
  LIST(Label) labels;
  LIST(Mention) mentions; // in the entries' order
  HintList hints;
  LIST(KernelFact) facts;
  bool may_be_empty;
} Listing;

// Whether it is past the limit, which listing_finish reports.
bool listing_is_full(const Listing *listing);

// Keeps a figure of a kernel's descriptor or metadata, if it is one that Function holds.
void listing_add_fact(Listing *listing, const char *kernel, const char *key, uint64_t value);

// Makes the assembly's functions, and their origins if it has text.
bool listing_finish(Listing *listing, const Decoder *decoder, Assembly *assembly,
                    Diagnostics *diagnostics);

#endif
