// To explain a difference, both kernels run again. The first leaves a set of all the values that
// its registers ever held. In the second, a value that is not in the set is new, and is blamed on
// the first new value among its sources.
#include "execute/compare.h"

#include "execute/execute.h"
#include "support/limits.h"

typedef struct Link {
  const Instruction *instruction;
  uint32_t cause; // 0 for none
} Link;

enum { SEEN_BITS = 1 << 27, SCRATCH_WORDS = 4096 };

typedef struct Tracer {
  Arena *arena;
  uint64_t *seen; // a bit for each hash
  bool collects;
  uint32_t last_step; // of the store to explain
  LIST(Link) links;
  // The link of each new value, or 0.
  uint32_t *cells, *lds, *scratch;
  // Of the current instruction.
  Addresses addresses;
  uint64_t lanes;
  uint32_t cause, last_link;
} Tracer;

static uint32_t *cell_link(const Tracer *tracer, const Wave *wave, uint32_t cell) {
  return &tracer->cells[wave->number * CELL_FIRST_VIRTUAL + cell];
}

// `link` is written to the words of LDS or scratch, or if it is NULL the first of theirs is
// returned.
static uint32_t pass_memory(Tracer *tracer, const Execution *execution, const Wave *wave,
                            const Action *action, const uint32_t *link) {
  const Addresses *addresses = &tracer->addresses;
  FOR_EACH_LANE (lane, addresses->in_lds | addresses->in_scratch) {
    for (uint32_t block = 0; block < action->access.blocks; block++) {
      uint64_t first = address_of_block(action, addresses->at[lane], block) / 4;
      for (uint64_t word = first; word < first + (action->access.bytes + 3U) / 4; word++) {
        uint32_t *at = addresses->in_lds >> lane & 1
                           ? &tracer->lds[word % (execution->lds_bytes / 4 + 1)]
                           : &tracer->scratch[wave->number * SCRATCH_WORDS + word % SCRATCH_WORDS];
        if (link)
          *at = *link;
        else if (*at)
          return *at;
      }
    }
  }
  return 0;
}

// Two builds may find one address in different ways, so addresses come last.
static void find_cause(void *context, const Execution *execution, const Wave *wave,
                       const Action *action) {
  Tracer *tracer = context;
  tracer->lanes =
      action->verb == VERB_MATRIX ? all_lanes(execution->lanes) : registers_exec(&wave->registers);
  tracer->cause = 0;
  if (verb_is_access(action->verb))
    addresses_find(&wave->registers, action, &tracer->addresses);
  if (action->verb == VERB_COPY_TO_LDS) {
    addresses_of_copy(&wave->registers, action, tracer->addresses.at);
    tracer->addresses.in_lds = tracer->addresses.lanes;
  }
  if (action->verb == VERB_LOAD)
    tracer->cause = pass_memory(tracer, execution, wave, action, NULL);
  for (; action; action = action->twin) {
    for (uint32_t i = 0; i < action->source_count; i++) {
      const Term *term = &action->sources[i];
      for (uint32_t word = 0; !tracer->cause && term_is_register(term) && word < term->count;
           word++)
        tracer->cause = *cell_link(tracer, wave, term->cell + word);
    }
  }
}

static bool is_new(Tracer *tracer, uint64_t hash) {
  uint64_t *word = &tracer->seen[hash % SEEN_BITS / 64], bit = 1ULL << hash % 64;
  *word |= tracer->collects ? bit : 0;
  return !(*word & bit);
}

static uint64_t hash_word(const Tracer *tracer, const Wave *wave, const Term *term, uint32_t word,
                          uint64_t hash) {
  Lanes spare;
  const uint32_t *values = term_lanes(&wave->registers, term, word, spare);
  FOR_EACH_LANE (lane, term->kind == TERM_VECTOR ? tracer->lanes : 1)
    hash = scramble(hash, values[lane]);
  return hash;
}

// The link of the current instruction.
static uint32_t own_link(Tracer *tracer, const Action *action, uint32_t *link) {
  if (!*link) {
    APPEND(tracer->arena, &tracer->links, (Link){action->instruction, tracer->cause});
    *link = tracer->links.count - 1;
  }
  return *link;
}

static void judge_register(Tracer *tracer, const Wave *wave, const Action *action, const Term *term,
                           uint32_t *link) {
  for (uint32_t word = 0; term_is_register(term) && word < term->count; word++)
    *cell_link(tracer, wave, term->cell + word) =
        is_new(tracer, hash_word(tracer, wave, term, word, wave->number))
            ? own_link(tracer, action, link)
            : 0;
}

// What goes to LDS is new also if it goes to a new place. Spills have other places in each build.
static bool writes_anew(Tracer *tracer, const Wave *wave, const Action *action) {
  if (tracer->addresses.in_scratch)
    return tracer->cause;
  bool any = false;
  for (uint32_t block = 0; block < action->access.blocks; block++) {
    const Term *data = &action->sources[AT_DATA + block];
    uint64_t hash = wave->number;
    FOR_EACH_LANE (lane, tracer->addresses.in_lds)
      hash = scramble(hash, address_of_block(action, tracer->addresses.at[lane], block));
    for (uint32_t word = 0; word < data->count; word++)
      hash = hash_word(tracer, wave, data, word, hash);
    any |= is_new(tracer, hash);
  }
  return any || (action->verb == VERB_COPY_TO_LDS && tracer->cause);
}

static void judge(void *context, const Execution *execution, const Wave *wave,
                  const Action *action) {
  Tracer *tracer = context;
  uint32_t link = 0;
  judge_register(tracer, wave, action, &action->result, &link);
  judge_register(tracer, wave, action, &action->flag, &link);
  if (action->twin)
    judge_register(tracer, wave, action, &action->twin->result, &link);
  if (verb_is_access(action->verb) && action->verb != VERB_LOAD &&
      tracer->addresses.in_lds | tracer->addresses.in_scratch) {
    uint32_t written = writes_anew(tracer, wave, action) ? own_link(tracer, action, &link) : 0;
    pass_memory(tracer, execution, wave, action, &written);
  }
  if (execution->steps == tracer->last_step && !tracer->collects)
    tracer->last_link = own_link(tracer, action, &link);
}

static void trace(Tracer *tracer, const RunOutcome *outcome) {
  Arena *arena = tracer->arena;
  Execution *execution = kernel_start(arena, outcome->kernel, outcome->execution->world, false);
  tracer->cells = NEW(arena, uint32_t, execution->wave_count *CELL_FIRST_VIRTUAL);
  tracer->lds = NEW(arena, uint32_t, execution->lds_bytes / 4 + 1);
  tracer->scratch = NEW(arena, uint32_t, execution->wave_count *SCRATCH_WORDS);
  execute(execution, tracer->collects ? LIMIT_RUN_STEPS : tracer->last_step,
          &(Watcher){tracer, find_cause, judge});
}

// An instruction that the chain passes in several trips is listed at the first.
static InstructionChain explain(Arena *arena, const RunOutcome *storing, const RunOutcome *other,
                                const Stored *store) {
  enum { LONGEST_CHAIN = 1000 };
  Arena *scratch = arena_scratch(arena);
  Tracer tracer = {scratch, NEW(scratch, uint64_t, SEEN_BITS / 64), true, .last_step = store->step};
  APPEND(scratch, &tracer.links, (Link){0});
  trace(&tracer, other);
  tracer.collects = false;
  trace(&tracer, storing);
  InstructionChain backwards = {0}, chain = {0};
  for (uint32_t link = tracer.last_link; link; link = tracer.links.items[link].cause)
    APPEND(scratch, &backwards, tracer.links.items[link].instruction);
  for (uint32_t i = backwards.count; i-- > 1 && chain.count < LONGEST_CHAIN;) {
    uint32_t known = 0;
    while (known < chain.count && chain.items[known] != backwards.items[i])
      known++;
    if (known == chain.count)
      APPEND(arena, &chain, backwards.items[i]);
  }
  APPEND(arena, &chain, store->instruction);
  arena_destroy(scratch);
  return chain;
}

StoreDifference outcomes_compare(Arena *arena, const RunOutcome *ours, const RunOutcome *theirs) {
  StoreDifference difference = {0};
  const Stores *own = &ours->execution->stores, *other = &theirs->execution->stores;
  for (uint32_t i = 0; i < own->words.count; i++) {
    const Stored *store = &own->words.items[i], *match = stores_find(other, store->address);
    if (stored_alike(store, match))
      continue;
    if (!difference.words++ || store->step < difference.ours->step) {
      difference.ours = store;
      difference.theirs = match;
    }
  }
  for (uint32_t i = 0; i < other->words.count; i++)
    if (!stores_find(own, other->words.items[i].address) && !difference.words++)
      difference.theirs = &other->words.items[i];
  if (difference.ours)
    difference.chain = explain(arena, ours, theirs, difference.ours);
  else if (difference.theirs)
    difference.chain = explain(arena, theirs, ours, difference.theirs);
  return difference;
}
