// Turns LLVM's machine-code instructions into ours.
#ifndef IGLP_LOAD_ASSEMBLY_DECODE_H
#define IGLP_LOAD_ASSEMBLY_DECODE_H

#include "program/assembly.h"

#include "llvm-plugin/bridge/mc.h"

typedef struct Decoder {
  Arena *arena;
  McTarget *target;
  OpcodeTable *opcodes;
  struct KnownOpcode **known;      // by LLVM's number
  struct KnownRegister *registers; // likewise
  WaitEncoding wait_encoding;
  uint32_t wave_size;
  bool has_banks;
} Decoder;

// `cpu` may end in settings, as "gfx942:xnack-" does, and `wave_size` may be 0 for its default.
// Fills in the assembly's processor, xnack and wave size. Close the decoder if this succeeds.
bool decoder_open(Decoder *decoder, Arena *arena, Assembly *assembly, const char *triple,
                  const char *cpu, uint32_t wave_size, Diagnostics *diagnostics);
void decoder_close(Decoder *decoder);

// Until indexing_resolve, a VGPR operand's value names its field of s_set_vgpr_msb.
Instruction decode_instruction(Decoder *decoder, const McInstruction *from);

// The instruction that starts the `room` bytes, or else a word of data. Sets `*size`.
Instruction decode_bytes(Decoder *decoder, const uint8_t *bytes, uint64_t room, uint32_t *size);

// Bytes among the code that were not written, or do not decode, as an instruction.
Instruction decode_data(Decoder *decoder, const char *content);

// An instruction that LLVM does not have.
Instruction decode_marker(Decoder *decoder, Operation operation, uint32_t traits, const char *text);

#endif
