// The checker of edits that go beyond reordering.
#ifndef IGLP_VERIFY_EDITS_VALUES_H
#define IGLP_VERIFY_EDITS_VALUES_H

#include "program/function.h"

// `edited` has the blocks of `original` and its instructions, with the same ids and in the same
// order, but its operands may name other virtual registers, and it may hold added copies, whose id
// is NONE. Returns NULL if on every path each read that had a defined value still sees that value;
// else the objection.
const char *verify_values(Arena *arena, const Function *original, const Function *edited);

#endif
