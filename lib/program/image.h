// What an assembler or a linker made of a file: its sections, symbols and relocations, and where
// its instructions lie.
#ifndef IGLP_PROGRAM_IMAGE_H
#define IGLP_PROGRAM_IMAGE_H

#include "program/function.h"
#include "program/symbol.h"

typedef struct Relocation {
  uint64_t offset;
  uint32_t type;
  Symbol symbol;
  int64_t addend;
  // In data, the field of a relative relocation counts from a base that the file does not name. It
  // is taken to be one of these many bytes above the field.
  uint64_t leads[2];
} Relocation;

// An instruction's place in its section.
typedef struct Slot {
  const Instruction *instruction;
  uint64_t offset;
  uint32_t size;
  uint32_t function, block;
} Slot;

typedef struct Section {
  const char *name;
  uint8_t *bytes; // NULL if the file holds none
  uint64_t size, address, flags, alignment, file_offset;
  bool is_code;
  bool is_inert;                // debug information, comments and the linker's own tables
  LIST(Relocation) relocations; // by offset
  LIST(Slot) slots;             // by offset
} Section;

typedef struct Argument {
  const char *name, *kind; // the metadata's .name and .value_kind, or ""
  uint32_t offset, size;
} Argument;

// What the metadata says of a kernel's launch.
typedef struct Signature {
  const char *kernel;
  uint32_t required_shape[3]; // of its workgroups; zeros if any will do
  LIST(Argument) arguments;
} Signature;

typedef struct Image {
  const char *path;
  const char *bytes; // of the whole file
  size_t size;
  uint32_t flags, abi; // of the ELF header
  bool is_linked;
  LIST(Section) sections;
  LIST(Symbol) symbols;
  LIST(Signature) signatures;
  FunctionList functions;
} Image;

typedef struct Address {
  uint32_t section; // NONE if it is in none
  uint64_t offset;
} Address;

// The place of some bytes.
typedef struct Extent {
  uint32_t section, size;
  uint64_t offset;
} Extent;

typedef LIST(Extent) ExtentList;

// Offsets in a kernel descriptor.
enum {
  DESCRIPTOR_LDS = 0,
  DESCRIPTOR_SCRATCH = 4,
  DESCRIPTOR_ENTRY = 16,
  DESCRIPTOR_RESOURCES_1 = 48,
  DESCRIPTOR_RESOURCES_2 = 52,
  DESCRIPTOR_PROPERTIES = 56,
  DESCRIPTOR_PRELOAD = 58,
  DESCRIPTOR_SIZE = 64
};

// The section that holds the kernel descriptor which the symbol names; NULL if it names none.
Section *image_descriptor_section(const Image *image, const Symbol *symbol);

// Whether the field holds a distance from its own address.
bool relocation_is_relative(const Relocation *relocation);

// Whether the file has all those bytes.
bool image_holds(const Image *image, Extent extent);

// Subsections are not laid out in the text's order.
void image_sort_slots(Image *image);

// The first that starts at the offset or after it, or their count.
uint32_t section_slot_from(const Section *section, uint64_t offset);
uint32_t section_relocation_from(const Section *section, uint64_t offset);

// The instruction's relocation, or NULL.
const Relocation *section_relocation_in(const Section *section, const Slot *slot);

// The section of a linked file that holds the address.
Address image_locate(const Image *image, uint64_t address);

// A little-endian number of up to 8 bytes.
uint64_t image_number(const uint8_t *bytes, size_t size);

#endif
