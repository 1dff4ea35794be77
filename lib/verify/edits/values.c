// Each read gives a claim: here, this cell of the edited function holds what that cell of the
// original does. The claim is followed backwards along every path, through copies on either side,
// until one instruction writes both cells or the original turns out to be undefined.
#include "verify/edits/values.h"

#include "isa/operands.h"
#include "isa/print.h"
#include "support/bitset.h"

typedef enum WriteKind { WRITE_RESULT, WRITE_COPY, WRITE_UNDEFINED } WriteKind;

typedef struct Write {
  uint32_t position; // in the edited function
  WriteKind kind;
  uint32_t source; // the cell copied, or which cell of which operand the result is
} Write;

typedef LIST(Write) WriteList;

// Holds above `position`. An `edited` of NONE claims that the original cell is undefined.
typedef struct Claim {
  uint32_t block, position, original, edited;
} Claim;

typedef struct Prover {
  Arena *arena, *scratch;
  const Function *original, *edited;
  const Instruction **counterparts;           // of each edited instruction; NULL for an added copy
  Word *changed;                              // the cells that the two functions do not name alike
  WriteList *original_writes, *edited_writes; // of each cell, by position
  IndexList *predecessors;
  LIST(Claim) open;
  Claim *seen; // a hash table in which blocks count from 1
  uint32_t seen_count, seen_capacity;
} Prover;

static const char *object(const Prover *prover, const Instruction *instruction, const char *fault) {
  return arena_format(prover->arena, "'%s' %s", instruction_describe(prover->arena, instruction),
                      fault);
}

static bool is_plain_copy(const Instruction *instruction) {
  if (!opcode_has(instruction->opcode, TRAIT_COPY) || instruction->operand_count < 2)
    return false;
  const Operand *to = instruction_result(instruction), *from = instruction_source(instruction, 0);
  return to->flags & OPERAND_WRITE && from->flags & OPERAND_READ && to->count == from->count;
}

// The operand's cells, and those that it leaves undefined.
static Operand extent(const Function *function, const Operand *operand) {
  Operand whole = *operand;
  if (operand_is_virtual(operand) && operand->flags & OPERAND_STARTS_VALUE) {
    whole.cell = function->registers.items[operand->value].cell;
    whole.count = (uint16_t)function->registers.items[operand->value].count;
  }
  return whole;
}

static void mark_changed(Prover *prover, Operand operand) {
  for (uint32_t i = 0; i < operand.count; i++)
    bitset_add(prover->changed, operand.cell + i);
}

static bool clobbers_a_source(const Instruction *instruction, const Operand *result) {
  for (uint32_t i = 0; i < instruction->operand_count; i++) {
    const Operand *source = &instruction->operands[i];
    if (result->flags & OPERAND_EARLY_CLOBBER && source->flags & OPERAND_READ &&
        operands_overlap(result, source) &&
        (source->cell != result->cell || source->count != result->count))
      return true;
  }
  return false;
}

static const char *compare_operands(Prover *prover, const Instruction *before,
                                    const Instruction *after) {
  if (before->id != after->id || before->operand_count != after->operand_count)
    return object(prover, before, "is missing, or has another number of operands");
  for (uint32_t i = 0; i < before->operand_count; i++) {
    const Operand *old = &before->operands[i], *now = &after->operands[i];
    bool alike =
        old->count == now->count &&
        !((old->flags ^ now->flags) & (OPERAND_READ | OPERAND_WRITE | OPERAND_IMMEDIATE)) &&
        (operand_is_virtual(old) ? operand_is_virtual(now)
                                 : old->cell == now->cell && old->value == now->value);
    if (!alike)
      return object(prover, before, "would change in more than its virtual registers");
    if (clobbers_a_source(after, now) && !clobbers_a_source(before, old))
      return object(prover, before, "would overwrite a source that it still needs");
    Operand old_extent = extent(prover->original, old), new_extent = extent(prover->edited, now);
    if (old->cell != now->cell || old_extent.cell != new_extent.cell ||
        old_extent.count != new_extent.count) {
      mark_changed(prover, old_extent);
      mark_changed(prover, new_extent);
    }
  }
  return NULL;
}

static const char *pair_block(Prover *prover, const Block *before, const Block *after) {
  uint32_t next = before->first;
  for (uint32_t position = after->first; position < after->end; position++) {
    const Instruction *instruction = &prover->edited->instructions.items[position];
    if (instruction->id == NONE && is_plain_copy(instruction) &&
        operand_is_virtual(instruction->operands)) {
      mark_changed(prover, extent(prover->edited, instruction->operands));
      continue;
    }
    if (instruction->id == NONE || next == before->end)
      return object(prover, instruction, "is new, and is no copy to a virtual register");
    prover->counterparts[position] = &prover->original->instructions.items[next++];
    const char *objection = compare_operands(prover, prover->counterparts[position], instruction);
    if (objection)
      return objection;
  }
  return next < before->end
             ? object(prover, &prover->original->instructions.items[next], "is missing")
             : NULL;
}

static bool copies_on_both_sides(const Prover *prover, uint32_t position) {
  const Instruction *before = prover->counterparts[position];
  return is_plain_copy(&prover->edited->instructions.items[position]) &&
         (!before || is_plain_copy(before));
}

static void record_writes(Prover *prover, const Function *function, WriteList *writes,
                          const Instruction *instruction, uint32_t position) {
  for (uint32_t i = 0; i < instruction->operand_count; i++) {
    Operand whole = extent(function, &instruction->operands[i]);
    for (uint32_t k = 0; whole.flags & OPERAND_STARTS_VALUE && k < whole.count; k++)
      APPEND(prover->scratch, &writes[whole.cell + k], (Write){position, WRITE_UNDEFINED, 0});
  }
  bool copies = copies_on_both_sides(prover, position);
  bool undefines = instruction->opcode->operation == OP_IMPLICIT_DEF;
  for (uint32_t i = 0; i < instruction->operand_count; i++) {
    const Operand *operand = &instruction->operands[i];
    for (uint32_t k = 0; operand->flags & OPERAND_WRITE && k < operand->count; k++) {
      Write write = {position, undefines ? WRITE_UNDEFINED : WRITE_RESULT, i << 16 | k};
      if (copies && i == 0)
        write = (Write){position, WRITE_COPY, instruction_source(instruction, 0)->cell + k};
      APPEND(prover->scratch, &writes[operand->cell + k], write);
    }
  }
}

// The last write in the claim's block and above its position, or NULL.
static const Write *last_write(const Prover *prover, const WriteList *writes, Claim claim) {
  uint32_t low = 0, high = writes->count;
  while (low < high) {
    uint32_t middle = (low + high) / 2;
    if (writes->items[middle].position < claim.position)
      low = middle + 1;
    else
      high = middle;
  }
  uint32_t first = prover->edited->blocks.items[claim.block].first;
  return low && writes->items[low - 1].position >= first ? &writes->items[low - 1] : NULL;
}

static Claim *find_slot(const Prover *prover, Claim key) {
  uint64_t hash = (((uint64_t)key.position << 32 | key.original) * 0x9E3779B97F4A7C15 ^
                   ((uint64_t)key.block << 32 | key.edited)) *
                  0xBF58476D1CE4E5B9;
  for (uint32_t i = (uint32_t)(hash >> 36);; i++) {
    Claim *slot = &prover->seen[i & (prover->seen_capacity - 1)];
    if (!slot->block || (slot->block == key.block && slot->position == key.position &&
                         slot->original == key.original && slot->edited == key.edited))
      return slot;
  }
}

static void grow_seen(Prover *prover) {
  const Claim *old = prover->seen;
  uint32_t old_capacity = prover->seen_capacity;
  prover->seen_capacity = MAXIMUM(4 * old_capacity, 1024);
  prover->seen = NEW(prover->scratch, Claim, prover->seen_capacity);
  for (uint32_t i = 0; i < old_capacity; i++)
    if (old[i].block)
      *find_slot(prover, old[i]) = old[i];
}

// A cell that both functions name alike has equal values, because its writers' sources do.
static bool is_evident(const Prover *prover, Claim claim) {
  return claim.original == claim.edited && !bitset_has(prover->changed, claim.original);
}

static void assume(Prover *prover, Claim claim) {
  if (is_evident(prover, claim))
    return;
  if (2 * prover->seen_count >= prover->seen_capacity)
    grow_seen(prover);
  Claim key = claim;
  key.block++;
  Claim *slot = find_slot(prover, key);
  if (slot->block)
    return;
  *slot = key;
  prover->seen_count++;
  APPEND(prover->scratch, &prover->open, claim);
}

static bool leave_block(Prover *prover, Claim claim) {
  IndexList above = prover->predecessors[claim.block];
  for (uint32_t i = 0; i < above.count; i++)
    assume(prover, (Claim){above.items[i], prover->edited->blocks.items[above.items[i]].end,
                           claim.original, claim.edited});
  // Virtual registers are undefined on entry.
  return claim.block != 0 || claim.original >= CELL_FIRST_VIRTUAL;
}

// Settles the claim, or leaves earlier ones that imply it. False if it does not hold.
static bool step_back(Prover *prover, Claim claim) {
  const Write *old = last_write(prover, &prover->original_writes[claim.original], claim);
  const Write *now =
      claim.edited == NONE ? NULL : last_write(prover, &prover->edited_writes[claim.edited], claim);
  if (!old && !now)
    return leave_block(prover, claim);
  claim.position = MAXIMUM(old ? old->position : 0, now ? now->position : 0);
  old = old && old->position == claim.position ? old : NULL;
  now = now && now->position == claim.position ? now : NULL;
  if (old && old->kind == WRITE_UNDEFINED)
    return true;
  if (old && old->kind == WRITE_RESULT)
    return now && now->kind == WRITE_RESULT && now->source == old->source;
  if (old)
    claim.original = old->source;
  if (now)
    claim.edited = now->kind == WRITE_COPY ? now->source : NONE;
  assume(prover, claim);
  return true;
}

static bool prove(Prover *prover, Claim claim) {
  bool holds = is_evident(prover, claim) || step_back(prover, claim);
  while (holds && prover->open.count)
    holds = step_back(prover, prover->open.items[--prover->open.count]);
  return holds;
}

static bool prove_reads(Prover *prover, uint32_t block, uint32_t position) {
  const Instruction *before = prover->counterparts[position];
  const Instruction *after = &prover->edited->instructions.items[position];
  bool copies = copies_on_both_sides(prover, position);
  for (uint32_t i = 0; before && i < before->operand_count; i++) {
    const Operand *old = &before->operands[i], *now = &after->operands[i];
    for (uint32_t k = 0; old->flags & OPERAND_READ && k < old->count; k++) {
      // The claims on a changed cell pass through the copy that writes it.
      bool followed = copies && i == 1 && bitset_has(prover->changed, before->operands->cell + k);
      if (!followed && !prove(prover, (Claim){block, position, old->cell + k, now->cell + k}))
        return false;
    }
  }
  return true;
}

static const char *prove_function(Prover *prover) {
  const Function *original = prover->original, *edited = prover->edited;
  if (original->blocks.count != edited->blocks.count)
    return "the number of blocks would change";
  for (uint32_t block = 0; block < edited->blocks.count; block++) {
    const Block *before = &original->blocks.items[block];
    const char *objection = pair_block(prover, before, &edited->blocks.items[block]);
    if (objection)
      return objection;
    for (uint32_t i = 0; i < before->successors.count; i++)
      APPEND(prover->scratch, &prover->predecessors[before->successors.items[i]], block);
  }
  for (uint32_t position = 0; position < edited->instructions.count; position++) {
    const Instruction *before = prover->counterparts[position];
    if (before)
      record_writes(prover, original, prover->original_writes, before, position);
    record_writes(prover, edited, prover->edited_writes, &edited->instructions.items[position],
                  position);
  }
  for (uint32_t block = 0; block < edited->blocks.count; block++)
    for (uint32_t position = edited->blocks.items[block].first;
         position < edited->blocks.items[block].end; position++)
      if (!prove_reads(prover, block, position))
        return object(prover, prover->counterparts[position], "would read another value");
  return NULL;
}

const char *verify_values(Arena *arena, const Function *original, const Function *edited) {
  Arena *scratch = arena_scratch(arena);
  Prover prover = {
      .arena = arena,
      .scratch = scratch,
      .original = original,
      .edited = edited,
      .counterparts = NEW(scratch, const Instruction *, edited->instructions.count),
      .changed = bitset_create(scratch, MAXIMUM(original->cell_count, edited->cell_count)),
      .original_writes = NEW(scratch, WriteList, original->cell_count),
      .edited_writes = NEW(scratch, WriteList, edited->cell_count),
      .predecessors = NEW(scratch, IndexList, edited->blocks.count),
  };
  const char *objection = prove_function(&prover);
  arena_destroy(scratch);
  return objection;
}
