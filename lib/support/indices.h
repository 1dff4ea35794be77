// Lists of indices in rising order.
#ifndef IGLP_SUPPORT_INDICES_H
#define IGLP_SUPPORT_INDICES_H

#include "support/arena.h"

#include <stdlib.h>

static inline int indices_compare(const void *first, const void *second) {
  uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
  return (a > b) - (a < b);
}

static inline void indices_sort(IndexList list) {
  if (list.count)
    qsort(list.items, list.count, sizeof(uint32_t), indices_compare);
}

// The place of a member of a sorted list.
static inline uint32_t indices_find(IndexList list, uint32_t member) {
  if (!list.count)
    return NONE;
  const uint32_t *at = bsearch(&member, list.items, list.count, sizeof member, indices_compare);
  return (uint32_t)(at - list.items);
}

#endif
