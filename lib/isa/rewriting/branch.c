#include "isa/rewriting/branch.h"

static const struct {
  Operation opposite;
  const char *mnemonic;
} branches[OP_COUNT] = {
    [OP_BRANCH_SCC0] = {OP_BRANCH_SCC1, "s_cbranch_scc0"},
    [OP_BRANCH_SCC1] = {OP_BRANCH_SCC0, "s_cbranch_scc1"},
    [OP_BRANCH_VCCZ] = {OP_BRANCH_VCCNZ, "s_cbranch_vccz"},
    [OP_BRANCH_VCCNZ] = {OP_BRANCH_VCCZ, "s_cbranch_vccnz"},
    [OP_BRANCH_EXECZ] = {OP_BRANCH_EXECNZ, "s_cbranch_execz"},
    [OP_BRANCH_EXECNZ] = {OP_BRANCH_EXECZ, "s_cbranch_execnz"},
};

Operation branch_opposite(Operation branch) { return branches[branch].opposite; }

const char *branch_mnemonic(Operation branch) { return branches[branch].mnemonic; }
