// The driver's path through a compile, with a stand-in for LLVM whose trials follow a script.
#include "test/unit/support/harness.h"

#include "dag/derive.h"
#include "driver/compiler/compile.h"
#include "driver/driver.h"
#include "support/text.h"

enum { PAIRS = 6, WIDTH = 4, MOST_TRIALS = 4, FAILS = -1, CANNOT_START = -2, INSIDE = -3 };

struct Host {
  Arena *arena;
  Function function; // one block, which is a loop
  HintList hints;
  int32_t scratch_bytes[MOST_TRIALS]; // of each trial in turn, or how else it ends
  uint32_t trials, pins;
};

static Operand virtual_operand(uint32_t number, uint8_t flags) {
  return (Operand){number, CELL_FIRST_VIRTUAL + WIDTH * number, WIDTH, FILE_VGPR, flags};
}

static void add(Host *host, const char *name, const Operand *operands, uint16_t count) {
  Function *function = &host->function;
  APPEND(host->arena, &function->instructions,
         (Instruction){.opcode = opcode_from_name(function->opcodes, name, strlen(name)),
                       .operands = COPY(host->arena, Operand, operands, count),
                       .operand_count = count});
}

// Each MFMA stands right below the LDS read that feeds it, which is the slowest order.
static Host *host_create(Arena *arena, const int32_t *scratch_bytes) {
  Host *host = COPY(arena, Host, &(Host){.arena = arena}, 1);
  memcpy(host->scratch_bytes, scratch_bytes, sizeof host->scratch_bytes);
  host->function =
      (Function){.name = "kernel",
                 .opcodes = COPY(arena, OpcodeTable, &(OpcodeTable){.arena = arena}, 1),
                 .cell_count = CELL_FIRST_VIRTUAL + WIDTH * 2 * PAIRS,
                 .allocatable = {{256, 0, 256, 100}}};
  for (uint32_t r = 0; r < 2 * PAIRS; r++)
    APPEND(arena, &host->function.registers,
           (VirtualRegister){r, CELL_FIRST_VIRTUAL + WIDTH * r, WIDTH, FILE_VGPR});
  for (uint32_t i = 0; i < PAIRS; i++) {
    Operand source = virtual_operand(i, OPERAND_READ);
    add(host, "ds_read_b128", (Operand[]){virtual_operand(i, OPERAND_WRITE)}, 1);
    add(host, "v_mfma_f32_16x16x16_f16",
        (Operand[]){virtual_operand(PAIRS + i, OPERAND_WRITE), source, source,
                    virtual_operand(PAIRS + i, OPERAND_READ)},
        4);
  }
  return host;
}

static Function *snapshot(Host *host, Arena *arena, WaitEncoding encoding) {
  (void)encoding;
  Function *copy = COPY(arena, Function, &host->function, 1);
  copy->instructions = (InstructionList){0};
  for (uint32_t i = 0; i < host->function.instructions.count; i++) {
    Instruction instruction = host->function.instructions.items[i];
    instruction.id = i;
    instruction.operands = COPY(arena, Operand, instruction.operands, instruction.operand_count);
    APPEND(arena, &copy->instructions, instruction);
  }
  copy->hints = host->hints;
  APPEND(arena, &copy->blocks, (Block){.name = "loop", .end = copy->instructions.count});
  APPEND(arena, &copy->blocks.items[0].successors, 0);
  return copy;
}

static void erase_hints(Host *host) { host->hints = (HintList){0}; }

static void do_nothing(Host *host) { (void)host; }

static uint32_t *recall_ids(Host *host, Arena *arena) {
  return order_identity(arena, host->function.instructions.count);
}

static void dependences(Host *host, Arena *arena, const uint32_t *ids, uint32_t count,
                        EdgeList *edges, BitMatrix *disjoint) {
  Instruction *instructions = NEW(arena, Instruction, count);
  for (uint32_t i = 0; i < count; i++)
    instructions[i] = host->function.instructions.items[ids[i]];
  *disjoint = (BitMatrix){0};
  derive_dependences(arena,
                     &(Region){.instructions = instructions,
                               .count = count,
                               .cell_count = host->function.cell_count},
                     edges);
}

// A marker has three operands, and a pin one. The block is the only region.
static void apply(Host *host, const EditScript *script) {
  assert_in_range(script->replacements.count, 0, 1);
  if (!script->replacements.count)
    return;
  Replacement replacement = script->replacements.items[0];
  assert_int_equal(replacement.end - replacement.first, 2 * PAIRS);
  InstructionList code = {0};
  for (uint32_t i = 0; i < replacement.code.count; i++) {
    const Instruction *next = &replacement.code.items[i];
    if (next->id != NONE)
      APPEND(host->arena, &code, host->function.instructions.items[next->id]);
    else if (next->operand_count == 1)
      host->pins++;
    else
      APPEND(host->arena, &host->hints,
             (Hint){.kind = HINT_GROUP,
                    .position = code.count,
                    .size = (int32_t)next->operands[1].value,
                    .sync_id = (int32_t)next->operands[2].value});
  }
  host->function.instructions = code;
}

static void suggest_vgprs(Host *host, const uint32_t *first_vgprs) {
  (void)host, (void)first_vgprs;
}

static void set_attribute(Host *host, const char *name, const char *value) {
  (void)host, (void)name, (void)value;
}

static Trial try_function(Host *host, Arena *arena) {
  assert_in_range(host->trials, 0, MOST_TRIALS - 1);
  int32_t bytes = host->scratch_bytes[host->trials++];
  if (bytes < 0)
    return (Trial){.end = bytes == FAILS    ? TRIAL_FAILED
                          : bytes == INSIDE ? TRIAL_INSIDE
                                            : TRIAL_UNAVAILABLE};
  Trial trial = {.end = TRIAL_DONE, .names.arena = arena};
  names_set(&trial.names, "kernel", 0);
  APPEND(arena, &trial.footprints, (Footprint){.vgprs = 48, .scratch_bytes = (uint32_t)bytes});
  return trial;
}

static const char *order_of(const Host *host) {
  char *letters = NEW(host->arena, char, host->function.instructions.count + 1);
  for (uint32_t i = 0; i < host->function.instructions.count; i++)
    letters[i] = opcode_letter(host->function.instructions.items[i].opcode);
  return letters;
}

static const char input_order[] = "RMRMRMRMRMRM";

// Each lane has 16 bytes of its own, so nothing conflicts.
static bool lane_addresses(Host *host, uint32_t id, uint32_t made_up, uint64_t *addresses) {
  (void)host, (void)id, (void)made_up;
  for (uint32_t lane = 0; lane < 64; lane++)
    addresses[lane] = 16ULL * lane;
  return true;
}

// Up to register allocation.
static Compile *schedule(Host *host, const char *strategy) {
  static const HostCalls calls = {snapshot,      erase_hints, do_nothing,    recall_ids,
                                  dependences,   apply,       suggest_vgprs, set_attribute,
                                  do_nothing,    do_nothing,  try_function,  NULL,
                                  lane_addresses};
  Subject subject = {.name = "kernel",
                     .cpu = "gfx942",
                     .options.value = {[OPTION_STRATEGY] = strategy, [OPTION_WAVES] = "4"},
                     .has_debug_info = strategy != NULL, // which makes it take its trials
                     .wave_size = 64,
                     .kernel = true,
                     .optimised = true,
                     .allocated = true};
  Compile *compile = compile_create(&calls, &subject);
  compile_prepare(compile, host);
  compile_schedule(compile, host);
  assert_int_equal(compile->result.regions.count, 1);
  return compile;
}

static void the_trials_decide_the_outcome(void **state) {
  static const struct {
    int32_t scratch_bytes[MOST_TRIALS]; // ours, LLVM's, and ours again
    uint32_t trials;
    RegionOutcome outcome;
    const char *note;
  } cases[] = {
      {{0}, 1, REGION_SCHEDULED, NULL},
      {{16, 16}, 2, REGION_SCHEDULED, NULL},
      {{16, FAILS}, 2, REGION_SCHEDULED, NULL},
      {{16, 8, 8}, 3, REGION_SCHEDULED, "its first order needs 16 bytes of scratch, against 8"},
      {{FAILS, 0, 0}, 3, REGION_SCHEDULED, "its first order does not compile"},
      {{16, 8, 16, 12}, 4, REGION_HARMFUL, "iglp's order needs 12 bytes of scratch, against 8"},
      {{FAILS, 0, FAILS, FAILS}, 4, REGION_FAILED, "iglp's order does not compile"},
      {{FAILS, FAILS}, 2, REGION_FAILED, "iglp's order does not compile"},
      {{CANNOT_START}, 1, REGION_FAILED, "iglp's order could not be tried"},
      {{INSIDE}, 1, REGION_SCHEDULED, NULL},
      {{16, INSIDE}, 2, REGION_FAILED, NULL},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Host *host = host_create(*state, cases[i].scratch_bytes);
    Compile *compile = schedule(host, "auto");
    assert_int_equal(host->trials, cases[i].trials);
    assert_int_equal(compile->result.regions.items[0].outcome, cases[i].outcome);
    bool committed = cases[i].outcome == REGION_SCHEDULED;
    assert_int_equal(strcmp(order_of(host), input_order) != 0, committed);
    assert_int_equal(host->hints.count, committed ? 2 : 0);
    assert_int_equal(compile->result.notes.count, cases[i].note != NULL);
    if (cases[i].note)
      assert_non_null(strstr(compile->result.notes.items[0], cases[i].note));
    arena_destroy(compile->arena);
  }
}

static void a_roll_back_lowers_the_verdicts(void **state) {
  Host *host = host_create(*state, (int32_t[]){16, 0, 16, 16});
  Compile *compile = schedule(host, "small-gemm");
  const RegionResult *result = &compile->result.regions.items[0];
  assert_int_equal(result->verdicts.count, 1);
  assert_int_equal(result->verdicts.items[0].outcome, OUTCOME_NOT_APPLIED);
  assert_int_equal(result->verdicts.items[0].cause, CAUSE_PRESSURE);
  assert_int_equal(result->after.clocks, result->before.clocks);
  compile_settle(compile, host);
  assert_string_equal(order_of(host), input_order);
  assert_int_equal(host->pins, 0);
  arena_destroy(compile->arena);
}

static void a_committed_order_is_pinned_after_allocation(void **state) {
  Host *host = host_create(*state, (int32_t[MOST_TRIALS]){0});
  Compile *compile = schedule(host, "small-gemm");
  const char *committed = order_of(host);
  compile_settle(compile, host);
  assert_string_equal(order_of(host), committed);
  assert_int_equal(host->hints.count, 0);
  assert_int_equal(host->pins, 2 * PAIRS + 1);
  arena_destroy(compile->arena);
}

static void what_changes_nothing_needs_no_trial(void **state) {
  Host *host = host_create(*state, (int32_t[MOST_TRIALS]){0});
  APPEND(host->arena, &host->hints, (Hint){.kind = HINT_STRATEGY});
  Compile *compile = schedule(host, "none");
  assert_int_equal(compile->result.regions.items[0].outcome, REGION_UNCHANGED);
  assert_int_equal(host->trials, 0);
  assert_int_equal(host->hints.count, 0);
  arena_destroy(compile->arena);
}

static void with_registers_to_spare_groups_need_no_trial(void **state) {
  for (uint32_t crowded = 0; crowded < 2; crowded++) {
    Host *host = host_create(*state, (int32_t[MOST_TRIALS]){0});
    if (crowded)
      host->function.allocatable = (Pressure){{64, 0, 64, 100}};
    const uint32_t classes[] = {CLASS_DS_READ, CLASS_MFMA};
    for (size_t i = 0; i < COUNT_OF(classes); i++)
      APPEND(host->arena, &host->hints,
             (Hint){.kind = HINT_GROUP, .position = 2 * PAIRS, .mask = classes[i], .size = PAIRS});
    Compile *compile = schedule(host, NULL);
    assert_string_equal(order_of(host), "RRRRRRMMMMMM");
    assert_int_equal(host->trials, crowded);
    arena_destroy(compile->arena);
  }
}

// A back end without regions, which rules by a list and notes the proposals that it sees.
typedef struct Judge {
  const Decision *decisions;
  const Proposal *seen[4], *committed;
  uint32_t count;
} Judge;

static void propose_nothing(void *self, Proposal *proposal) { (void)self, (void)proposal; }

static Ruling rule(void *self, const Proposal *proposal) {
  Judge *judge = self;
  judge->seen[judge->count] = proposal;
  return (Ruling){.decision = judge->decisions[judge->count++]};
}

static void take(void *self, Proposal *proposal) { ((Judge *)self)->committed = proposal; }

static void going_back_verifies_the_former_proposal_again(void **state) {
  static const Backend backend = {propose_nothing, NULL, propose_nothing, rule, take, NULL};
  Judge judge = {.decisions =
                     (const Decision[]){DECISION_RETRY, DECISION_GO_BACK, DECISION_COMMIT}};
  driver_run(*state, &(Request){0}, &backend, &judge, &(Diagnostics){.arena = *state});
  assert_int_equal(judge.count, 3);
  assert_ptr_not_equal(judge.seen[1], judge.seen[0]);
  assert_ptr_equal(judge.seen[2], judge.seen[0]);
  assert_ptr_equal(judge.committed, judge.seen[0]);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      ARENA_TEST(the_trials_decide_the_outcome),
      ARENA_TEST(going_back_verifies_the_former_proposal_again),
      ARENA_TEST(a_roll_back_lowers_the_verdicts),
      ARENA_TEST(a_committed_order_is_pinned_after_allocation),
      ARENA_TEST(with_registers_to_spare_groups_need_no_trial),
      ARENA_TEST(what_changes_nothing_needs_no_trial),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
