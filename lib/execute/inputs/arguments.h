// A kernel's arguments as users set and read them. They are counted from 0. Without metadata, each
// word is one.
#ifndef IGLP_EXECUTE_INPUTS_ARGUMENTS_H
#define IGLP_EXECUTE_INPUTS_ARGUMENTS_H

#include "execute/inputs/world.h"
#include "program/image.h"

// Applies "N=VALUE" or "N+OFFSET=VALUE". Returns NULL, or else what was expected of it.
// `signature` may be NULL.
const char *argument_set(World *world, const Signature *signature, const char *text);

typedef struct ArgumentValue {
  const char *label; // as argument_set takes it
  const char *name;  // or ""
  const char *kind;  // "pointer", "integer" or "float"
  const char *value; // for a pointer, what its buffer holds
  bool is_given;
} ArgumentValue;

typedef LIST(ArgumentValue) ArgumentValueList;

// Those that are given, or whose values the kernel has used.
ArgumentValueList arguments_describe(Arena *arena, const World *world, const Signature *signature);

#endif
