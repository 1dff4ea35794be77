// Disjoint sets, as a forest: `parent` starts as the identity, and a root stands for its set.
#ifndef IGLP_SUPPORT_PARTITION_H
#define IGLP_SUPPORT_PARTITION_H

#include <stdint.h>

static inline uint32_t partition_root(uint32_t *parent, uint32_t member) {
  while (parent[member] != member)
    member = parent[member] = parent[parent[member]];
  return member;
}

#endif
