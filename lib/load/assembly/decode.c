#include "load/assembly/decode.h"

#include "isa/encoded.h"
#include "isa/modifiers.h"
#include "load/cpu.h"
#include "support/text.h"

#include <stdio.h>

typedef struct KnownOpcode {
  const Opcode *opcode;
  const Opcode *doubted; // for its instructions with a word that is not understood; made on demand
  McOpcode described;
  uint32_t corrections;
  uint8_t bank_fields[MC_MOST_OPERANDS];
} KnownOpcode;

typedef struct KnownRegister {
  NamedRegister named;
  bool looked_up;
} KnownRegister;

// "gfx942:sramecc+:xnack-" gives "+sramecc,-xnack,".
static bool translate_settings(Text *features, const char *settings) {
  while (*settings++ == ':') {
    size_t length = strcspn(settings, "+-");
    bool known = (length == 5 && starts_with(settings, "xnack")) ||
                 (length == 7 && starts_with(settings, "sramecc"));
    if (!known || !settings[length])
      return false;
    text_print(features, "%c%.*s,", settings[length], (int)length, settings);
    settings += length + 1;
  }
  return settings[-1] == '\0';
}

bool decoder_open(Decoder *decoder, Arena *arena, Assembly *assembly, const char *triple,
                  const char *cpu, uint32_t wave_size, Diagnostics *diagnostics) {
  const char *name = assembly->cpu = cpu_modelled(cpu_name(arena, cpu));
  const char *settings = cpu + strcspn(cpu, ":");
  assembly->target_id = arena_format(arena, "%s%s", name, settings);
  assembly->is_generic = cpu_is_generic(cpu_name(arena, cpu));
  bool is_gfx9 = starts_with(name, "gfx9");
  assembly->xnack = !strstr(cpu, ":xnack-");
  assembly->wave_size = is_gfx9 || wave_size == 64 ? 64 : 32;
  *decoder = (Decoder){.arena = arena,
                       .wave_size = assembly->wave_size,
                       .has_banks = starts_with(name, "gfx125"),
                       .wait_encoding = is_gfx9                      ? WAITS_GFX9
                                        : starts_with(name, "gfx11") ? WAITS_GFX11
                                                                     : WAITS_GFX12};
  Text features = {.arena = arena};
  if ((is_gfx9 || starts_with(name, "gfx11") || starts_with(name, "gfx12")) &&
      translate_settings(&features, settings)) {
    text_print(&features, "+wavefrontsize%u", decoder->has_banks ? 32 : assembly->wave_size);
    decoder->target = mc_target_create(triple, name, text_string(&features));
  }
  if (!decoder->target)
    return diagnose(diagnostics, SEVERITY_ERROR, (Location){.file = assembly->path},
                    "expected an AMD GPU from gfx908 to gfx1250, found '%s' for '%s'", cpu, triple);
  decoder->opcodes = NEW(arena, OpcodeTable, 1);
  decoder->opcodes->arena = arena;
  decoder->known = NEW(arena, KnownOpcode *, mc_opcode_count(decoder->target));
  decoder->registers = NEW(arena, KnownRegister, mc_register_count(decoder->target));
  return true;
}

void decoder_close(Decoder *decoder) { mc_target_destroy(decoder->target); }

static const NamedRegister *know_register(Decoder *decoder, uint32_t number) {
  KnownRegister *known = &decoder->registers[number];
  if (!known->looked_up && number)
    known->named =
        register_from_llvm_name(mc_register_name(decoder->target, number), decoder->wave_size);
  known->looked_up = true;
  return &known->named;
}

static bool writes_implicitly(Decoder *decoder, const McOpcode *described, uint32_t cell) {
  for (uint32_t i = 0; i < described->implicit_write_count; i++)
    if (know_register(decoder, described->implicit_writes[i])->cell == cell)
      return true;
  return false;
}

static Description describe(Decoder *decoder, const McOpcode *described) {
  uint32_t traits = (described->loads ? TRAIT_LOADS : 0) | (described->stores ? TRAIT_STORES : 0) |
                    (described->branches ? TRAIT_BRANCH : 0) |
                    (described->ends_flow ? TRAIT_NO_FALL_THROUGH : 0) |
                    (described->calls ? TRAIT_CALL : 0);
  return (Description){described->name, described->llvm_flags, traits,
                       described->result_count || writes_implicitly(decoder, described, CELL_SCC)};
}

static KnownOpcode *know_opcode(Decoder *decoder, const McInstruction *from) {
  if (decoder->known[from->opcode])
    return decoder->known[from->opcode];
  KnownOpcode *known = decoder->known[from->opcode] = NEW(decoder->arena, KnownOpcode, 1);
  known->described = mc_describe_opcode(decoder->target, from->opcode);
  Encoded encoded = encoded_add(decoder->opcodes, describe(decoder, &known->described));
  known->opcode = encoded.opcode;
  known->corrections = encoded.corrections;
  if (decoder->has_banks && !(known->opcode->flags & (FLAG_SALU | FLAG_SMRD)))
    mc_find_bank_fields(decoder->target, from, known->bank_fields);
  return known;
}

static Operand register_operand(const NamedRegister *known, uint32_t flags) {
  if (!known->count)
    return (Operand){0};
  return (Operand){.value = known->is_derived ? OPERAND_DERIVED : 0,
                   .cell = known->cell,
                   .count = known->count,
                   .file = (uint8_t)cell_file(known->cell),
                   .flags = (uint8_t)flags};
}

static Operand explicit_operand(Decoder *decoder, const KnownOpcode *known,
                                const McInstruction *from, uint32_t modifiers, uint32_t i) {
  bool is_result = i < known->described.result_count;
  // The parser and the disassembler may leave a tied source out, or put a dummy there.
  if (known->described.tied_to[i] >= 0)
    i = (uint32_t)known->described.tied_to[i];
  McOperand source = i < from->operand_count ? from->operands[i] : (McOperand){MC_IMMEDIATE, 0};
  if (source.kind != MC_REGISTER)
    return source.kind == MC_IMMEDIATE
               ? (Operand){.value = source.value, .flags = OPERAND_IMMEDIATE}
               : (Operand){0};
  const NamedRegister *reg = know_register(decoder, (uint32_t)source.value);
  bool keeps = reg->is_half || known->corrections & CORRECTION_KEEPS_RESULT ||
               modifiers & MODIFIER_KEEPS_UNUSED;
  Operand operand =
      register_operand(reg, is_result ? OPERAND_WRITE | (keeps ? OPERAND_READ : 0) : OPERAND_READ);
  if (operand.count && operand.file == FILE_VGPR)
    operand.value = known->bank_fields[i];
  return operand;
}

static void add_implicit(Decoder *decoder, Instruction *instruction, uint32_t number,
                         uint32_t access) {
  Operand operand = register_operand(know_register(decoder, number), access | OPERAND_IMPLICIT);
  // In a wave of 32, the high halves of VCC and EXEC are ordinary registers.
  if (operand.cell == CELL_VCC || operand.cell == CELL_EXEC)
    operand.count = (uint16_t)MINIMUM(operand.count, decoder->wave_size / 32);
  instruction->operands[instruction->operand_count++] = operand;
}

static void decode_operands(Decoder *decoder, const KnownOpcode *known, const McInstruction *from,
                            Instruction *instruction) {
  const McOpcode *described = &known->described;
  instruction->operands = NEW(decoder->arena, Operand,
                              described->operand_count + described->implicit_write_count +
                                  described->implicit_read_count);
  for (uint32_t i = 0; i < described->operand_count; i++)
    instruction->operands[instruction->operand_count++] =
        explicit_operand(decoder, known, from, instruction->modifiers, i);
  for (uint32_t i = 0; i < described->implicit_write_count; i++)
    add_implicit(decoder, instruction, described->implicit_writes[i], OPERAND_WRITE);
  bool drops_m0 = known->opcode->flags & FLAG_DS && !(known->corrections & CORRECTION_READS_M0) &&
                  !(instruction->modifiers & MODIFIER_GDS);
  for (uint32_t i = 0; i < described->implicit_read_count; i++)
    if (!drops_m0 || know_register(decoder, described->implicit_reads[i])->cell != CELL_M0)
      add_implicit(decoder, instruction, described->implicit_reads[i], OPERAND_READ);
}

// Returns false if the instruction waits for more than its counts say.
static bool decode_wait(const Decoder *decoder, const KnownOpcode *known,
                        Instruction *instruction) {
  if (!known->described.operand_count)
    return false;
  const Operand *last = &instruction->operands[known->described.operand_count - 1];
  // As in s_waitcnt_vscnt s0, 0: the register adds to the count.
  if (!(last->flags & OPERAND_IMMEDIATE) || instruction->operands[0].count)
    return false;
  instruction->wait = wait_decode(decoder->wait_encoding, known->opcode, last->value);
  return !wait_covers_exports(decoder->wait_encoding, known->opcode, last->value);
}

// An atomic, or an access whose cache policy shows that it is meant for other waves to see.
static bool is_ordered(const Instruction *instruction) {
  const Opcode *opcode = instruction->opcode;
  if (!opcode_has(opcode, TRAIT_LOADS | TRAIT_STORES) || opcode_has(opcode, TRAIT_LDS_DMA))
    return false;
  if (opcode_has(opcode, TRAIT_LOADS) && opcode_has(opcode, TRAIT_STORES))
    return true;
  return instruction->modifiers & MODIFIER_COHERENT;
}

static bool is_symbolic(const McInstruction *from) {
  for (uint32_t i = 0; i < from->operand_count; i++)
    if (from->operands[i].kind >= MC_SYMBOL)
      return true;
  return false;
}

static const Opcode *doubt(Decoder *decoder, KnownOpcode *known) {
  if (!known->doubted)
    known->doubted =
        opcode_copy(decoder->opcodes, known->opcode, TRAIT_UNMODELLED | TRAIT_SIDE_EFFECTS);
  return known->doubted;
}

static bool is_boundary(const KnownOpcode *known, const Instruction *instruction) {
  if (known->corrections & CORRECTION_STAYS ||
      opcode_has(instruction->opcode,
                 TRAIT_UNMODELLED | TRAIT_BRANCH | TRAIT_NO_FALL_THROUGH | TRAIT_CALL))
    return true;
  for (uint32_t i = 0; i < instruction->operand_count; i++) {
    const Operand *operand = &instruction->operands[i];
    if (operand->flags & OPERAND_WRITE &&
        (operand->cell == CELL_EXEC || operand->cell == CELL_EXEC + 1 ||
         operand->cell == CELL_MODE || operand->cell == CELL_FLAT_SCRATCH ||
         operand->cell == CELL_FLAT_SCRATCH + 1))
      return true;
  }
  return false;
}

Instruction decode_instruction(Decoder *decoder, const McInstruction *from) {
  KnownOpcode *known = know_opcode(decoder, from);
  const char *text = from->text + strspn(from->text, " \t");
  size_t length = strlen(text);
  while (length && text[length - 1] == ' ')
    length--;
  Instruction instruction = {.opcode = known->opcode,
                             .text = arena_string(decoder->arena, text, length)};
  Modifiers modifiers = modifiers_parse(instruction.text);
  instruction.modifiers = (uint8_t)modifiers.set;
  decode_operands(decoder, known, from, &instruction);
  bool opaque = opcode_has(known->opcode, TRAIT_WAIT) && !decode_wait(decoder, known, &instruction);
  // A symbol may be spelt like anything. It may also count on the instruction's place, as
  // sym@rel32@lo+4 does.
  bool symbolic = is_symbolic(from);
  if (!symbolic && modifiers.other)
    instruction.opcode = doubt(decoder, known);
  instruction.flags =
      (opaque || symbolic || is_boundary(known, &instruction) ? INSTRUCTION_BOUNDARY : 0) |
      (symbolic ? INSTRUCTION_SYMBOLIC : 0) | (is_ordered(&instruction) ? INSTRUCTION_ORDERED : 0);
  return instruction;
}

// Whether the bytes have the form of an SDWA instruction, with a reserved value in a field that
// selects part of a register. LLVM decodes that, and then crashes as it prints it.
static bool has_reserved_selector(const uint8_t *bytes, uint64_t room) {
  enum { SDWA_SOURCE = 0xF9, COMPARISON = 0x3E, RESERVED_PART = 7, RESERVED_REST = 3 };
  if (room < 8 || bytes[0] != SDWA_SOURCE || bytes[1] & 1 || bytes[3] >> 7)
    return false;
  // A comparison has its SGPR where the others say what to do with their result.
  bool in_result = bytes[3] >> 1 != COMPARISON &&
                   ((bytes[5] & 7) == RESERVED_PART || (bytes[5] >> 3 & 3) == RESERVED_REST);
  return in_result || (bytes[6] & 7) == RESERVED_PART || (bytes[7] & 7) == RESERVED_PART;
}

Instruction decode_bytes(Decoder *decoder, const uint8_t *bytes, uint64_t room, uint32_t *size) {
  McInstruction from;
  *size = has_reserved_selector(bytes, room)
              ? 0
              : (uint32_t)mc_disassemble(decoder->target, bytes, room, &from);
  if (*size) {
    Instruction instruction = decode_instruction(decoder, &from);
    instruction.text = spelling_usual(decoder->arena, instruction.text);
    return instruction;
  }
  char content[2 * 4 + 1] = "";
  for (*size = 0; *size < MINIMUM(room, 4); ++*size)
    snprintf(content + strlen(content), 3, "%02x", bytes[*size]);
  return decode_data(decoder, content);
}

Instruction decode_marker(Decoder *decoder, Operation operation, uint32_t traits,
                          const char *text) {
  const char *name = operation_name(operation);
  const Opcode *opcode = opcode_find(decoder->opcodes, name);
  return (Instruction){.opcode = opcode ? opcode : opcode_add(decoder->opcodes, name, 0, traits),
                       .text = text};
}

Instruction decode_data(Decoder *decoder, const char *content) {
  Instruction data = decode_marker(decoder, OP_DATA, TRAIT_UNMODELLED | TRAIT_SIDE_EFFECTS,
                                   arena_format(decoder->arena, "data %s", content));
  data.flags = INSTRUCTION_BOUNDARY;
  return data;
}
