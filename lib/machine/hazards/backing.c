#include "machine/hazards/backing.h"

#include "machine/gpu.h"

bool hazard_is_backed(const HazardRule *rule, const Instruction *producer,
                      const Instruction *consumer, const Operand *operand) {
  const Opcode *first = opcode_principal(producer->opcode);
  const Opcode *second = opcode_principal(consumer->opcode);
  switch (rule->unbacked) {
  case UNBACKED_NEVER:
    return true;
  case UNBACKED_LOAD_RESULT:
    return !(second->flags & (FLAG_VMEM | FLAG_DS) && operand->flags & OPERAND_WRITE);
  case UNBACKED_LANE_MASK:
    return operand != instruction_lane_mask(consumer);
  case UNBACKED_UNSHIFTED:
    return !(first->flags & FLAG_VOP3P) && instruction_shifts_result(producer);
  case UNBACKED_UNSHUFFLED:
    return first->flags & FLAG_VALU && instruction_shuffles(consumer, operand);
  case UNBACKED_ACCESS:
    return !(second->flags & FLAG_VMEM);
  case UNBACKED_BUFFER_LOAD:
    return !(second->properties & PROPERTY_BUFFER_LOAD);
  default:
    return false;
  }
}

// Slots count from the producer's issue.
bool hazard_is_outlasted(const Machine *machine, const Instruction *producer,
                         const Instruction *consumer, uint32_t required) {
  const GpuFigures *gpu = gpu_figures(machine->base ? machine->base : machine);
  uint32_t slot = 0, matrix_from = 0, packed_from = 0;
  for (const Instruction *at = producer; at < consumer; at++) {
    const Opcode *opcode = at->opcode;
    if (opcode_has(opcode, TRAIT_BRANCH | TRAIT_CALL | TRAIT_UNMODELLED) || opcode->parts.count)
      return false;
    if (opcode->kind == KIND_MATRIX) {
      slot = MAXIMUM(slot, matrix_from);
      uint32_t passes = machine_matrix_passes(machine, at);
      matrix_from = slot + passes;
      packed_from = slot + MINIMUM(gpu->matrix[opcode->matrix.group].packed_from, passes + 2);
    } else if (opcode->properties & PROPERTY_PACKED_RATE) {
      slot = MAXIMUM(slot, packed_from);
    }
    slot +=
        opcode->operation == OP_SCALAR_NOP ? instruction_nop_states(at) : opcode->kind != KIND_NONE;
  }
  return slot > required;
}

Authority hazard_authority(const Machine *machine, Hazard hazard) {
  const HazardRule *rule = hazard.rule;
  if (hazard.cautious)
    return rule->cautious && rule->source ? rule->source : AUTHORITY_IGLP;
  // The guides ask for rule G24 where XNACK is on.
  if (!hazard.backed && !hazard.outlasted && rule->relation != RELATION_TRACKED)
    return AUTHORITY_LLVM;
  if (rule->source)
    return rule->source;
  Architecture architecture = machine->architecture;
  bool is_matrix =
      rule->producer.actors & (BY_MFMA | BY_ACCVGPR) && !(rule->producer.actors & BY_PLAIN);
  bool has_guide =
      architecture != ARCHITECTURE_GFX1250 && (architecture > ARCHITECTURE_GFX90A || !is_matrix);
  return has_guide ? AUTHORITY_GUIDE : AUTHORITY_WORKAROUND;
}
