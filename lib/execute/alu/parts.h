// The parts of alu_execute.
#ifndef IGLP_EXECUTE_ALU_PARTS_H
#define IGLP_EXECUTE_ALU_PARTS_H

#include "execute/registers.h"

typedef struct Operands {
  uint32_t count; // of lanes
  Values a, b, c;
} Operands;

// These two give each lane's result. The first returns the lanes that have a carry.
uint64_t integers_compute(const Action *action, const Operands *operands, uint64_t *results);
void floats_compute(const Action *action, const Operands *operands, uint64_t *results);

// Replaces the results of the lanes that have a wild source.
void wild_compute(const Action *action, const Operands *operands, uint64_t *results);

// A quarter of all wild f32 values lie halfway between two of bf16, where its rounding is decided.
static inline uint32_t sometimes_tied(uint32_t bits) {
  return bits & 3 ? bits : (bits & 0xFFFF0000) | 0x8000;
}

// Moves the values between lanes, and returns the lanes that may be written.
uint64_t lanes_shuffle(const Registers *registers, Dpp dpp, uint64_t *values);
void lanes_execute(Registers *registers, const Action *action);

void matrix_execute(Registers *registers, const Action *action);

#endif
