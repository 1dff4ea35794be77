// Chooses the values that live in AGPRs.
#include "registers/accumulators.h"

#include "dag/dag.h"
#include "isa/operands.h"
#include "support/partition.h"

#include <stdlib.h>

typedef struct WebFinder {
  uint32_t *parent;
  bool *stuck, *accumulates, *in_loop; // of each register
} WebFinder;

static void link_registers(WebFinder *finder, const Operand *a, const Operand *b) {
  finder->parent[partition_root(finder->parent, (uint32_t)a->value)] =
      partition_root(finder->parent, (uint32_t)b->value);
}

static void examine(WebFinder *finder, const Instruction *instruction, bool in_loop) {
  const Operand *operands = instruction->operands;
  const Operand *result = instruction_result(instruction);
  bool copies = in_loop && opcode_has(instruction->opcode, TRAIT_COPY);
  if (accumulator_addend(instruction))
    link_registers(finder, result, accumulator_addend(instruction));
  if (copies && operand_is_virtual(result) &&
      operand_is_virtual(instruction_source(instruction, 0)))
    link_registers(finder, result, instruction_source(instruction, 0));
  for (const Operand *operand = operands; operand < operands + instruction->operand_count;
       operand++) {
    if (!operand_is_virtual(operand))
      continue;
    bool vector = operand->file == FILE_VGPR || operand->file == FILE_EITHER;
    bool needs_copy = !(operand->flags & OPERAND_TAKES_AGPR);
    finder->stuck[operand->value] |=
        !vector || (needs_copy && (in_loop || operand->flags & OPERAND_FIXED));
    finder->in_loop[operand->value] |= in_loop;
    finder->accumulates[operand->value] |=
        instruction->opcode->kind == KIND_MATRIX && operand->flags & OPERAND_WRITE;
  }
}

static void set_operand_files(Function *function) {
  for (uint32_t i = 0; i < function->instructions.count; i++) {
    Instruction *instruction = &function->instructions.items[i];
    for (uint32_t k = 0; k < instruction->operand_count; k++)
      if (operand_is_virtual(&instruction->operands[k]))
        instruction->operands[k].file =
            (uint8_t)function->registers.items[instruction->operands[k].value].file;
  }
}

WebList accumulators_release(Arena *arena, Function *function) {
  uint32_t count = function->registers.count;
  WebFinder finder = {order_identity(arena, count), NEW(arena, bool, count),
                      NEW(arena, bool, count), NEW(arena, bool, count)};
  for (uint32_t b = 0; b < function->blocks.count; b++) {
    const Block *block = &function->blocks.items[b];
    for (uint32_t i = block->first; i < block->end; i++)
      examine(&finder, &function->instructions.items[i],
              block->loop != NONE && function->loops.items[block->loop].innermost);
  }
  Web *by_root = NEW(arena, Web, count);
  for (uint32_t r = 0; r < count; r++) {
    uint32_t root = partition_root(finder.parent, r);
    finder.stuck[root] |= finder.stuck[r];
    finder.in_loop[root] |= finder.in_loop[r];
    by_root[root].accumulates |= finder.accumulates[r];
    APPEND(arena, &by_root[root].registers, r);
  }
  WebList webs = {0};
  for (uint32_t root = 0; root < count; root++) {
    const IndexList *registers = &by_root[root].registers;
    if (!registers->count || finder.stuck[root] ||
        !(finder.in_loop[root] || by_root[root].accumulates))
      continue;
    APPEND(arena, &webs, by_root[root]);
    for (uint32_t i = 0; i < registers->count; i++)
      function->registers.items[registers->items[i]].file = FILE_EITHER;
  }
  set_operand_files(function);
  return webs;
}

typedef struct Mover {
  const Function *function;
  const SegmentList *segments;
  Pressure *profile;
} Mover;

// Counts the web's registers as AGPRs, or with a `sign` of -1 takes that back. Returns the most
// AGPRs, and the most other vector registers, that were live along with it before.
static Pressure count_as_agprs(const Mover *mover, const Web *web, int32_t sign) {
  Pressure most = {0};
  for (uint32_t i = 0; i < web->registers.count; i++) {
    const SegmentList *list = &mover->segments[web->registers.items[i]];
    int32_t size = (int32_t)mover->function->registers.items[web->registers.items[i]].count;
    for (const Segment *segment = list->items; segment < list->items + list->count; segment++)
      for (uint32_t at = segment->start / 2; at < segment->end / 2; at++) {
        int32_t *live = mover->profile[at].in;
        most.in[POOL_VGPR] = MAXIMUM(most.in[POOL_VGPR], live[POOL_VECTOR] - live[POOL_AGPR]);
        live[POOL_AGPR] += sign * size;
        most.in[POOL_AGPR] = MAXIMUM(most.in[POOL_AGPR], live[POOL_AGPR]);
      }
  }
  return most;
}

typedef struct WebClaim {
  const Web *web;
  uint64_t length;
} WebClaim;

// Accumulators first, and then what lives longest.
static int compare_claims(const void *left, const void *right) {
  const WebClaim *a = left;
  const WebClaim *b = right;
  if (a->web->accumulates != b->web->accumulates)
    return a->web->accumulates ? -1 : 1;
  if (a->length != b->length)
    return a->length > b->length ? -1 : 1;
  return (a->web > b->web) - (a->web < b->web);
}

static WebClaim *sort_claims(Arena *arena, WebList webs, const SegmentList *segments) {
  WebClaim *claims = NEW(arena, WebClaim, webs.count);
  for (uint32_t w = 0; w < webs.count; w++) {
    claims[w].web = &webs.items[w];
    for (uint32_t i = 0; i < webs.items[w].registers.count; i++) {
      const SegmentList *list = &segments[webs.items[w].registers.items[i]];
      for (uint32_t k = 0; k < list->count; k++)
        claims[w].length += list->items[k].end - list->items[k].start;
    }
  }
  qsort(claims, webs.count, sizeof(WebClaim), compare_claims);
  return claims;
}

static uint32_t find_twin(const Instruction *instruction, uint32_t index) {
  const Operand *operand = &instruction->operands[index];
  for (uint32_t k = 0; k < index && !(operand->flags & OPERAND_WRITE); k++) {
    const Operand *other = &instruction->operands[k];
    if (other->cell == operand->cell && other->count == operand->count &&
        !(other->flags & (OPERAND_WRITE | OPERAND_TAKES_AGPR)))
      return k;
  }
  return NONE;
}

static void add_copies(Arena *arena, const Function *function, RegisterEdits *edits) {
  bool *moved = NEW(arena, bool, function->registers.count);
  for (uint32_t i = 0; i < edits->to_agprs.count; i++)
    moved[edits->to_agprs.items[i]] = true;
  for (uint32_t i = 0; i < function->instructions.count; i++) {
    const Instruction *instruction = &function->instructions.items[i];
    for (uint32_t k = 0; k < instruction->operand_count; k++) {
      const Operand *operand = &instruction->operands[k];
      if (operand_is_virtual(operand) && moved[operand->value] &&
          !(operand->flags & OPERAND_TAKES_AGPR))
        APPEND(arena, &edits->copies,
               (OperandCopy){instruction->id, k, find_twin(instruction, k), instruction->id});
    }
  }
}

RegisterEdits accumulators_move(Arena *arena, const Liveness *liveness, WebList webs,
                                Pressure usable) {
  const Function *function = liveness->function;
  Mover mover = {function, liveness_segments(arena, liveness), liveness_profile(arena, liveness)};
  RegisterEdits edits = {0};
  const WebClaim *claims = sort_claims(arena, webs, mover.segments);
  for (uint32_t w = 0; w < webs.count; w++) {
    const Web *web = claims[w].web;
    Pressure most = count_as_agprs(&mover, web, 1);
    if (most.in[POOL_AGPR] > function->allocatable.in[POOL_AGPR] ||
        (!web->accumulates && most.in[POOL_VGPR] <= usable.in[POOL_VGPR])) {
      count_as_agprs(&mover, web, -1);
      continue;
    }
    for (uint32_t i = 0; i < web->registers.count; i++)
      APPEND(arena, &edits.to_agprs, web->registers.items[i]);
  }
  add_copies(arena, function, &edits);
  return edits;
}
