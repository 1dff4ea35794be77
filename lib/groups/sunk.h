// Instruction selection often puts an instruction below the group barrier that was written after
// it. So a group with too few candidates above its hint may take the nearest ones below.
#ifndef IGLP_GROUPS_SUNK_H
#define IGLP_GROUPS_SUNK_H

#include "groups/plan.h"

// The plan must hold the region's group barriers, and no other groups.
void sunk_admit(Plan *plan);

// A sentence for each sync id whose groups have `members` from below their hints.
StringList sunk_describe(Arena *arena, const Plan *plan, const IndexList *members);

#endif
