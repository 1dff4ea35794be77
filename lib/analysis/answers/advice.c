#include "analysis/answers/advice.h"

#include "analysis/path.h"
#include "isa/operands.h"
#include "support/bitset.h"
#include "support/text.h"

enum { LEAST_GAIN_PERCENT = 1, MOST_BARRIERS_TRIED = 8, LARGEST_LOAD_COUNT = 63 };

// Of a wave's vector registers. Operands and addresses need the rest.
enum { MOST_ACCUMULATOR_PERCENT = 75 };

typedef struct Adviser {
  Arena *arena, *scratch;
  const Analysis *analysis;
  const Stretch *loop;
  Advice *advice;
} Adviser;

static void offer(Arena *arena, Advice *advice, Change change) {
  int64_t now = advice->loop->timeline.clocks;
  if (100 * (now - change.clocks) < LEAST_GAIN_PERCENT * now)
    return;
  APPEND(arena, &advice->changes, change);
  Change *at = &advice->changes.items[advice->changes.count - 1];
  for (; at > advice->changes.items && at[-1].clocks > change.clocks; at--)
    *at = at[-1];
  *at = change;
  advice->changes.count = MINIMUM(advice->changes.count, ADVICE_MOST_CHANGES);
}

// The time in which the CU does the work of a trip of today's waves.
static int32_t for_same_work(const Stretch *loop, int32_t clocks, Launch launch) {
  return (int32_t)((int64_t)clocks * loop->launch.waves / launch.waves);
}

static int32_t time_path(Arena *scratch, const Analysis *analysis, const Function *function,
                         const Path *path, Launch launch) {
  Timeline timeline = cu_run(scratch, analysis->machine, function->opcodes, function->cell_count,
                             MODEL_LITERAL, path, launch);
  return for_same_work(analysis->hot, timeline.clocks, launch);
}

static int32_t try_path(const Adviser *adviser, const Path *path, Launch launch) {
  return time_path(adviser->scratch, adviser->analysis, adviser->analysis->function, path, launch);
}

static const char *place_of(Arena *arena, const Instruction *instruction) {
  const Location *source = instruction->source;
  return source ? arena_format(arena, "line %u (%s)", instruction->location.line,
                               location_brief(arena, *source))
                : arena_format(arena, "line %u", instruction->location.line);
}

static void try_no_conflicts(const Adviser *adviser) {
  const Stretch *loop = adviser->loop;
  const Instruction *worst = NULL;
  for (uint32_t i = 0; i < loop->path.count; i++) {
    const Conflict *conflict = loop->path.instructions[i]->opcode->conflict;
    if (conflict && conflict->degree > (worst ? worst->opcode->conflict->degree : 1))
      worst = loop->path.instructions[i];
  }
  if (worst)
    offer(adviser->arena, adviser->advice,
          (Change){"no bank conflicts",
                   arena_format(adviser->arena,
                                "pad or swizzle the tiles in LDS; the worst is %u-way, at %s",
                                worst->opcode->conflict->degree, place_of(adviser->arena, worst)),
                   loop->timeline.clocks - loop->conflict_clocks});
}

static int32_t count_accumulators(const Adviser *adviser) {
  const Path *path = &adviser->loop->path;
  uint32_t cell_count = adviser->analysis->function->cell_count;
  Word *cells = bitset_create(adviser->scratch, cell_count);
  for (uint32_t i = 0; i < path->count; i++)
    if (path->instructions[i]->opcode->kind == KIND_MATRIX)
      FOR_EACH_CELL (cell, path->instructions[i], OPERAND_WRITE)
        bitset_add(cells, cell);
  return (int32_t)bitset_count(cells, bitset_words(cell_count));
}

// What the kernel must give up to get those waves; NULL if they are out of reach.
static const char *price_of_waves(const Adviser *adviser, Launch launch) {
  const Analysis *analysis = adviser->analysis;
  const RegisterFiles *files = &gpu_figures(analysis->machine)->registers;
  uint32_t each = analysis_simd_waves(analysis, launch),
           groups = launch.waves / launch.workgroup_waves;
  Pressure limit = machine_register_limit(analysis->machine, each);
  if (each > files->most_waves || launch.waves > LIMIT_WAVES ||
      (launch.workgroup_waves > 1 && groups > files->barriers) ||
      100 * count_accumulators(adviser) > MOST_ACCUMULATOR_PERCENT * limit.in[POOL_VECTOR])
    return NULL;
  Text text = {.arena = adviser->arena};
  text_print(&text, "%u a SIMD", each);
  size_t lead = text.length;
  uint32_t lds = files->lds_bytes / files->lds_granule / groups * files->lds_granule;
  // Where LDS sets the waves, LLVM declares more registers than the code names.
  uint32_t allowed =
      analysis->launch.lds_bytes > lds
          ? machine_occupancy(analysis->machine, analysis->allocated)
          : machine_allocated_occupancy(analysis->machine, analysis->function, analysis->allocated);
  if (allowed < each) {
    int32_t vectors =
        MAXIMUM(analysis->allocated.in[POOL_VECTOR], (int32_t)analysis->function->vector_registers);
    text_print(&text, ", with at most %d vector registers (now %d)", limit.in[POOL_VECTOR],
               vectors);
    if (analysis->allocated.in[POOL_SGPR] > limit.in[POOL_SGPR])
      text_print(&text, ", %d SGPRs", limit.in[POOL_SGPR]);
  }
  bool is_known = analysis->launch.lds_basis != BASIS_ASSUMED;
  if (!is_known || analysis->launch.lds_bytes > lds)
    text_print(&text, "%s %u bytes of LDS", text.length > lead ? " and" : ", with at most", lds);
  if (is_known && analysis->launch.lds_bytes > lds)
    text_print(&text, " (now %u)", analysis->launch.lds_bytes);
  int32_t live = adviser->loop->peak.in[POOL_VECTOR];
  if (live > limit.in[POOL_VECTOR])
    text_print(&text,
               "; the loop has %d vector registers live at once, so %d must go, or it will spill",
               live, live - limit.in[POOL_VECTOR]);
  return text_string(&text);
}

// Only whole workgroups run, so it may be more than one.
static void try_more_waves(const Adviser *adviser) {
  Launch launch = adviser->loop->launch;
  uint32_t step = launch.workgroup_waves;
  uint32_t simds = gpu_figures(adviser->analysis->machine)->simds_per_cu;
  launch.waves = (launch.waves / simds * simds + simds + step - 1) / step * step;
  const char *price = adviser->analysis->launch.limit ? price_of_waves(adviser, launch) : NULL;
  if (price)
    offer(adviser->arena, adviser->advice,
          (Change){"one more wave", price, try_path(adviser, &adviser->loop->path, launch)});
}

static const char *price_of_prefetch(const Adviser *adviser, int32_t registers, bool to_lds) {
  const Analysis *analysis = adviser->analysis;
  Pressure limit = machine_register_limit(analysis->machine,
                                          analysis_simd_waves(analysis, adviser->loop->launch));
  int32_t spare = MAXIMUM(limit.in[POOL_VECTOR] - analysis->allocated.in[POOL_VECTOR], 0);
  Text text = {.arena = adviser->arena};
  text_print(&text, "start each global load a trip earlier, which takes ");
  if (to_lds)
    text_print(&text, "another buffer in LDS%s", registers ? " and " : "");
  if (registers)
    text_print(&text, "%d more vector register%s (%d to spare)", registers,
               registers == 1 ? "" : "s", spare);
  return text_string(&text);
}

// With each load a trip earlier, each wait lets a whole trip's accesses more stay outstanding.
static void try_deeper_prefetch(const Adviser *adviser) {
  Path path = adviser->loop->path;
  uint32_t accesses = 0;
  int32_t registers = 0;
  bool to_lds = false;
  for (uint32_t i = 0; i < path.count; i++) {
    const Instruction *instruction = path.instructions[i];
    bool has_result = instruction_has_result(instruction);
    if (!(wait_counters_raised(adviser->analysis->machine->wait_encoding, instruction->opcode,
                               has_result) &
          1 << COUNTER_LOAD))
      continue;
    accesses++;
    registers += has_result ? instruction_result(instruction)->count : 0;
    to_lds |= opcode_has(instruction->opcode, TRAIT_LDS_DMA);
  }
  if (!registers && !to_lds)
    return;
  const Instruction **code =
      COPY(adviser->scratch, const Instruction *, path.instructions, path.count);
  for (uint32_t i = 0; i < path.count; i++) {
    if (!wait_has(code[i]->wait, COUNTER_LOAD))
      continue;
    Instruction *wait = COPY(adviser->scratch, Instruction, code[i], 1);
    wait->wait.count[COUNTER_LOAD] =
        (uint8_t)MINIMUM(wait->wait.count[COUNTER_LOAD] + accesses, LARGEST_LOAD_COUNT);
    code[i] = wait;
  }
  path.instructions = code;
  offer(adviser->arena, adviser->advice,
        (Change){"a deeper prefetch", price_of_prefetch(adviser, registers, to_lds),
                 try_path(adviser, &path, adviser->loop->launch)});
}

static bool arrives(const Opcode *opcode) {
  return opcode->operation == OP_BARRIER || opcode->properties & PROPERTY_SIGNAL;
}

// A split barrier loses its wait too.
static Path without_barrier(Arena *arena, Path path, uint32_t barrier) {
  uint32_t other = barrier;
  if (path.instructions[barrier]->opcode->operation != OP_BARRIER)
    do
      other = (other + 1) % path.count;
    while (other != barrier && path.instructions[other]->opcode->operation != OP_BARRIER_WAIT);
  InstructionSequence code = {0};
  bool *taken = NEW(arena, bool, path.count);
  for (uint32_t i = 0; i < path.count; i++)
    if (i != barrier && i != other) {
      taken[code.count] = path.taken[i];
      APPEND(arena, &code, path.instructions[i]);
    }
  return (Path){code.items, taken, code.count, path.loop, path.staggered};
}

// A loop that shares data needs one barrier, and a ping-pong loop lives on all of its own.
static void try_fewer_barriers(const Adviser *adviser) {
  const Path *path = &adviser->loop->path;
  IndexList barriers = {0};
  for (uint32_t i = 0; i < path->count; i++)
    if (arrives(path->instructions[i]->opcode))
      APPEND(adviser->scratch, &barriers, i);
  if (barriers.count < 2 || path->staggered)
    return;
  Change best = {"one barrier fewer", .clocks = INT32_MAX};
  for (uint32_t k = 0; k < MINIMUM(barriers.count, MOST_BARRIERS_TRIED); k++) {
    Path shorter = without_barrier(adviser->scratch, *path, barriers.items[k]);
    int32_t clocks = try_path(adviser, &shorter, adviser->loop->launch);
    if (clocks >= best.clocks)
      continue;
    best.clocks = clocks;
    best.how =
        arena_format(adviser->arena, "that of %s, if another buffer in LDS can make it needless",
                     place_of(adviser->arena, path->instructions[barriers.items[k]]));
  }
  offer(adviser->arena, adviser->advice, best);
}

Advice *advice_find(Arena *arena, const Analysis *analysis) {
  if (!analysis->hot || !analysis->function || analysis->hot->too_long)
    return NULL;
  Advice *advice = NEW(arena, Advice, 1);
  advice->loop = analysis->hot;
  Adviser adviser = {arena, arena_scratch(arena), analysis, analysis->hot, advice};
  try_no_conflicts(&adviser);
  try_more_waves(&adviser);
  try_deeper_prefetch(&adviser);
  try_fewer_barriers(&adviser);
  arena_destroy(adviser.scratch);
  return advice;
}

// A compile may give the loop other waves, or another share of the work.
void advice_add_compiled(Arena *arena, Advice *advice, const Analysis *analysis,
                         const Analysis *other) {
  if (!other->hot || other->hot->too_long || !other->hot->timeline.matrix_clocks)
    return;
  const Timeline *now = &analysis->hot->timeline, *then = &other->hot->timeline;
  offer(arena, advice,
        (Change){"auto", "compile with the plugin and -iglp-strategy=auto",
                 (int32_t)((int64_t)then->clocks * now->matrix_clocks / then->matrix_clocks)});
}

// The new code starts where the old did.
static void append_replacement(Arena *arena, const Function *function,
                               const Replacement *replacement, InstructionSequence *code) {
  const Instruction *old = &function->instructions.items[replacement->first];
  uint8_t offset = old->offset;
  for (uint32_t i = 0; i < replacement->code.count; i++) {
    Instruction *copy = COPY(arena, Instruction, &replacement->code.items[i], 1);
    copy->size = copy->id != NONE ? function->instructions.items[copy->id].size
                 : old->size      ? PADDING_BYTES
                                  : 0;
    copy->offset = offset;
    offset += copy->size;
    APPEND(arena, code, copy);
  }
}

void advice_add_rewritten(Arena *arena, Advice *advice, const Analysis *analysis,
                          const Function *function, const EditScript *script, const char *how) {
  uint32_t hot = function_hot_loop(function);
  if (hot == NONE || !(script->replacements.count + script->peels.count))
    return;
  Arena *scratch = arena_scratch(arena);
  Path old = path_usual(scratch, function, &function->loops.items[hot]).path;
  const Replacement **starting = NEW(scratch, const Replacement *, function->instructions.count);
  for (uint32_t k = 0; k < script->replacements.count; k++)
    starting[script->replacements.items[k].first] = &script->replacements.items[k];
  for (uint32_t k = 0; k < script->peels.count; k++) {
    const Block *block = &function->blocks.items[script->peels.items[k].block];
    Replacement trip = {block->first, block->end - 1, script->peels.items[k].trip};
    starting[block->first] = COPY(scratch, Replacement, &trip, 1);
  }
  InstructionSequence code = {0};
  LIST(bool) taken = {0};
  for (uint32_t i = 0; i < old.count;) {
    const Replacement *replacement = starting[old.instructions[i]->id];
    if (replacement)
      append_replacement(scratch, function, replacement, &code);
    else
      APPEND(scratch, &code, old.instructions[i]);
    while (taken.count < code.count)
      APPEND(scratch, &taken, !replacement && old.taken[i]);
    i += replacement ? replacement->end - replacement->first : 1;
  }
  // The analysis may have had a callee's code in the loop.
  if (old.count == analysis->hot->path.count) {
    Path path = {code.items, taken.items, code.count, old.loop, old.staggered};
    offer(arena, advice,
          (Change){"auto", how,
                   time_path(scratch, analysis, function, &path, analysis->hot->launch)});
  }
  arena_destroy(scratch);
}
