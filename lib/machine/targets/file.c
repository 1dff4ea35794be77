#include "machine/targets/file.h"

#include "machine/kind.h"
#include "machine/targets/figures.h"
#include "machine/vliw/itinerary_file.h"
#include "machine/vliw/kind.h"

enum { VERSION = 1 };

static const char *const header_keys[] = {"version", "cpu", "base"};

static void list_choice(Text *text, const char *name, bool last) {
  text_print(text, "%s%s", !text->length ? "" : last ? " or " : ", ", name);
}

const char *machine_names(Arena *arena) {
  Text text = {.arena = arena};
  for (uint32_t i = 0; machine_at(i); i++)
    list_choice(&text, machine_at(i)->cpu, !machine_at(i + 1));
  return text_string(&text);
}

static bool is_header_key(const char *key) {
  for (size_t i = 0; i < COUNT_OF(header_keys); i++)
    if (strcmp(key, header_keys[i]) == 0)
      return true;
  return false;
}

static bool refuse_key(const JsonFile *file, const JsonPath *where, const Figure *figures) {
  Text names = {.arena = file->diagnostics->arena};
  for (size_t i = 0; !where->parent && i < COUNT_OF(header_keys); i++)
    list_choice(&names, header_keys[i], false);
  for (; figures->name; figures++)
    list_choice(&names, figures->name, !figures[1].name);
  return json_path_refuse_key(file, where, text_string(&names));
}

static bool read_number(const JsonFile *file, const JsonPath *where, const json_t *value,
                        const Figure *figure, void *group) {
  int64_t number;
  if (!json_path_number(file, where, value, figure->least, figure->most, &number))
    return false;
  figure_set(figure, group, (uint32_t)number);
  return true;
}

static bool read_group(const JsonFile *file, const JsonPath *where, json_t *object,
                       const Figure *figures, void *group);

static bool read_figure(const JsonFile *file, const JsonPath *where, json_t *value,
                        const Figure *figure, void *group) {
  if (!figure->members)
    return read_number(file, where, value, figure, group);
  if (!json_is_object(value))
    return json_path_refuse(file, where, "an object", value);
  return read_group(file, where, value, figure->members, (char *)group + figure->offset) &&
         (figure_is_present(figure, group) ||
          json_path_refuse(file, where,
                           arena_format(file->diagnostics->arena, "\"%s\" for a class that is new",
                                        figure->members->name),
                           value));
}

static bool read_group(const JsonFile *file, const JsonPath *where, json_t *object,
                       const Figure *figures, void *group) {
  const char *key;
  json_t *value;
  json_object_foreach(object, key, value) {
    JsonPath member = {where, key, 0};
    const Figure *figure = figure_find(figures, key);
    if (!where && is_header_key(key))
      continue;
    if (!(figure ? read_figure(file, &member, value, figure, group)
                 : refuse_key(file, &member, figures)))
      return false;
  }
  return true;
}

// Hazard rules come from the base, so a built-in processor can have no base but itself.
static const Machine *find_base(const JsonFile *file, const json_t *root, const char *cpu) {
  Arena *arena = file->diagnostics->arena;
  const json_t *value = json_object_get(root, "base");
  const Machine *own = machine_find(cpu), *base = machine_find(json_string_value(value));
  if (own ? !value || base == own : base != NULL)
    return own ? own : base;
  json_path_refuse(
      file, &(JsonPath){NULL, "base", 0},
      own ? arena_format(arena, "\"%s\", which is built in", cpu) : machine_names(arena), value);
  return NULL;
}

// A GPU's code needs a GPU's hazard rules, whatever the file holds.
static bool describes_units(const json_t *root, const char *cpu) {
  return (json_object_get(root, "units") || json_object_get(root, "classes")) &&
         !(cpu && starts_with(cpu, "gfx"));
}

static bool read_machine(Arena *arena, const JsonFile *file, json_t *root, const char *cpu,
                         const Itineraries *inherited, Machine *machine) {
  const json_t *version = json_object_get(root, "version"), *name = json_object_get(root, "cpu");
  if (json_integer_value(version) != VERSION)
    return json_path_refuse(file, &(JsonPath){NULL, "version", 0}, "1", version);
  const char *named = json_string_value(name);
  if (name && (!named || (cpu && strcmp(cpu, named) != 0)))
    return json_path_refuse(
        file, &(JsonPath){NULL, "cpu", 0},
        cpu ? arena_format(arena, "\"%s\", the processor of the code", cpu) : "a name", name);
  cpu = named ? named : cpu;
  if (inherited || describes_units(root, cpu)) {
    Itineraries *itineraries = itinerary_file_read(arena, file, root, inherited);
    if (itineraries)
      *machine = *machine_from_itineraries(arena, cpu ? cpu : "custom", itineraries);
    return itineraries != NULL;
  }
  const Machine *base = find_base(file, root, cpu);
  if (!base)
    return false;
  *machine = *base;
  GpuFigures *figures = COPY(arena, GpuFigures, gpu_figures(base), 1);
  machine->figures = figures;
  machine->base = base;
  machine->cpu = arena_format(arena, "%s", cpu ? cpu : base->cpu);
  return read_group(file, NULL, root, gpu_figure_list, figures);
}

static const Machine *read_file(Arena *arena, const JsonFile *file, const char *cpu,
                                const Itineraries *inherited) {
  json_t *root = json_file_parse(file);
  if (!root)
    return NULL;
  Machine *machine = NEW(arena, Machine, 1);
  bool read = read_machine(arena, file, root, cpu, inherited, machine);
  json_decref(root);
  return read ? machine : NULL;
}

const Machine *machine_file_read(Arena *arena, const char *path, const char *source, size_t length,
                                 const char *cpu, Diagnostics *diagnostics) {
  return read_file(arena, &(JsonFile){path, source, length, diagnostics}, cpu, NULL);
}

const Machine *machine_file_amend(Arena *arena, const char *path, const char *source, size_t length,
                                  const Machine *base, Diagnostics *diagnostics) {
  return read_file(arena, &(JsonFile){path, source, length, diagnostics}, base->cpu,
                   machine_itineraries(base));
}

static json_t *pack_machine(const Machine *machine) {
  const char *base = !machine->base || machine_find(machine->cpu) ? NULL : machine->base->cpu;
  json_t *root = json_pack("{si ss ss*}", "version", VERSION, "cpu", machine->cpu, "base", base);
  machine->kind->write(root, machine);
  return root;
}

static void write_root(Text *text, json_t *root) {
  size_t size = json_dumpb(root, NULL, 0, JSON_INDENT(2));
  char *bytes = NEW(text->arena, char, size + 1);
  json_dumpb(root, bytes, size, JSON_INDENT(2));
  json_decref(root);
  text_print(text, "%s\n", bytes);
}

void machine_file_write(Text *text, const Machine *machine) {
  write_root(text, pack_machine(machine));
}

static void drop_equal(json_t *group, const json_t *other) {
  const char *key;
  json_t *value;
  void *next;
  json_object_foreach_safe(group, next, key, value) {
    if (json_equal(value, json_object_get(other, key)))
      json_object_del(group, key);
    else
      drop_equal(value, json_object_get(other, key));
  }
}

void machine_file_write_changes(Text *text, const Machine *machine) {
  json_t *root = pack_machine(machine), *built_in = json_object();
  figures_write(built_in, machine->base ? machine->base : machine_find(machine->cpu));
  // A reader looks for these two, whatever their values.
  json_object_del(built_in, "memory_latency");
  json_object_del(built_in, "bank_conflicts");
  drop_equal(root, built_in);
  json_decref(built_in);
  write_root(text, root);
}
