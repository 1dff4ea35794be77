// A hash table from names to indices.
#ifndef IGLP_SUPPORT_NAMES_H
#define IGLP_SUPPORT_NAMES_H

#include "support/arena.h"

// Starts as `(Names){.arena = arena}`.
typedef struct Names {
  Arena *arena;
  struct NameSlot *slots;
  uint32_t count, capacity;
} Names;

// The same on every machine.
uint32_t names_hash(const char *name);

// NONE if the name is not there.
uint32_t names_find(const Names *names, const char *name);
// The table keeps the pointer, and does not copy the name.
void names_set(Names *names, const char *name, uint32_t index);

#endif
