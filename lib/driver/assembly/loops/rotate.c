// Each cut is taken all the way: its deferred work goes last, its webs get registers, the loop is
// peeled, and the new loop gets a short search. The best is then polished.
#include "driver/assembly/loops/rotate.h"

#include "driver/assembly/loops/homes.h"
#include "driver/assembly/loops/peel.h"
#include "driver/assembly/orders.h"
#include "driver/compiler/draft/gains.h"
#include "driver/compiler/draft/rotate.h"
#include "isa/operands.h"
#include "isa/rewriting/branch.h"
#include "machine/gpu.h"
#include "program/declarations.h"
#include "registers/lanes.h"
#include "registers/usage.h"
#include "schedule/rotation.h"
#include "verify/order.h"

// Finding registers takes time in proportion to the square of a loop's length.
enum { LONGEST_LOOP = 4096 };

bool rotate_suits(const Rewriter *rewriter, const Origin *origins, const Span *span) {
  const Request *request = rewriter->request;
  const Block *block = &rewriter->input.blocks.items[span->block];
  if (!origins || !rotate_is_wanted(request) || request->machine->wait_encoding != WAITS_GFX9 ||
      !span->chosen || span->first != block->first || span->end + 1 != block->end ||
      block->loop == NONE || rewriter->input.loops.items[block->loop].blocks.count != 1 ||
      block->successors.count != 2 || block->address_taken ||
      span->end - span->first > LONGEST_LOOP)
    return false;
  for (uint32_t i = 0; i < span->hints.count; i++)
    if (span->hints.items[i].kind != HINT_STRATEGY)
      return false;
  const Origin *branch = &origins[span->end];
  return branch_opposite(rewriter->input.instructions.items[span->end].opcode->operation) &&
         !branch->encoded && branch->directives_above == branch[-1].directives_above;
}

// One way to change the loop.
typedef struct Variant {
  Stripped whole;   // the old loop, renamed and with its deferred work last
  Block installed;  // that as code, if it is peeled
  Peeled *peeled;   // NULL if nothing is deferred
  Stripped trip;    // what is searched
  uint32_t renamed; // how many webs
  Search *search;
  Candidate best;
} Variant;

typedef struct Rotator {
  Arena *arena;
  Rewriter *rewriter;
  const Span *span;
  Stripped base; // in auto's order
  Webs webs;
  Pressure room;
  uint64_t work;
  Variant leader;
} Rotator;

// Node i is then `code[order[i]]`. It has no edges yet.
static Stripped reorder(Arena *arena, const Stripped *old, const Instruction *code,
                        const uint32_t *order) {
  uint32_t count = old->region->count;
  Stripped new = {COPY(arena, Region, old->region, 1), .guarded = bitset_create(arena, count),
                  .has_flat = old->has_flat};
  Instruction *instructions = NEW(arena, Instruction, count);
  for (uint32_t i = 0; i < count; i++)
    instructions[i] = code[order[i]];
  new.region->instructions = instructions;
  new.region->hints = (HintList){0};
  const int32_t *nodes = order_positions(arena, order, count);
  for (uint32_t i = 0; i < old->guards.count; i++) {
    Edge guard = old->guards.items[i];
    APPEND(arena, &new.guards, (Edge){nodes[guard.from], nodes[guard.to], guard.kind});
    bitset_add(new.guarded, nodes[guard.to]);
  }
  return new;
}

// Vector work that can wait for the next trip, with all that depends on it in `region`.
static const bool *find_deferrable(const Rotator *rotator, Region *region) {
  Stripped stripped = rotator->base;
  stripped.region = region;
  Dag dag = orders_derive(rotator->arena, &stripped, NULL);
  bool *deferrable = NEW(rotator->arena, bool, region->count);
  for (uint32_t node = region->count; node-- > 0;) {
    const Instruction *instruction = &region->instructions[node];
    Kind kind = instruction->opcode->kind;
    deferrable[node] = kind >= KIND_VECTOR && kind <= KIND_MATRIX &&
                       !instruction_feeds(instruction, region->boundary_below);
    for (uint32_t i = 0; i < dag.successors[node].count; i++)
      deferrable[node] &= deferrable[dag.successors[node].edges[i].to];
  }
  return deferrable;
}

static Outlook plan_cut(const Rotator *rotator, const bool *deferrable, Cut cut) {
  const Region *region = rotator->base.region;
  uint32_t *order = NEW(rotator->arena, uint32_t, region->count), count = 0;
  Outlook outlook = {.order = order};
  for (uint32_t node = 0; node < region->count; node++)
    if (node < cut.position || !deferrable[node])
      order[count++] = node;
  outlook.deferred = region->count - count;
  while (outlook.deferred && outlook.overlapped < count &&
         (cut.is_staged ||
          region->instructions[order[outlook.overlapped]].opcode->kind != KIND_MATRIX))
    outlook.overlapped++;
  for (uint32_t node = cut.position; node < region->count; node++)
    if (deferrable[node])
      order[count++] = node;
  return outlook;
}

static void restore_input(const Rotator *rotator) {
  Rewriter *rewriter = rotator->rewriter;
  uint32_t b = rotator->span->block;
  rewriter->current.blocks.items[b] = rewriter->input.blocks.items[b];
}

// Returns how many nodes of the new loop's region are of the trip before, or NONE.
static uint32_t peel_variant(Rotator *rotator, Variant *variant, uint32_t deferred) {
  Rewriter *rewriter = rotator->rewriter;
  const Span *span = rotator->span;
  InstructionList code = {0};
  restore_input(rotator);
  if (rewriter_install(rewriter, span, &variant->whole,
                       order_identity(rotator->arena, variant->whole.region->count), &code))
    return NONE;
  // An instruction's waits and nops go with it.
  uint32_t kept = code.count;
  for (uint32_t left = deferred; kept && (left || code.items[kept - 1].id == NONE);)
    left -= code.items[--kept].id != NONE;
  variant->installed = rewriter->current.blocks.items[span->block];
  Peeled *peeled = variant->peeled = peel_loop(rotator->arena, rewriter, span->block, kept);
  variant->trip = rewriter_region(&peeled->rewriter, &peeled->span);
  uint32_t nodes = 0;
  for (uint32_t left = deferred; left; nodes++)
    left -= variant->trip.region->instructions[nodes].id != NONE;
  return nodes;
}

// False if the cut does not fit the registers.
static bool try_cut(Rotator *rotator, const bool *deferrable, Cut cut) {
  Arena *arena = rotator->arena;
  const Webs *webs = &rotator->webs;
  Outlook outlook = plan_cut(rotator, deferrable, cut);
  const uint32_t *homes = homes_find(arena, webs, outlook, rotator->room);
  if (!homes)
    return false;
  Variant variant = {
      .whole = reorder(arena, &rotator->base, webs_move(arena, webs, homes), outlook.order)};
  for (uint32_t i = 0; i < webs->list.count; i++)
    variant.renamed += homes[i] != webs->list.items[i].low;
  Rotated rotated = {0};
  if (outlook.deferred) {
    rotated.deferred = peel_variant(rotator, &variant, outlook.deferred);
  } else if (variant.renamed) {
    variant.trip = variant.whole;
    variant.trip.region->dag = orders_derive(arena, &variant.trip, NULL);
  }
  rotated.region = variant.trip.region;
  if (!rotated.region)
    return true;
  variant.search = search_create(arena, rotated.region, rotator->rewriter->request->machine);
  variant.best = rotation_sketch(variant.search, &rotated, cut, rotator->work);
  if (!rotator->leader.search || candidate_beats(&variant.best, &rotator->leader.best))
    rotator->leader = variant;
  return true;
}

// Where the registers are too few for a cut, less is deferred: what needs no renaming.
static void try_cuts(Rotator *rotator) {
  Arena *arena = rotator->arena;
  Region *region = rotator->base.region;
  const bool *if_renamed = find_deferrable(rotator, webs_set_apart(arena, &rotator->webs));
  const bool *as_named = find_deferrable(rotator, region);
  try_cut(rotator, as_named, (Cut){region->count, false});
  CutList cuts = rotation_cuts(arena, region, order_identity(arena, region->count), if_renamed);
  for (uint32_t i = 0, tried = 0; i < cuts.count; i++) {
    if (try_cut(rotator, if_renamed, cuts.items[i]))
      continue;
    uint32_t deferred = plan_cut(rotator, as_named, cuts.items[i]).deferred;
    if (deferred && deferred != tried)
      try_cut(rotator, as_named, cuts.items[i]);
    tried = deferred;
  }
}

// The registers that cost no wave, if the text can be made to declare them. VGPRs come first.
static Pressure find_room(Arena *arena, const Rewriter *rewriter) {
  const Machine *machine = rewriter->request->machine;
  Pressure room = usage_allocated(&rewriter->input);
  if (!declarations_find(arena, rewriter->assembly, rewriter->input.name).count)
    return room;
  Pressure limit =
      machine_register_limit(machine, machine_allocated_occupancy(machine, &rewriter->input, room));
  int32_t *vgprs = &room.in[POOL_VGPR], *agprs = &room.in[POOL_AGPR], all = limit.in[POOL_VECTOR];
  *vgprs = MAXIMUM(*vgprs, MINIMUM(limit.in[POOL_VGPR], (all - *agprs) / 4 * 4));
  *agprs = MAXIMUM(*agprs, MINIMUM(limit.in[POOL_AGPR], all - (*vgprs + 3) / 4 * 4));
  return room;
}

// Returns why a kernel that could be renamed on this target is not, or NULL.
static const char *find_webs(Rotator *rotator) {
  const Rewriter *rewriter = rotator->rewriter;
  uint32_t b = rotator->span->block;
  bool is_unified = gpu_figures(rewriter->request->machine)->registers.unified;
  const Lanes *lanes = is_unified ? lanes_find(rotator->arena, &rewriter->input) : NULL;
  bool renames = lanes && lanes->is_whole[b];
  rotator->webs =
      webs_find(rotator->arena, rotator->base.region, renames ? lanes->live_out[b] : NULL);
  if (renames)
    rotator->room = find_room(rotator->arena, rewriter);
  if (renames || !is_unified || !rewriter->input.is_kernel)
    return NULL;
  return lanes ? "EXEC may lack some lanes there"
               : "the kernel may use registers that no operand names";
}

// Makes the leader into code. Returns its clocks, or INT32_MAX.
static int32_t realise(Rotator *rotator, Peel *peel) {
  Variant *leader = &rotator->leader;
  Rewriter *rewriter = leader->peeled ? &leader->peeled->rewriter : rotator->rewriter;
  const Span *span = leader->peeled ? &leader->peeled->span : rotator->span;
  const Region *region = leader->trip.region;
  leader->best = rotation_finish(leader->search, leader->best, rotator->work);
  restore_input(rotator);
  *peel = (Peel){.block = span->block};
  if (verify_order(rotator->arena, region, leader->best.order) ||
      rewriter_install(rewriter, span, &leader->trip, leader->best.order, &peel->trip) ||
      (leader->peeled && !peel_finish(leader->peeled, peel->trip, peel)))
    return INT32_MAX;
  return rewriter_measure(rewriter, span, region);
}

static void declare(const Rewriter *rewriter, const Peel *peel, EditScript *script) {
  Pressure before = usage_allocated(&rewriter->input);
  Pressure after = usage_allocated(&(Function){.instructions = peel->trip});
  if (after.in[POOL_VGPR] <= before.in[POOL_VGPR] && after.in[POOL_AGPR] <= before.in[POOL_AGPR])
    return;
  script->vgprs =
      MAXIMUM(script->vgprs, (uint32_t)MAXIMUM(before.in[POOL_VGPR], after.in[POOL_VGPR]));
  script->agprs =
      MAXIMUM(script->agprs, (uint32_t)MAXIMUM(before.in[POOL_AGPR], after.in[POOL_AGPR]));
}

static const char *describe(Arena *arena, const Variant *variant, const Peel *peel) {
  uint32_t products = 0, others = 0;
  for (const Instruction *next = peel->tail.items; next < peel->tail.items + peel->tail.count;
       next++) {
    products += next->opcode->kind == KIND_MATRIX;
    others += next->opcode->kind != KIND_MATRIX && next->id != NONE;
  }
  const char *renaming =
      arena_format(arena, "%u of its values have other registers", variant->renamed);
  if (!variant->peeled)
    return arena_format(arena, "is renamed: %s", renaming);
  return arena_format(
      arena, "is rotated: %u of its matrix instructions and %u others run in the next trip%s%s",
      products, others, variant->renamed ? ", and " : "", variant->renamed ? renaming : "");
}

static void report(const Rotator *rotator, const Peel *peel, int32_t clocks, RegionResult *result) {
  Arena *arena = rotator->rewriter->arena;
  const Variant *leader = &rotator->leader;
  Peeled *peeled = leader->peeled;
  result->notes = (StringList){0};
  APPEND(arena, &result->notes,
         arena_format(arena,
                      "%s %s, which takes it from %d to %d modelled clocks; no-rotation gives %d",
                      result->region->block, describe(arena, leader, peel), result->before.clocks,
                      clocks, result->after.clocks));
  result->region = leader->trip.region;
  result->baseline = order_identity(arena, result->region->count);
  result->order = leader->best.order;
  result->outcome = REGION_SCHEDULED;
  result->after.clocks = clocks;
  result->pipeline = NULL;
  if (peeled)
    result->final_bound = rewriter_bound(&peeled->rewriter, peeled->span.block, true);
}

void rotate_span(Rewriter *rewriter, const Span *span, const Stripped *stripped,
                 RegionResult *result, EditScript *script) {
  const Machine *machine = rewriter->request->machine;
  const Region *region = stripped->region;
  int32_t enough = result->after.clocks - result->after.clocks / heuristics.rotation_gain_share;
  if (!region->in_loop || gains_are_exhausted(rewriter->scratch, machine, region, enough))
    return;
  Arena *arena = arena_scratch(rewriter->arena); // the script and the result keep it
  Rotator rotator = {arena, rewriter, span,
                     reorder(arena, stripped, region->instructions, result->order),
                     .work = region_work(region, rewriter->request, true)};
  Block *block = &rewriter->current.blocks.items[span->block], unrotated = *block;
  const char *hindrance = find_webs(&rotator);
  if (hindrance)
    APPEND(rewriter->arena, &rewriter->rewrite.result.notes,
           arena_format(rewriter->arena, "%s keeps its registers: %s", region->block, hindrance));
  try_cuts(&rotator);
  Candidate plain = search_judge(search_create(arena, region, machine), result->order);
  Peel peel = {0};
  int32_t clocks = rotator.leader.search && rotation_is_promising(&rotator.leader.best, &plain)
                       ? realise(&rotator, &peel)
                       : INT32_MAX;
  if (!rotator.leader.search || clocks > enough || clocks == result->after.clocks) {
    *block = unrotated;
    arena_destroy(arena);
    return;
  }
  if (rotator.leader.peeled)
    *block = rotator.leader.installed;
  flow_update(&rewriter->flow, &rewriter->current, span->block);
  APPEND(rewriter->arena, &script->peels, peel);
  declare(rewriter, &peel, script);
  report(&rotator, &peel, clocks, result);
}
