// The phase before the compiler's first pass, on a whole module.
//
// The later phases hold a function against what LLVM makes of the same selected instructions. Two
// things escape that: hints change what LLVM selects, and a function's registers change its
// callers.
#ifndef IGLP_DRIVER_COMPILER_SURVEY_H
#define IGLP_DRIVER_COMPILER_SURVEY_H

#include "driver/compiler/compile.h"

// A function with a body.
typedef struct Member {
  Subject subject;
  bool has_deletable_hints; // iglp_opt or group barriers
  bool has_masked_barriers; // which LLVM alone keeps
  bool has_matrix_work;
  bool called; // in this module
  // The survey sets this, and the subject's treatment.
  bool loses_hints; // its iglp_opt and group barriers are to be deleted from the IR
} Member;

// Whether a member with these facts needs the survey.
bool survey_concerns(const Member *member);

// Whether its iglp_opt can go from the loops that `auto` takes, before they change what LLVM
// selects. Without other hints it then needs no survey.
bool survey_spares_strategy_hints(const Member *member);

// Decides how each member is treated. `try_module` starts a trial of the whole module; in the copy,
// the members are set to what is tried.
void survey_module(Arena *arena, Member *members, uint32_t count,
                   Trial (*try_module)(void *host, Arena *arena), void *host);

// The same for a kernel whose hints are all masked barriers. It can wait until just before the
// compiler's scheduler, where a trial is far shorter.
void survey_function(Compile *compile, HintList hints);

#endif
