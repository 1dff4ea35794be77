// What single opcodes do.
#include "isa/tables/tables.h"

static const struct {
  const char *patterns;
  const char *name; // as operation_name gives it
} operations[OP_COUNT] = {
    [OP_COPY] = {"COPY", "COPY"},
    [OP_DATA] = {"DATA", "DATA"},
    [OP_FENCE] = {"ATOMIC_FENCE", "ATOMIC_FENCE"},
    [OP_IGLP_OPT] = {"IGLP_OPT", "IGLP_OPT"},
    [OP_IMPLICIT_DEF] = {"IMPLICIT_DEF", NULL},
    [OP_SCHED_BARRIER] = {"SCHED_BARRIER", "SCHED_BARRIER"},
    [OP_SCHED_GROUP_BARRIER] = {"SCHED_GROUP_BARRIER", "SCHED_GROUP_BARRIER"},
    [OP_WAIT_DMA] = {"S_WAITCNT_lds_direct", NULL},
    [OP_WAVE_BARRIER] = {"WAVE_BARRIER", "WAVE_BARRIER"},

    [OP_WAIT] = {"S_WAITCNT", "S_WAITCNT"},
    [OP_WAIT_VMCNT] = {"S_WAITCNT_VMCNT", NULL},
    [OP_WAIT_VSCNT] = {"S_WAITCNT_VSCNT", "S_WAITCNT_VSCNT"},
    [OP_WAIT_LGKMCNT] = {"S_WAITCNT_LGKMCNT", NULL},
    [OP_WAIT_LOADCNT] = {"S_WAIT_LOADCNT", "S_WAIT_LOADCNT"},
    [OP_WAIT_STORECNT] = {"S_WAIT_STORECNT", "S_WAIT_STORECNT"},
    [OP_WAIT_DSCNT] = {"S_WAIT_DSCNT", "S_WAIT_DSCNT"},
    [OP_WAIT_KMCNT] = {"S_WAIT_KMCNT", "S_WAIT_KMCNT"},
    [OP_WAIT_LOADCNT_DSCNT] = {"S_WAIT_LOADCNT_DSCNT", "S_WAIT_LOADCNT_DSCNT"},
    [OP_WAIT_STORECNT_DSCNT] = {"S_WAIT_STORECNT_DSCNT", "S_WAIT_STORECNT_DSCNT"},
    [OP_WAIT_XCNT] = {"S_WAIT_XCNT", "S_WAIT_XCNT"},
    [OP_WAIT_IDLE] = {"S_WAIT_IDLE", NULL},
    [OP_WAIT_DEPENDENCIES] = {"S_WAITCNT_DEPCTR S_WAIT_ALU", "S_WAITCNT_DEPCTR"},
    [OP_SCALAR_NOP] = {"S_NOP", "S_NOP"},
    [OP_VECTOR_NOP] = {"V_NOP", "V_NOP_e32"},
    [OP_CLAUSE] = {"S_CLAUSE", "S_CLAUSE"},
    [OP_DELAY_ALU] = {"S_DELAY_ALU", NULL},
    [OP_CODE_END] = {"S_CODE_END", NULL},

    [OP_BARRIER] = {"S_BARRIER", NULL},
    [OP_BARRIER_WAIT] = {"S_BARRIER_WAIT", NULL},
    [OP_BARRIER_SIGNAL_IS_FIRST] = {"S_BARRIER_SIGNAL_ISFIRST_IMM", NULL},
    [OP_SEND_MESSAGE] = {"S_SENDMSG", NULL},
    [OP_SET_PRIORITY] = {"S_SETPRIO", NULL},
    [OP_GET_HARDWARE_REGISTER] = {"S_GETREG_B32", NULL},
    [OP_SET_HARDWARE_REGISTER] = {"S_SETREG_B32 S_SETREG_IMM32_B32", NULL},
    [OP_SET_VGPR_BANKS] = {"S_SET_VGPR_MSB", "S_SET_VGPR_MSB_gfx12"},
    [OP_INDEXING_ON] = {"S_SET_GPR_IDX_ON", NULL},
    [OP_INDEXING_OFF] = {"S_SET_GPR_IDX_OFF", NULL},

    [OP_END_PROGRAM] = {"S_ENDPGM*", NULL},
    [OP_GET_PC] = {"S_GETPC_B64", NULL},
    [OP_SET_PC] = {"S_SETPC_B64", NULL},
    [OP_ADD_PC] = {"S_ADD_PC_I64", NULL},
    [OP_BRANCH_SCC0] = {"S_CBRANCH_SCC0", NULL},
    [OP_BRANCH_SCC1] = {"S_CBRANCH_SCC1", NULL},
    [OP_BRANCH_VCCZ] = {"S_CBRANCH_VCCZ", NULL},
    [OP_BRANCH_VCCNZ] = {"S_CBRANCH_VCCNZ", NULL},
    [OP_BRANCH_EXECZ] = {"S_CBRANCH_EXECZ", NULL},
    [OP_BRANCH_EXECNZ] = {"S_CBRANCH_EXECNZ", NULL},

    [OP_MOVE] = {"S_MOV_B32", NULL},
    [OP_ABSOLUTE] = {"S_ABS_I32", NULL},
    [OP_EXTEND_16] = {"S_SEXT_I32_I16", NULL},
    [OP_ADD] = {"S_ADD_U32 S_ADD_I32", NULL},
    [OP_SUBTRACT] = {"S_SUB_U32 S_SUB_I32", NULL},
    [OP_ADD_WITH_CARRY] = {"S_ADDC_U32", NULL},
    [OP_SUBTRACT_WITH_BORROW] = {"S_SUBB_U32", NULL},
    [OP_ADD_64] = {"S_ADD_U64", NULL},
    [OP_COMPARE_EQ] = {"S_CMP_EQ_I* S_CMP_EQ_U*", NULL},
    [OP_COMPARE_NE] = {"S_CMP_LG_I* S_CMP_LG_U*", NULL},
    [OP_COMPARE_LT] = {"S_CMP_LT_I* S_CMP_LT_U*", NULL},
    [OP_COMPARE_GE] = {"S_CMP_GE_I* S_CMP_GE_U*", NULL},
    [OP_COMPARE_GT] = {"S_CMP_GT_I* S_CMP_GT_U*", NULL},
    [OP_COMPARE_LE] = {"S_CMP_LE_I* S_CMP_LE_U*", NULL},

    [OP_VECTOR_MOVE] = {"V_MOV_B32 V_MOV_B64", NULL},
    [OP_VECTOR_SELECT] = {"V_CNDMASK*", NULL},
    [OP_VECTOR_SHIFT_64] = {"V_LSHLREV_B64 V_LSHRREV_B64 V_ASHRREV_I64", NULL},
    [OP_PERMUTE_BYTES] = {"V_PERM_B32", NULL},
    [OP_PACK_F16] = {"V_PACK_B32_F16", NULL},
    [OP_ADD_F32] = {"V_ADD_F32", NULL},
    [OP_FMA_F32] = {"V_FMA_F32 V_PK_FMA_F32", NULL},
    [OP_CONVERT_F32] = {"V_CVT_F16_F32 V_CVT_I32_F32", NULL},
};

static const Row compared_types[] = {
    {"*_I32", INTEGER_I32}, {"*_U32", INTEGER_U32}, {"*_U64", INTEGER_U64}};

static const Row properties[] = {
    {"V_MOV_B* S_MOV_B*", PROPERTY_MOVE},
    {"*_F64*", PROPERTY_DOUBLE},
    {"V_DOT* V_PK_MOV_B32* V_PK_*_F32*", PROPERTY_PACKED_RATE},
    {"V_CVT_*", PROPERTY_CONVERSION},
    {"V_MUL_LO_U32 V_MUL_LO_I32 V_MUL_HI_U32 V_MUL_HI_I32 V_MAD_U64_U32 V_MAD_I64_I32",
     PROPERTY_FULL_MULTIPLY},
    {"V_DOT* *F8* *FP* *_MIX*", PROPERTY_MIXED_WIDTHS},
    {"V_FMA_F32_e64 V_PK_FMA_F32 V_CVT_F16_F32_e32 V_CVT_I32_F32_e32 V_PACK_B32_F16_e64 "
     "V_PERM_B32_e64 V_ADD_F32_e32",
     PROPERTY_AS_SELECTED},
    {"BUFFER_LOAD*", PROPERTY_BUFFER_LOAD},
    {"*STORE*", PROPERTY_STORE},
    {"*_ATOMIC*", PROPERTY_ATOMIC},
    {"*PREFETCH*", PROPERTY_PREFETCH},
    {"BUFFER_WBL2* GLOBAL_WB*", PROPERTY_WRITE_BACK},
    {"DS_READ2* DS_WRITE2* DS_*_2ADDR*", PROPERTY_TWO_OFFSETS},
    {"DS_*ST64* DS_*_STRIDE64_*", PROPERTY_STRIDE_64},
    {"S_BARRIER_SIGNAL*", PROPERTY_SIGNAL},
    {"V_MFMA_SCALE* V_PERMLANE*_SWAP* DS_*PERMUTE*", PROPERTY_TWO_SLOTS},
    {"V_PERM* V_PACK_B32* V_ALIGNB* V_READLANE* V_READFIRSTLANE* V_WRITELANE* DS_*PERMUTE* "
     "DS_SWIZZLE*",
     PROPERTY_PERMUTE},
};

const char *operation_name(Operation operation) { return operations[operation].name; }

Operation operation_of(const char *name) {
  for (Operation operation = OP_OTHER + 1; operation < OP_COUNT; operation++)
    if (name_matches(name, operations[operation].patterns))
      return operation;
  return OP_OTHER;
}

void learn_operation(Opcode *opcode) {
  opcode->operation = operation_of(opcode->name);
  if (opcode->operation >= OP_COMPARE_EQ && opcode->operation <= OP_COMPARE_LE)
    opcode->compared = (uint8_t)FIRST_ROW(compared_types, opcode->name);
  opcode->properties = ALL_ROWS(properties, opcode->name);
}
