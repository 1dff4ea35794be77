// The values in a loop's vector registers, in webs: those that an operand names together, and that
// can therefore only move together.
#ifndef IGLP_DRIVER_ASSEMBLY_LOOPS_WEBS_H
#define IGLP_DRIVER_ASSEMBLY_LOOPS_WEBS_H

#include "dag/region.h"

// What one cell holds between two writes.
typedef struct Content {
  uint32_t cell, web;
  uint32_t writer;   // NONE if the trip finds it there
  IndexList readers; // nodes
  bool is_live_out;
} Content;

typedef struct Web {
  IndexList contents;
  uint32_t low, end; // its cells lie between these
  bool is_fixed;     // code outside the trip sees it, or it is not worth moving
  bool has_tuple, takes_either_file;
} Web;

typedef struct Webs {
  const Region *region;
  LIST(Content) contents;
  LIST(Web) list;
  uint32_t **of_operand; // by node; NONE for what is no vector register
} Webs;

// `live_out` is as in Lanes. Where it is NULL, every web is fixed.
Webs webs_find(Arena *arena, const Region *region, const Word *live_out);

// The region with cells of their own for the webs that may move, and so without their false
// dependences. It has no edges yet.
Region *webs_set_apart(Arena *arena, const Webs *webs);

// The region's instructions, with each web's lowest cell at its home.
Instruction *webs_move(Arena *arena, const Webs *webs, const uint32_t *homes);

#endif
