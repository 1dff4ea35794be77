// One lane's bytes, to and from global memory, LDS or scratch. An access out of bounds is reported,
// and reads zeros.
#ifndef IGLP_EXECUTE_MEMORY_SPACES_H
#define IGLP_EXECUTE_MEMORY_SPACES_H

#include "execute/state.h"

typedef struct Transfer {
  Execution *execution;
  Wave *wave;
  const Instruction *instruction;
  const uint8_t *uses; // of the words that it loads
  Space space;         // SPACE_GLOBAL, SPACE_LDS or SPACE_SCRATCH
  uint32_t lane, size;
  uint64_t address;
} Transfer;

void transfer_read(const Transfer *transfer, uint8_t *bytes);
void transfer_write(const Transfer *transfer, const uint8_t *bytes);

#endif
