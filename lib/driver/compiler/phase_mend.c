// The phase after the compiler's last pass for waits and nops. LLVM's rules have gaps that its own
// orders seldom meet, and a tighter order does.
#include "driver/compiler/phase.h"

#include "driver/compiler/final/banks.h"
#include "isa/operands.h"
#include "isa/padding.h"
#include "isa/print.h"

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

static MendList find_lost_waits(const Compile *compile, Arena *arena, const Function *function) {
  return fences_mend(arena, compile->request.machine->wait_encoding, function, compile->fences,
                     compile->calls->recall_ids(compile->host, arena));
}

static MendList find_bank_faults(const Compile *compile, Arena *arena, const Function *function) {
  (void)compile;
  return banks_mend(arena, function);
}

// Returns the number of places.
static uint32_t mend_once(const Compile *compile,
                          MendList (*find)(const Compile *, Arena *, const Function *)) {
  Arena *scratch = arena_scratch(compile->arena);
  const Function *function = phase_snapshot(compile, scratch);
  MendList mends = find(compile, scratch, function);
  EditScript script = {0};
  for (uint32_t i = 0; i < mends.count; i++)
    add_mend(scratch, compile->request.machine, function, mends.items[i], &script.replacements);
  compile->calls->apply(compile->host, &script);
  arena_destroy(scratch);
  return mends.count;
}

static void mend(void *context) {
  Compile *compile = context;
  uint32_t waits = compile->fences ? mend_once(compile, find_lost_waits) : 0, nops = 0;
  bool lacks = true, warned = false;
  for (int round = 0; lacks && round < MOST_ROUNDS; round++) {
    Arena *scratch = arena_scratch(compile->arena);
    const Function *function = phase_snapshot(compile, scratch);
    MendList mends = mend_find(scratch, compile->request.machine, function, assemble, compile);
    EditScript script = {0};
    for (const Mend *one = mends.items; one < mends.items + mends.count; one++) {
      if (one->asm_load && !warned)
        warn_of_early_read(compile, one);
      warned |= one->asm_load != NULL;
      waits +=
          one->needs.wait.counters || one->needs.dependency_counters || one->needs.translations;
      nops += one->needs.wait_states || one->needs.vector_gaps;
      add_mend(scratch, compile->request.machine, function, *one, &script.replacements);
    }
    compile->calls->apply(compile->host, &script);
    lacks = mends.count;
    arena_destroy(scratch);
  }
  if (compile->request.machine->architecture == ARCHITECTURE_GFX1250)
    nops += mend_once(compile, find_bank_faults);
  if (waits || nops)
    phase_note(compile,
               "after LLVM's own waits and nops, iglp added a wait in %u place%s and nops "
               "in %u",
               waits, waits == 1 ? "" : "s", nops);
  if (lacks)
    diagnose(&compile->diagnostics, compile->request.strict ? SEVERITY_ERROR : SEVERITY_WARNING,
             (Location){0},
             "the final code may still lack a wait or a nop; `iglp check` shows where");
}

void compile_note_fences(Compile *compile, Host *host) { phase_run(compile, host, note_fences); }

void compile_mend(Compile *compile, Host *host) { phase_run(compile, host, mend); }
