#include "isa/semantics/meanings.h"

#include "isa/tables/pattern.h"
#include "support/text.h"

#include <stdlib.h>

// clang-format off

#define ROW(names, ...) {.patterns = (names), .verb = __VA_ARGS__}
enum { SCC = FORM_SETS_SCC, CARRIES = FORM_CARRY_IN | FORM_CARRY_OUT };

// The first row that matches counts. "V_PK_" is looked up as "V_", and has a twin for its high half.
static const Meaning meanings[] = {
  // Control.
  ROW("S_BRANCH",                        VERB_BRANCH, .form = FORM_ALWAYS),
  ROW("S_CBRANCH_SCC1",                  VERB_BRANCH),
  ROW("S_CBRANCH_SCC0",                  VERB_BRANCH, .form = FORM_NOT_RESULT),
  ROW("S_CBRANCH_VCCNZ",                 VERB_BRANCH, .form = FORM_ON_VCC),
  ROW("S_CBRANCH_VCCZ",                  VERB_BRANCH, .form = FORM_ON_VCC | FORM_NOT_RESULT),
  ROW("S_CBRANCH_EXECNZ",                VERB_BRANCH, .form = FORM_ON_EXEC),
  ROW("S_CBRANCH_EXECZ",                 VERB_BRANCH, .form = FORM_ON_EXEC | FORM_NOT_RESULT),
  ROW("S_SETPC_* S_SET_PC_*",            VERB_JUMP),
  ROW("S_ADD_PC_*",                      VERB_JUMP, .then = VERB_ADD),
  ROW("S_SWAPPC_* S_SWAP_PC_* S_CALL_*", VERB_CALL),
  ROW("S_GETPC_* S_GET_PC_*",            VERB_GET_PC),
  ROW("S_ENDPGM*",                       VERB_END),
  ROW("S_TRAP S_SETKILL S_CODE_END",     VERB_TRAP),
  ROW("S_SLEEP*",                        VERB_SLEEP),
  ROW("S_WAIT*",                         VERB_WAIT),
  ROW("S_BARRIER",                       VERB_BARRIER),
  ROW("S_BARRIER_SIGNAL",                VERB_SIGNAL),
  ROW("S_BARRIER_WAIT",                  VERB_AWAIT),
  ROW("S_SET_GPR_IDX_ON S_SET_GPR_IDX_OFF", VERB_INDEX),
  ROW("S_CBRANCH_CDBG* S_NOP V_NOP S_CLAUSE S_DELAY_ALU S_SETPRIO* S_SETREG_* S_SENDMSG "
      "S_SET_VGPR_MSB S_*_MODE S_*CACHE_* S_*PREFETCH* S_TTRACE* S_*PERFLEVEL S_VERSION S_WAKEUP "
      "S_GL1_INV BUFFER_INV* BUFFER_WB* BUFFER_GL* GLOBAL_INV GLOBAL_WB* *_PREFETCH_B8 DS_NOP",
                                         VERB_NONE),
  ROW("DATA S_CBRANCH_* S_BARRIER_* S_SET_GPR_* S_SETVSKIP S_RFE* TENSOR_* *_STORE_ASYNC_* "
      "BUFFER_STORE_LDS* IMAGE_STORE* IMAGE_ATOMIC* DS_GWS_* DS_APPEND DS_CONSUME DS_ORDERED_*",
                                         VERB_UNKNOWABLE),
  ROW("S_GETREG_* S_MEM*TIME S_SENDMSG_RTN_* S_GET_SHADER_*", VERB_MOVE, .form = FORM_ALWAYS),

  // Across lanes.
  ROW("V_MFMA_* V_SMFMAC_* V_WMMA_* V_SWMMAC_*", VERB_MATRIX),
  ROW("V_READFIRSTLANE_*",               VERB_READ_FIRST_LANE),
  ROW("V_READLANE_*",                    VERB_READ_LANE),
  ROW("V_WRITELANE_*",                   VERB_WRITE_LANE),
  ROW("V_PERMLANE16_SWAP_*",             VERB_SWAP_ROWS, .form = FORM_SWAPS, .parameter = 16),
  ROW("V_PERMLANE32_SWAP_*",             VERB_SWAP_ROWS, .form = FORM_SWAPS, .parameter = 32),
  ROW("V_PERMLANE16_B32",                VERB_PERMUTE_ROWS),
  ROW("V_PERMLANEX16_B32",               VERB_PERMUTE_ROWS, .parameter = 16),
  ROW("V_PERMLANE64_B32",                VERB_PERMUTE_ROWS, .parameter = 32),
  ROW("DS_BPERMUTE_*",                   VERB_GATHER),
  ROW("DS_PERMUTE_*",                    VERB_SCATTER),
  ROW("DS_SWIZZLE_*",                    VERB_SWIZZLE),

  // Memory.
  ROW("*_LOAD_LDS_* *_TO_LDS_*",         VERB_COPY_TO_LDS),
  ROW("IMAGE_*",                         VERB_SCRAMBLE_WIDE),
  ROW("*_LOAD_* DS_READ*",               VERB_LOAD),
  ROW("*_STORE_* DS_WRITE*",             VERB_STORE),
  ROW("*_ATOMIC_CMPSWAP* DS_CMPSTORE_*", VERB_ATOMIC, .then = VERB_SELECT),
  ROW("DS_CMPST_*",                      VERB_ATOMIC, .then = VERB_SELECT, .form = FORM_REVERSED),
  ROW("*_ATOMIC_SWAP* DS_WRXCHG_* DS_STOREXCHG_RTN*", VERB_ATOMIC, .then = VERB_MOVE),
  ROW("*_ATOMIC_ADD* DS_ADD_* *_PK_ADD_*F16*", VERB_ATOMIC, .then = VERB_ADD),
  ROW("*_ATOMIC_SUB* DS_SUB_*",          VERB_ATOMIC, .then = VERB_SUBTRACT),
  ROW("*_ATOMIC_*MIN* DS_MIN_*",         VERB_ATOMIC, .then = VERB_MINIMUM),
  ROW("*_ATOMIC_*MAX* DS_MAX_*",         VERB_ATOMIC, .then = VERB_MAXIMUM),
  ROW("*_ATOMIC_AND* DS_AND_*",          VERB_ATOMIC, .then = VERB_AND),
  ROW("*_ATOMIC_OR* DS_OR_*",            VERB_ATOMIC, .then = VERB_OR),
  ROW("*_ATOMIC_XOR* DS_XOR_*",          VERB_ATOMIC, .then = VERB_XOR),
  ROW("*_ATOMIC_* DS_*",                 VERB_ATOMIC, .then = VERB_SCRAMBLE),

  // Moves and selections.
  ROW("*_MOV_B* V_ACCVGPR_* S_SEXT_* V_CVT_I32_I16 V_CVT_U32_U16", VERB_MOVE),
  ROW("S_MOVK_*",                        VERB_MOVE, .form = FORM_SHORT),
  ROW("*_MOVRELS_*",                     VERB_MOVE, .form = FORM_RELATIVE_SOURCE),
  ROW("*_MOVRELD_*",                     VERB_MOVE, .form = FORM_RELATIVE_RESULT),
  ROW("V_MOVRELSD_B32",                  VERB_MOVE,
                                         .form = FORM_RELATIVE_SOURCE | FORM_RELATIVE_RESULT),
  ROW("V_SWAP_*",                        VERB_MOVE, .form = FORM_SWAPS),
  ROW("V_PACK_B32_F16 S_PACK_LL_*",      VERB_MOVE, .form = FORM_PACKS),
  ROW("S_PACK_HL_*",                     VERB_MOVE, .form = FORM_PACKS, .parameter = 1),
  ROW("S_PACK_LH_*",                     VERB_MOVE, .form = FORM_PACKS, .parameter = 2),
  ROW("S_PACK_HH_*",                     VERB_MOVE, .form = FORM_PACKS, .parameter = 3),
  ROW("V_CNDMASK_*",                     VERB_SELECT),
  ROW("S_CSELECT_*",                     VERB_SELECT, .form = FORM_REVERSED),
  ROW("S_CMOV_*",                        VERB_SELECT, .form = FORM_REVERSED | FORM_ACCUMULATES),
  ROW("S_CMOVK_*",                       VERB_SELECT,
                                         .form = FORM_REVERSED | FORM_ACCUMULATES | FORM_SHORT),

  // Comparisons.
  ROW("V_CMP*_CLASS_*",                  VERB_CLASSIFY, .form = FORM_B_IS_INTEGER),
  ROW("S_CMPK_*",                        VERB_COMPARE, .form = FORM_SHORT),
  ROW("V_CMP* S_CMP_*",                  VERB_COMPARE),
  ROW("S_BITCMP1_*",                     VERB_TEST_BIT),
  ROW("S_BITCMP0_*",                     VERB_TEST_BIT, .form = FORM_NOT_A),

  // Bits.
  ROW("V_AND_OR_*",                      VERB_AND, .then = VERB_OR),
  ROW("V_OR3_*",                         VERB_OR, .then = VERB_OR),
  ROW("V_XOR3_*",                        VERB_XOR, .then = VERB_XOR),
  ROW("V_XAD_*",                         VERB_XOR, .then = VERB_ADD),
  ROW("S_ANDN2_* S_AND_NOT1_*",          VERB_AND, .form = SCC | FORM_NOT_B),
  ROW("S_ANDN1_* S_AND_NOT0_*",          VERB_AND, .form = SCC | FORM_NOT_A),
  ROW("S_ORN2_* S_OR_NOT1_*",            VERB_OR, .form = SCC | FORM_NOT_B),
  ROW("S_ORN1_* S_OR_NOT0_*",            VERB_OR, .form = SCC | FORM_NOT_A),
  ROW("*_AND_*",                         VERB_AND, .form = SCC),
  ROW("S_OR_* V_OR_*",                   VERB_OR, .form = SCC),
  ROW("*_XOR_*",                         VERB_XOR, .form = SCC),
  ROW("S_NAND_*",                        VERB_AND, .form = SCC | FORM_NOT_RESULT),
  ROW("S_NOR_*",                         VERB_OR, .form = SCC | FORM_NOT_RESULT),
  ROW("*_XNOR_*",                        VERB_XOR, .form = SCC | FORM_NOT_RESULT),
  ROW("*_NOT_B*",                        VERB_MOVE, .form = SCC | FORM_NOT_RESULT),
  ROW("V_BITOP3_* V_BITOP2_*",           VERB_TRUTH_TABLE),
  ROW("V_LSHL_ADD_*",                    VERB_SHIFT_LEFT, .then = VERB_ADD),
  ROW("V_LSHL_OR_*",                     VERB_SHIFT_LEFT, .then = VERB_OR),
  ROW("V_ADD_LSHL_*",                    VERB_ADD, .then = VERB_SHIFT_LEFT),
#define SHIFT_AND_ADD(by) VERB_SHIFT_LEFT, .then = VERB_ADD, \
                          .form = FORM_B_IS_PARAMETER | FORM_CARRY_OUT, .parameter = (by)
  ROW("S_LSHL1_ADD_*",                   SHIFT_AND_ADD(1)),
  ROW("S_LSHL2_ADD_*",                   SHIFT_AND_ADD(2)),
  ROW("S_LSHL3_ADD_*",                   SHIFT_AND_ADD(3)),
  ROW("S_LSHL4_ADD_*",                   SHIFT_AND_ADD(4)),
  ROW("S_LSHL_*",                        VERB_SHIFT_LEFT, .form = SCC),
  ROW("S_LSHR_* S_ASHR_*",               VERB_SHIFT_RIGHT, .form = SCC),
  ROW("V_LSHLREV_*",                     VERB_SHIFT_LEFT, .form = FORM_REVERSED),
  ROW("V_LSHRREV_* V_ASHRREV_*",         VERB_SHIFT_RIGHT, .form = FORM_REVERSED),
  ROW("V_BFE_*",                         VERB_EXTRACT),
  ROW("S_BFE_*",                         VERB_EXTRACT_PACKED, .form = SCC),
  ROW("V_BFI_*",                         VERB_INSERT),
  ROW("*_BFM_*",                         VERB_MASK),
  ROW("V_BFREV_* S_BREV_*",              VERB_REVERSE),
  ROW("V_BCNT_* S_BCNT1_*",              VERB_COUNT_ONES, .form = SCC),
  ROW("S_BCNT0_*",                       VERB_COUNT_ONES, .form = SCC | FORM_NOT_A),
  ROW("V_FFBL_* S_FF1_* *_CTZ_*",        VERB_LOWEST_ONE),
  ROW("S_FF0_*",                         VERB_LOWEST_ONE, .form = FORM_NOT_A),
  ROW("V_FFBH_* S_FLBIT_* *_CLZ_* *_CLS_*", VERB_LEADING_ZEROS),
  ROW("V_ALIGNBIT_*",                    VERB_ALIGN_BITS),
  ROW("V_ALIGNBYTE_*",                   VERB_ALIGN_BYTES),
  ROW("V_PERM_B32",                      VERB_PERMUTE_BYTES),
  ROW("S_BITSET1_*",                     VERB_SET_BIT, .form = FORM_ACCUMULATES | FORM_REVERSED),
  ROW("S_BITSET0_*",                     VERB_CLEAR_BIT, .form = FORM_ACCUMULATES | FORM_REVERSED),
  ROW("V_MBCNT_LO_*",                    VERB_LANES_BELOW),
  ROW("V_MBCNT_HI_*",                    VERB_LANES_BELOW, .parameter = 32),

  // Arithmetic, on integers or floats.
  ROW("S_ADD_NC_* S_ADD_F*",             VERB_ADD),
  ROW("S_SUB_NC_* S_SUB_F*",             VERB_SUBTRACT),
  ROW("*_ADDC_* *_ADD_CO_CI_*",          VERB_ADD, .form = CARRIES),
  ROW("*_SUBB_* *_SUB_CO_CI_*",          VERB_SUBTRACT, .form = CARRIES),
  ROW("V_SUBBREV_* V_SUBREV_CO_CI_*",    VERB_SUBTRACT, .form = CARRIES | FORM_REVERSED),
  ROW("S_ADD_* V_ADD_CO_*",              VERB_ADD, .form = FORM_CARRY_OUT),
  ROW("S_SUB_* V_SUB_CO_*",              VERB_SUBTRACT, .form = FORM_CARRY_OUT),
  ROW("V_SUBREV_CO_*",                   VERB_SUBTRACT, .form = FORM_CARRY_OUT | FORM_REVERSED),
  ROW("S_ADDK_*",                        VERB_ADD,
                                         .form = FORM_CARRY_OUT | FORM_ACCUMULATES | FORM_SHORT),
  ROW("V_ADD3_*",                        VERB_ADD, .then = VERB_ADD),
  ROW("V_ADD_MIN_*",                     VERB_ADD, .then = VERB_MINIMUM),
  ROW("V_ADD_MAX_*",                     VERB_ADD, .then = VERB_MAXIMUM),
  ROW("V_ADD_*",                         VERB_ADD),
  ROW("V_SUB_*",                         VERB_SUBTRACT),
  ROW("V_SUBREV_*",                      VERB_SUBTRACT, .form = FORM_REVERSED),
  ROW("S_ABS_* S_ABSDIFF_*",             VERB_DISTANCE, .form = SCC),
  ROW("V_SAD_U32",                       VERB_DISTANCE, .then = VERB_ADD),
  ROW("*_MUL_HI_*",                      VERB_MULTIPLY_HIGH),
  ROW("*_MUL_*",                         VERB_MULTIPLY),
  ROW("S_MULK_*",                        VERB_MULTIPLY, .form = FORM_ACCUMULATES | FORM_SHORT),
  ROW("V_*_MIX_* V_*_MIXLO_*",           VERB_FUSED_MULTIPLY_ADD, .form = FORM_MIXED),
  ROW("V_*_MIXHI_*",                     VERB_FUSED_MULTIPLY_ADD, .form = FORM_MIXED,
                                         .parameter = 16),
  ROW("V_MAD_U64_* V_MAD_I64_* V_MAD_CO_*", VERB_MULTIPLY, .then = VERB_ADD,
                                         .form = FORM_CARRY_OUT),
  ROW("V_MAD_* V_MADAK_* V_MADMK_*",     VERB_MULTIPLY, .then = VERB_ADD),
  ROW("V_MAC_*",                         VERB_MULTIPLY, .then = VERB_ADD, .form = FORM_ACCUMULATES),
  ROW("*_MIN3_* *_MINIMUM3_*",           VERB_MINIMUM, .then = VERB_MINIMUM),
  ROW("*_MAX3_* *_MAXIMUM3_*",           VERB_MAXIMUM, .then = VERB_MAXIMUM),
  ROW("V_MINMAX_* V_MINIMUMMAXIMUM_*",   VERB_MINIMUM, .then = VERB_MAXIMUM),
  ROW("V_MAXMIN_* V_MAXIMUMMINIMUM_*",   VERB_MAXIMUM, .then = VERB_MINIMUM),
  ROW("*_MIN_* *_MINIMUM_*",             VERB_MINIMUM),
  ROW("*_MAX_* *_MAXIMUM_*",             VERB_MAXIMUM),
  ROW("V_MED3_*",                        VERB_MEDIAN),

  // Floats. Integer division is made of these, and a compiler may pick any form of an FMA.
  ROW("*_FMA_* *_FMAAK_* *_FMAMK_* V_DIV_FMAS_*", VERB_FUSED_MULTIPLY_ADD),
  ROW("*_FMAC_*",                        VERB_FUSED_MULTIPLY_ADD, .form = FORM_ACCUMULATES),
  ROW("V_DIV_SCALE_*",                   VERB_DIVISION_SCALE, .form = FORM_CARRY_OUT),
  ROW("V_DIV_FIXUP_*",                   VERB_DIVISION_FIXUP),
  ROW("*_RCP_*",                         VERB_RECIPROCAL),
  ROW("*_SQRT_*",                        VERB_ROOT),
  ROW("*_RSQ_*",                         VERB_RECIPROCAL_ROOT),
  ROW("V_EXP_* V_S_EXP_*",               VERB_EXPONENTIAL),
  ROW("*_LOG_*",                         VERB_LOGARITHM),
  ROW("*_TRUNC_*",                       VERB_TRUNCATE),
  ROW("*_FLOOR_F*",                      VERB_FLOOR),
  ROW("*_CEIL_*",                        VERB_CEILING),
  ROW("*_RNDNE_*",                       VERB_ROUND),
  ROW("V_FRACT_*",                       VERB_FRACTION),
  ROW("V_LDEXP_*",                       VERB_SCALE, .form = FORM_B_IS_INTEGER),
  ROW("V_CVT_F32_UBYTE0",                VERB_CONVERT, .form = FORM_FIELD),
  ROW("V_CVT_F32_UBYTE1",                VERB_CONVERT, .form = FORM_FIELD, .parameter = 8),
  ROW("V_CVT_F32_UBYTE2",                VERB_CONVERT, .form = FORM_FIELD, .parameter = 16),
  ROW("V_CVT_F32_UBYTE3",                VERB_CONVERT, .form = FORM_FIELD, .parameter = 24),
  ROW("S_CVT_HI_F32_F16",                VERB_CONVERT, .form = FORM_FIELD, .parameter = 16),
  ROW("*_CVT_PKRTZ_* *_CVT_PK_RTZ_*",    VERB_CONVERT, .form = FORM_PACKS | FORM_TRUNCATES),
  ROW("V_CVT_PK_F16_F32 V_CVT_PK_BF16_F32", VERB_CONVERT, .form = FORM_PACKS),
  // These leave the rest of the register, which may hold anything.
  ROW("V_CVT*_PK_FP8_* V_CVT*_PK_BF8_*", VERB_SCRAMBLE, .form = FORM_PART, .parameter = 16),
  ROW("V_CVT*_SR_FP8_* V_CVT*_SR_BF8_* V_CVT*_PK_FP4_*", VERB_SCRAMBLE, .form = FORM_PART,
                                         .parameter = 8),
  ROW("V_CVT_*8* V_CVT_SCALE* V_CVT_PK* V_CVT_SR_* V_CVT_OFF_* V_CVT_RPI_* V_CVT_FL* "
      "V_CVT_N*",                        VERB_SCRAMBLE),
  ROW("*_CVT_*",                         VERB_CONVERT),
  ROW("V_DOT*C_*",                       VERB_SCRAMBLE, .form = FORM_ACCUMULATES),
  ROW("*",                               VERB_SCRAMBLE),
};

// clang-format on

const Meaning *meaning_find(ActionDecoder *decoder, const char *mnemonic) {
  uint32_t row = names_find(&decoder->rows, mnemonic);
  if (row != NONE)
    return &meanings[row];
  const char *name = arena_string(decoder->arena, mnemonic, strlen(mnemonic));
  const char *plain = starts_with(name, "V_PK_")
                          ? arena_format(decoder->arena, "V_%s", name + strlen("V_PK_"))
                          : name;
  for (row = 0; !name_matches(plain, meanings[row].patterns);)
    row++;
  names_set(&decoder->rows, name, row);
  return &meanings[row];
}

// `word` runs to the next underscore. Its bits are 0 if it is no type.
static Type type_of(const char *word) {
  if (starts_with(word, "UBYTE"))
    return (Type){AS_UNSIGNED, 8};
  if (starts_with(word, "BF16"))
    return (Type){AS_BFLOAT, 16};
  if (!*word || !strchr("BUIF", *word))
    return (Type){0};
  char *end;
  unsigned long bits = strtoul(word + 1, &end, 10);
  if (bits > 64 || (*end && *end != '_'))
    return (Type){0};
  return (Type){*word == 'F' ? AS_FLOAT : *word == 'I' ? AS_SIGNED : AS_UNSIGNED, (uint8_t)bits};
}

Types meaning_types(const char *mnemonic) {
  Types types = {0};
  for (const char *at = mnemonic; (at = strchr(at, '_'));) {
    Type type = type_of(++at);
    types.result = types.result.bits ? types.result : type;
    types.source = type.bits ? type : types.source;
  }
  return types.result.bits ? types : (Types){{AS_UNSIGNED, 32}, {AS_UNSIGNED, 32}};
}

uint32_t meaning_relation(const char *mnemonic, Type type) {
  static const char *const names[] = {"F", "LT",  "EQ",  "LE",  "GT",  "LG",  "GE",  "O",
                                      "U", "NGE", "NLG", "NGT", "NLE", "NEQ", "NLT", "TRU"};
  const char *word = strchr(mnemonic + strlen("V_"), '_');
  word = word ? word + 1 : "";
  for (uint32_t i = 0; i < COUNT_OF(names); i++)
    if (word_is_listed(names[i], word, strcspn(word, "_")))
      return i;
  if (starts_with(word, "NE"))
    return WHEN_LESS | WHEN_GREATER;
  return WHEN_LESS | WHEN_EQUAL | WHEN_GREATER | (type_is_float(type) ? WHEN_UNORDERED : 0);
}
