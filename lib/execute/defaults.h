// Chooses what the user has left open, so that the main loop runs a few trips and the kernel ends.
#ifndef IGLP_EXECUTE_DEFAULTS_H
#define IGLP_EXECUTE_DEFAULTS_H

#include "execute/kernel.h"

typedef struct Given {
  bool has_shape, has_workgroup_id; // which the world then holds
} Given;

// The world learns no more afterwards.
void defaults_choose(Arena *arena, const Kernel *kernel, Given given, World *world);

#endif
