// The checker of rotations, against running the loop both ways.
#include "test/unit/support/harness.h"

#include "support/random.h"
#include "verify/edits/rotation.h"

#include <string.h>

enum { REGISTERS = 7, COUNT = 4, MOST_TRIPS = 3 };

typedef struct TinyLoop {
  Region region;
  Instruction branch;
  uint32_t order[COUNT];
  bool is_deferred[COUNT];
} TinyLoop;

static Operand named(uint32_t number, uint8_t flags) {
  return (Operand){number, CELL_FIRST_VIRTUAL + number, 1, FILE_VGPR, flags};
}

static Instruction make(OpcodeTable *opcodes, const char *name, Operand first, Operand second) {
  return (Instruction){.opcode = opcode_from_name(opcodes, name, strlen(name)),
                       .operands = COPY(opcodes->arena, Operand, ((Operand[]){first, second}), 2),
                       .operand_count = 2};
}

// Any order and any deferred set, right or wrong. Every register is live after the loop.
static TinyLoop draw_loop(OpcodeTable *opcodes, Random *random) {
  Arena *arena = opcodes->arena;
  Instruction *instructions = NEW(arena, Instruction, COUNT);
  TinyLoop loop = {.region = {.instructions = instructions,
                              .count = COUNT,
                              .opcodes = opcodes,
                              .cell_count = CELL_FIRST_VIRTUAL + REGISTERS}};
  Word *live = bitset_create(arena, loop.region.cell_count);
  for (uint32_t r = 0; r < REGISTERS; r++)
    bitset_add(live, CELL_FIRST_VIRTUAL + r);
  loop.region.live_out = live;
  for (uint32_t i = 0; i < COUNT; i++) {
    Operand written = named(random_below(random, REGISTERS), OPERAND_WRITE);
    instructions[i] =
        make(opcodes, "v_not_b32", written, named(random_below(random, REGISTERS), OPERAND_READ));
    uint32_t other = random_below(random, i + 1);
    loop.order[i] = loop.order[other];
    loop.order[other] = i;
    loop.is_deferred[i] = random_below(random, 2);
  }
  loop.branch = make(opcodes, "s_cbranch_scc1",
                     named(random_below(random, REGISTERS), OPERAND_READ), (Operand){0});
  return loop;
}

typedef struct State {
  uint64_t registers[REGISTERS];
  uint64_t seen_by_branch[MOST_TRIPS];
} State;

static void step(State *state, const TinyLoop *loop, uint32_t node) {
  const Operand *operands = loop->region.instructions[node].operands;
  uint64_t value = state->registers[operands[1].cell - CELL_FIRST_VIRTUAL];
  state->registers[operands[0].cell - CELL_FIRST_VIRTUAL] = value * (COUNT + 1) + node + 1;
}

static State run(const TinyLoop *loop, uint32_t trips, bool rotated) {
  State state = {0};
  for (uint32_t r = 0; r < REGISTERS; r++)
    state.registers[r] = 1000 + r;
  for (uint32_t trip = 0; trip < trips; trip++) {
    for (uint32_t i = 0; i < COUNT; i++)
      if (!rotated || trip || !loop->is_deferred[loop->order[i]])
        step(&state, loop, rotated ? loop->order[i] : i);
    state.seen_by_branch[trip] = state.registers[loop->branch.operands->cell - CELL_FIRST_VIRTUAL];
  }
  for (uint32_t i = 0; rotated && i < COUNT; i++)
    if (loop->is_deferred[loop->order[i]])
      step(&state, loop, loop->order[i]);
  return state;
}

static const char *object_to(Arena *arena, TinyLoop *loop) {
  return verify_rotation(arena, &loop->region, (InstructionList){&loop->branch, 1, 1}, loop->order,
                         loop->is_deferred);
}

static void what_it_accepts_computes_the_same(void **state) {
  OpcodeTable opcodes = {.arena = *state};
  Random random = {0};
  uint32_t accepted = 0;
  for (uint32_t i = 0; i < 3000; i++) {
    TinyLoop loop = draw_loop(&opcodes, &random);
    if (object_to(*state, &loop))
      continue;
    accepted += memchr(loop.is_deferred, true, COUNT) != NULL;
    for (uint32_t trips = 1; trips <= MOST_TRIPS; trips++) {
      State before = run(&loop, trips, false), after = run(&loop, trips, true);
      assert_memory_equal(&before, &after, sizeof before);
    }
  }
  assert_in_range(accepted, 100, 1500);
}

// The two are apart within a trip, which says nothing of the next.
static void a_deferred_store_stays_above_the_next_load(void **state) {
  OpcodeTable opcodes = {.arena = *state};
  TinyLoop loop = draw_loop(&opcodes, &(Random){0});
  Instruction pair[] = {
      make(&opcodes, "ds_read_b32", named(0, OPERAND_WRITE), named(1, OPERAND_READ)),
      make(&opcodes, "ds_write_b32", named(2, OPERAND_READ), named(3, OPERAND_READ))};
  loop.region.instructions = pair;
  loop.region.count = 2;
  loop.region.disjoint = matrix_create(*state, 2);
  bitset_add(matrix_row(loop.region.disjoint, 0), 1);
  bitset_add(matrix_row(loop.region.disjoint, 1), 0);
  loop.branch.operand_count = 0;
  memcpy(loop.is_deferred, (bool[COUNT]){false, true}, sizeof loop.is_deferred);
  memcpy(loop.order, (uint32_t[COUNT]){1, 0}, sizeof loop.order);
  assert_null(object_to(*state, &loop));
  memcpy(loop.order, (uint32_t[COUNT]){0, 1}, sizeof loop.order);
  assert_non_null(object_to(*state, &loop));
}

int main(void) {
  const struct CMUnitTest tests[] = {ARENA_TEST(what_it_accepts_computes_the_same),
                                     ARENA_TEST(a_deferred_store_stays_above_the_next_load)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
