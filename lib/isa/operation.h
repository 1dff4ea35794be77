// The opcodes that iglp tells apart one by one. All encodings of an opcode have one operation.
#ifndef IGLP_ISA_OPERATION_H
#define IGLP_ISA_OPERATION_H

// tables/operations.c has the opcodes of each.
typedef enum Operation {
  OP_OTHER,

  // No machine instruction.
  OP_COPY,
  OP_DATA, // bytes among the code; LLVM has no such opcode
  OP_FENCE,
  OP_IGLP_OPT,
  OP_IMPLICIT_DEF,
  OP_SCHED_BARRIER,
  OP_SCHED_GROUP_BARRIER,
  OP_WAIT_DMA, // for all loads to LDS, until LLVM finds the count
  OP_WAVE_BARRIER,

  OP_WAIT, // on several counters at once, before gfx12
  OP_WAIT_VMCNT,
  OP_WAIT_VSCNT,
  OP_WAIT_LGKMCNT,
  OP_WAIT_LOADCNT,
  OP_WAIT_STORECNT,
  OP_WAIT_DSCNT,
  OP_WAIT_KMCNT,
  OP_WAIT_LOADCNT_DSCNT,
  OP_WAIT_STORECNT_DSCNT,
  OP_WAIT_XCNT,
  OP_WAIT_IDLE,
  OP_WAIT_DEPENDENCIES,
  OP_SCALAR_NOP,
  OP_VECTOR_NOP,
  OP_CLAUSE,
  OP_DELAY_ALU,
  OP_CODE_END,

  OP_BARRIER, // signals and waits
  OP_BARRIER_WAIT,
  OP_BARRIER_SIGNAL_IS_FIRST, // on a barrier that an immediate names
  OP_SEND_MESSAGE,
  OP_SET_PRIORITY,
  OP_GET_HARDWARE_REGISTER,
  OP_SET_HARDWARE_REGISTER,
  OP_SET_VGPR_BANKS,
  OP_INDEXING_ON,
  OP_INDEXING_OFF,

  OP_END_PROGRAM,
  OP_GET_PC,
  OP_SET_PC,
  OP_ADD_PC,
  OP_BRANCH_SCC0,
  OP_BRANCH_SCC1,
  OP_BRANCH_VCCZ,
  OP_BRANCH_VCCNZ,
  OP_BRANCH_EXECZ,
  OP_BRANCH_EXECNZ,

  // Scalar integer arithmetic, on 32 bits unless the name says otherwise. The additions come last.
  OP_MOVE,
  OP_ABSOLUTE,
  OP_EXTEND_16,
  OP_ADD,
  OP_SUBTRACT,
  OP_ADD_WITH_CARRY,
  OP_SUBTRACT_WITH_BORROW,
  OP_ADD_64,
  // Of integers of Opcode.compared. Each relation is followed by its opposite.
  OP_COMPARE_EQ,
  OP_COMPARE_NE,
  OP_COMPARE_LT,
  OP_COMPARE_GE,
  OP_COMPARE_GT,
  OP_COMPARE_LE,

  OP_VECTOR_MOVE, // of one or two whole registers
  OP_VECTOR_SELECT,
  OP_VECTOR_SHIFT_64,
  OP_PERMUTE_BYTES,
  OP_PACK_F16,
  OP_ADD_F32,
  OP_FMA_F32,
  OP_CONVERT_F32, // to f16 or i32

  OP_COUNT
} Operation;

// LLVM's name for the form that iglp makes or looks for, or NULL if iglp does neither.
const char *operation_name(Operation operation);

#endif
