#include "load/resources.h"

#include "support/text.h"

#include <stdlib.h>

static const struct {
  const char *name, *label;
} fields[RESOURCE_COUNT] = {
    {"vgprs", "; NumVgprs: "},
    {"agprs", "; NumAgprs: "},
    {"sgprs", "; TotalNumSgprs: "},
    {"spilled_vgprs", "    .vgpr_spill_count: "},
    {"spilled_sgprs", "    .sgpr_spill_count: "},
    {"scratch_bytes", "; ScratchSize: "},
    {"waves", "; Occupancy: "},
};

static int32_t read_figure(const char *text) {
  char *end;
  long figure = strtol(text, &end, 10);
  return end != text && *end == '\n' ? (int32_t)figure : -1;
}

// A summary follows each function. The metadata at the end lists the kernels in the same order.
ResourcesList resources_read(Arena *arena, const char *assembly) {
  static const char begin[] = "; -- Begin function ";
  ResourcesList kernels = {0};
  const char *function = "";
  bool in_kernel = false;
  uint32_t listed[RESOURCE_COUNT] = {0};
  for (const char *line = assembly, *end; (end = strchr(line, '\n')); line = end + 1) {
    const char *comment = memchr(line, ';', (size_t)(end - line));
    while (comment && !starts_with(comment, begin))
      comment = memchr(comment + 1, ';', (size_t)(end - comment - 1));
    if (comment) {
      comment += strlen(begin);
      function = arena_string(arena, comment, (size_t)(end - comment));
      in_kernel = false;
    } else if (starts_with(line, "; Kernel info:")) {
      APPEND(arena, &kernels, (Resources){function, {-1, 0, -1, -1, -1, -1, -1}});
      in_kernel = true;
    }
    for (Resource resource = 0; resource < RESOURCE_COUNT; resource++) {
      if (!starts_with(line, fields[resource].label))
        continue;
      uint32_t kernel = *line != ';' ? listed[resource]++ : in_kernel ? kernels.count - 1 : NONE;
      if (kernel < kernels.count)
        kernels.items[kernel].of[resource] = read_figure(line + strlen(fields[resource].label));
    }
  }
  return kernels;
}

const char *resource_name(Resource resource) { return fields[resource].name; }
