// What lib/isa says of opcodes, operands and modifiers, and how it writes waits and nops.
#include "isa/encoded.h"
#include "isa/llvm.h"
#include "isa/operands.h"
#include "isa/print.h"
#include "isa/tables/pattern.h"
#include "support/text.h"
#include "test/unit/support/harness.h"

static const Opcode *named(Arena *arena, const char *name) {
  return opcode_from_name(&(OpcodeTable){.arena = arena}, name, strlen(name));
}

static void a_pattern_spells_a_name_or_its_stem(void **state) {
  (void)state;
  assert_true(name_matches("S_NOP_vi", "V_NOP S_NOP"));
  assert_true(name_matches("V_ADD_F32_e32", "V_ADD_F32_e32"));
  assert_true(name_matches("V_PK_MUL_F16_F32_vi", "V_PK_*_F32*"));
  assert_false(name_matches("V_ADD_F32_e32_dpp", "V_ADD_F32_e32"));
  assert_false(name_matches("S_BARRIER_WAIT", "S_BARRIER"));
  assert_false(name_matches("S_BAR", "S_BARRIER*"));
  assert_false(name_matches("", "*_LDS*"));
}

static void each_made_opcode_has_its_operation(void **state) {
  OpcodeTable table = {.arena = *state};
  for (Operation operation = 0; operation < OP_COUNT; operation++)
    if (operation_name(operation))
      assert_int_equal(opcode_for(&table, operation)->operation, operation);
  assert_int_equal(named(*state, "s_wait_alu")->operation, OP_WAIT_DEPENDENCIES);
  assert_int_equal(named(*state, "S_CMP_LG_U64_vi")->compared, INTEGER_U64);
  assert_int_equal(named(*state, "s_cmp_lg_f32")->compared, INTEGER_NONE);
}

static void a_copy_keeps_the_bits_that_iglp_does_not_read(void **state) {
  OpcodeTable table = {.arena = *state};
  uint64_t stated = llvm_flags_from(FLAG_VALU) | 1ULL << 7;
  const Opcode *copy = opcode_copy(&table, opcode_from_llvm(&table, "V_EXP_F32", stated, 0), 0);
  assert_int_equal(copy->flags, FLAG_VALU | FLAG_TRANS);
  assert_int_equal(copy->llvm_flags, stated | llvm_flags_from(FLAG_TRANS));
}

static uint32_t corrections(Arena *arena, const char *name, uint32_t flags, bool computes) {
  Description description = {name, llvm_flags_from(flags), 0, computes};
  return encoded_add(&(OpcodeTable){.arena = arena}, description).corrections;
}

static void encoded_opcodes_are_corrected(void **state) {
  assert_int_equal(corrections(*state, "S_ADD_U32_vi", FLAG_SALU, true), 0);
  assert_int_equal(corrections(*state, "S_SETPRIO_vi", FLAG_SALU, false), CORRECTION_STAYS);
  assert_int_equal(corrections(*state, "S_ADD_PC_I64", FLAG_SALU, true), CORRECTION_UNMODELLED);
  assert_int_equal(corrections(*state, "DS_READ_U8_D16", FLAG_DS, true), CORRECTION_KEEPS_RESULT);
}

static void modifiers_are_whole_words(void **state) {
  (void)state;
  static const struct {
    const char *text;
    uint32_t set;
    const char *other;
  } cases[] = {
      {"global_load_dword v0, v[2:3], off offset:16 sc0 nt", 0, NULL},
      {"global_load_dword v0, v[2:3], off sc0 sc1", MODIFIER_COHERENT, NULL},
      {"global_load_b32 v0, v[2:3], off scope:SCOPE_DEV", MODIFIER_COHERENT, NULL},
      {"buffer_load_dword v0, off, s[0:3], 0 tfe glc", MODIFIER_COHERENT, "tfe"},
      {"ds_add_u32 v0, v1 gds", MODIFIER_GDS, "gds"},
      {"v_pk_add_f16 v0, v1, v2 op_sel_hi:[0,1]", 0, NULL},
      {"v_mov_b32_sdwa v0, v1 dst_sel:DWORD dst_unused:UNUSED_PRESERVE", MODIFIER_SELECTS, NULL},
      {"v_mov_b32_sdwa v0, v1 dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE",
       MODIFIER_SELECTS | MODIFIER_KEEPS_UNUSED, NULL},
      {"s_add_u32 s0, s0, glc_table@rel32@lo+4", MODIFIER_SPECIFIER, "glc_table"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Modifiers found = modifiers_parse(cases[i].text);
    assert_int_equal(found.set, cases[i].set);
    assert_ptr_equal(found.other, cases[i].other ? strstr(cases[i].text, cases[i].other) : NULL);
    assert_int_equal(found.other_length, cases[i].other ? strlen(cases[i].other) : 0);
  }
}

static const char *printed(Arena *arena, WaitEncoding encoding, Needs needs) {
  StringList statements = needs_print(arena, encoding, needs);
  Text text = {.arena = arena};
  for (uint32_t i = 0; i < statements.count; i++)
    text_print(&text, "%s;", statements.items[i]);
  return text_string(&text);
}

static void an_access_reaches_as_far_as_its_offsets(void **state) {
  static const struct {
    const char *name;
    int64_t immediates[3];
    uint32_t reach;
  } cases[] = {
      {"DS_READ_B128_gfx9", {4096}, 4112},    {"DS_READ2_B64_gfx9", {7, 3}, 64},
      {"DS_READ2ST64_B32_gfx9", {1, 2}, 516}, {"DS_READ2ST64_B32_gfx9", {1, 2, 1}, 0}, // gds
      {"GLOBAL_LOAD_DWORD", {2048}, 0},
  };
  OpcodeTable table = {.arena = *state};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Operand operands[5] = {{0, CELL_VGPR, 1, FILE_VGPR, OPERAND_WRITE},
                           {0, CELL_VGPR, 1, FILE_VGPR, OPERAND_READ}};
    for (size_t k = 0; k < 3; k++)
      operands[2 + k] = (Operand){.value = cases[i].immediates[k], .flags = OPERAND_IMMEDIATE};
    Instruction access = {opcode_from_name(&table, cases[i].name, strlen(cases[i].name)), operands,
                          .operand_count = COUNT_OF(operands)};
    assert_int_equal(instruction_lds_reach(&access), cases[i].reach);
  }
}

static void needs_are_printed_for_each_generation(void **state) {
  Needs needs = {{7, {33, 1, 2}}, .dependency_counters = DEPENDENCY_VA_VDST};
  assert_string_equal(printed(*state, WAITS_GFX11, needs), "s_waitcnt vmcnt(33) lgkmcnt(2);"
                                                           "s_waitcnt_vscnt null, 0x1;"
                                                           "s_waitcnt_depctr 0xf9f;");
  assert_string_equal(printed(*state, WAITS_GFX12, needs),
                      "s_wait_loadcnt_dscnt 0x2102;s_wait_storecnt 0x1;s_wait_alu 0xf9f;");
  assert_string_equal(printed(*state, WAITS_GFX9, (Needs){.wait_states = 18, .vector_gaps = 1}),
                      "s_nop 15;s_nop 1;v_nop;");
  assert_int_equal(padding_encode(*state, WAITS_GFX9, needs).items[0].immediate, 0x8271);
}

static void a_wait_reads_back_from_its_bits_and_its_text(void **state) {
  OpcodeTable table = {.arena = *state};
  for (WaitEncoding encoding = 0; encoding < WAITS_COUNT; encoding++)
    for (uint8_t count = 0; count < 63; count++) {
      Needs needs = {.wait = {count % 16, {count, 62 - count, count % 15, count % 31}}};
      PaddingList list = padding_encode(*state, encoding, needs);
      for (const Padding *one = list.items; one < list.items + list.count; one++) {
        const Opcode *opcode = opcode_for(&table, one->operation);
        WaitCounts bits = wait_decode(encoding, opcode, one->immediate);
        WaitCounts text = wait_from_inline_asm(encoding, padding_print(*state, encoding, *one));
        assert_memory_equal(&bits, &one->wait, sizeof bits);
        assert_memory_equal(&text, &one->wait, sizeof text);
        assert_false(wait_covers_exports(encoding, opcode, one->immediate));
      }
    }
}

static bool has_no_opcode(const void *llvm, const char *name, uint64_t *llvm_flags) {
  *llvm_flags = named((Arena *)llvm, name)->llvm_flags;
  return false;
}

static void a_missing_opcode_is_unexpected(void **state) {
  assert_string_equal(llvm_unexpected_opcode(has_no_opcode, *state), "S_MOV_B32");
}

int main(void) {
  const struct CMUnitTest tests[] = {ARENA_TEST(a_pattern_spells_a_name_or_its_stem),
                                     ARENA_TEST(each_made_opcode_has_its_operation),
                                     ARENA_TEST(a_copy_keeps_the_bits_that_iglp_does_not_read),
                                     ARENA_TEST(encoded_opcodes_are_corrected),
                                     ARENA_TEST(modifiers_are_whole_words),
                                     ARENA_TEST(an_access_reaches_as_far_as_its_offsets),
                                     ARENA_TEST(needs_are_printed_for_each_generation),
                                     ARENA_TEST(a_wait_reads_back_from_its_bits_and_its_text),
                                     ARENA_TEST(a_missing_opcode_is_unexpected)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
