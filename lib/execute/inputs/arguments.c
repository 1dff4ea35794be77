#include "execute/inputs/arguments.h"

#include "execute/registers.h"
#include "support/text.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

static Setting *setting_at(const World *world, uint32_t offset) {
  return &world->buffers.items[BUFFER_OF_ARGUMENTS]->words[offset / 4 % RECORD_WORDS];
}

static uint32_t argument_count(const Signature *signature) {
  uint32_t count = signature ? 0 : RECORD_WORDS;
  while (signature && count < signature->arguments.count &&
         !starts_with(signature->arguments.items[count].kind, "hidden_"))
    count++;
  return count;
}

static Argument argument_at(const Signature *signature, uint32_t index) {
  return signature ? signature->arguments.items[index] : (Argument){"", "", 4 * index, 4};
}

// Reads a number or a name, and moves past it. NONE if there is no such argument.
static uint32_t read_index(const Signature *signature, const char **text) {
  size_t length = strcspn(*text, "+=");
  const char *word = *text;
  *text += length;
  for (uint32_t i = 0; length && i < argument_count(signature); i++) {
    const char *name = argument_at(signature, i).name;
    if ((strspn(word, "0123456789") == length && strtoull(word, NULL, 10) == i) ||
        (strlen(name) == length && starts_with(word, name)))
      return i;
  }
  return NONE;
}

// A number with a point is a float of the argument's size.
static bool read_value(const char *text, uint32_t size, uint64_t *bits) {
  char *end;
  errno = 0;
  if (strchr(text, '.')) {
    double wide = strtod(text, &end);
    float single = (float)wide;
    *bits = 0;
    memcpy(bits, size == 8 ? (void *)&wide : (void *)&single, size == 8 ? 8 : 4);
    return !*end && !errno && size >= 4;
  }
  int base = strpbrk(text, "xX") ? 16 : 10;
  *bits = *text == '-' ? (uint64_t)strtoll(text, &end, base) : strtoull(text, &end, base);
  return isdigit((unsigned char)text[*text == '-']) && !*end && !errno &&
         *bits == (*text == '-' ? sign_extended : low_bits)(*bits, 8 * size);
}

const char *argument_set(World *world, const Signature *signature, const char *text) {
  Arena *arena = world->arena;
  if (!strchr(text, '='))
    return "N=VALUE";
  uint32_t index = read_index(signature, &text), count = argument_count(signature);
  if (index == NONE)
    return count ? arena_format(arena, "an argument from 0 to %u", count - 1) : "no argument";
  Argument argument = argument_at(signature, index);
  if (*text == '+') {
    char *end;
    unsigned long offset = strtoul(text + 1, &end, 10);
    if (*end != '=' || !isdigit((unsigned char)text[1]) || offset % 4 || offset >= argument.size)
      return arena_format(arena, "an offset that is a multiple of 4 below %u", argument.size);
    argument.offset += (uint32_t)offset;
    argument.size = MINIMUM(argument.size - (uint32_t)offset, 4);
    text = end;
  }
  if (argument.size > 8)
    return arena_format(arena, "%u+OFFSET=VALUE, since the argument is a struct", index);
  Setting *setting = setting_at(world, argument.offset);
  bool fills = setting->buffer && argument.size == 8 && strcmp(text, "=null") != 0;
  uint64_t bits = 0;
  if (strcmp(text, "=null") != 0 && !read_value(text + 1, fills ? 4 : argument.size, &bits))
    return arena_format(arena, "a number that fits %u bits", fills ? 32 : 8 * argument.size);
  setting->is_users = true;
  if (fills)
    world->buffers.items[setting->buffer]->whole =
        (Setting){.given = (uint32_t)bits, .given_mask = UINT32_MAX, .is_users = true};
  else
    world_give(world, BUFFER_OF_ARGUMENTS, argument.offset, argument.size, bits);
  return NULL;
}

static const char *describe_buffer(Arena *arena, const World *world, uint32_t index) {
  const Buffer *buffer = world->buffers.items[index];
  uint32_t first = world_word(world, index, 0);
  if (buffer->words)
    return "pointers and sizes";
  Content content = world_content(buffer);
  if (content == CONTENT_DATA)
    return "data";
  if (content == CONTENT_GIVEN)
    return arena_format(arena, "all %d", (int32_t)first);
  return arena_format(arena, "%s from %u", content == CONTENT_COUNTS ? "counts" : "indices", first);
}

static ArgumentValue describe(Arena *arena, const World *world, Argument argument) {
  const Setting *setting = setting_at(world, argument.offset);
  uint32_t word = argument.offset / 4;
  uint64_t bits = (world_word(world, BUFFER_OF_ARGUMENTS, word) |
                   (uint64_t)world_word(world, BUFFER_OF_ARGUMENTS, word + 1) << 32) >>
                  argument.offset % 4 * 8;
  ArgumentValue value = {.name = argument.name, .is_given = setting->is_users};
  if (setting->buffer) {
    value.kind = "pointer";
    value.value = bits ? describe_buffer(arena, world, setting->buffer) : "null";
  } else if (setting->uses & USE_FLOAT && argument.size >= 4) {
    double wide;
    float single;
    memcpy(&wide, &bits, sizeof(wide));
    memcpy(&single, &bits, sizeof(single));
    value.kind = "float";
    value.value = arena_format(arena, "%#g", argument.size == 8 ? wide : single);
  } else {
    value.kind = "integer";
    value.value = arena_format(arena, "%" PRId64, (int64_t)sign_extended(bits, 8 * argument.size));
  }
  return value;
}

ArgumentValueList arguments_describe(Arena *arena, const World *world, const Signature *signature) {
  ArgumentValueList values = {0};
  for (uint32_t i = 0; i < argument_count(signature); i++) {
    Argument whole = argument_at(signature, i), part = whole;
    bool is_struct = whole.size > 8;
    part.size = is_struct ? 4 : whole.size;
    for (; whole.size && part.offset < whole.offset + whole.size; part.offset += part.size) {
      const Setting *setting = setting_at(world, part.offset);
      bool is_high = part.offset % (4 * RECORD_WORDS) >= 4 && setting[-1].buffer;
      if (is_high || !(setting->uses || setting->buffer || setting->is_users ||
                       (signature && !is_struct && setting->is_read)))
        continue;
      ArgumentValue value = describe(arena, world, part);
      value.label = is_struct ? arena_format(arena, "%u+%u", i, part.offset - whole.offset)
                              : arena_format(arena, "%u", i);
      APPEND(arena, &values, value);
    }
  }
  return values;
}
