// What LLVM knows of Hexagon: its itineraries, and the instructions in a piece of assembly.
#ifndef IGLP_BRIDGE_HEXAGON_H
#define IGLP_BRIDGE_HEXAGON_H

#include "support/arena.h"

typedef struct HexagonStage {
  uint32_t cycles, next;
  uint64_t units;
} HexagonStage;

typedef struct HexagonOperandCycle {
  uint32_t cycle, bypass;
} HexagonOperandCycle;

typedef struct HexagonOpcode {
  const char *name;
  uint64_t flags; // TSFlags
  uint32_t traits;
  bool pseudo;
  uint32_t schedule_class;
  LIST(HexagonStage) stages;
  LIST(HexagonOperandCycle) cycles;
} HexagonOpcode;

typedef LIST(HexagonOpcode) HexagonOpcodeList;

// By LLVM's numbers. Empty if it has no such processor.
HexagonOpcodeList bridge_hexagon_opcodes(Arena *arena, const char *cpu);

typedef struct HexagonOperand {
  const char *name; // of a register; NULL for anything else
  bool written, implicit;
} HexagonOperand;

typedef struct HexagonInstruction {
  uint32_t opcode;
  const char *text;
  LIST(HexagonOperand) operands;
} HexagonInstruction;

typedef struct HexagonPacket {
  LIST(HexagonInstruction) instructions; // a constant extender stands before its instruction
  bool ends_inner_loop, ends_outer_loop, keeps_access_order;
} HexagonPacket;

typedef LIST(HexagonPacket) HexagonPacketList;

// `text` holds packets, and no directives. Returns NULL, or the assembler's first objection.
const char *bridge_hexagon_parse(Arena *arena, const char *cpu, const char *features,
                                 const char *text, HexagonPacketList *packets);

#endif
