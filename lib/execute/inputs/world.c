#include "execute/inputs/world.h"

#include "execute/registers.h"

// Buffers lie so far apart that no offset leads from one into another.
enum { FIRST_REGION = 16, REGION_BITS = 36, MOST_BUFFERS = 1000 };

enum { INTEGER_USES = USE_INDEX | USE_GUARD | USE_BOUND };

static uint32_t add_buffer(World *world, Buffer buffer) {
  APPEND(world->arena, &world->buffers, COPY(world->arena, Buffer, &buffer, 1));
  return world->buffers.count - 1;
}

World *world_create(Arena *arena) {
  World *world = NEW(arena, World, 1);
  *world = (World){arena, .scale = 1, .shape = {1, 1, 1}, .learns = true};
  for (uint32_t i = 0; i <= BUFFER_OF_DISPATCH; i++)
    add_buffer(world, (Buffer){.words = NEW(arena, Setting, RECORD_WORDS), .parent = NONE});
  return world;
}

uint32_t world_point(World *world, uint32_t record, uint32_t word) {
  Setting *setting = &world->buffers.items[record]->words[word % RECORD_WORDS];
  if (!setting->buffer)
    setting->buffer = world->buffers.count == MOST_BUFFERS
                          ? MOST_BUFFERS - 1
                          : add_buffer(world, (Buffer){.parent = record, .parent_word = word});
  return setting->buffer;
}

void world_give(World *world, uint32_t record, uint32_t offset, uint32_t size, uint64_t value) {
  for (uint32_t i = 0; i < MINIMUM(size, 8); i++) {
    Setting *setting = &world->buffers.items[record]->words[(offset + i) / 4 % RECORD_WORDS];
    uint32_t shift = (offset + i) % 4 * 8, mask = 0xFFU << shift;
    setting->given = (setting->given & ~mask) | (uint32_t)(value >> 8 * i & 0xFF) << shift;
    setting->given_mask |= mask;
  }
}

// The low words differ too, so that taking the wrong one shows.
uint64_t world_address(uint32_t buffer) {
  return (uint64_t)(FIRST_REGION + buffer) << REGION_BITS | (uint64_t)(buffer + 1) << 20;
}

uint32_t world_buffer_at(const World *world, uint64_t address) {
  uint64_t buffer = (address >> REGION_BITS) - FIRST_REGION;
  return buffer < world->buffers.count && address - world_address((uint32_t)buffer) < BUFFER_BYTES
             ? (uint32_t)buffer
             : NONE;
}

static bool learn(const World *world, Setting *setting, uint32_t uses) {
  bool may = world->learns || !setting->is_read;
  setting->uses |= may ? (uint8_t)uses : 0;
  setting->is_read = true;
  return may;
}

void world_note(World *world, uint32_t index, uint32_t word, const uint8_t *uses, uint32_t count) {
  Buffer *buffer = world->buffers.items[index];
  if (!buffer->words) {
    uint32_t all = 0;
    for (uint32_t i = 0; i < count; i++)
      all |= (word + i) % 2 ? uses[i] : uses[i] & ~USE_POINTER;
    if (!learn(world, &buffer->whole, all) || !(all & USE_POINTER) || buffer->whole.given_mask)
      return;
    buffer->words = NEW(world->arena, Setting, RECORD_WORDS);
  }
  for (uint32_t i = count; i-- > 0;) {
    uint32_t at = (word + i) % RECORD_WORDS;
    Setting *setting = &buffer->words[at];
    if (learn(world, setting, uses[i]) && uses[i] & USE_POINTER && at % 2 && !setting->is_number &&
        !setting->buffer && !setting->given_mask && (world->learns || !setting[-1].is_read))
      world_point(world, index, at - 1);
  }
}

// Strides that are multiples of different primes keep a tile's elements apart in memory.
static uint32_t stride_for(const World *world, uint32_t word) {
  static const uint16_t primes[] = {257, 263, 269, 271, 277, 281, 283, 293, 307, 311, 313,
                                    317, 331, 337, 347, 349, 353, 359, 367, 373, 379};
  return (world->has_short_strides ? 1U : 16U) * primes[word % COUNT_OF(primes)];
}

static uint32_t default_for(const World *world, const Setting *setting, uint32_t word) {
  enum { WIDE_ENOUGH = 4096 }; // as a size, for all the lanes of a few tiles to be in range
  if (setting->is_chosen)
    return setting->chosen;
  if (setting->uses & USE_FLOAT)
    return 0x3F003C00 + (word % 64 << 16 | word % 64); // about 0.5, and positive as two halves too
  if (setting->uses & USE_BOUND)
    return world->scale;
  if (setting->uses & USE_GUARD)
    return MAXIMUM(world->scale, WIDE_ENOUGH);
  return setting->uses & (USE_HIGH | USE_POINTER) && !(setting->uses & USE_INDEX)
             ? 0
             : stride_for(world, word);
}

static uint32_t record_word(const World *world, const Setting *words, uint32_t word) {
  const Setting *setting = &words[word];
  uint32_t value = setting->buffer ? (uint32_t)world_address(setting->buffer)
                   : word && setting[-1].buffer
                       ? (uint32_t)(world_address(setting[-1].buffer) >> 32)
                       : default_for(world, setting, word);
  return (value & ~setting->given_mask) | setting->given;
}

Content world_content(const Buffer *buffer) {
  const Setting *whole = &buffer->whole;
  if (whole->given_mask || whole->is_chosen)
    return CONTENT_GIVEN;
  if (whole->uses & USE_FLOAT || !(whole->uses & INTEGER_USES))
    return CONTENT_DATA;
  return whole->uses & USE_BOUND ? CONTENT_COUNTS : CONTENT_INDICES;
}

// Counts rise, since a length is often the difference of two neighbours.
uint32_t world_word(const World *world, uint32_t index, uint32_t word) {
  const Buffer *buffer = world->buffers.items[index];
  if (buffer->words)
    return record_word(world, buffer->words, word % RECORD_WORDS);
  Content content = world_content(buffer);
  if (content == CONTENT_DATA)
    return datum(scramble(scramble(buffer->parent, buffer->parent_word), word), world->is_wild);
  if (content == CONTENT_GIVEN)
    return buffer->whole.given_mask ? buffer->whole.given : buffer->whole.chosen;
  if (buffer->whole.uses & USE_HIGH && word % 2)
    return 0;
  return content == CONTENT_COUNTS ? world->scale * (1 + word % 4) : 1 + word % 1024;
}

bool setting_is_open(const World *world, uint32_t index, const Setting *setting) {
  const Setting *words = world->buffers.items[index]->words;
  bool points = setting->buffer || (words && setting > words && setting[-1].buffer);
  return setting->uses & INTEGER_USES && !(setting->uses & USE_FLOAT) && !points &&
         !setting->given_mask;
}

static bool has_bound(const World *world, bool is_given) {
  for (uint32_t i = 0; i < world->buffers.count; i++) {
    const Buffer *buffer = world->buffers.items[i];
    for (uint32_t word = 0; word < (buffer->words ? RECORD_WORDS : 1); word++) {
      const Setting *setting = buffer->words ? &buffer->words[word] : &buffer->whole;
      if (setting->uses & USE_BOUND &&
          (is_given ? setting->is_users : setting_is_open(world, i, setting)))
        return true;
    }
  }
  return false;
}

bool world_has_given_bound(const World *world) { return has_bound(world, true); }
bool world_has_open_bound(const World *world) { return has_bound(world, false); }
