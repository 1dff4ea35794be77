// Instructions and their operands, on virtual or physical registers.
#ifndef IGLP_ISA_INSTRUCTION_H
#define IGLP_ISA_INSTRUCTION_H

#include "isa/modifiers.h"
#include "isa/opcode.h"
#include "isa/wait.h"
#include "support/diagnostics.h"

// A cell is 32 bits of one register. Physical registers have these fixed cells, and virtual
// registers take consecutive cells from CELL_FIRST_VIRTUAL on.
enum {
  CELL_VGPR = 0,
  CELL_AGPR = 1024,
  CELL_SGPR = 1280,
  CELL_VCC = CELL_SGPR + 106,
  CELL_TTMP = CELL_SGPR + 108,
  CELL_M0 = CELL_SGPR + 124,
  CELL_EXEC = CELL_SGPR + 126,
  CELL_SCC = CELL_SGPR + 128,
  CELL_MODE,
  CELL_FLAT_SCRATCH,
  CELL_OTHER = CELL_FLAT_SCRATCH + 2, // stands for every other register
  CELL_FIRST_VIRTUAL = CELL_SGPR + 192,
};

typedef enum RegisterFile {
  FILE_VGPR,
  FILE_AGPR,
  FILE_EITHER, // a virtual register that may become either
  FILE_SGPR,   // with VCC, TTMP, M0 and EXEC
  FILE_SPECIAL,
} RegisterFile;

typedef enum OperandFlag {
  OPERAND_READ = 1 << 0,
  OPERAND_WRITE = 1 << 1, // a write that keeps some old bits, as a d16 load does, also reads
  OPERAND_IMPLICIT = 1 << 2,
  OPERAND_IMMEDIATE = 1 << 3,
  OPERAND_EARLY_CLOBBER = 1 << 4,
  // Virtual registers only.
  OPERAND_STARTS_VALUE = 1 << 5, // a partial write that leaves the other cells undefined
  OPERAND_TAKES_AGPR = 1 << 6,   // the instruction would accept an AGPR here
  OPERAND_FIXED = 1 << 7,        // it cannot be passed through a copy, as a tied operand cannot
} OperandFlag;

// The value of a physical scalar operand that stands for something worked out from its register:
// vccz, execz, and lds_direct, whose address is in M0.
enum { OPERAND_DERIVED = 1 };

// A register range, an immediate, or with no flags anything else, such as a label. Operands stand
// in LLVM's order: results, explicit sources with their modifiers, implicit registers.
typedef struct Operand {
  int64_t value; // an immediate; for a virtual register, its index in Function.registers
  uint32_t cell;
  uint16_t count; // of cells; 0 if this is no register
  uint8_t file;
  uint8_t flags;
} Operand;

typedef enum InstructionFlag {
  INSTRUCTION_BOUNDARY = 1 << 0,   // ends a region and belongs to none
  INSTRUCTION_ORDERED = 1 << 1,    // a volatile or atomic access: as TRAIT_SIDE_EFFECTS
  INSTRUCTION_INVARIANT = 1 << 2,  // loads memory that nothing writes
  INSTRUCTION_SPILL = 1 << 3,      // a spill or a reload
  INSTRUCTION_HALF_CELLS = 1 << 8, // names a 16-bit register of a compiler's
  INSTRUCTION_SYMBOLIC = 1 << 9,   // an operand has no value before layout or linking
  INSTRUCTION_BUNDLED = 1 << 10,   // nothing can be put between it and the one above
  // A compiler's: each lane's results depend on that lane's virtual sources alone, and it does
  // nothing else.
  INSTRUCTION_PURE = 1 << 11,
} InstructionFlag;

typedef struct Instruction {
  const Opcode *opcode;
  Operand *operands;
  uint16_t operand_count;
  uint16_t flags;
  WaitCounts wait;   // what it waits for, if it has TRAIT_WAIT or TRAIT_FENCE
  uint8_t modifiers; // a set of Modifier, if it comes from assembly or an object
  uint32_t id;       // its index in the function as loaded; copies keep it
  const char *text;  // for people; where it is NULL, instruction_describe makes one
  Location location;
  uint8_t size, offset;   // in final code: its bytes, and the low 8 bits of its address; else 0
  const Location *source; // in final code: what it was compiled from, or NULL
} Instruction;

typedef LIST(Instruction) InstructionList;

static inline bool operands_overlap(const Operand *a, const Operand *b) {
  return a->count && b->count && a->cell < b->cell + b->count && b->cell < a->cell + a->count;
}

static inline bool operand_is_virtual(const Operand *operand) {
  return operand->count && operand->cell >= CELL_FIRST_VIRTUAL;
}

// Visits the cells of the operands that have one of the flags in `wanted`, in the operands' order.
// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name
#define FOR_EACH_CELL(name, instruction, wanted)                                                   \
  for (const Operand *name##_of = (instruction)->operands;                                         \
       name##_of - (instruction)->operands < (instruction)->operand_count; name##_of++)            \
    for (uint32_t name = name##_of->cell,                                                          \
                  name##_end = name + (name##_of->flags & (wanted) ? name##_of->count : 0);        \
         name < name##_end; name++)
// NOLINTEND(bugprone-macro-parentheses)

RegisterFile cell_file(uint32_t physical_cell);

// Gives the instructions operands of their own, whose virtual cells have dense numbers. Returns the
// new count of cells.
uint32_t cells_renumber(Arena *arena, Instruction *code, uint32_t count, uint32_t cell_count);

// The cell of a 32-bit or narrower AMDGPU register, by LLVM's name, such as VGPR3 or VCC_LO.
uint32_t cell_from_llvm_name(const char *name);

// Whether LLVM's name is that of the null register, or of 16 bits of a register.
bool register_is_null(const char *name);
bool register_is_half(const char *name);

typedef struct NamedRegister {
  uint32_t cell;
  uint16_t count;           // 0 for null
  bool is_half, is_derived; // 16 bits; as OPERAND_DERIVED
} NamedRegister;

// Any register or tuple, by LLVM's name.
NamedRegister register_from_llvm_name(const char *name, uint32_t wave_size);

// A register operand, such as "v[2:3]".
const char *operand_describe(Arena *arena, const Operand *operand);

#endif
