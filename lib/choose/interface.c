#include "choose/interface.h"

#include "support/text.h"

#include <stdlib.h>

// What a kernel's results or its launch depend on. The other fields describe the code itself.
static const char *const modes[] = {
    ".amdhsa_float_round_mode_32",  ".amdhsa_float_round_mode_16_64",
    ".amdhsa_float_denorm_mode_32", ".amdhsa_float_denorm_mode_16_64",
    ".amdhsa_dx10_clamp",           ".amdhsa_ieee_mode",
    ".amdhsa_fp16_overflow",        ".amdhsa_tg_split",
    ".amdhsa_wavefront_size32",     ".amdhsa_workgroup_processor_mode"};
static const char *const equal_keys[] = {".wavefront_size:", ".max_flat_workgroup_size:"};
// With more static LDS, the user's dynamic LDS might no longer fit.
static const char *const bounded_keys[] = {".group_segment_fixed_size:", ".kernarg_segment_size:"};

typedef struct Argument {
  const char *kind;
  unsigned long offset, size;
} Argument;

typedef LIST(Argument) ArgumentList;

static unsigned long read_number(const Parts *parts, Lines lines, const char *key) {
  const char *value = parts_value(parts, lines, key);
  return value ? strtoul(value, NULL, 10) : 0;
}

static ArgumentList read_arguments(const Parts *parts, Lines entry) {
  ArgumentList arguments = {0};
  for (uint32_t i = entry.first; i < entry.end; i++) {
    if (!starts_with(parts->lines.items[i], "      - "))
      continue;
    Lines item = {i, i + 1};
    while (item.end < entry.end && starts_with(parts->lines.items[item.end], "        "))
      item.end++;
    const char *kind = parts_value(parts, item, ".value_kind:");
    if (kind && strcmp(kind, "hidden_none") != 0)
      APPEND(parts->arena, &arguments,
             (Argument){kind, read_number(parts, item, ".offset:"),
                        read_number(parts, item, ".size:")});
  }
  return arguments;
}

static bool is_hidden(Argument argument) { return starts_with(argument.kind, "hidden_"); }

// The guest may leave out hidden arguments, which the runtime then does not fill in.
static const char *compare_arguments(Arena *arena, ArgumentList host, ArgumentList guest) {
  uint32_t matched = 0;
  for (uint32_t i = 0; i < host.count; i++) {
    Argument own = host.items[i];
    if (matched < guest.count && guest.items[matched].offset == own.offset &&
        guest.items[matched].size == own.size && strcmp(guest.items[matched].kind, own.kind) == 0)
      matched++;
    else if (!is_hidden(own))
      return arena_format(arena, "its argument at offset %lu differs", own.offset);
  }
  return matched == guest.count
             ? NULL
             : arena_format(arena, "it takes a further argument, %s", guest.items[matched].kind);
}

static bool has_dynamic_stack(const Parts *parts, const FunctionParts *kernel) {
  const char *value = parts_value(parts, kernel->metadata, ".uses_dynamic_stack:");
  return value && strcmp(value, "true") == 0;
}

const char *interface_difference(const Parts *host, const Parts *guest, const char *name) {
  Arena *arena = host->arena;
  const FunctionParts *own = parts_function(host, name), *other = parts_function(guest, name);
  if (!own || !other || !parts_is_kernel(own) || !parts_is_kernel(other))
    return "its descriptor or its metadata was not found";
  if (strcmp(host->target, guest->target) != 0)
    return arena_format(arena, "it is for %s, and not for %s", guest->target, host->target);
  if (strcmp(host->version, guest->version) != 0)
    return "it has another code object version";
  for (size_t i = 0; i < COUNT_OF(modes); i++)
    if (parts_value(host, own->descriptor, modes[i]) &&
        read_number(host, own->descriptor, modes[i]) !=
            read_number(guest, other->descriptor, modes[i]))
      return arena_format(arena, "its %s differs", modes[i]);
  for (size_t i = 0; i < COUNT_OF(equal_keys); i++)
    if (read_number(host, own->metadata, equal_keys[i]) !=
        read_number(guest, other->metadata, equal_keys[i]))
      return arena_format(arena, "its %.*s differs", (int)strlen(equal_keys[i]) - 1, equal_keys[i]);
  const char *difference = compare_arguments(arena, read_arguments(host, own->metadata),
                                             read_arguments(guest, other->metadata));
  if (difference)
    return difference;
  for (size_t i = 0; i < COUNT_OF(bounded_keys); i++)
    if (read_number(host, own->metadata, bounded_keys[i]) <
        read_number(guest, other->metadata, bounded_keys[i]))
      return arena_format(arena, "its %.*s is larger", (int)strlen(bounded_keys[i]) - 1,
                          bounded_keys[i]);
  if (has_dynamic_stack(guest, other) && !has_dynamic_stack(host, own))
    return "it needs a dynamic stack";
  return NULL;
}
