// Which values are computed after a matrix loop rather than before it, and the checker of that.
#include "test/unit/support/harness.h"

#include "registers/sinking.h"
#include "verify/edits/sinks.h"
#include "verify/edits/values.h"

#include <string.h>

enum { LANE, NARROW, WIDE, SUM, REGISTER_COUNT };
enum { WRITES_LANE, WRITES_NARROW, WRITES_WIDE, IN_LOOP, FIRST_STORE, SECOND_STORE };

static Operand named(uint32_t number, uint8_t flags) {
  return (Operand){number, CELL_FIRST_VIRTUAL + number, 1, FILE_VGPR, flags};
}

static void add(Arena *arena, Function *function, const char *name, Operand first, Operand second) {
  uint32_t id = function->instructions.count;
  APPEND(arena, &function->instructions,
         (Instruction){.opcode = opcode_from_name(function->opcodes, name, strlen(name)),
                       .operands = COPY(arena, Operand, ((Operand[]){first, second}), 2),
                       .operand_count = 2,
                       .flags = strcmp(name, "v_not_b32") == 0 ? INSTRUCTION_PURE : 0,
                       .id = id});
}

// Two addresses follow from LANE before a loop, and are used after it. The loop reads LANE, and
// writes `looping`.
static Function *make_kernel(Arena *arena, uint32_t looping) {
  Function *function = NEW(arena, Function, 1);
  function->opcodes = COPY(arena, OpcodeTable, &(OpcodeTable){.arena = arena}, 1);
  function->cell_count = CELL_FIRST_VIRTUAL + REGISTER_COUNT;
  for (uint32_t r = 0; r < REGISTER_COUNT; r++)
    APPEND(arena, &function->registers, (VirtualRegister){r, CELL_FIRST_VIRTUAL + r, 1, FILE_VGPR});
  Operand lane = named(LANE, OPERAND_READ), sum = named(looping, OPERAND_READ);
  add(arena, function, "ds_read_b32", named(LANE, OPERAND_WRITE), (Operand){0});
  add(arena, function, "v_not_b32", named(NARROW, OPERAND_WRITE), lane);
  add(arena, function, "v_not_b32", named(WIDE, OPERAND_WRITE), lane);
  add(arena, function, "v_mfma_f32_16x16x16_f16", named(looping, OPERAND_WRITE), lane);
  add(arena, function, "ds_write_b32", named(NARROW, OPERAND_READ), sum);
  add(arena, function, "ds_write_b32", named(WIDE, OPERAND_READ), sum);
  static const uint32_t firsts[] = {0, IN_LOOP, FIRST_STORE, SECOND_STORE + 1};
  for (uint32_t b = 0; b < 3; b++)
    APPEND(arena, &function->blocks, (Block){.name = "", .first = firsts[b], .end = firsts[b + 1]});
  APPEND(arena, &function->blocks.items[0].successors, 1);
  APPEND(arena, &function->blocks.items[1].successors, 1);
  APPEND(arena, &function->blocks.items[1].successors, 2);
  function_find_loops(arena, function);
  return function;
}

static EditScript find(Arena *arena, const Function *function) {
  Liveness liveness = liveness_compute(arena, function);
  return sinks_find(arena, &liveness, 0);
}

static const char *object_to(Arena *arena, const Function *function, Sink sink) {
  return verify_sinks(arena, function, (SinkList){&sink, 1, 1});
}

static void each_address_goes_to_its_reader(void **state) {
  const Function *function = make_kernel(*state, SUM);
  EditScript script = find(*state, function);
  const Sink expected[] = {{WRITES_NARROW, FIRST_STORE}, {WRITES_WIDE, SECOND_STORE}};
  assert_int_equal(script.sinks.count, 2);
  assert_memory_equal(script.sinks.items, expected, sizeof expected);
  assert_int_equal(script.registers.copies.count, 0);
  assert_null(verify_sinks(*state, function, script.sinks));
}

static void a_source_that_changes_is_copied_once(void **state) {
  const Function *function = make_kernel(*state, LANE);
  EditScript script = find(*state, function);
  assert_int_equal(script.sinks.count, 2);
  assert_non_null(strstr(verify_sinks(*state, function, script.sinks), "two writers"));
  const Function *copied = edit_registers(*state, function, &script.registers);
  assert_int_equal(copied->instructions.count, function->instructions.count + 1);
  assert_null(verify_values(*state, function, copied));
  assert_null(verify_sinks(*state, copied, script.sinks));
}

static void a_reader_of_other_lanes_keeps_its_source_in_place(void **state) {
  Function *function = make_kernel(*state, SUM);
  function->instructions.items[FIRST_STORE].operands[0].flags |= OPERAND_FIXED;
  assert_int_equal(find(*state, function).sinks.count, 1);
  assert_non_null(strstr(object_to(*state, function, (Sink){WRITES_NARROW, FIRST_STORE}), "lanes"));
}

static void the_checker_refuses_wrong_moves(void **state) {
  static const struct {
    Sink sink;
    const char *objection;
  } cases[] = {{{WRITES_NARROW, SECOND_STORE}, "read before it is written"},
               {{WRITES_LANE, IN_LOOP}, "depends on more than its sources"},
               {{WRITES_NARROW, WRITES_NARROW}, "lost or doubled"},
               {{WRITES_NARROW, IN_LOOP}, "lanes"}};
  Function *function = make_kernel(*state, SUM);
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    assert_non_null(strstr(object_to(*state, function, cases[i].sink), cases[i].objection));
  function->instructions.items[IN_LOOP].flags |= INSTRUCTION_PURE;
  assert_non_null(strstr(object_to(*state, function, (Sink){IN_LOOP, FIRST_STORE}), "its loop"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      ARENA_TEST(each_address_goes_to_its_reader),
      ARENA_TEST(a_source_that_changes_is_copied_once),
      ARENA_TEST(a_reader_of_other_lanes_keeps_its_source_in_place),
      ARENA_TEST(the_checker_refuses_wrong_moves),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
