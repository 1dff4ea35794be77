#include "load/cpu.h"

#include "machine/targets/file.h"
#include "support/text.h"

static const struct {
  const char *name, *modelled;
  const char *members[2]; // of a generic target: how their names start
} aliases[] = {
    {"gfx940", "gfx942", {NULL}},
    {"gfx941", "gfx942", {NULL}},
    {"gfx9-4-generic", "gfx942", {"gfx94", "gfx950"}},
    {"gfx11-generic", "gfx1100", {"gfx110", "gfx115"}},
    {"gfx12-generic", "gfx1200", {"gfx1200", "gfx1201"}},
};

static const char newer_architecture[] = "amdgpu";

bool cpu_check(const char *cpu, Location input, Diagnostics *diagnostics) {
  if (!cpu)
    return diagnose(diagnostics, SEVERITY_ERROR, input,
                    "the input names no processor; give one, as in --mcpu gfx942");
  if (machine_find(cpu))
    return true;
  return diagnose(
      diagnostics, SEVERITY_ERROR, input,
      "expected a processor that iglp models (%s; or hexagonv5 to hexagonv81), found '%s'",
      machine_names(diagnostics->arena), cpu);
}

const char *cpu_name(Arena *arena, const char *target_id) {
  return arena_string(arena, target_id, strcspn(target_id, ":"));
}

static size_t find_alias(const char *name) {
  size_t i = 0;
  while (i < COUNT_OF(aliases) && strcmp(aliases[i].name, name) != 0)
    i++;
  return i;
}

const char *cpu_modelled(const char *name) {
  size_t alias = find_alias(name);
  return alias < COUNT_OF(aliases) ? aliases[alias].modelled : name;
}

bool cpu_is_generic(const char *name) {
  size_t alias = find_alias(name);
  return alias < COUNT_OF(aliases) && aliases[alias].members[0];
}

bool cpu_runs(const char *cpu, const char *target) {
  if (strcmp(cpu_modelled(cpu), cpu_modelled(target)) == 0)
    return true;
  return cpu_is_generic(target) && (starts_with(cpu, aliases[find_alias(target)].members[0]) ||
                                    starts_with(cpu, aliases[find_alias(target)].members[1]));
}

const char *cpu_choose(Arena *arena, const char *given, const char *declared) {
  if (!given || !declared || strchr(given, ':') || !cpu_runs(given, cpu_name(arena, declared)))
    return given ? given : declared;
  return arena_format(arena, "%s%s", given, declared + strcspn(declared, ":"));
}

const char *triple_as_known(Arena *arena, const char *triple) {
  return starts_with(triple, newer_architecture)
             ? arena_format(arena, "amdgcn%s", triple + strcspn(triple, "-"))
             : triple;
}

// "9.42" is gfx942, and "9.4" and "11" are generic.
const char *triple_cpu(Arena *arena, const char *triple) {
  if (!starts_with(triple, newer_architecture))
    return NULL;
  const char *major = triple + strlen(newer_architecture);
  int digits = (int)strspn(major, "0123456789");
  const char *minor = major + digits + (major[digits] == '.');
  int more = (int)strcspn(minor, "-");
  if (!digits)
    return NULL;
  return more == 2 ? arena_format(arena, "gfx%.*s%.2s", digits, major, minor)
                   : arena_format(arena, "gfx%.*s%s%.*s-generic", digits, major, more ? "-" : "",
                                  more, minor);
}
