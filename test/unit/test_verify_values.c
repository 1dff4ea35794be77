#include "test/unit/support/harness.h"

#include "support/random.h"
#include "support/text.h"
#include "verify/edits/values.h"

#include <ctype.h>

enum { WIDTH = 2, REGISTERS = 26 };

// Reads an operand such as "a", its halves "a0" and "a1", or "a0!", which starts a value.
static const char *read_operand(const char *text, Operand *operand, uint8_t flags) {
  uint32_t number = (uint32_t)(*text++ - 'a');
  *operand = (Operand){number, CELL_FIRST_VIRTUAL + WIDTH * number, WIDTH, FILE_VGPR, flags};
  if (isdigit((unsigned char)*text)) {
    operand->cell += (uint32_t)(*text++ - '0');
    operand->count = 1;
  }
  if (*text == '!')
    operand->flags |= OPERAND_STARTS_VALUE;
  return text + (*text == '!');
}

// An instruction is its results, a capital and its sources: "bMa" multiplies into a, giving b. V is
// other vector work, C a copy, A an added copy and U undefines.
static Instruction read_instruction(Function *function, const char *text, uint32_t *next_id) {
  static const char *const names[] = {['M'] = "v_mfma_f32_4x4x4f16",
                                      ['V'] = "v_add_f32",
                                      ['C'] = "COPY",
                                      ['A'] = "COPY",
                                      ['U'] = "IMPLICIT_DEF"};
  Instruction instruction = {.operands = NEW(function->opcodes->arena, Operand, 4)};
  while (*text && *text != ' ') {
    if (isupper((unsigned char)*text)) {
      const char *name = names[(unsigned char)*text];
      instruction.opcode = opcode_from_name(function->opcodes, name, strlen(name));
      instruction.id = *text++ == 'A' ? NONE : (*next_id)++;
    } else {
      text = read_operand(text, &instruction.operands[instruction.operand_count++],
                          instruction.opcode ? OPERAND_READ : OPERAND_WRITE);
    }
  }
  return instruction;
}

// A word such as ">12" ends a block, and lists its successors.
static Function *read_function(Arena *arena, const char *text) {
  Function *function = NEW(arena, Function, 1);
  function->opcodes = COPY(arena, OpcodeTable, &(OpcodeTable){.arena = arena}, 1);
  function->cell_count = CELL_FIRST_VIRTUAL + WIDTH * REGISTERS;
  for (uint32_t i = 0; i < REGISTERS; i++)
    APPEND(arena, &function->registers,
           (VirtualRegister){i, CELL_FIRST_VIRTUAL + WIDTH * i, WIDTH, FILE_VGPR});
  Block block = {0};
  for (uint32_t id = 0; *text; text += strcspn(text, " "), text += *text == ' ') {
    if (*text != '>') {
      APPEND(arena, &function->instructions, read_instruction(function, text, &id));
      continue;
    }
    for (const char *digit = text + 1; isdigit((unsigned char)*digit); digit++)
      APPEND(arena, &block.successors, (uint32_t)(*digit - '0'));
    block.end = function->instructions.count;
    APPEND(arena, &function->blocks, block);
    block = (Block){.first = block.end};
  }
  return function;
}

static void accumulator_edits_are_judged(void **state) {
  static const struct {
    const char *what, *original, *edited;
    bool sound;
  } cases[] = {
      {"a chain", "aV bMa cMb Vc >", "aV aMa aMa Va >", true},
      {"read again", "aV bMa Va Vb >", "aV aMa Va Va >", false},
      {"read again from a copy", "aV bMa Va Vb >", "aV zAa aMa Vz Va >", true},
      {"copied too late", "aV bMa Va Vb >", "aV aMa zAa Vz Va >", false},
      {"half read again", "aV bMa Va1 Vb >", "aV aMa Va1 Va >", false},
      {"shared", "aV bMa cMa Vb Vc >", "aV aMa aMa Va Va >", false},
      {"shared, and joined where it dies", "aV bMa cMa Vb Vc >", "aV bMa aMa Vb Va >", true},
      {"scaled in between", "aV bMa c0!Vb0 c1Vb1 dMc Vd >", "aV aMa a0Va0 a1Va1 aMa Va >", true},
      {"scaled, undefining the rest", "aV c0!Va0 c1Va1 Vc >", "aV a0!Va0 a1Va1 Va >", false},
      {"halves exchanged", "aV Va0 >", "aV Va1 >", false},
      {"a loop", "aV >1 bMa cMb aCc >12 Vc >", "aV >1 aMa aMa aCa >12 Va >", true},
      {"read after a loop", "aV >1 bMa cMb aCc >12 Vb >", "aV >1 aMa aMa aCa >12 Va >", false},
      {"reused on each trip", "aV >1 bMa Vb >12 >", "aV >1 aMa Va >12 >", false},
      {"read on one path", "aV bMa >12 Va >2 Vb >", "aV aMa >12 Va >2 Va >", false},
      {"undefined", "aU zV Va Vz >", "zU zV Vz Vz >", true},
      {"undefined on one path", "zV >12 aV >2 Va >", "zV >12 zV >2 Vz >", true},
      {"undefined over a value", "zV aU Vz >", "zV zU Vz >", false},
      {"a copy to an unchanged register", "aV bMa zCa Vz >", "aV aMa zCa Vz >", false},
      {"an instruction lost", "aV Va >", "aV >", false},
      {"an instruction gained", "aV >", "aV Va >", false},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    const char *objection = verify_values(*state, read_function(*state, cases[i].original),
                                          read_function(*state, cases[i].edited));
    if (!objection != cases[i].sound)
      fail_msg("%s: %s", cases[i].what, objection ? objection : "accepted");
  }
}

typedef struct Values {
  uint32_t original[REGISTERS], edited[REGISTERS]; // 0 where undefined
} Values;

// Runs both functions side by side, down every path of at most `depth` blocks.
static bool agree(const Function *original, const Function *edited, Values values, uint32_t block,
                  uint32_t depth) {
  const Block *here = &original->blocks.items[block];
  for (uint32_t i = here->first; i < here->end; i++) {
    const Instruction *instruction = &original->instructions.items[i];
    const Operand *old = instruction->operands, *now = edited->instructions.items[i].operands;
    uint32_t before = values.original[old[1].value], after = values.edited[now[1].value];
    bool copies = opcode_has(instruction->opcode, TRAIT_COPY);
    if (!copies && before && before != after)
      return false;
    values.original[old[0].value] = copies ? before : 100 * depth + i + 1;
    values.edited[now[0].value] = copies ? after : 100 * depth + i + 1;
  }
  for (uint32_t i = 0; depth && i < here->successors.count; i++)
    if (!agree(original, edited, values, here->successors.items[i], depth - 1))
      return false;
  return true;
}

static void merging_two_registers_is_accepted_only_where_all_paths_agree(void **state) {
  uint32_t accepted = 0, trials = 1500;
  for (uint32_t seed = 0; seed < trials; seed++) {
    Arena *arena = arena_scratch(*state);
    Random random = {seed};
    Text text = {.arena = arena};
    for (uint32_t block = 0; block < 3; block++) {
      for (uint32_t i = random_below(&random, 4); i > 0; i--)
        text_print(&text, "%c%c%c ", 'a' + random_below(&random, 4),
                   "MMC"[random_below(&random, 3)], 'a' + random_below(&random, 4));
      text_print(&text, ">%u%u ", MINIMUM(block + 1, 2), random_below(&random, 3));
    }
    const Function *original = read_function(arena, text.bytes);
    for (char *b; (b = strchr(text.bytes, 'b'));)
      *b = 'a';
    const Function *edited = read_function(arena, text.bytes);
    bool sound = !verify_values(arena, original, edited);
    bool agrees = agree(original, edited, (Values){0}, 0, 8);
    // A copy whose result is never used may be refused, although it does no harm.
    assert_true(sound == agrees || (agrees && strchr(text.bytes, 'C')));
    accepted += sound;
    arena_destroy(arena);
  }
  assert_in_range(accepted, trials / 10, trials - trials / 10);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      ARENA_TEST(accumulator_edits_are_judged),
      ARENA_TEST(merging_two_registers_is_accepted_only_where_all_paths_agree),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
