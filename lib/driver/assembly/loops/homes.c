#include "driver/assembly/loops/homes.h"

#include "schedule/heuristics.h"

// When a content holds its cell, in positions of the order. It would like the cell from `wished`
// on, which may lie in the trip before.
typedef struct Tenancy {
  int32_t wished, first, last;
} Tenancy;

typedef struct Allocator {
  Arena *arena;
  const Webs *webs;
  Pressure room;
  int32_t period;
  Tenancy *tenancies;           // by content
  IndexList tenants[CELL_SGPR]; // contents
  uint32_t *homes;              // by web; NONE while it has none
} Allocator;

static Tenancy tenancy_of(const Region *region, const Content *content, const int32_t *positions,
                          Outlook outlook) {
  int32_t period = (int32_t)region->count;
  int32_t first = content->writer == NONE ? 0 : positions[content->writer];
  Tenancy tenancy = {first, first, content->is_live_out ? period - 1 : first};
  for (uint32_t i = 0; i < content->readers.count; i++)
    tenancy.last = MAXIMUM(tenancy.last, positions[content->readers.items[i]]);
  if (content->writer == NONE)
    return tenancy;
  bool is_load = opcode_has(region->instructions[content->writer].opcode, TRAIT_LOADS);
  tenancy.wished -= (int32_t)(is_load ? heuristics.load_lead : heuristics.result_lead);
  if (first < (int32_t)outlook.overlapped)
    tenancy.wished = MINIMUM(tenancy.wished, -(int32_t)outlook.deferred);
  return tenancy;
}

static uint32_t cell_of(const Allocator *allocator, uint32_t content, uint32_t home) {
  const Content *own = &allocator->webs->contents.items[content];
  return home + own->cell - allocator->webs->list.items[own->web].low;
}

// By how much the two stand in each other's way, over all trips.
static uint32_t friction(Tenancy a, Tenancy b, int32_t period) {
  int32_t sum = 0;
  for (int32_t shift = -period; shift <= period; shift += period)
    sum += MAXIMUM(0, MINIMUM(a.last, b.last + shift) - MAXIMUM(a.wished, b.wished + shift));
  return (uint32_t)sum;
}

// NONE if the home is taken, or would cost `enough`. A result never shares a cell with a source of
// another web, since some instructions write before they have read.
static uint32_t cost_at(const Allocator *allocator, const Web *web, uint32_t home,
                        uint32_t enough) {
  uint32_t cost = 0;
  for (uint32_t i = 0; i < web->contents.count; i++) {
    Tenancy own = allocator->tenancies[web->contents.items[i]];
    const IndexList *others = &allocator->tenants[cell_of(allocator, web->contents.items[i], home)];
    for (uint32_t k = 0; k < others->count; k++) {
      Tenancy other = allocator->tenancies[others->items[k]];
      cost += friction(own, other, allocator->period);
      if ((own.first <= other.last && other.first <= own.last) || cost >= enough)
        return NONE;
    }
  }
  return cost;
}

static void move_in(Allocator *allocator, uint32_t index, uint32_t home) {
  const IndexList *contents = &allocator->webs->list.items[index].contents;
  allocator->homes[index] = home;
  for (uint32_t i = 0; i < contents->count; i++) {
    IndexList *tenants = &allocator->tenants[cell_of(allocator, contents->items[i], home)];
    APPEND(allocator->arena, tenants, contents->items[i]);
  }
}

static void move_out(Allocator *allocator, uint32_t index) {
  const IndexList *contents = &allocator->webs->list.items[index].contents;
  for (uint32_t i = 0; i < contents->count; i++) {
    IndexList *tenants =
        &allocator->tenants[cell_of(allocator, contents->items[i], allocator->homes[index])];
    uint32_t k = 0;
    while (tenants->items[k] != contents->items[i])
      k++;
    tenants->items[k] = tenants->items[--tenants->count];
  }
}

// The cheapest home, or NONE. A tie goes to `present`, which may be NONE, and then to the lowest.
static uint32_t choose(const Allocator *allocator, const Web *web, uint32_t present) {
  uint32_t best = present, least = present == NONE ? NONE : cost_at(allocator, web, present, NONE);
  for (uint32_t base = CELL_VGPR; base <= CELL_AGPR; base += CELL_AGPR - CELL_VGPR) {
    if (!web->takes_either_file && cell_file(base) != cell_file(web->low))
      continue;
    uint32_t end = base + (uint32_t)allocator->room.in[base == CELL_VGPR ? POOL_VGPR : POOL_AGPR];
    uint32_t stride = web->has_tuple ? 2 : 1; // a tuple starts at an even register
    for (uint32_t home = base + web->low % stride; least && home + web->end - web->low <= end;
         home += stride) {
      uint32_t cost = cost_at(allocator, web, home, least);
      if (cost < least) {
        least = cost;
        best = home;
      }
    }
  }
  return best;
}

// Wide webs go first, as narrow ones fit the gaps. All that can stay do so before any moves.
static bool house_all(Allocator *allocator) {
  const Web *webs = allocator->webs->list.items;
  uint32_t count = allocator->webs->list.count, widest = 0;
  for (uint32_t i = 0; i < count; i++) {
    allocator->homes[i] = NONE;
    widest = MAXIMUM(widest, webs[i].end - webs[i].low);
    if (webs[i].is_fixed)
      move_in(allocator, i, webs[i].low);
  }
  for (int moves = 0; moves <= 1; moves++)
    for (uint32_t width = widest; width; width--)
      for (uint32_t i = 0; i < count; i++) {
        if (allocator->homes[i] != NONE || webs[i].end - webs[i].low != width)
          continue;
        uint32_t home = moves ? choose(allocator, &webs[i], NONE) : webs[i].low;
        if (home == NONE)
          return false;
        if (cost_at(allocator, &webs[i], home, NONE) != NONE)
          move_in(allocator, i, home);
      }
  return true;
}

const uint32_t *homes_find(Arena *arena, const Webs *webs, Outlook outlook, Pressure room) {
  const Region *region = webs->region;
  uint32_t *homes = NEW(arena, uint32_t, webs->list.count);
  Arena *scratch = arena_scratch(arena);
  Allocator *allocator = NEW(scratch, Allocator, 1);
  *allocator = (Allocator){scratch,
                           webs,
                           room,
                           (int32_t)region->count,
                           NEW(scratch, Tenancy, webs->contents.count),
                           .homes = homes};
  const int32_t *positions = order_positions(scratch, outlook.order, region->count);
  for (uint32_t i = 0; i < webs->contents.count; i++)
    allocator->tenancies[i] = tenancy_of(region, &webs->contents.items[i], positions, outlook);
  bool fits = house_all(allocator);
  for (uint32_t i = 0; fits && i < webs->list.count; i++)
    if (!webs->list.items[i].is_fixed) {
      move_out(allocator, i);
      move_in(allocator, i, choose(allocator, &webs->list.items[i], homes[i]));
    }
  arena_destroy(scratch);
  return fits ? homes : NULL;
}
