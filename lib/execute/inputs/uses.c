// A backward flow, as for liveness, with a set of Use for each cell.
#include "execute/inputs/uses.h"

#include <string.h>

// Spills pass through further cells: the lanes of VGPRs, and the words of scratch.
enum {
  SPILL_CELLS = 1024,
  CELL_LANES = CELL_FIRST_VIRTUAL,
  CELL_SCRATCH = CELL_LANES + SPILL_CELLS,
  CELLS = CELL_SCRATCH + SPILL_CELLS,
};

enum { DECIDES = USE_GUARD | USE_BOUND, UPPER = USE_POINTER | USE_HIGH };

typedef uint8_t State[CELLS];

static void add_word(uint8_t *state, const Term *term, uint32_t word, uint32_t uses) {
  if (term_is_register(term) && word < term->count)
    state[term->cell + word] |= (uint8_t)uses;
}

static void add(uint8_t *state, const Term *term, uint32_t uses) {
  for (uint32_t word = 0; word < term->count; word++)
    add_word(state, term, word, uses);
}

// The uses of a result's low and high words. Those of its old value end here.
static void take(uint8_t *state, const Term *term, uint32_t *uses) {
  for (uint32_t word = 0; term_is_register(term) && word < term->count; word++) {
    uses[word % 2] |= state[term->cell + word];
    state[term->cell + word] *= term->keeps;
  }
}

static uint32_t without_pointer(uint32_t uses) {
  return uses & USE_POINTER ? (uses & ~USE_POINTER) | USE_HIGH : uses;
}

static bool is_shifted_by_nothing(const Action *action) {
  return action->verb == VERB_SHIFT_LEFT && action->sources[1].kind == TERM_CONSTANT &&
         !action->sources[1].value;
}

// Whether the source may be a pointer if the result is one.
static bool passes_pointers(const Action *action, uint32_t source) {
  Verb verb = source == 2 && action->then ? action->then : action->verb;
  return !action->result.shift &&
         (verb <= VERB_ADD || verb == VERB_SELECT || verb == VERB_READ_FIRST_LANE ||
          verb == VERB_SET_BIT || verb == VERB_CLEAR_BIT || is_shifted_by_nothing(action) ||
          (verb == VERB_SUBTRACT && !source));
}

static bool passes_bits(Verb verb) {
  return verb <= VERB_XOR || verb == VERB_SELECT || verb == VERB_SHIFT_LEFT ||
         verb == VERB_SHIFT_RIGHT || verb == VERB_PERMUTE_BYTES || verb >= VERB_READ_FIRST_LANE;
}

static void flow_to_source(uint8_t *state, const Action *action, uint32_t source,
                           const uint32_t *uses) {
  const Term *term = &action->sources[source];
  if (action->verb == VERB_MATRIX || (type_is_float(term->type) && action->verb == VERB_COMPARE)) {
    add(state, term, source < 3 ? USE_FLOAT : 0); // the others are scales and indices
    return;
  }
  uint32_t low = uses[0], high = uses[1];
  if (source == 2 && (action->carries || action->verb == VERB_SELECT)) {
    add(state, term, action->carries ? 0 : (low | high) & (DECIDES | USE_INDEX));
    return;
  }
  if (!passes_pointers(action, source)) {
    low = without_pointer(low);
    high = without_pointer(high);
  }
  if (!passes_bits(action->verb))
    low &= ~USE_FLOAT;
  if (type_is_float(term->type))
    low |= USE_FLOAT;
  // A low word is what makes a high one, in a product or an extension.
  bool widens = action->verb == VERB_MULTIPLY_HIGH || action->verb == VERB_SHIFT_RIGHT;
  if (term->count == 1 && ((widens && low & USE_HIGH) || (action->result.count > 1 && high)))
    low = (low & ~UPPER) | USE_INDEX;
  add_word(state, term, 0, low);
  bool by_word = action->verb <= VERB_XOR || action->verb == VERB_SELECT;
  add_word(state, term, 1,
           by_word           ? high
           : low & USE_FLOAT ? USE_FLOAT
                             : (high & USE_POINTER) | USE_HIGH);
}

static void flow_through_arithmetic(uint8_t *state, const Action *action) {
  uint32_t uses[2][2] = {0};
  const Action *halves[] = {action, action->twin};
  for (uint32_t i = 0; i < 2 && halves[i]; i++) {
    uint32_t flag[2] = {0};
    take(state, &halves[i]->result, uses[i]);
    take(state, &halves[i]->flag, flag);
    uses[i][0] |= (flag[0] | flag[1]) & (DECIDES | USE_INDEX);
  }
  for (uint32_t i = 0; i < 2 && halves[i]; i++)
    for (uint32_t source = 0; source < halves[i]->source_count; source++)
      flow_to_source(state, halves[i], source, uses[i]);
}

static void flow_through_lane(uint8_t *state, const Action *action) {
  bool reads = action->verb == VERB_READ_LANE;
  const Term *vector = reads ? &action->sources[0] : &action->result;
  uint8_t *lane = &state[CELL_LANES + (vector->cell * 64 + action->sources[1].value) % SPILL_CELLS];
  if (reads) {
    uint32_t uses[2] = {0};
    take(state, &action->result, uses);
    *lane |= (uint8_t)uses[0];
    add(state, vector, uses[0] & ~UPPER);
  } else {
    add(state, &action->sources[0], *lane);
    *lane = 0;
  }
}

static void flow_through_access(uint8_t *state, const Action *action, uint8_t *loaded) {
  const Term *sources = action->sources, *result = &action->result;
  bool spills = !sources[AT_VECTOR].kind && !action->is_scalar &&
                (action->access.space == SPACE_SCRATCH || action->access.space == SPACE_BUFFER);
  uint32_t slot = (uint32_t)action->access.offsets[0] / 4;
  for (uint32_t word = 0; word < MINIMUM(result->count, MOST_LOADED_WORDS); word++) {
    loaded[word] = state[result->cell + word];
    state[result->cell + word] *= result->keeps;
    state[CELL_SCRATCH + (slot + word) % SPILL_CELLS] |= spills ? loaded[word] : 0;
  }
  for (uint32_t word = 0; spills && word < sources[AT_DATA].count; word++) {
    uint8_t *spilled = &state[CELL_SCRATCH + (slot + word) % SPILL_CELLS];
    add_word(state, &sources[AT_DATA], word, *spilled);
    *spilled = 0;
  }
  bool is_flat = action->access.space != SPACE_BUFFER;
  add_word(state, &sources[AT_VECTOR], 0, USE_INDEX);
  add_word(state, &sources[AT_VECTOR], 1, is_flat ? USE_POINTER : USE_INDEX);
  add_word(state, &sources[AT_BASE], 0, USE_INDEX);
  add_word(state, &sources[AT_BASE], 1, USE_POINTER);
  add_word(state, &sources[AT_BASE], 2, USE_INDEX);
  add(state, &sources[AT_SCALAR], USE_INDEX);
  add(state, &sources[AT_LDS], USE_INDEX);
  state[CELL_EXEC] |= action->is_scalar ? 0 : USE_GUARD;
}

// Whether the block's branch goes back, or to a block that is in no loop or in another one above.
static bool ends_loop(const Function *function, uint32_t index) {
  const Block *block = &function->blocks.items[index];
  for (uint32_t i = 0; block->loop != NONE && i < block->successors.count; i++) {
    uint32_t next = block->successors.items[i], loop = function->blocks.items[next].loop;
    bool is_header = loop != NONE && function->loops.items[loop].header == next;
    if (loop == block->loop ? is_header : !is_header)
      return true;
  }
  return false;
}

static void flow_through_block(const Function *function, uint32_t index, const Action *actions,
                               uint8_t *state, Uses *uses) {
  const Block *block = &function->blocks.items[index];
  for (uint32_t i = block->end; i-- > block->first;) {
    const Action *action = &actions[i];
    bool names_lane = (action->verb == VERB_READ_LANE || action->verb == VERB_WRITE_LANE) &&
                      action->sources[1].kind == TERM_CONSTANT;
    if (action->verb == VERB_BRANCH)
      add(state, action->sources, ends_loop(function, index) ? USE_BOUND : USE_GUARD);
    else if (verb_is_access(action->verb))
      flow_through_access(state, action, uses->loaded[i]);
    else if (names_lane)
      flow_through_lane(state, action);
    else if (action->verb && action->verb < VERB_LOAD)
      flow_through_arithmetic(state, action);
  }
}

const Uses *uses_find(Arena *arena, const Function *function, const Action *actions) {
  enum { MOST_ROUNDS = 16 }; // what is missed only makes a worse default
  Uses *uses = NEW(arena, Uses, 1);
  uses->loaded = arena_allocate(arena, function->instructions.count, sizeof(*uses->loaded));
  Arena *scratch = arena_scratch(arena);
  State *starts = NEW(scratch, State, function->blocks.count);
  bool changed = true;
  for (uint32_t round = 0; changed && round < MOST_ROUNDS; round++) {
    changed = false;
    for (uint32_t b = function->blocks.count; b-- > 0;) {
      State state = {0};
      const IndexList *successors = &function->blocks.items[b].successors;
      for (uint32_t i = 0; i < successors->count; i++)
        for (uint32_t cell = 0; cell < CELLS; cell++)
          state[cell] |= starts[successors->items[i]][cell];
      flow_through_block(function, b, actions, state, uses);
      changed |= memcmp(starts[b], state, sizeof(state)) != 0;
      memcpy(starts[b], state, sizeof(state));
    }
  }
  // A first block that only leads on may be the one that loads what newer firmware preloads.
  const IndexList *next = &function->blocks.items->successors;
  for (uint32_t cell = 0; cell < CELL_FIRST_VIRTUAL; cell++)
    uses->entry[cell] = starts[0][cell] | (next->count == 1 ? starts[*next->items][cell] : 0);
  arena_destroy(scratch);
  return uses;
}
