// The wait-counter and wait-state observers. test/oracle/hazards.py compares them with llc on
// physical registers; these tests hold what llc cannot be asked.
#include "test/unit/support/harness.h"
#include "test/unit/support/random_region.h"

#include "dag/text.h"
#include "isa/print.h"
#include "machine/waits/flow.h"

static Flow start(Arena *arena, const Machine *machine, const Region *region) {
  Function empty = {.opcodes = (OpcodeTable *)region->opcodes, .cell_count = region->cell_count};
  return flow_solve(arena, machine, COPY(arena, Function, &empty, 1), MEND_USUAL);
}

static Needs attach(Flow *flow, const Instruction *instruction) {
  Cost cost = {0};
  wait_counter_observer.peek(flow->counters, instruction, &cost);
  wait_state_observer.peek(flow->hazards, instruction, &cost);
  flow_observe(flow, instruction, cost.needs);
  return cost.needs;
}

// The padding that the observers attach, with a bar for each instruction.
static void expect(Arena *arena, const char *cpu, const char *code, const char *padding) {
  const char *source = arena_format(arena, "iglp-dag 1\n%s", code);
  Diagnostics diagnostics = {.arena = arena};
  RegionList regions = {0};
  if (!dag_text_read(arena, source, strlen(source), "test", cpu, &regions, &diagnostics))
    fail_msg("%s", diagnostic_format(arena, diagnostics.list.items));
  const Region *region = regions.items[0];
  Flow flow = start(arena, machine_find(cpu), region);
  Text found = {.arena = arena};
  for (uint32_t i = 0; i < region->count; i++) {
    StringList statements =
        needs_print(arena, flow.machine->wait_encoding, attach(&flow, &region->instructions[i]));
    for (uint32_t k = 0; k < statements.count; k++)
      text_print(&found, "%s%s", k ? ", " : "", statements.items[k]);
    text_print(&found, "|");
  }
  assert_string_equal(text_string(&found), padding);
}

static void virtual_registers_have_hazards(void **state) {
  const char *code = "%d:av4 = v_mfma_f32_16x16x16_f16 %a:v2, %b:v2, %c:av4\n"
                     "%e:av4 = v_mfma_f32_16x16x16_f16 %a, %b, %d\n"
                     "%x = v_add_f32 %e[1], %y\n";
  expect(*state, "gfx942", code, "||s_nop 6|");
  expect(*state, "gfx950", code, "||s_nop 7|");
  expect(*state, "gfx90a", code, "||s_nop 10|");
}

// The third product accumulates into what the second wrote, and the first no longer matters there.
static void a_later_result_hides_an_earlier_one(void **state) {
  const char *code = "v[36:39] = v_mfma_f32_16x16x16_f16 v[0:1], v[2:3], v[36:39]\n"
                     "v[34:37] = v_mfma_f32_16x16x16_f16 v[0:1], v[2:3], v[8:11]\n"
                     "v[34:37] = v_mfma_f32_16x16x16_f16 v[0:1], v[2:3], v[34:37]\n"
                     "v4 = v_mov_b32 v39\n";
  expect(*state, "gfx942", code, "|||s_nop 4|");
  // Behind a shorter one, the observer stays cautious.
  expect(*state, "gfx942",
         "v[16:31] = v_mfma_f32_32x32x8_f16 v[0:1], v[2:3], v[16:31]\n"
         "v[16:19] = v_mfma_f32_16x16x16_f16 v[0:1], v[2:3], v[8:11]\n"
         "v4 = v_mov_b32 v16\n",
         "||s_nop 9|");
}

static void inline_assembly_counts_as_its_statements(void **state) {
  expect(*state, "gfx942",
         "%d:a16 = asm \"v_mfma_f32_32x32x8_f16 $0, $1, $2, $3\" %a:v2, %b:v2, %c:a16\n"
         "%x = v_accvgpr_read_b32 %d[3]\n",
         "|s_nop 10|");
  expect(*state, "gfx942",
         "%a = ds_read_b32 %p, 0\n"
         "%b, %c = asm \"ds_read_b32 $0, $2\\nds_read_b32 $1, $2\" %p\n"
         "%x = v_mov_b32 %a\n"
         "%d = asm \"ds_read_b32 $0, $1\\ns_waitcnt lgkmcnt(0)\" %p\n"
         "%y = v_add_f32 %b, %d\n",
         "||s_waitcnt lgkmcnt(2)|||");
}

// LLVM's forms of one MFMA and its mnemonic are one operation, and its accumulator is forwarded.
static void an_operation_is_known_by_any_name(void **state) {
  expect(*state, "gfx950",
         "%b:av4 = V_MFMA_F32_16X16X16BF16_1K_e64 %x:v2, %y:v2, %a:av4\n"
         "%c:av4 = V_MFMA_F32_16X16X16BF16_1K_vgprcd_e64 %x, %y, %b\n"
         "%d:av4 = V_MFMA_F32_16X16X16BF16_1K_gfx940_acd %x, %y, %c\n"
         "%e:av4 = asm \"v_mfma_f32_16x16x16_bf16 $0, $1, $2, $3\" %x, %y, %d\n"
         "%f:av4 = V_MFMA_F32_16X16X16F16_e64 %x, %y, %e\n",
         "||||s_nop 5|");
}

// In LLVM's inline assembly, notes stand in front of each register, the result included.
static void inline_assembly_has_its_result_anywhere(void **state) {
  OpcodeTable *opcodes = NEW(*state, OpcodeTable, 1);
  opcodes->arena = *state;
  const Operand note = {.flags = OPERAND_IMMEDIATE};
  Operand load[] = {{0}, note, {0, 4, 4, FILE_VGPR, OPERAND_WRITE}};
  Operand product[] = {{0},
                       note,
                       {0, 0, 4, FILE_VGPR, OPERAND_WRITE},
                       note,
                       {0, 0, 4, FILE_VGPR, OPERAND_READ},
                       note,
                       {0, 4, 4, FILE_VGPR, OPERAND_READ}};
  Instruction first = {.opcode = opcode_from_inline_asm(opcodes, "ds_read_b128 $0, v9", 0),
                       .operands = load,
                       .operand_count = COUNT_OF(load)};
  Instruction second = {
      .opcode = opcode_from_inline_asm(opcodes, "v_mfma_f32_16x16x32_f16 $0, $2, $2, $1", 0),
      .operands = product,
      .operand_count = COUNT_OF(product)};
  Flow flow = start(*state, machine_find("gfx950"),
                    &(Region){.opcodes = opcodes, .cell_count = CELL_FIRST_VIRTUAL});
  attach(&flow, &first);
  assert_true(wait_has(attach(&flow, &second).wait, COUNTER_LDS));
  assert_int_equal(attach(&flow, &second).wait_states, 0);
}

static void a_fence_waits_only_for_what_is_outstanding(void **state) {
  expect(*state, "gfx942",
         "ds_write_b32 %p, %v, 0\n"
         "ATOMIC_FENCE vmcnt(0) lgkmcnt(0)\n"
         "ATOMIC_FENCE vmcnt(0) lgkmcnt(0)\n",
         "|s_waitcnt lgkmcnt(0)||");
}

static void only_gfx908_drains_before_a_barrier(void **state) {
  const char *code = "%a = global_load_dword %p:v2, 0\ns_barrier\n";
  expect(*state, "gfx908", code, "|s_waitcnt vmcnt(0)|");
  expect(*state, "gfx942", code, "||");
}

static void counts_stop_at_the_counter_s_width(void **state) {
  Text code = {.arena = *state};
  for (int i = 0; i < 20; i++)
    text_print(&code, "%%r%d = ds_read_b32 %%p, 0\n", i);
  text_print(&code, "%%x = v_mov_b32 %%r0\n%%y = v_mov_b32 %%r5\n%%z = v_mov_b32 %%r6\n");
  expect(*state, "gfx942", text_string(&code),
         "||||||||||||||||||||s_waitcnt lgkmcnt(14)||s_waitcnt lgkmcnt(13)|");
}

static void every_machine_s_rules_fit_their_banks(void **state) {
  (void)state;
  for (uint32_t m = 0; machine_at(m); m++) {
    uint32_t of_mfma = 0, of_others = 0;
    for (const HazardRule *rule = hazard_rules; rule < hazard_rules + hazard_rule_count; rule++) {
      bool applies = hazard_rule_applies(rule, machine_at(m));
      of_mfma += applies && rule->producer.actors & BY_MFMA;
      of_others += applies && rule->producer.actors & ~BY_MFMA;
    }
    assert_in_range(MAXIMUM(of_mfma, of_others), 0, 64);
  }
}

// A reset forgets everything, and a snapshot loses nothing that a register needs.
static void a_restored_flow_goes_on_alike(void **state) {
  Random random = {7};
  uint32_t needy = 0;
  for (int round = 0; round < 200; round++) {
    const Region *region = random_region(*state, &random, (RegionShape){60, .allocated = true});
    Flow plain = start(*state, machine_find("gfx942"), region);
    Flow restored = start(*state, plain.machine, region);
    for (uint32_t i = region->count; i-- > 0;)
      attach(&restored, &region->instructions[i]);
    flow_restore(&restored, (FlowPoint){0});
    for (uint32_t i = 0; i < region->count; i++) {
      if (!random_below(&random, 3))
        flow_restore(&restored, flow_save(*state, &restored));
      Needs expected = attach(&plain, &region->instructions[i]);
      Needs found = attach(&restored, &region->instructions[i]);
      assert_memory_equal(&found, &expected, sizeof found);
      needy += expected.wait.counters && expected.wait_states;
    }
  }
  assert_true(needy > 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      ARENA_TEST(virtual_registers_have_hazards),
      ARENA_TEST(a_later_result_hides_an_earlier_one),
      ARENA_TEST(inline_assembly_counts_as_its_statements),
      ARENA_TEST(an_operation_is_known_by_any_name),
      ARENA_TEST(inline_assembly_has_its_result_anywhere),
      ARENA_TEST(a_fence_waits_only_for_what_is_outstanding),
      ARENA_TEST(only_gfx908_drains_before_a_barrier),
      ARENA_TEST(counts_stop_at_the_counter_s_width),
      ARENA_TEST(every_machine_s_rules_fit_their_banks),
      ARENA_TEST(a_restored_flow_goes_on_alike),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
