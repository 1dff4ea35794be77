#include "driver/assembly/loops/webs.h"

#include "isa/rewriting/renaming.h"
#include "support/names.h"
#include "support/text.h"

#include <string.h>

// Until the webs are numbered, Content.web links each content to another of its web, and
// Webs.of_operand holds contents.
typedef struct Weaver {
  Arena *arena;
  Webs webs;
  uint32_t held[CELL_SGPR]; // each cell's content, or NONE
} Weaver;

static uint32_t root_of(Webs *webs, uint32_t content) {
  Content *contents = webs->contents.items;
  while (contents[content].web != content)
    content = contents[content].web = contents[contents[content].web].web;
  return content;
}

static void join(Webs *webs, uint32_t *one, uint32_t other) {
  if (*one == NONE)
    *one = other;
  uint32_t a = root_of(webs, *one), b = root_of(webs, other);
  webs->contents.items[MAXIMUM(a, b)].web = MINIMUM(a, b);
}

static uint32_t add_content(Weaver *weaver, uint32_t cell, uint32_t writer) {
  uint32_t index = weaver->held[cell] = weaver->webs.contents.count;
  APPEND(weaver->arena, &weaver->webs.contents, (Content){cell, index, .writer = writer});
  return index;
}

static uint32_t content_in(Weaver *weaver, uint32_t cell) {
  return weaver->held[cell] == NONE ? add_content(weaver, cell, NONE) : weaver->held[cell];
}

// A write that may keep old bits reads them. Operands that overlap may be tied, so they are joined.
static void weave(Weaver *weaver, uint32_t node) {
  Webs *webs = &weaver->webs;
  const Instruction *instruction = &webs->region->instructions[node];
  const Operand *operands = instruction->operands;
  uint32_t *own = webs->of_operand[node] = NEW(weaver->arena, uint32_t, instruction->operand_count);
  memset(own, 0xFF, instruction->operand_count * sizeof *own);
  uint32_t reads = OPERAND_READ | (instruction_replaces_result(instruction) ? 0 : OPERAND_WRITE);
  FOR_EACH_CELL (cell, instruction, reads)
    if (cell < CELL_SGPR) {
      uint32_t content = content_in(weaver, cell);
      APPEND(weaver->arena, &webs->contents.items[content].readers, node);
      join(webs, &own[cell_of - operands], content);
    }
  FOR_EACH_CELL (cell, instruction, OPERAND_WRITE)
    if (cell < CELL_SGPR)
      join(webs, &own[cell_of - operands], add_content(weaver, cell, node));
  for (uint32_t i = 0; i < instruction->operand_count; i++)
    for (uint32_t k = 0; own[i] != NONE && k < i; k++)
      if (own[k] != NONE && operands_overlap(&operands[i], &operands[k]))
        join(webs, &own[i], own[k]);
}

// A root comes before the rest of its web.
static void number_webs(Arena *arena, Webs *webs) {
  Content *contents = webs->contents.items;
  for (uint32_t i = 0; i < webs->contents.count; i++) {
    Content *content = &contents[i];
    bool is_root = content->web == i;
    content->web = is_root ? webs->list.count : contents[content->web].web;
    if (is_root)
      APPEND(arena, &webs->list, (Web){.low = content->cell, .takes_either_file = true});
    Web *web = &webs->list.items[content->web];
    APPEND(arena, &web->contents, i);
    web->low = MINIMUM(web->low, content->cell);
    web->end = MAXIMUM(web->end, content->cell + 1);
    web->is_fixed |= content->writer == NONE || content->is_live_out;
  }
}

// The proof can tell two instructions that compute the same apart only by where they put it.
static const bool *find_twins(Arena *arena, const Webs *webs) {
  bool *is_twin = NEW(arena, bool, webs->region->count);
  Names seen = {.arena = arena};
  for (uint32_t node = 0; node < webs->region->count; node++) {
    const Instruction *instruction = &webs->region->instructions[node];
    Text key = {.arena = arena};
    text_print(&key, "%s", instruction_without_vectors(arena, instruction));
    for (uint32_t i = 0; i < instruction->operand_count; i++)
      if (instruction->operands[i].flags & OPERAND_READ)
        text_print(&key, " %u", webs->of_operand[node][i]);
    uint32_t other = names_find(&seen, text_string(&key));
    if (other != NONE)
      is_twin[other] = is_twin[node] = true;
    names_set(&seen, text_string(&key), node);
  }
  return is_twin;
}

static void study_operands(Webs *webs, uint32_t node, bool is_twin) {
  const Instruction *instruction = &webs->region->instructions[node];
  for (uint32_t i = 0, *own = webs->of_operand[node]; i < instruction->operand_count; i++) {
    if (own[i] == NONE)
      continue;
    own[i] = webs->contents.items[own[i]].web;
    Web *web = &webs->list.items[own[i]];
    web->has_tuple |= instruction->operands[i].count > 1;
    web->takes_either_file =
        web->takes_either_file && !web->is_fixed && instruction_takes_either_file(instruction, i);
    web->is_fixed |= is_twin && instruction->operands[i].flags & OPERAND_WRITE;
  }
}

// A load that nothing reads may still be in flight when the trip ends.
static bool is_read(const Webs *webs, const Web *web) {
  for (uint32_t i = 0; i < web->contents.count; i++)
    if (webs->contents.items[web->contents.items[i]].readers.count)
      return true;
  return false;
}

Webs webs_find(Arena *arena, const Region *region, const Word *live_out) {
  Weaver weaver = {arena, .webs = {region, .of_operand = NEW(arena, uint32_t *, region->count)}};
  Webs *webs = &weaver.webs;
  webs->contents.items = NEW(arena, Content, webs->contents.capacity = CELL_SGPR);
  memset(weaver.held, 0xFF, sizeof weaver.held);
  for (uint32_t node = 0; node < region->count; node++)
    weave(&weaver, node);
  for (uint32_t cell = 0; live_out && cell < CELL_SGPR; cell++)
    if (bitset_has(live_out, cell)) {
      uint32_t content = content_in(&weaver, cell);
      webs->contents.items[content].is_live_out = true;
    }
  number_webs(arena, webs);
  const bool *is_twin = find_twins(arena, webs);
  for (uint32_t node = 0; node < region->count; node++)
    study_operands(webs, node, is_twin[node]);
  for (Web *web = webs->list.items; web < webs->list.items + webs->list.count; web++)
    web->is_fixed |= !live_out || !is_read(webs, web);
  return *webs;
}

static uint32_t cell_at(const Webs *webs, const uint32_t *homes, uint32_t node, uint32_t operand) {
  uint32_t cell = webs->region->instructions[node].operands[operand].cell;
  uint32_t web = webs->of_operand[node][operand];
  return web == NONE ? cell : homes[web] + cell - webs->list.items[web].low;
}

Region *webs_set_apart(Arena *arena, const Webs *webs) {
  Region *region = COPY(arena, Region, webs->region, 1);
  uint32_t *homes = NEW(arena, uint32_t, webs->list.count);
  for (uint32_t i = 0; i < webs->list.count; i++) {
    const Web *web = &webs->list.items[i];
    homes[i] = web->is_fixed ? web->low : region->cell_count;
    region->cell_count += web->is_fixed ? 0 : web->end - web->low;
  }
  Instruction *code = COPY(arena, Instruction, region->instructions, region->count);
  for (uint32_t node = 0; node < region->count; node++) {
    code[node].operands = COPY(arena, Operand, code[node].operands, code[node].operand_count);
    for (uint32_t i = 0; i < code[node].operand_count; i++)
      code[node].operands[i].cell = cell_at(webs, homes, node, i);
  }
  Word *live = bitset_create(arena, region->cell_count);
  bitset_unite(live, region->live_out, bitset_words(webs->region->cell_count));
  region->instructions = code;
  region->live_out = live;
  return region;
}

Instruction *webs_move(Arena *arena, const Webs *webs, const uint32_t *homes) {
  Instruction *code = COPY(arena, Instruction, webs->region->instructions, webs->region->count);
  IndexList cells = {0};
  for (uint32_t node = 0; node < webs->region->count; node++) {
    bool moves = false;
    cells.count = 0;
    for (uint32_t i = 0; i < code[node].operand_count; i++) {
      APPEND(arena, &cells, cell_at(webs, homes, node, i));
      moves |= cells.items[i] != code[node].operands[i].cell;
    }
    if (moves)
      code[node] = instruction_rename(arena, &code[node], cells.items);
  }
  return code;
}
