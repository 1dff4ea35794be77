#include "groups/explain.h"

#include "isa/print.h"
#include "support/text.h"

enum { NAMED_LINKS = 4, NAMED_CLASSES = 4 };

const char *explain_instruction(Arena *arena, const Instruction *instruction) {
  Text text = {.arena = arena};
  text_print(&text, "'%s'", instruction_describe(arena, instruction));
  if (instruction->location.line)
    text_print(&text, " (line %u)", instruction->location.line);
  return text_string(&text);
}

uint32_t explain_requested(const Plan *plan, const Stage *stage, const IndexList *members) {
  const Group *group = &plan->groups.items[stage->group];
  if (group->capacity == NONE || group->may_stay_short)
    return MAXIMUM(members[stage->group].count, 1);
  return group->capacity;
}

// The boundary beyond which the nearest instruction of the class stands, or NULL. An author ends a
// region on purpose with a sched_barrier, but seldom knows that an s_setprio does. Outside a loop
// the code beyond is not known.
static const Instruction *find_cut(const Plan *plan, const Supply *supply) {
  const Region *region = plan->region;
  const Instruction *above = region->boundary_above, *below = region->boundary_below;
  bool absent = !bitset_count(supply->matching, bitset_words(region->count));
  if (above && !absent && above->opcode->operation != OP_SET_PRIORITY)
    above = NULL;
  if (below && below->opcode->operation != OP_SET_PRIORITY)
    below = NULL;
  if (supply->among || !region->in_loop)
    return supply->among ? NULL : above ? above : below;
  for (uint32_t i = 0, count = region->rest_of_trip_count; i < count; i++) {
    if (above && opcode_matches(region->rest_of_trip[count - 1 - i].opcode, supply->mask, false))
      return above;
    if (below && opcode_matches(region->rest_of_trip[i].opcode, supply->mask, false))
      return below;
  }
  return NULL;
}

static void describe_cut(Text *text, const Instruction *cut, const Supply *supply,
                         uint64_t requested) {
  text_print(text, "%s%s ends a region, and cuts off %s: %llu requested, %u on this side",
             text->length ? "; " : "", explain_instruction(text->arena, cut),
             mask_describe(text->arena, supply->mask), (unsigned long long)requested,
             supply->fillable);
}

static void describe_shortage(Text *text, const Plan *plan, const Supply *supply,
                              uint64_t requested) {
  uint32_t in_region = supply->among
                           ? supply->count
                           : bitset_count(supply->matching, bitset_words(plan->region->count));
  const char *name = mask_describe(text->arena, supply->mask);
  text_print(text, "%s", text->length ? "; " : "");
  if (supply->fillable)
    text_print(text, "too few candidates for %s", name);
  else
    text_print(text, "no candidates for %s", name);
  text_print(text, "%s: %llu requested, %u found",
             in_region > supply->fillable ? " above the hints" : "", (unsigned long long)requested,
             supply->fillable);
  if (in_region > supply->fillable)
    text_print(text, " (%u more below them)", in_region - supply->fillable);
}

const char *explain_shortage(Arena *arena, const Plan *plan, const Pipeline *pipeline,
                             const IndexList *members, Cause *cause) {
  uint64_t *requested = NEW(arena, uint64_t, pipeline->supplies.count);
  uint64_t total = 0;
  for (uint32_t i = 0; i < pipeline->stages.count; i++) {
    const Stage *stage = &pipeline->stages.items[i];
    requested[stage->supply] += explain_requested(plan, stage, members);
    total += explain_requested(plan, stage, members);
  }
  if (total <= pipeline->fillable)
    return NULL;
  Text text = {.arena = arena};
  *cause = CAUSE_CANDIDATES;
  for (uint32_t i = 0, named = 0; i < pipeline->supplies.count; i++) {
    const Supply *supply = &pipeline->supplies.items[i];
    if (requested[i] <= supply->fillable || named++ >= NAMED_CLASSES)
      continue;
    const Instruction *cut = find_cut(plan, supply);
    if (cut) {
      describe_cut(&text, cut, supply, requested[i]);
      *cause = CAUSE_BOUNDARY;
    } else {
      describe_shortage(&text, plan, supply, requested[i]);
    }
  }
  if (!text.length)
    text_print(&text,
               "too few candidates, as the groups compete for them: %llu requested, %u found",
               (unsigned long long)total, pipeline->fillable);
  return text_string(&text);
}

// The pipeline wants `early` in an earlier group than `late`, which reaches it.
typedef struct Inversion {
  uint32_t early, early_stage, late, late_stage;
} Inversion;

// A shortest path, from its start to its end.
static IndexList find_chain(Arena *arena, const Dag *dag, uint32_t from, uint32_t to) {
  uint32_t *next = NEW(arena, uint32_t, dag->count); // + 1
  IndexList queue = {0};
  APPEND(arena, &queue, to);
  for (uint32_t i = 0; i < queue.count && !next[from]; i++) {
    Neighbours above = dag->predecessors[queue.items[i]];
    for (uint32_t k = 0; k < above.count; k++)
      if (!next[above.edges[k].from]) {
        next[above.edges[k].from] = queue.items[i] + 1;
        APPEND(arena, &queue, above.edges[k].from);
      }
  }
  IndexList chain = {0};
  for (uint32_t node = from; node != NONE; node = next[node] - 1)
    APPEND(arena, &chain, node);
  return chain;
}

static const char *link_words(const Dag *dag, uint32_t from, uint32_t to) {
  static const char *const words[] = {
      [EDGE_DATA] = "uses the result of",         [EDGE_ANTI] = "overwrites a source of",
      [EDGE_OUTPUT] = "overwrites the result of", [EDGE_ORDER] = "must stay below",
      [EDGE_ARTIFICIAL] = "must stay below",
  };
  EdgeKind kind = EDGE_ARTIFICIAL;
  for (uint32_t i = 0; i < dag->predecessors[to].count; i++)
    if (dag->predecessors[to].edges[i].from == from)
      kind = MINIMUM(kind, dag->predecessors[to].edges[i].kind);
  return words[kind];
}

static const char *describe_inversion(Arena *arena, const Plan *plan, const Pipeline *pipeline,
                                      Inversion inversion) {
  const Region *region = plan->region;
  IndexList chain = find_chain(arena, &region->dag, inversion.late, inversion.early);
  uint32_t early = pipeline->stages.items[inversion.early_stage].group;
  uint32_t late = pipeline->stages.items[inversion.late_stage].group;
  Text text = {.arena = arena};
  text_print(&text, "group %u (%s) is to come before group %u (%s), but %s", early,
             mask_describe(arena, plan->groups.items[early].mask), late,
             mask_describe(arena, plan->groups.items[late].mask),
             explain_instruction(arena, &region->instructions[inversion.early]));
  for (uint32_t i = chain.count - 1, named = 0; i--; named++) {
    text_print(&text, "%s", named ? ", which " : " ");
    if (named == NAMED_LINKS && i) {
      text_print(&text, "depends, through %u more, on ", i);
      i = 0;
    } else {
      text_print(&text, "%s ", link_words(&region->dag, chain.items[i], chain.items[i + 1]));
    }
    text_print(&text, "%s", explain_instruction(arena, &region->instructions[chain.items[i]]));
  }
  return text_string(&text);
}

typedef enum Completion { COMPLETION_NONE, COMPLETION_FROM_START, COMPLETION_FROM_END } Completion;

// Each node's stage, or NONE, once the candidates that were left out have filled the short groups:
// from the first group and the first node on, or from the last.
static uint32_t *complete_assignment(Arena *arena, const Pipeline *pipeline,
                                     const IndexList *members, uint32_t count, Completion way) {
  bool from_the_end = way == COMPLETION_FROM_END;
  uint32_t *stage_of = memset(NEW(arena, uint32_t, count), 0xFF, sizeof(uint32_t) * count);
  uint32_t *passed = NEW(arena, uint32_t, pipeline->supplies.count);
  for (uint32_t i = 0; i < pipeline->stages.count; i++)
    for (uint32_t k = 0; k < members[pipeline->stages.items[i].group].count; k++)
      stage_of[members[pipeline->stages.items[i].group].items[k]] = i;
  for (uint32_t step = 0; way != COMPLETION_NONE && step < pipeline->stages.count; step++) {
    uint32_t i = from_the_end ? pipeline->stages.count - 1 - step : step;
    const Stage *stage = &pipeline->stages.items[i];
    uint32_t size = members[stage->group].count;
    for (uint32_t *at = &passed[stage->supply];
         size < stage->room && *at < (from_the_end ? count : stage->end); ++*at) {
      uint32_t node = from_the_end ? count - 1 - *at : *at;
      if (node < stage->end && stage_of[node] == NONE &&
          bitset_has(pipeline->supplies.items[stage->supply].nodes, node)) {
        stage_of[node] = i;
        size++;
      }
    }
  }
  return stage_of;
}

// Prefers a pair of different classes, which a user can act on, and then a pair close together.
static Inversion find_inversion(const Pipeline *pipeline, const Reach *reach,
                                const uint32_t *stage_of) {
  Inversion best = {.early = NONE};
  uint64_t best_distance = UINT64_MAX;
  for (uint32_t early = 0; early < reach->count; early++) {
    if (stage_of[early] == NONE)
      continue;
    FOR_EACH_BIT (late, reach_ancestors(reach, early), reach->words) {
      if (stage_of[late] == NONE || stage_of[late] <= stage_of[early])
        continue;
      bool alike = pipeline->stages.items[stage_of[late]].supply ==
                   pipeline->stages.items[stage_of[early]].supply;
      uint64_t distance = ((uint64_t)alike << 32) + early - late;
      if (distance < best_distance) {
        best_distance = distance;
        best = (Inversion){early, stage_of[early], late, stage_of[late]};
      }
    }
  }
  return best;
}

const char *explain_dependence(Arena *arena, const Plan *plan, const Pipeline *pipeline,
                               const Reach *reach, const IndexList *members) {
  for (Completion way = COMPLETION_NONE; way <= COMPLETION_FROM_END; way++) {
    Inversion inversion = find_inversion(
        pipeline, reach, complete_assignment(arena, pipeline, members, reach->count, way));
    if (inversion.early != NONE)
      return describe_inversion(arena, plan, pipeline, inversion);
  }
  return NULL;
}
