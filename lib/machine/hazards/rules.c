// Unless a comment names another source, the figures are those of LLVM 22, and test/oracle compares
// them with llc. docs/hazards.md describes the rules by these ids. Where several rules ask for the
// same distance, the first names the finding.
#include "machine/hazards/rules.h"

#include "machine/gpu.h"
#include "support/text.h"

enum {
  READS_C = 1 << ROLE_ACCUMULATOR,
  READS_INDEX = 1 << ROLE_EXTRA,
  READS_FACTOR = 1 << ROLE_SOURCE,
  READS_AB = READS_FACTOR | READS_INDEX,
  SELECTS_LANE = 1 << ROLE_LANE_SELECT,
  STORES = 1 << ROLE_WIDE_DATA,
  STORES_AT_OFFSET = 1 << ROLE_OFFSET_WIDE_DATA,
  DERIVES = 1 << ROLE_DERIVED_SOURCE,
  NAMES = READS_AB | READS_C | SELECTS_LANE | STORES | STORES_AT_OFFSET | DERIVES,
  READS = NAMES | 1 << ROLE_IMPLICIT_SOURCE,
  WRITES_PART = 1 << ROLE_PARTIAL_RESULT,
  WRITES_SELECTED = 1 << ROLE_SELECTED_RESULT,
  WRITES = 1 << ROLE_RESULT | WRITES_PART | WRITES_SELECTED,
  TOUCHES = READS | WRITES,
  ISSUES = 0,

  VGPR = 1 << PLACE_VGPR,
  AGPR = 1 << PLACE_AGPR,
  VECTOR = VGPR | AGPR,
  SGPR = 1 << PLACE_SGPR,
  VCC = 1 << PLACE_VCC,
  M0 = 1 << PLACE_M0,
  EXEC = 1 << PLACE_EXEC,
  SCALAR = SGPR | VCC | M0,
  NOWHERE = 0,

  SCALAR_WRITES = DEPENDENCY_SA_SDST | DEPENDENCY_VA_SDST | DEPENDENCY_VA_VCC,

  // Shorter names, so that a rule fits on two lines.
  XDL = BY_XDL,
  SGEMM = BY_SGEMM,
  DGEMM = BY_DGEMM,
  MFMA = BY_MFMA,
  VALU = BY_VALU,
  MEMORY = BY_MEMORY,
  BESIDE_WMMA = BY_VALU & ~BY_TRANS,
  ANY_WMMA = BY_WMMA | BY_SWMMAC,
};

// clang-format off
#define RULE(name, first, does, place, second, then, lie)                                          \
  .id = (name), .producer = {(first), (does)}, .places = (place), .consumer = {(second), (then)},  \
  .relation = RELATION_##lie
#define ALL(n) {n, n, n, n}
#define GFX908 .distance[ARCHITECTURE_GFX908] =
#define GFX90A .distance[ARCHITECTURE_GFX90A] =
#define GFX942 .distance[ARCHITECTURE_GFX942] =
#define GFX950 .distance[ARCHITECTURE_GFX950] =
#define GFX11 .distance[ARCHITECTURE_GFX11] =
#define GFX120 .distance[ARCHITECTURE_GFX120] =
#define GFX1250 .distance[ARCHITECTURE_GFX1250] =
// The same distance whatever the producer's passes, on gfx908, gfx90a, gfx942 and gfx950.
#define CDNA(a, b, c, d) GFX908 ALL(a), GFX90A ALL(b), GFX942 ALL(c), GFX950 ALL(d)
#define XDL_RESULT GFX90A {5, 0, 11, 19}, GFX942 {5, 7, 11, 19}, GFX950 {5, 8, 12, 20}
#define SGEMM_RESULT GFX90A {5, 0, 11, 19}, GFX942 {4, 6, 10, 18}, GFX950 {4, 6, 10, 18}
#define BY_PASSES {2, 4, 8, 16}
#define WMMA_SHADOW GFX1250 {4, 8, 2, 4}
#define GFX12_UNENDING GFX120 ALL(HAZARD_UNENDING), GFX1250 ALL(HAZARD_UNENDING)
#define XDL_SOURCE_C GFX90A {1, 0, 7, 15}, GFX942 {1, 3, 7, 15}, GFX950 {1, 3, 7, 15}

const HazardRule hazard_rules[] = {
  // MFMA producers from gfx90a on. On gfx90a an f32-input MFMA has the figures of the others.
  {RULE("X1", XDL, WRITES, VECTOR, MFMA, READS_C, SAME), GFX942 {2}, GFX950 {2}},
  {RULE("X2", XDL, WRITES, VECTOR, XDL, READS_C, PARTIAL),
   GFX90A {2, 0, 8, 16}, GFX942 {3, 5, 9, 17}, GFX950 {4, 6, 10, 18}},
  {RULE("X3", XDL, WRITES, VECTOR, SGEMM, READS_C, PARTIAL),
   GFX90A {2, 0, 8, 16}, GFX942 {3, 5, 9, 17}, GFX950 {3, 6, 10, 18}},
  {RULE("X4", XDL, WRITES, VECTOR, DGEMM, READS_C, PARTIAL),
   GFX90A {3, 0, 9, 17}, GFX942 {3, 5, 9, 17}, GFX950 {3, 6, 10, 18}},
  {RULE("X5", XDL, WRITES, VECTOR, MFMA, READS_AB, OVERLAP), XDL_RESULT},
  {RULE("X6", XDL, WRITES, VECTOR, VALU, TOUCHES, OVERLAP), XDL_RESULT},
  {RULE("X7", XDL, WRITES, VECTOR, MEMORY, READS, OVERLAP), XDL_RESULT},
  {RULE("X8", XDL, WRITES, VECTOR, MEMORY, WRITES, OVERLAP), XDL_RESULT,
   .unbacked = UNBACKED_ALWAYS},
  {RULE("X9", XDL, READS_C, VECTOR, VALU, WRITES, OVERLAP), XDL_SOURCE_C},
  {RULE("X10", XDL, READS_C, VECTOR, MEMORY, WRITES, OVERLAP), XDL_SOURCE_C,
   .unbacked = UNBACKED_ALWAYS},
  // AMD's guides forward an accumulator only between XDL MFMAs with the same passes.
  {RULE("X11", XDL, WRITES, VECTOR, XDL, READS_C, SAME_BUT_PASSES),
   GFX942 {3, 5, 9, 17}, GFX950 {4, 6, 10, 18}},
  {RULE("X11", XDL, WRITES, VECTOR, SGEMM | DGEMM, READS_C, SAME),
   GFX942 {3, 5, 9, 17}, GFX950 {3, 6, 10, 18}},
  // llvm-project pull request 218363 reports 5 wait states after 4 passes on gfx950, and gives any
  // two opcodes the figures of a partial overlap.
  {RULE("X12", XDL, WRITES, VECTOR, XDL, READS_C, SAME_BUT_OPERATION), GFX950 {3, 5, 9, 17},
   .source = AUTHORITY_FAILURE},
  {RULE("X12", XDL, WRITES, VECTOR, MFMA, READS_C, SAME_BUT_FORM),
   GFX90A {2, 0, 8, 16}, GFX942 {3, 5, 9, 17}, GFX950 {4, 6, 10, 18}, .cautious = true,
   .source = AUTHORITY_LLVM},
  // From rocRoller.
  {RULE("X2", XDL, WRITES, VECTOR, MFMA, READS_C, TWO_PASSES),
   GFX950 {4, 7, 11, 19}, .cautious = true, .source = AUTHORITY_ROCROLLER},
  {RULE("X9", XDL | SGEMM, READS_C, VECTOR, VALU, WRITES, OVERLAP),
   GFX90A {1, 0, 11, 19}, .cautious = true, .source = AUTHORITY_ROCROLLER},

  {RULE("S1", SGEMM, WRITES, VECTOR, MFMA, READS_C, SAME), GFX942 {2}, GFX950 {2}},
  {RULE("S2", SGEMM, WRITES, VECTOR, XDL, READS_C, PARTIAL), GFX90A {2, 0, 8, 16}},
  {RULE("S3", SGEMM, WRITES, VECTOR, SGEMM, READS_C, PARTIAL),
   GFX90A {2, 0, 8, 16}, GFX942 {2, 4, 8, 16}, GFX950 {2, 4, 8, 16}},
  {RULE("S3", SGEMM, WRITES, VECTOR, DGEMM, READS_C, PARTIAL),
   GFX90A {3, 0, 9, 17}, GFX942 {2, 4, 8, 16}, GFX950 {2, 4, 8, 16}},
  {RULE("S4", SGEMM, WRITES, VECTOR, MFMA, READS_AB, OVERLAP), SGEMM_RESULT},
  {RULE("S4", SGEMM, WRITES, VECTOR, VALU | MEMORY, TOUCHES, OVERLAP), SGEMM_RESULT,
   .unbacked = UNBACKED_LOAD_RESULT},
  {RULE("S5", SGEMM, READS_C, VECTOR, VALU | MEMORY, WRITES, OVERLAP), GFX90A {1, 0, 7, 15},
   .unbacked = UNBACKED_LOAD_RESULT},
  // From AMD's guides. CDNA4's asks for nothing in front of an XDL MFMA, but rocRoller does.
  {RULE("S6", SGEMM, WRITES, VECTOR, XDL, READS_C, PARTIAL), GFX942 BY_PASSES},
  {RULE("S6", SGEMM, WRITES, VECTOR, XDL, READS_C, SAME_BUT_PASSES), GFX942 BY_PASSES},
  {RULE("S6", SGEMM, WRITES, VECTOR, XDL, READS_C, PARTIAL), GFX950 BY_PASSES, .cautious = true,
   .source = AUTHORITY_ROCROLLER},
  {RULE("S6", SGEMM, WRITES, VECTOR, XDL, READS_C, SAME_BUT_PASSES),
   GFX950 BY_PASSES, .cautious = true, .source = AUTHORITY_ROCROLLER},
  {RULE("S7", SGEMM, WRITES, VECTOR, SGEMM, READS_C, SAME_BUT_PASSES),
   GFX942 BY_PASSES, GFX950 BY_PASSES},
  // As X12.
  {RULE("S7", SGEMM, WRITES, VECTOR, MFMA, READS_C, SAME_BUT_FORM),
   GFX90A {2, 0, 8, 16}, .cautious = true, .source = AUTHORITY_LLVM},
  // From rocRoller.
  {RULE("S5", SGEMM, READS_C, VECTOR, VALU, WRITES, OVERLAP),
   GFX942 {1, 3, 7, 15}, GFX950 {1, 3, 7, 15}, .cautious = true, .source = AUTHORITY_ROCROLLER},

  {RULE("D1", BY_DGEMM4, WRITES, VECTOR, BY_DGEMM4, READS_C, SAME), CDNA(0, 4, 4, 4)},
  {RULE("D2", BY_DGEMM4, WRITES, VECTOR, DGEMM, READS_C, PARTIAL), CDNA(0, 4, 4, 4)},
  {RULE("D3", BY_DGEMM4, WRITES, VECTOR, SGEMM, READS_C, PARTIAL), CDNA(0, 0, 4, 4)},
  {RULE("D4", BY_DGEMM4, WRITES, VECTOR, MFMA, READS_AB, OVERLAP), CDNA(0, 6, 6, 6)},
  {RULE("D4", BY_DGEMM4, WRITES, VECTOR, VALU | MEMORY, TOUCHES, OVERLAP), CDNA(0, 6, 6, 6),
   .unbacked = UNBACKED_LOAD_RESULT},
  {RULE("D5", BY_DGEMM4, WRITES, VECTOR, MEMORY, READS, OVERLAP), CDNA(0, 9, 9, 9)},
  {RULE("D6", BY_DGEMM16, WRITES, VECTOR, BY_DGEMM16, READS_C, SAME), CDNA(0, 0, 0, 0)},
  {RULE("D7", BY_DGEMM16, WRITES, VECTOR, DGEMM, READS_C, PARTIAL), CDNA(0, 9, 9, 17)},
  {RULE("D8", BY_DGEMM16, WRITES, VECTOR, SGEMM, READS_C, PARTIAL), CDNA(0, 0, 9, 17)},
  {RULE("D9", BY_DGEMM16, WRITES, VECTOR, MFMA, READS_AB, OVERLAP), CDNA(0, 11, 11, 19)},
  {RULE("D9", BY_DGEMM16, WRITES, VECTOR, VALU, READS, OVERLAP), CDNA(0, 11, 11, 19)},
  {RULE("D10", BY_DGEMM16, WRITES, VECTOR, VALU | MEMORY, WRITES, OVERLAP), CDNA(0, 11, 11, 11),
   .unbacked = UNBACKED_LOAD_RESULT},
  {RULE("D11", BY_DGEMM16, WRITES, VECTOR, MEMORY, READS, OVERLAP), CDNA(0, 18, 18, 18)},
  // gfx950 doubled this opcode's passes, and LLVM 22 raised D9 alone.
  {RULE("D10", BY_DGEMM16, WRITES, VECTOR, VALU | MEMORY, WRITES, OVERLAP),
   GFX950 ALL(19), .cautious = true},
  {RULE("D11", BY_DGEMM16, WRITES, VECTOR, MEMORY, READS, OVERLAP),
   GFX950 ALL(19), .cautious = true},
  {RULE("D12", DGEMM, WRITES, VECTOR, XDL, READS_C, PARTIAL), CDNA(0, 0, 0, 0)},
  {RULE("D13", DGEMM, ISSUES, NOWHERE, BY_FMA_F64, ISSUES, NONE), CDNA(0, 2, 2, 2),
   .unbacked = UNBACKED_ALWAYS},
  {RULE("D14", VALU, WRITES, VECTOR, MEMORY, READS, OVERLAP), GFX90A ALL(2), .armed_by = DGEMM,
   .source = AUTHORITY_WORKAROUND},

  // gfx908, where only accumulator moves reach an MFMA's C and D.
  {RULE("A1", MFMA, WRITES, AGPR, MFMA, READS_C, SAME), GFX908 ALL(0)},
  {RULE("A2", MFMA, WRITES, AGPR, MFMA, READS_C, PARTIAL), GFX908 ALL(2)},
  {RULE("A3", MFMA, WRITES, AGPR, MFMA, READS_AB, OVERLAP), GFX908 ALL(4)},
  {RULE("A4", MFMA, WRITES, AGPR, BY_ACCVGPR_READ, READS, OVERLAP), GFX908 {4, 0, 10, 18}},
  {RULE("A5", MFMA, WRITES, AGPR, BY_ACCVGPR_WRITE, WRITES, OVERLAP), GFX908 {1, 0, 7, 15}},
  {RULE("A6", MFMA, READS_C, AGPR, BY_ACCVGPR_WRITE, WRITES, OVERLAP), GFX908 {0, 0, 5, 13}},
  {RULE("A7", BY_ACCVGPR_WRITE, WRITES, AGPR, MFMA, READS_C, OVERLAP), GFX908 ALL(1)},
  {RULE("A8", BY_ACCVGPR_WRITE, WRITES, AGPR, MFMA | BY_ACCVGPR_READ, READS_AB, OVERLAP),
   GFX908 ALL(3)},
  {RULE("A8", BY_ACCVGPR_WRITE, WRITES, AGPR, BY_ACCVGPR_WRITE, WRITES, OVERLAP), GFX908 ALL(3)},
  {RULE("A9", BY_ACCVGPR_READ, WRITES, VGPR, MFMA | BY_ACCVGPR_WRITE, READS, OVERLAP),
   GFX908 ALL(2)},
  {RULE("A10", BY_ACCVGPR_READ, WRITES, VGPR, MEMORY, READS, OVERLAP), GFX908 ALL(2)},
  {RULE("A11", BY_ACCVGPR_READ, WRITES, VGPR, BY_PLAIN, READS, OVERLAP), GFX908 ALL(0)},
  {RULE("A12", VALU, WRITES, VGPR, BY_ACCVGPR_WRITE, READS, OVERLAP), GFX908 ALL(2)},
  {RULE("A13", VALU, WRITES, EXEC, BY_ACCVGPR_WRITE, ISSUES, NONE), GFX908 ALL(4)},
  {RULE("A14", VALU & ~BY_ACCVGPR, WRITES, VGPR, MEMORY, READS, OVERLAP),
   GFX908 ALL(2), .armed_by = BY_ACCVGPR,
   .unbacked = UNBACKED_ALWAYS},

  // Other producers on CDNA.
  {RULE("G1", VALU & ~BY_DOT, WRITES, VGPR, MFMA, READS, OVERLAP), CDNA(2, 2, 2, 2)},
  {RULE("G1", VALU & ~BY_DOT, WRITES, AGPR, MFMA, READS, OVERLAP), CDNA(0, 2, 2, 2)},
  {RULE("G2", VALU, WRITES, EXEC, MFMA, ISSUES, NONE), CDNA(4, 4, 4, 4)},
  {RULE("G3", BY_DOT, WRITES, VECTOR, BY_DOT, READS_C, SAME_OPCODE), CDNA(0, 0, 0, 0)},
  {RULE("G4", BY_DOT, WRITES, VECTOR, BY_DOT, READS_AB, SAME_OPCODE), CDNA(0, 3, 3, 3)},
  {RULE("G4", BY_DOT, WRITES, VECTOR, VALU | MEMORY, TOUCHES, OTHER_OPCODE), CDNA(0, 3, 3, 3)},
  // From gfx90a on, these figures are from AMD's guides and rocRoller. LLVM 22 has none.
  {RULE("G5", BY_DOT, WRITES, VECTOR, MFMA, READS, OVERLAP), CDNA(2, 3, 3, 3)},
  {RULE("G5", BY_DOT, WRITES, VECTOR, MFMA, WRITES, OVERLAP), CDNA(0, 3, 3, 3)},
  {RULE("G6", VALU, WRITES, SCALAR, BY_VMEM, READS, OVERLAP), CDNA(5, 5, 5, 5)},
  {RULE("G7", VALU, WRITES, EXEC, BY_VMEM | BY_DPP, ISSUES, NONE), CDNA(5, 5, 5, 5),
   .unbacked = UNBACKED_ACCESS},
  {RULE("G8", VALU, WRITES, SCALAR | EXEC, VALU, SELECTS_LANE, OVERLAP), CDNA(4, 4, 4, 4)},
  {RULE("G9", VALU, WRITES, SGPR | M0, BY_ANY_VALU, NAMES, OVERLAP), CDNA(0, 0, 2, 2),
   .unbacked = UNBACKED_LANE_MASK},
  {RULE("G11", VALU, WRITES, VCC, BY_CARRY, READS, OVERLAP), CDNA(0, 0, 2, 2),
   .unbacked = UNBACKED_ALWAYS},
  {RULE("G10", VALU, WRITES, VCC, BY_ANY_VALU, READS, OVERLAP), CDNA(0, 0, 2, 2),
   .unbacked = UNBACKED_LANE_MASK},
  // From rocRoller.
  {RULE("G9", VALU, WRITES, SGPR | VCC, VALU, NAMES, OVERLAP),
   CDNA(1, 1, 0, 0), .exempt = BY_CARRY, .cautious = true, .source = AUTHORITY_ROCROLLER},
  {RULE("G12", VALU, WRITES, VCC, BY_DIV_FMAS, ISSUES, NONE), CDNA(4, 4, 4, 4)},
  {RULE("G13", VALU, WRITES, EXEC, BY_ANY_VALU, NAMES, OVERLAP), CDNA(0, 0, 2, 2)},
  {RULE("G14", VALU, WRITES, EXEC, BY_READLANE | BY_WRITELANE, ISSUES, NONE), CDNA(0, 0, 4, 4)},
  {RULE("G15", BY_CMPX, WRITES, EXEC, BY_PERMLANE, ISSUES, NONE), GFX950 ALL(4)},
  {RULE("G16", VALU, WRITES, VGPR, BY_READLANE, READS, OVERLAP), CDNA(0, 0, 1, 1)},
  {RULE("G17", VALU, WRITES, VGPR, BY_PERMLANE, READS, OVERLAP), GFX950 ALL(2)},
  {RULE("G18", BY_TRANS, WRITES, VGPR, BY_ANY_VALU & ~BY_TRANS, NAMES, OVERLAP), CDNA(0, 0, 1, 1)},
  {RULE("G19", VALU, WRITES_PART, VGPR, BY_ANY_VALU, TOUCHES, OVERLAP), CDNA(0, 0, 1, 1),
   .unbacked = UNBACKED_UNSHIFTED},
  // From rocRoller.
  {RULE("G19", VALU, WRITES_SELECTED, VGPR, BY_ANY_VALU, READS, OVERLAP),
   CDNA(0, 0, 1, 1), .cautious = true, .source = AUTHORITY_ROCROLLER},
  {RULE("G20", BY_VMEM, STORES, VECTOR, BY_ANY_VALU, WRITES, OVERLAP), CDNA(1, 1, 2, 2)},
  // LLVM added this one after version 22, from a measurement on an MI350X.
  {RULE("G20", BY_VMEM, STORES_AT_OFFSET, VECTOR, BY_ANY_VALU, WRITES, OVERLAP),
   CDNA(0, 0, 1, 1), .cautious = true, .source = AUTHORITY_FAILURE},
  {RULE("G21", BY_ANY_VALU | MEMORY, WRITES, VGPR, BY_DPP, READS, OVERLAP), CDNA(2, 2, 2, 2),
   .unbacked = UNBACKED_UNSHUFFLED},
  {RULE("G22", BY_SALU, WRITES, M0, BY_M0_READER, ISSUES, NONE), CDNA(1, 1, 1, 1),
   .unbacked = UNBACKED_BUFFER_LOAD},
  {RULE("G22", BY_SALU, WRITES, M0, VALU | BY_DS, DERIVES, OVERLAP), CDNA(1, 1, 1, 1)},
  {RULE("G23", BY_SETREG, ISSUES, NOWHERE, BY_SETREG | BY_GETREG, ISSUES, HARDWARE_REGISTER),
   CDNA(2, 2, 2, 2)},
  {RULE("G24", BY_VMEM | BY_SMEM, WRITES, NOWHERE, BY_VMEM | BY_SMEM, READS, TRACKED),
   CDNA(1, 1, 1, 1), .when = WHEN_XNACK},
  // LLVM 22 sees only the end of a long run.
  {RULE("G24", BY_VMEM | BY_SMEM, WRITES, NOWHERE, BY_VMEM | BY_SMEM, READS, TRACKED),
   CDNA(1, 1, 1, 1), GFX1250 ALL(1), .when = WHEN_XNACK, .cautious = true},
  {RULE("G24", BY_SMEM, WRITES, NOWHERE, BY_SMEM, READS, TRACKED),
   GFX1250 ALL(1), .when = WHEN_XNACK},
  // From AMD's guides.
  {RULE("G25", VALU, WRITES, VCC | EXEC, VALU, DERIVES, OVERLAP), CDNA(5, 5, 5, 5)},
  {RULE("G26", BY_FP8_CONVERSION, WRITES, VGPR, BY_FP8_CONVERSION, WRITES, OVERLAP),
   CDNA(0, 0, 1, 1)},
  {RULE("G27", BY_SETVSKIP, ISSUES, NOWHERE, BY_GETREG, ISSUES, HARDWARE_REGISTER),
   CDNA(2, 2, 2, 2)},
  {RULE("G28", BY_SETREG, ISSUES, NOWHERE, BY_ANY_VALU | MEMORY, ISSUES, VSKIP), CDNA(2, 2, 2, 2)},
  {RULE("G29", BY_SETREG, ISSUES, NOWHERE, BY_RFE, ISSUES, HARDWARE_REGISTER), CDNA(1, 1, 1, 1)},
  // The guides name any write. LLVM's spill code does this all the time, and a load lands far later.
  {RULE("G30", BY_VMEM, STORES, VECTOR, MEMORY, WRITES, OVERLAP),
   CDNA(1, 1, 1, 1), .cautious = true, .source = AUTHORITY_GUIDE},

  // The WMMA targets.
  {RULE("W1", ANY_WMMA, WRITES, VGPR, ANY_WMMA, READS_FACTOR, OVERLAP),
   GFX11 ALL(1), GFX120 ALL(1)},
  {RULE("W2", ANY_WMMA, WRITES, VGPR, BY_SWMMAC, READS_INDEX, OVERLAP), GFX120 ALL(1)},
  {RULE("W3", ANY_WMMA, WRITES, VGPR, ANY_WMMA, READS_C, SAME), GFX120 ALL(0)},
  {RULE("W4", ANY_WMMA, WRITES, VGPR, VALU, READS, OVERLAP), GFX120 ALL(0)},
  {RULE("W5", ANY_WMMA, WRITES, VGPR, VALU, WRITES, OVERLAP), GFX120 ALL(0)},
  {RULE("W6", BY_COEXECUTING, WRITES, VGPR, BY_COEXECUTING, READS_AB, OVERLAP),
   GFX1250 {5, 9, 3, 5}},
  {RULE("W7", BY_COEXECUTING, WRITES, VGPR, BESIDE_WMMA, READS, OVERLAP), WMMA_SHADOW},
  {RULE("W8", BY_COEXECUTING, WRITES, VGPR, BESIDE_WMMA, WRITES, OVERLAP), WMMA_SHADOW},
  {RULE("W9", BY_COEXECUTING, READS_AB, VGPR, BESIDE_WMMA, WRITES, OVERLAP), WMMA_SHADOW},
  // LLVM 22 exempts TRANS.
  {RULE("W7", BY_COEXECUTING, WRITES, VGPR, BY_TRANS, READS, OVERLAP),
   WMMA_SHADOW, .cautious = true},
  {RULE("W8", BY_COEXECUTING, WRITES, VGPR, BY_TRANS, WRITES, OVERLAP),
   WMMA_SHADOW, .cautious = true},
  {RULE("W9", BY_COEXECUTING, READS_AB, VGPR, BY_TRANS, WRITES, OVERLAP),
   WMMA_SHADOW, .cautious = true},
  // From rocRoller, and from the wrong results reported in llvm/llvm-project#222932.
  {RULE("W12", BY_COEXECUTING, READS_C, VGPR, BESIDE_WMMA, WRITES, OVERLAP), WMMA_SHADOW,
   .source = AUTHORITY_FAILURE},
  {RULE("W12", BY_COEXECUTING, READS_C, VGPR, BY_TRANS, WRITES, OVERLAP),
   WMMA_SHADOW, .cautious = true},
  {RULE("W10", BY_TRANS, WRITES, VGPR, BY_ANY_VALU & ~BY_TRANS, NAMES, OVERLAP), GFX1250 ALL(1),
   .unbacked = UNBACKED_ALWAYS},
  {RULE("W10", BY_TRANS, NAMES, VGPR, BY_ANY_VALU & ~BY_TRANS, WRITES, OVERLAP), GFX1250 ALL(1),
   .unbacked = UNBACKED_ALWAYS},
  {RULE("W11", BY_CMPX, WRITES, EXEC, BY_PERMLANE, ISSUES, NONE),
   GFX11 ALL(HAZARD_UNENDING), GFX120 ALL(HAZARD_UNENDING), GFX1250 ALL(HAZARD_UNENDING),
   .cleared_by = BY_WORKING_VALU, .source = AUTHORITY_WORKAROUND},

  // Hazards that a wait on a dependency counter cures. The distance is that at which they lapse.
  {RULE("R1", BY_TRANS, WRITES, VGPR, BY_ANY_VALU, NAMES, OVERLAP), GFX11 ALL(6),
   .cleared_by = MEMORY, .cleared_by_two = BY_TRANS, .cure = DEPENDENCY_VA_VDST,
   .when = WHEN_TRANS_UNGUARDED, .source = AUTHORITY_WORKAROUND},
  {RULE("R2", BY_ANY_VALU | BY_SALU, WRITES, NOWHERE, BY_ANY_VALU | BY_SALU, READS, TRACKED_MASK),
   GFX11 ALL(HAZARD_UNENDING), .cure = SCALAR_WRITES, .when = WHEN_WAVE64,
   .source = AUTHORITY_WORKAROUND},
  {RULE("R3", BY_ANY_VALU, WRITES, VGPR, BY_ANY_VALU, NAMES, STRADDLE), GFX11 ALL(5),
   .armed_by = BY_SALU, .cleared_by = MEMORY, .cure = DEPENDENCY_VA_VDST, .when = WHEN_WAVE64,
   .source = AUTHORITY_WORKAROUND},
  {RULE("R4", BY_ANY_VALU | BY_SALU, WRITES, NOWHERE, BY_ANY_VALU | BY_SALU, READS, TRACKED),
   GFX120 ALL(HAZARD_UNENDING), .cure = SCALAR_WRITES},

  // In gfx12's expert scheduling mode. LLVM added R7 after version 22.
  {RULE("R5", BY_ANY_VALU, WRITES, VGPR, MEMORY, TOUCHES, IN_FLIGHT),
   GFX12_UNENDING, .cure = DEPENDENCY_VA_VDST, .source = AUTHORITY_WORKAROUND},
  {RULE("R6", MEMORY, READS, VGPR, BY_ANY_VALU | MEMORY, WRITES, IN_FLIGHT),
   GFX12_UNENDING, .cure = DEPENDENCY_VM_VSRC, .source = AUTHORITY_WORKAROUND},
  {RULE("R7", BY_ANY_VALU, READS, VGPR, MEMORY, WRITES, IN_FLIGHT),
   GFX12_UNENDING, .cure = DEPENDENCY_VA_VDST, .cautious = true, .source = AUTHORITY_LLVM},
  // An access may be replayed until its address has been translated. s_wait_xcnt is the cure.
  {RULE("R8", BY_VMEM | BY_SMEM, READS, VGPR | SCALAR | EXEC,
        BY_ANY_VALU | BY_SALU | BY_DS | BY_SMEM, WRITES, IN_FLIGHT),
   GFX1250 ALL(HAZARD_UNENDING), .when = WHEN_XNACK,
   .unbacked = UNBACKED_ALWAYS},
};
// clang-format on

const uint32_t hazard_rule_count = COUNT_OF(hazard_rules);

static bool condition_holds(Condition condition, const Machine *machine) {
  switch (condition) {
  case WHEN_XNACK:
    return machine->xnack;
  case WHEN_WAVE64:
    return machine->wave_size == 64;
  case WHEN_TRANS_UNGUARDED:
    return !starts_with(machine->cpu, "gfx115");
  default:
    return true;
  }
}

bool hazard_rule_applies(const HazardRule *rule, const Machine *machine) {
  const uint8_t *distance = rule->distance[machine->architecture];
  return (distance[0] || distance[HAZARD_VARIANTS - 1]) && condition_holds(rule->when, machine);
}

bool hazard_counts_vector_instructions(const Machine *machine) {
  return machine->architecture >= ARCHITECTURE_GFX11;
}

// The matrix pipe is in order. On gfx908, LLVM 22 does not count on that.
bool hazard_results_hide(const Machine *machine) {
  return machine->architecture != ARCHITECTURE_GFX908;
}

uint32_t hazard_variant(const Machine *machine, const Opcode *opcode) {
  opcode = opcode_principal(opcode);
  if (opcode->flags & (FLAG_WMMA | FLAG_SWMMAC)) {
    MatrixClass class = opcode->matrix.group;
    bool is_long =
        class == MATRIX_WMMA_LONG || class == MATRIX_WMMA_IU8 || class == MATRIX_WMMA_IU4;
    return is_long + (opcode->flags & FLAG_SWMMAC ? 2 : 0);
  }
  uint32_t passes = machine_matrix_passes(machine, &(Instruction){.opcode = opcode});
  // An opcode with no known passes gets the longest figures.
  return passes == 2 || passes == 4 || passes == 8 ? passes / 4 : HAZARD_VARIANTS - 1;
}
