// The phase after the compiler's last pass for waits and nops. LLVM's rules have gaps that its own
// orders seldom meet, and a tighter order does.
#include "driver/compiler/phase.h"

#include "driver/compiler/final/shadows.h"
#include "driver/compiler/final/vgpr_msb.h"
#include "isa/operands.h"
#include "isa/padding.h"
#include "isa/print.h"
#include "machine/gpu.h"
#include "registers/usage.h"

// What is put above a bundle can leave something else short, so the code is read again.
enum { MOST_ROUNDS = 4 };

static const FunctionList *assemble(void *context, Arena *arena, const char *text) {
  const Compile *compile = context;
  return compile->calls->assemble(compile->host, arena, text);
}

// Whether the instruction is a wait that says no more than its counts do.
static bool is_plain_wait(Arena *arena, const Machine *machine, const Instruction *instruction) {
  if (!opcode_has(instruction->opcode, TRAIT_WAIT) || instruction->operand_count != 1 ||
      instruction->flags & INSTRUCTION_BUNDLED)
    return false;
  PaddingList same =
      padding_encode(arena, machine->wait_encoding, (Needs){.wait = instruction->wait});
  return same.count == 1 && instruction->opcode->operation == same.items[0].operation &&
         same.items[0].immediate == (uint16_t)instruction_immediate(instruction);
}

static bool starts_block(const Function *function, uint32_t id) {
  for (uint32_t b = 0; b < function->blocks.count; b++)
    if (function->blocks.items[b].first == id)
      return true;
  return false;
}

// A wait that is too weak is replaced, which saves an issue slot.
static void add_mend(Arena *arena, const Machine *machine, const Function *function, Mend mend,
                     ReplacementList *replacements) {
  Replacement replacement = {mend.id, mend.id + 1, {0}};
  bool taken = replacements->count && replacements->items[replacements->count - 1].end == mend.id;
  const Instruction *target = &function->instructions.items[mend.id];
  const Instruction *above = taken || starts_block(function, mend.id) ? target : target - 1;
  if (above != target && mend.needs.wait.counters & above->wait.counters &&
      is_plain_wait(arena, machine, above)) {
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
      if (wait_has(above->wait, counter))
        wait_require(&mend.needs.wait, counter, above->wait.count[counter]);
    replacement.first--;
  }
  PaddingList padding = padding_encode(arena, machine->wait_encoding, mend.needs);
  for (uint32_t i = 0; i < padding.count; i++) {
    int64_t immediate = padding.items[i].immediate;
    APPEND(arena, &replacement.code,
           edit_new_instruction(arena, padding.items[i].operation, &immediate, 1));
  }
  APPEND(arena, &replacement.code, *target);
  APPEND(arena, replacements, replacement);
}

// iglp keeps every use of such a load below the waits that were above it, so this one had none.
static void warn_of_early_read(Compile *compile, const Mend *mend) {
  diagnose(
      &compile->diagnostics, SEVERITY_WARNING, (Location){0},
      "'%s' uses the result of the inline assembly '%s' before a wait has forced it; iglp added "
      "one, but the source is unsafe",
      instruction_describe(compile->arena, mend->early_reader),
      instruction_describe(compile->arena, mend->asm_load));
}

static void note_fences(void *context) {
  Compile *compile = context;
  Arena *scratch = arena_scratch(compile->arena);
  compile->fences = fences_find(compile->arena, compile->request.machine->wait_encoding,
                                phase_snapshot(compile, scratch));
  if (compile->fences)
    compile->calls->remember_ids(compile->host);
  arena_destroy(scratch);
}

// Returns the number of places.
static uint32_t apply(const Compile *compile, Arena *arena, const Function *function,
                      MendList mends) {
  EditScript script = {0};
  for (uint32_t i = 0; i < mends.count; i++)
    add_mend(arena, compile->request.machine, function, mends.items[i], &script.replacements);
  compile->calls->apply(compile->host, &script);
  return mends.count;
}

static uint32_t restore_fences(const Compile *compile, Arena *arena) {
  const Function *function = phase_snapshot(compile, arena);
  return apply(compile, arena, function,
               fences_mend(arena, compile->request.machine->wait_encoding, function,
                           compile->fences, compile->calls->recall_ids(compile->host, arena)));
}

// Where waves share a SIMD, another one's MFMA fills the gap.
static void lift_waits(const Compile *compile, Arena *arena) {
  const Machine *machine = compile->request.machine;
  const Function *function = phase_snapshot(compile, arena);
  if (phase_launch(compile, function, usage_allocated(function)).launch.waves <=
      gpu_figures(machine)->simds_per_cu)
    compile->calls->apply(
        compile->host, &(EditScript){.replacements = shadows_lift_waits(arena, machine, function)});
}

static void note_additions(Compile *compile, uint32_t waits, uint32_t nops) {
  const char *added[2] = {"", ""};
  for (int i = 0; i < 2; i++) {
    uint32_t places = i ? nops : waits;
    if (places)
      added[i] = arena_format(compile->arena, "%s in %u place%s", i ? "nops" : "a wait", places,
                              places == 1 ? "" : "s");
  }
  if (waits || nops)
    phase_note(compile, "after LLVM's own waits and nops, iglp added %s%s%s", added[0],
               waits && nops ? " and " : "", added[1]);
}

static void mend(void *context) {
  Compile *compile = context;
  Arena *scratch = arena_scratch(compile->arena);
  uint32_t waits = compile->fences ? restore_fences(compile, scratch) : 0, nops = 0;
  if (compile->request.choice == CHOICE_AUTO && compile->settles)
    lift_waits(compile, scratch);
  bool lacks = true, warned = false;
  for (int round = 0; lacks && round < MOST_ROUNDS; round++) {
    arena_destroy(scratch);
    scratch = arena_scratch(compile->arena);
    const Function *function = phase_snapshot(compile, scratch);
    MendList mends = mend_find(scratch, compile->request.machine, function, assemble, compile);
    for (const Mend *one = mends.items; one < mends.items + mends.count; one++) {
      if (one->asm_load && !warned)
        warn_of_early_read(compile, one);
      warned |= one->asm_load != NULL;
      waits +=
          one->needs.wait.counters || one->needs.dependency_counters || one->needs.translations;
      nops += one->needs.wait_states || one->needs.vector_gaps;
    }
    lacks = apply(compile, scratch, function, mends);
  }
  if (compile->request.machine->architecture == ARCHITECTURE_GFX1250) {
    const Function *function = phase_snapshot(compile, scratch);
    nops += apply(compile, scratch, function, vgpr_msb_mend(scratch, function));
  }
  arena_destroy(scratch);
  note_additions(compile, waits, nops);
  if (lacks)
    diagnose(&compile->diagnostics, compile->request.strict ? SEVERITY_ERROR : SEVERITY_WARNING,
             (Location){0},
             "the final code may still lack a wait or a nop; `iglp check` shows where");
}

void compile_note_fences(Compile *compile, Host *host) { phase_run(compile, host, note_fences); }

void compile_mend(Compile *compile, Host *host) { phase_run(compile, host, mend); }
