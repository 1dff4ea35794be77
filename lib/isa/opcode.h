// What is known of an opcode, whichever front end found it.
#ifndef IGLP_ISA_OPCODE_H
#define IGLP_ISA_OPCODE_H

#include "isa/actor.h"
#include "isa/conflict.h"
#include "isa/flags.h"
#include "isa/matrix.h"
#include "isa/operation.h"
#include "support/arena.h"

typedef enum Trait {
  // A front end states these.
  TRAIT_LOADS = 1 << 0,
  TRAIT_STORES = 1 << 1,
  TRAIT_SIDE_EFFECTS = 1 << 2, // ordered against all memory accesses, and against one another
  TRAIT_META = 1 << 3,         // emits no code
  TRAIT_BRANCH = 1 << 4,
  TRAIT_NO_FALL_THROUGH = 1 << 5,
  TRAIT_CALL = 1 << 6,
  TRAIT_UNMODELLED = 1 << 7, // its operands do not tell all that it does
  // These follow from the name and the flags.
  TRAIT_COPY = 1 << 8,
  TRAIT_INLINE_ASM = 1 << 9,
  TRAIT_BARRIER = 1 << 10, // s_barrier and its split forms
  TRAIT_FENCE = 1 << 11,
  TRAIT_WAIT = 1 << 12,    // waits on a memory counter
  TRAIT_PADDING = 1 << 13, // s_nop, v_nop, s_delay_alu, s_clause, dependency-counter waits
  TRAIT_LDS_DMA = 1 << 14,
  TRAIT_ACCUMULATOR_MOVE = 1 << 15,
} Trait;

// The mask bits of sched_barrier and sched_group_barrier.
typedef enum Class {
  CLASS_ALU = 0x1,
  CLASS_VALU = 0x2,
  CLASS_SALU = 0x4,
  CLASS_MFMA = 0x8,
  CLASS_VMEM = 0x10,
  CLASS_VMEM_READ = 0x20,
  CLASS_VMEM_WRITE = 0x40,
  CLASS_DS = 0x80,
  CLASS_DS_READ = 0x100,
  CLASS_DS_WRITE = 0x200,
  CLASS_TRANS = 0x400,
  CLASS_LDS_DMA = 0x800,
} Class;

// The part of the machine that executes an instruction.
typedef enum Kind {
  KIND_NONE, // emits no code
  KIND_SCALAR,
  KIND_VECTOR,
  KIND_TRANSCENDENTAL,
  KIND_MATRIX,
  KIND_LDS,
  KIND_GLOBAL, // buffer, global, flat and scratch accesses, and LDS-DMA
  KIND_SCALAR_MEMORY,
  KIND_OTHER,
  KIND_COUNT
} Kind;

// Families of opcodes. Unlike traits, they do not pass from a statement to its inline assembly.
typedef enum Property {
  PROPERTY_MOVE = 1 << 0,        // scalar or vector, of any width
  PROPERTY_DOUBLE = 1 << 1,      // it takes or gives f64
  PROPERTY_PACKED_RATE = 1 << 2, // a dot product, or math on a pair of registers
  PROPERTY_CONVERSION = 1 << 3,
  PROPERTY_FULL_MULTIPLY = 1 << 4, // of two 32-bit integers
  PROPERTY_MIXED_WIDTHS = 1 << 5,  // a dot product, a mixed FMA, or floats of 8 bits or fewer
  PROPERTY_AS_SELECTED = 1 << 6,   // in the encoding by which LLVM's own strategies know it
  PROPERTY_BUFFER_LOAD = 1 << 7,
  PROPERTY_STORE = 1 << 8, // with TRAIT_LDS_DMA, it copies out of LDS
  PROPERTY_ATOMIC = 1 << 9,
  PROPERTY_PREFETCH = 1 << 10,
  PROPERTY_WRITE_BACK = 1 << 11,  // of a cache, as buffer_wbl2 and global_wb are
  PROPERTY_TWO_OFFSETS = 1 << 12, // an LDS access to two blocks
  PROPERTY_SIGNAL = 1 << 13,      // the half of a split barrier that tells the workgroup
  PROPERTY_TWO_SLOTS = 1 << 14,   // it takes so many to issue
  PROPERTY_PERMUTE = 1 << 15,     // it only moves bytes within registers, or between lanes
  PROPERTY_STRIDE_64 = 1 << 16,   // each of its two offsets counts 64 blocks
} Property;

typedef enum IntegerType { INTEGER_NONE, INTEGER_I32, INTEGER_U32, INTEGER_U64 } IntegerType;

typedef enum Counter {
  COUNTER_LOAD,   // vmcnt, loadcnt
  COUNTER_STORE,  // vscnt, storecnt
  COUNTER_LDS,    // lgkmcnt, dscnt
  COUNTER_SCALAR, // kmcnt
  COUNTER_COUNT
} Counter;

typedef enum WaitEncoding { WAITS_GFX9, WAITS_GFX11, WAITS_GFX12, WAITS_COUNT } WaitEncoding;

typedef struct Opcode {
  const char *name; // LLVM's, such as DS_READ_B128_gfx9, or a mnemonic in upper case
  uint32_t flags, traits;
  uint32_t index; // in its table, so that a model can keep facts in an array
  Kind kind;
  uint32_t classes; // as iglp sees them; LLVM 22 differs on inline assembly and LDS-DMA
  Operation operation;
  // Inline assembly or a bundle: the opcodes of its statements. Its flags and traits are their
  // union. For the facts below, ask opcode_principal.
  LIST(const struct Opcode *) parts;
  uint32_t properties, actors;
  uint8_t layout, selection;
  uint8_t compared;               // the IntegerType of a scalar comparison
  uint8_t block_bytes;            // that a lane moves at each offset of an LDS or global access
  uint8_t raises[WAITS_COUNT][2]; // for wait_counters_raised
  MatrixFacts matrix;
  uint64_t llvm_flags; // for a saved region to hold
  // An LDS access whose addresses are known has a copy of its opcode with this; else it is NULL.
  const Conflict *conflict;
} Opcode;

typedef struct OpcodeTable {
  Arena *arena;
  LIST(Opcode *) list;
} OpcodeTable;

// These three always add an entry: a front end keeps its own map from LLVM's opcode numbers.
Opcode *opcode_add(OpcodeTable *table, const char *name, uint32_t flags, uint32_t traits);
Opcode *opcode_from_llvm(OpcodeTable *table, const char *name, uint64_t llvm_flags,
                         uint32_t traits);
Opcode *opcode_copy(OpcodeTable *table, const Opcode *opcode, uint32_t more_traits);
// Finds or adds an opcode of another table.
const Opcode *opcode_adopt(OpcodeTable *table, const Opcode *opcode);
// The first of that name, or NULL.
const Opcode *opcode_find(const OpcodeTable *table, const char *name);
// Finds or adds the opcode of an operation that has an operation_name.
const Opcode *opcode_for(OpcodeTable *table, Operation operation);
// Finds or adds an opcode of which only the name, or mnemonic, is known.
const Opcode *opcode_from_name(OpcodeTable *table, const char *name, size_t length);
// `traits` are what the statement declares; the mnemonics in `source` supply the rest.
const Opcode *opcode_from_inline_asm(OpcodeTable *table, const char *source, uint32_t traits);
// Where the statement of a line starts, after any labels and /* */ comments.
const char *inline_asm_statement(const char *line);

// False only if source, IR or assembly with this text can have no matrix instruction.
bool text_names_matrix_work(const char *text);

// Older LLVMs write one instruction, in printf and assert, that no assembler takes: not even their
// own. Returns its encoding if the line starts with it, and otherwise 0.
uint32_t line_unassemblable_word(const char *line, bool from_gfx11);

// With `as_llvm`, the answer is LLVM 22's, to which inline assembly has no class and LDS-DMA is a
// VMEM read and write that no mask with ALU or VALU accepts.
bool opcode_matches(const Opcode *opcode, uint32_t mask, bool as_llvm);

static inline bool opcode_has(const Opcode *opcode, uint32_t traits) {
  return (opcode->traits & traits) != 0;
}

// Whether it is a flat access, whose address may lie in LDS as well as in global memory.
static inline bool opcode_is_flat(const Opcode *opcode) {
  return (opcode->flags & (FLAG_FLAT | FLAG_GLOBAL | FLAG_SCRATCH)) == FLAG_FLAT;
}

// The name without LLVM's lower-case suffixes, such as _e64 and _gfx9.
const char *opcode_stem(Arena *arena, const Opcode *opcode);

const Opcode *opcode_heaviest_part(const Opcode *opcode);

// For inline assembly, the statement that does the work; otherwise the opcode itself.
static inline const Opcode *opcode_principal(const Opcode *opcode) {
  return opcode->parts.count ? opcode_heaviest_part(opcode) : opcode;
}

// One letter for compact orders: M matrix, R and W LDS read and write, G and S global load and
// store, V vector, T transcendental, a accumulator move, s scalar, w wait, B barrier, n padding,
// x anything else; '\0' for what emits no code.
char opcode_letter(const Opcode *opcode);

#endif
