// The phases in which each target serves an LDS access, and the conflicts that they give.
#ifndef IGLP_MACHINE_TIMING_BANKS_H
#define IGLP_MACHINE_TIMING_BANKS_H

#include "isa/semantics/action.h"
#include "machine/machine.h"
#include "program/function.h"

typedef struct LdsSite {
  const Instruction *instruction;
  Conflict conflict;
} LdsSite;

typedef LIST(LdsSite) LdsSiteList;

// For a load, a store or an atomic whose space is SPACE_LDS. `at` has each lane's first address.
Conflict banks_conflict(Architecture architecture, uint32_t wave_size, const Action *action,
                        uint64_t active, const uint64_t *at);

// Adds a further execution of the instruction.
void conflict_add(Conflict *sum, Conflict more);

// What the model takes for an argument, once as it is and once made odd.
enum { MADE_UP = 4096 };

// Gives the access an opcode with its conflict, if that was the same both times.
void banks_mark(Arena *arena, OpcodeTable *opcodes, Instruction *access, const Conflict *first,
                const Conflict *second);

// Gives each lane's address, as a compiler's HostCalls do.
typedef bool LaneAddresses(void *context, uint32_t id, uint32_t made_up, uint64_t *addresses);

// The same for one access of a compiler's code.
void banks_mark_access(Arena *arena, const Machine *machine, const Function *function,
                       Instruction *access, LaneAddresses *find, void *context);

#endif
