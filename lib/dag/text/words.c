#include "dag/text/words.h"

#include <string.h>

// Those that a front end states; the others follow from an opcode's name.
const Keyword text_traits[] = {{"loads", TRAIT_LOADS},
                               {"stores", TRAIT_STORES},
                               {"side_effects", TRAIT_SIDE_EFFECTS},
                               {"meta", TRAIT_META},
                               {"branch", TRAIT_BRANCH},
                               {"no_fall_through", TRAIT_NO_FALL_THROUGH},
                               {"call", TRAIT_CALL},
                               {"unmodelled", TRAIT_UNMODELLED},
                               {0}};

const Keyword text_operand_flags[] = {
    {"implicit", OPERAND_IMPLICIT},   {"early_clobber", OPERAND_EARLY_CLOBBER},
    {"starts", OPERAND_STARTS_VALUE}, {"takes_agpr", OPERAND_TAKES_AGPR},
    {"fixed", OPERAND_FIXED},         {0}};

const Keyword text_operand_roles[] = {
    {"writes", OPERAND_WRITE}, {"updates", OPERAND_READ | OPERAND_WRITE}, {"undef", 0}, {0}};

const Keyword text_instruction_flags[] = {
    {"boundary", INSTRUCTION_BOUNDARY},     {"volatile", INSTRUCTION_ORDERED},
    {"invariant", INSTRUCTION_INVARIANT},   {"spill", INSTRUCTION_SPILL},
    {"half_cells", INSTRUCTION_HALF_CELLS}, {0}};

const Keyword text_counters[] = {{"vmcnt", COUNTER_LOAD},
                                 {"vscnt", COUNTER_STORE},
                                 {"lgkmcnt", COUNTER_LDS},
                                 {"kmcnt", COUNTER_SCALAR},
                                 {0}};

const Keyword text_edge_kinds[] = {{"data", EDGE_DATA},
                                   {"anti", EDGE_ANTI},
                                   {"output", EDGE_OUTPUT},
                                   {"order", EDGE_ORDER},
                                   {"artificial", EDGE_ARTIFICIAL},
                                   {0}};

const Keyword text_hints[] = {{"sched_barrier", HINT_BARRIER},
                              {"sched_group_barrier", HINT_GROUP},
                              {"iglp_opt", HINT_STRATEGY},
                              {0}};

const Keyword text_files[] = {{"v", FILE_VGPR}, {"av", FILE_EITHER},       {"a", FILE_AGPR},
                              {"s", FILE_SGPR}, {"special", FILE_SPECIAL}, {0}};

const Bank text_banks[] = {{"v", CELL_VGPR, CELL_AGPR - CELL_VGPR},
                           {"a", CELL_AGPR, CELL_SGPR - CELL_AGPR},
                           {"s", CELL_SGPR, CELL_VCC - CELL_SGPR},
                           {"vcc", CELL_VCC, 2},
                           {"ttmp", CELL_TTMP, CELL_M0 - CELL_TTMP},
                           {"m0", CELL_M0, 1},
                           {"exec", CELL_EXEC, 2},
                           {"scc", CELL_SCC, 1},
                           {"mode", CELL_MODE, 1},
                           {"flat_scratch", CELL_FLAT_SCRATCH, 2},
                           {"cell", 0, CELL_FIRST_VIRTUAL},
                           {0}};

const Keyword *keyword_by_name(const Keyword *table, const char *name) {
  while (table->name && strcmp(table->name, name) != 0)
    table++;
  return table->name ? table : NULL;
}

const char *keyword_name(const Keyword *table, uint32_t value) {
  while (table->name && table->value != value)
    table++;
  return table->name;
}
