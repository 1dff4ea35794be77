// What an instruction of final code computes, in a form that can be executed.
#ifndef IGLP_ISA_SEMANTICS_ACTION_H
#define IGLP_ISA_SEMANTICS_ACTION_H

#include "isa/instruction.h"
#include "support/names.h"

// The sources are a, b and c.
typedef enum Verb {
  VERB_NONE,
  // Lane by lane, on integers.
  VERB_MOVE,
  VERB_AND,
  VERB_OR,
  VERB_XOR,
  VERB_ADD,
  VERB_SUBTRACT,
  VERB_MULTIPLY,
  VERB_MULTIPLY_HIGH,
  VERB_SHIFT_LEFT,
  VERB_SHIFT_RIGHT,
  VERB_MINIMUM,
  VERB_MAXIMUM,
  VERB_MEDIAN,
  VERB_DISTANCE,       // |a - b|
  VERB_EXTRACT,        // c bits of a, from bit b
  VERB_EXTRACT_PACKED, // likewise, with both numbers in b
  VERB_INSERT,         // b where a has ones, and else c
  VERB_MASK,           // a ones, from bit b
  VERB_REVERSE,
  VERB_COUNT_ONES,
  VERB_LOWEST_ONE,
  VERB_LEADING_ZEROS, // or copies of the sign
  VERB_ALIGN_BITS,
  VERB_ALIGN_BYTES,
  VERB_PERMUTE_BYTES,
  VERB_TRUTH_TABLE,
  VERB_SET_BIT,
  VERB_CLEAR_BIT,
  VERB_TEST_BIT,
  VERB_LANES_BELOW, // the bits of mask a that stand for lower lanes
  VERB_COMPARE,
  VERB_SELECT, // b where the mask c has the lane, and else a
  VERB_SCRAMBLE,
  // Lane by lane, on floats. Those above that apply to floats have these meanings too.
  VERB_CONVERT,
  VERB_FUSED_MULTIPLY_ADD,
  VERB_RECIPROCAL,
  VERB_ROOT,
  VERB_RECIPROCAL_ROOT,
  VERB_EXPONENTIAL,
  VERB_LOGARITHM,
  VERB_TRUNCATE,
  VERB_FLOOR,
  VERB_CEILING,
  VERB_ROUND,
  VERB_FRACTION,
  VERB_SCALE,
  VERB_DIVISION_SCALE, // a, which the hardware scales where b and c are extreme
  VERB_DIVISION_FIXUP,
  VERB_CLASSIFY,
  // Across lanes.
  VERB_READ_FIRST_LANE,
  VERB_READ_LANE,
  VERB_WRITE_LANE,
  VERB_SWAP_ROWS,    // the odd rows of a, each of `parameter` lanes, with the even rows of b
  VERB_PERMUTE_ROWS, // by the nibbles of b and c, from the lanes `parameter` away
  VERB_GATHER,
  VERB_SCATTER,
  VERB_SWIZZLE,
  VERB_MATRIX,
  VERB_SCRAMBLE_WIDE, // with operands of more than 64 bits
  // Memory.
  VERB_LOAD,
  VERB_STORE,
  VERB_ATOMIC, // `then` says which, with VERB_SELECT for compare and swap
  VERB_COPY_TO_LDS,
  // Control.
  VERB_BRANCH, // if a is not 0
  VERB_JUMP,   // to address a
  VERB_CALL,
  VERB_GET_PC,
  VERB_END,
  VERB_TRAP,
  VERB_SLEEP,
  VERB_WAIT,
  VERB_BARRIER,
  VERB_SIGNAL,
  VERB_AWAIT,
  VERB_INDEX,      // adds a to the VGPRs of the operands in the set b, from now on
  VERB_UNKNOWABLE, // no scramble can stand in for it
} Verb;

static inline bool verb_is_by_lane(Verb verb) { return verb && verb <= VERB_CLASSIFY; }
static inline bool verb_is_access(Verb verb) {
  return verb >= VERB_LOAD && verb <= VERB_COPY_TO_LDS;
}

typedef enum Encoding { AS_UNSIGNED, AS_SIGNED, AS_FLOAT, AS_BFLOAT } Encoding;

typedef struct Type {
  uint8_t encoding, bits;
} Type;

static inline bool type_is_float(Type type) { return type.encoding >= AS_FLOAT; }

typedef enum TermKind {
  TERM_NONE, // off or null, which reads as 0
  TERM_VECTOR,
  TERM_SCALAR,
  TERM_CONSTANT,
  TERM_IS_ZERO, // 1 if the lane mask in the register is empty
  TERM_SYMBOL,  // a constant that layout or linking gives
} TermKind;

// An operand: `width` bits from bit `shift` of a register or a constant, taken as `type`.
typedef struct Term {
  uint64_t value;
  uint16_t cell;
  uint8_t kind, count;
  uint8_t shift, width;
  Type type;
  bool extends;           // a field's sign fills the bits above it
  bool keeps;             // a result leaves the register's other bits
  bool negated, absolute; // for an integer, `negated` is NOT
  bool is_relative;       // M0 is added to its register's number
} Term;

static inline bool term_is_register(const Term *term) {
  return term->kind == TERM_VECTOR || term->kind == TERM_SCALAR || term->kind == TERM_IS_ZERO;
}

// The high words of the flat addresses at which LDS and scratch appear.
enum { APERTURE_LDS = 0x10000, APERTURE_SCRATCH = 0x20000 };

// What goes to `flag`.
typedef enum Flagging {
  FLAGS_NOTHING,
  FLAGS_NONZERO,
  FLAGS_CARRY, // for signed operands, overflow
  FLAGS_FIRST, // whether a minimum or a maximum is a
} Flagging;

// The outcomes for which a comparison holds.
enum { WHEN_LESS = 1, WHEN_EQUAL = 2, WHEN_GREATER = 4, WHEN_UNORDERED = 8 };

typedef enum Shuffle {
  SHUFFLE_NONE,
  SHUFFLE_QUAD,
  SHUFFLE_EIGHT,
  SHUFFLE_ROW_LEFT,
  SHUFFLE_ROW_RIGHT,
  SHUFFLE_ROW_ROTATE,
  SHUFFLE_ROW_XOR,
  SHUFFLE_ROW_SHARE,
  SHUFFLE_ROW_BROADCAST,
  SHUFFLE_WAVE_SHIFT,
  SHUFFLE_WAVE_ROTATE,
} Shuffle;

// Where each lane finds source a.
typedef struct Dpp {
  int32_t amount;
  uint8_t shuffle, rows, banks;
  bool reads_zero;     // from a lane that is out of range or off
  bool reads_inactive; // fi
  bool shuffles_b;     // in place of a, since the two have changed places
} Dpp;

typedef enum Space {
  SPACE_GLOBAL,
  SPACE_BUFFER,
  SPACE_FLAT,
  SPACE_SCRATCH,
  SPACE_LDS,
} Space;

// The sources of an access.
enum { AT_DATA, AT_MORE_DATA, AT_VECTOR, AT_BASE, AT_SCALAR, AT_LDS, MOST_SOURCES };

typedef struct Access {
  int32_t offsets[2];
  uint8_t space;
  uint8_t blocks, bytes;      // a lane moves `bytes` at each offset
  bool has_index, has_offset; // in the vector address of a buffer access
  bool scales;                // that address counts blocks
  bool adds_lane;             // a lane's number counts dwords
  uint8_t transposes;         // the bytes of an element; 1 for anything less
  bool is_async;              // it counts on asynccnt
} Access;

typedef struct Action {
  const Instruction *instruction;
  // A second action that reads its sources at the same time: the other half of a packed or a dual
  // instruction, or the copy of a result.
  const struct Action *twin;
  uint8_t verb;
  uint8_t then; // a verb that combines the first one's result with c, or VERB_NONE
  uint8_t flagging;
  uint8_t source_count;
  bool is_scalar;
  bool inverts; // the result, or the condition of a branch
  bool carries; // c is a carry or a borrow
  bool clamps;
  bool truncates;  // it rounds towards zero
  int8_t exponent; // the power of two that multiplies a float result
  uint8_t rows;    // of a matrix instruction's result
  // Of a comparison, its outcomes; of a wait, its count for asynccnt, plus 1; of a scramble, a
  // hash of all that is no operand.
  uint32_t parameter;
  Term result, flag, sources[MOST_SOURCES];
  Dpp dpp;
  Access access;
} Action;

typedef struct ActionDecoder {
  Arena *arena;
  WaitEncoding generation;
  uint32_t wave_size;
  Names rows; // of the table, by mnemonic; starts as `{.arena = arena}`
} ActionDecoder;

enum { MOST_LANES = 64 };

static inline uint64_t all_lanes(uint32_t lanes) {
  return lanes < 64 ? (1ULL << lanes) - 1 : UINT64_MAX;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name
#define FOR_EACH_LANE(lane, mask)                                                                  \
  for (uint64_t lane##_left = (mask), lane = 0;                                                    \
       lane##_left && (lane = (uint64_t)__builtin_ctzll(lane##_left), true);                       \
       lane##_left &= lane##_left - 1)
// NOLINTEND(bugprone-macro-parentheses)

static inline uint64_t address_of_block(const Action *action, uint64_t first, uint32_t block) {
  const int32_t *offsets = action->access.offsets;
  return block ? (uint32_t)(first + (uint64_t)(offsets[1] - offsets[0])) : first;
}

#endif
