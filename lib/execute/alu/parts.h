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

// Moves the values between lanes, and returns the lanes that may be written.
uint64_t lanes_shuffle(const Registers *registers, Dpp dpp, uint64_t *values);
void lanes_execute(Registers *registers, const Action *action);

void matrix_execute(Registers *registers, const Action *action);

#endif
