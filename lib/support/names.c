#include "support/names.h"

#include <string.h>

typedef struct NameSlot {
  const char *name;
  uint32_t index;
} NameSlot;

uint32_t names_hash(const char *name) {
  uint32_t hash = 2166136261; // FNV-1a
  for (const char *c = name; *c; c++)
    hash = (hash ^ (unsigned char)*c) * 16777619;
  return hash;
}

static NameSlot *find_slot(const Names *names, const char *name) {
  for (uint32_t hash = names_hash(name);; hash++) {
    NameSlot *slot = &names->slots[hash & (names->capacity - 1)];
    if (!slot->name || strcmp(slot->name, name) == 0)
      return slot;
  }
}

uint32_t names_find(const Names *names, const char *name) {
  const NameSlot *slot = names->count ? find_slot(names, name) : NULL;
  return slot && slot->name ? slot->index : NONE;
}

void names_set(Names *names, const char *name, uint32_t index) {
  if (2 * names->count >= names->capacity) {
    Names old = *names;
    names->capacity = MAXIMUM(2 * old.capacity, 16);
    names->slots = NEW(names->arena, NameSlot, names->capacity);
    for (uint32_t i = 0; i < old.capacity; i++)
      if (old.slots[i].name)
        *find_slot(names, old.slots[i].name) = old.slots[i];
  }
  NameSlot *slot = find_slot(names, name);
  names->count += !slot->name;
  *slot = (NameSlot){name, index};
}
