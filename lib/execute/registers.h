// The registers of one wave, and operands in them.
#ifndef IGLP_EXECUTE_REGISTERS_H
#define IGLP_EXECUTE_REGISTERS_H

#include "isa/semantics/action.h"

typedef uint32_t Lanes[MOST_LANES];
typedef uint64_t Values[MOST_LANES];

typedef struct Registers {
  uint32_t lanes;
  WaitEncoding generation;
  bool has_wide_resources; // and signed offsets from a scalar base, as on gfx1250
  bool is_wild;            // the run's data is
  uint32_t index, indexed; // what VERB_INDEX adds, and to which operands: a, b, c, result
  uint32_t scalars[CELL_FIRST_VIRTUAL - CELL_SGPR];
  Lanes *vectors; // by cell, up to CELL_SGPR
} Registers;

static inline uint32_t *scalar_at(Registers *registers, uint32_t cell) {
  return &registers->scalars[cell - CELL_SGPR];
}

static inline uint64_t registers_exec(const Registers *registers) {
  const uint32_t *exec = &registers->scalars[CELL_EXEC - CELL_SGPR];
  return (exec[0] | (uint64_t)exec[1] << 32) & all_lanes(registers->lanes);
}

static inline uint64_t low_bits(uint64_t value, uint32_t bits) {
  return bits >= 64 ? value : value & ((1ULL << bits) - 1);
}

static inline uint64_t sign_extended(uint64_t value, uint32_t bits) {
  uint64_t mask = low_bits(UINT64_MAX, bits), sign = mask ^ mask >> 1;
  return ((value & mask) ^ sign) - sign;
}

static inline uint64_t scramble(uint64_t state, uint64_t more) {
  uint64_t mixed = (state ^ state >> 29) * 0xBF58476D1CE4E5B9 + more + 0x9E3779B97F4A7C15;
  mixed = (mixed ^ mixed >> 32) * 0x94D049BB133111EB;
  return mixed ^ mixed >> 31;
}

// Makes random bits a number of modest size, whether they are read as f64, f32, f16 or bf16. An
// infinity or a NaN would hide every difference behind it.
static inline uint32_t tame(uint64_t bits) { return ((uint32_t)bits & 0x81FF81FF) + 0x3E803E80; }

// Or else makes them huge in each of those types, and now and then a NaN. Arithmetic on such a
// number is a scramble, in which no term is too small to show.
static inline uint32_t wild(uint64_t bits) { return (uint32_t)bits | 0x70007000; }

static inline uint32_t datum(uint64_t bits, bool is_wild) {
  return is_wild ? wild(bits) : tame(bits);
}

// The first `count` lanes' values, extended to 64 bits as their type asks.
void term_read(const Registers *registers, const Term *term, uint32_t count, uint64_t *values);
uint64_t term_scalar(const Registers *registers, const Term *term);
// A scalar takes the first value.
void term_write(Registers *registers, const Term *term, uint64_t lanes, const uint64_t *values);

// Word `word` of an operand of any width. A scalar or a constant is copied to `spare`.
const uint32_t *term_lanes(const Registers *registers, const Term *term, uint32_t word,
                           uint32_t *spare);

// The action with the registers that M0 or an index makes it use, in `spare` if they differ. NULL
// if one is past the end of its file.
const Action *action_resolve(const Registers *registers, const Action *action, Action *spare);

#endif
