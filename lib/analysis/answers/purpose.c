#include "analysis/answers/purpose.h"

#include "isa/operands.h"

enum { AS_ADDRESS = 1, AS_VALUE = 2 };

// Each round follows a value back through one more trip.
enum { MOST_ROUNDS = 8 };

const char *purpose_name(Purpose purpose) {
  static const char *const names[] = {[PURPOSE_MATRIX] = "matrix instructions",
                                      [PURPOSE_ARITHMETIC] = "vector arithmetic",
                                      [PURPOSE_TRANSCENDENTAL] = "transcendentals",
                                      [PURPOSE_ADDRESS] = "address arithmetic",
                                      [PURPOSE_CONVERSION] = "conversions",
                                      [PURPOSE_PERMUTE] = "permutes",
                                      [PURPOSE_COPY] = "copies",
                                      [PURPOSE_SPILL] = "spills",
                                      [PURPOSE_LDS] = "LDS accesses",
                                      [PURPOSE_GLOBAL] = "global accesses",
                                      [PURPOSE_WAIT] = "waits and barriers",
                                      [PURPOSE_CONTROL] = "scalar work"};
  return names[purpose];
}

bool instruction_is_spill(const Instruction *instruction) {
  return instruction->flags & INSTRUCTION_SPILL ||
         instruction->opcode->flags & (FLAG_SCRATCH | FLAG_SPILL);
}

bool instruction_is_copy(const Instruction *instruction) {
  const Opcode *opcode = instruction->opcode;
  bool moves = opcode_has(opcode, TRAIT_COPY | TRAIT_ACCUMULATOR_MOVE) ||
               opcode->operation == OP_VECTOR_MOVE;
  if (!moves || instruction->operand_count < 2 || opcode->flags & FLAG_DPP)
    return false;
  const Operand *source = instruction_source(instruction, 0);
  return source->count && source->file <= FILE_EITHER;
}

static bool is_access(const Opcode *opcode) {
  return opcode->kind >= KIND_LDS && opcode->kind <= KIND_SCALAR_MEMORY;
}

// An access has one vector address at most. It stands behind the data of a buffer store, and in
// front of any other's.
static bool is_address(const Instruction *access, const Operand *operand) {
  const Opcode *opcode = opcode_principal(access->opcode);
  bool has_data = (opcode_has(opcode, TRAIT_STORES) && !opcode_has(opcode, TRAIT_LDS_DMA)) ||
                  opcode->properties & PROPERTY_PERMUTE;
  if (operand->file > FILE_EITHER || (!has_data && !(operand->flags & OPERAND_WRITE)))
    return true;
  const Operand *first = NULL, *last = NULL;
  for (const Operand *at = access->operands; at < access->operands + access->operand_count; at++)
    if (at->count && at->file <= FILE_EITHER && at->flags & OPERAND_READ) {
      first = first ? first : at;
      last = at;
    }
  return has_data && first != last &&
         operand == (opcode->flags & (FLAG_MUBUF | FLAG_MTBUF) ? last : first);
}

// `cells` has how each register is used below the instruction, and then above it. Returns how the
// results are used.
static uint8_t step_back(const Instruction *instruction, uint8_t *cells) {
  uint8_t results = 0;
  FOR_EACH_CELL (cell, instruction, OPERAND_WRITE) {
    results |= cells[cell];
    cells[cell] = 0;
  }
  const Opcode *opcode = instruction->opcode;
  bool passes_on = opcode->kind <= KIND_TRANSCENDENTAL && !opcode_has(opcode, TRAIT_BRANCH);
  FOR_EACH_CELL (cell, instruction, OPERAND_READ)
    cells[cell] |= passes_on                                               ? results
                   : is_access(opcode) && is_address(instruction, cell_of) ? AS_ADDRESS
                                                                           : AS_VALUE;
  return results;
}

// How the results of each instruction are used, as far as the path shows.
static const uint8_t *find_uses(Arena *arena, const Path *path) {
  uint32_t cell_count = CELL_FIRST_VIRTUAL;
  for (uint32_t i = 0; i < path->count; i++)
    FOR_EACH_CELL (cell, path->instructions[i], OPERAND_READ | OPERAND_WRITE)
      cell_count = MAXIMUM(cell_count, cell + 1);
  uint8_t *cells = NEW(arena, uint8_t, cell_count), *uses = NEW(arena, uint8_t, path->count);
  for (uint32_t round = 0; round < (path->loop ? MOST_ROUNDS : 1); round++)
    for (uint32_t i = path->count; i-- > 0;)
      uses[i] |= step_back(path->instructions[i], cells);
  return uses;
}

static Purpose purpose_of(const Instruction *instruction, uint8_t uses) {
  const Opcode *opcode = opcode_principal(instruction->opcode);
  bool permutes = opcode->properties & PROPERTY_PERMUTE ||
                  (opcode->properties & PROPERTY_MOVE && opcode->flags & FLAG_DPP);
  if (opcode->kind == KIND_MATRIX)
    return PURPOSE_MATRIX;
  if (instruction_is_spill(instruction))
    return PURPOSE_SPILL;
  if (opcode_has(opcode, TRAIT_WAIT | TRAIT_BARRIER | TRAIT_FENCE | TRAIT_PADDING))
    return PURPOSE_WAIT;
  if (is_access(opcode))
    return permutes ? PURPOSE_PERMUTE : opcode->kind == KIND_LDS ? PURPOSE_LDS : PURPOSE_GLOBAL;
  if (uses == AS_ADDRESS)
    return PURPOSE_ADDRESS;
  if (instruction_is_copy(instruction))
    return PURPOSE_COPY;
  if (opcode->kind != KIND_VECTOR)
    return opcode->kind == KIND_TRANSCENDENTAL ? PURPOSE_TRANSCENDENTAL : PURPOSE_CONTROL;
  if (opcode->properties & PROPERTY_CONVERSION)
    return PURPOSE_CONVERSION;
  return permutes ? PURPOSE_PERMUTE : PURPOSE_ARITHMETIC;
}

Purpose *purposes_find(Arena *arena, const Path *path) {
  Purpose *purposes = NEW(arena, Purpose, path->count);
  const uint8_t *uses = find_uses(arena, path);
  for (uint32_t i = 0; i < path->count; i++)
    purposes[i] = purpose_of(path->instructions[i], uses[i]);
  return purposes;
}
