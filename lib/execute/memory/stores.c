#include "execute/memory/stores.h"

#include "execute/registers.h"

// The table holds each word's index plus 1.
static uint32_t *slot_of(const Stores *stores, uint64_t address) {
  for (uint64_t at = scramble(0, address / 64) + address / 4 % 16;; at++) {
    uint32_t *slot = &stores->table[at & (stores->capacity - 1)];
    if (!*slot || stores->words.items[*slot - 1].address == address)
      return slot;
  }
}

const Stored *stores_find(const Stores *stores, uint64_t address) {
  uint32_t index = stores->capacity ? *slot_of(stores, address) : 0;
  return index ? &stores->words.items[index - 1] : NULL;
}

static void make_room(Stores *stores) {
  if (4 * stores->words.count < stores->capacity)
    return;
  stores->capacity = MAXIMUM(4 * stores->capacity, 4096);
  stores->table = NEW(stores->arena, uint32_t, stores->capacity);
  for (uint32_t i = 0; i < stores->words.count; i++)
    *slot_of(stores, stores->words.items[i].address) = i + 1;
}

void stores_add(Stores *stores, Stored store, uint32_t wave_size) {
  make_room(stores);
  uint32_t *slot = slot_of(stores, store.address);
  store.value &= store.mask;
  store.first_thread = store.thread;
  store.sum = (uint32_t)scramble(scramble(store.thread, store.mask), store.value);
  if (!*slot) {
    APPEND(stores->arena, &stores->words, store);
    *slot = stores->words.count;
    return;
  }
  Stored *old = &stores->words.items[*slot - 1];
  old->sum += store.sum;
  if (old->step != store.step) {
    old->is_contested |= old->mask & store.mask && old->first_thread != store.thread &&
                         old->thread / wave_size == store.thread / wave_size;
    old->first_thread = store.thread;
  }
  old->value = (old->value & ~store.mask) | store.value;
  old->mask |= store.mask;
  old->instruction = store.instruction;
  old->thread = store.thread;
  old->step = store.step;
}

bool stored_alike(const Stored *a, const Stored *b) {
  return a && b && a->mask == b->mask &&
         (a->value == b->value || (a->is_contested && b->is_contested && a->sum == b->sum));
}
