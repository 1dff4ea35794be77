// What the steps that compare two assembled files share.
#ifndef IGLP_VERIFY_FILES_FILES_H
#define IGLP_VERIFY_FILES_FILES_H

#include "program/image.h"
#include "verify/comparison/comparison.h"

typedef struct Files {
  Arena *arena, *scratch;
  const Image *images[SIDE_COUNT];
  uint32_t *functions, *sections; // by the original's: the changed file's, or NONE
  bool *compared, *unchanged;     // by section of the original: whether its bytes are the same
  // By function and instruction.
  const Slot ***slots[SIDE_COUNT]; // NULL for data and hints
  uint32_t **homes[SIDE_COUNT];    // the section
  uint8_t **roles[SIDE_COUNT];     // sets of AddressRole
  // By function of the original: each block's place in the changed one, or NULL where all are as
  // they were.
  const uint32_t **blocks;
  LIST(Address) renamed; // the original's descriptors of the kernels that may have more registers
  DifferenceList differences;
  uint32_t objections; // to the file as a whole
} Files;

// `function` and `instruction` are the changed file's, and may be NONE and NULL.
void files_object(Files *files, uint32_t function, const Instruction *instruction, bool is_proved,
                  const char *format, ...) PRINTF_LIKE(5);

// Whether code, or data, does the same from the two addresses on.
bool files_same_place(const Files *files, Address old, Address new);
// Whether two relocations give the same place, each `lead` bytes before the one that it names.
bool files_same_target(const Files *files, const Relocation *old, const Relocation *new,
                       uint64_t old_lead, uint64_t new_lead);

// The bytes between a slot and the one before it, without the padding at either end.
typedef struct Gap {
  uint64_t begin, end;
} Gap;

Gap files_gap_above(const Image *image, const Section *section, uint32_t slot);

// Fills in the slots, homes and roles.
void files_index_code(Files *files, Side side);
// Compares the encodings, relocations and addresses of an original function's instructions with
// those of their partners. `is_renamed` is as in Comparison.
void files_check_code(Files *files, uint32_t function, const uint32_t *partners,
                      const bool *is_renamed);
// Of a changed function's block that ends in a branch: whether its bytes lead to the start of
// `target`.
bool files_branches_to(const Files *files, uint32_t function, uint32_t block, uint32_t target);

// Lets an original kernel's partner declare more registers. With `judges`, it must declare all that
// it names, and lose no wave.
void files_check_allotment(Files *files, const Machine *machine, uint32_t function, bool judges);
// Whether that explains these changed bits of a byte, a symbol's value, or a section of notes.
bool files_may_differ(const Files *files, Address old, uint8_t bits);
bool files_may_count_more(const Files *files, const Symbol *old, const Symbol *new);
bool files_metadata_counts_more(const Files *files, const Section *was, const Section *is);

// Fills in the sections.
void files_pair_sections(Files *files);
// Compares all that is no instruction.
void files_check_data(Files *files);
void files_check_symbols(Files *files);

#endif
