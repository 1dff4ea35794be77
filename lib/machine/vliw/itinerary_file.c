#include "machine/vliw/itinerary_file.h"

#include "machine/vliw/reservation.h"
#include "support/names.h"
#include "support/text.h"

enum { MOST_CLASSES = 4096, MOST_OPERAND_CYCLE = 1000 };

typedef struct ItineraryReader {
  Arena *arena;
  const JsonFile *file;
  Itineraries *itineraries;
  Names units, classes, opcodes;
} ItineraryReader;

// `keys` lists them in the words of a message, such as "a, b or c".
static bool check_keys(const ItineraryReader *reader, const JsonPath *where, json_t *object,
                       const char *keys) {
  if (!json_is_object(object))
    return json_path_refuse(reader->file, where, "an object", object);
  const char *key;
  json_t *value;
  json_object_foreach(object, key, value) {
    bool known = false;
    for (const char *word = keys; *word; word += strspn(word, ", ")) {
      size_t length = strcspn(word, ", ");
      known |= strlen(key) == length && starts_with(word, key) && strcmp(key, "or") != 0;
      word += length;
    }
    if (!known)
      return json_path_refuse_key(reader->file, &(JsonPath){where, key, 0}, keys);
  }
  return true;
}

static bool read_number(const ItineraryReader *reader, const JsonPath *where, const json_t *value,
                        uint32_t least, uint32_t most, uint32_t *number) {
  int64_t found;
  if (!json_path_number(reader->file, where, value, least, most, &found))
    return false;
  *number = (uint32_t)found;
  return true;
}

// Leaves `number` alone if the object lacks the key.
static bool read_optional(const ItineraryReader *reader, const JsonPath *where,
                          const json_t *object, const char *key, uint32_t least, uint32_t most,
                          uint32_t *number) {
  const json_t *value = json_object_get(object, key);
  return !value || read_number(reader, &(JsonPath){where, key, 0}, value, least, most, number);
}

static const char *kept(const ItineraryReader *reader, const char *text) {
  return text ? arena_format(reader->arena, "%s", text) : NULL;
}

static bool read_unit_set(const ItineraryReader *reader, const JsonPath *where, const json_t *names,
                          UnitSet *set) {
  if (!json_is_array(names))
    return json_path_refuse(reader->file, where, "an array of units", names);
  for (size_t i = 0; i < json_array_size(names); i++) {
    const json_t *name = json_array_get(names, i);
    uint32_t unit =
        json_is_string(name) ? names_find(&reader->units, json_string_value(name)) : NONE;
    if (unit == NONE)
      return json_path_refuse(reader->file, &(JsonPath){where, NULL, i},
                              "a unit that is listed above", name);
    *set |= (UnitSet)1 << unit;
  }
  return true;
}

static bool read_unit(ItineraryReader *reader, const JsonPath *where, json_t *value) {
  Itineraries *itineraries = reader->itineraries;
  UnitSet parts = 0, takes = 0;
  if (!read_unit_set(reader, where, value, &parts))
    return false;
  for (; parts; parts &= parts - 1)
    takes |= itineraries->units.items[__builtin_ctzll(parts)].takes;
  uint32_t index = names_find(&reader->units, where->key);
  // Other units may be made of a built-in one, so it stays what it is.
  if (index != NONE)
    return itineraries->units.items[index].takes == (takes ? takes : (UnitSet)1 << index) ||
           json_path_refuse(reader->file, where, "the parts that this built-in unit has", value);
  index = itineraries->units.count;
  if (index == MOST_UNITS)
    return json_path_refuse_key(reader->file, where, "at most 64 units");
  APPEND(reader->arena, &itineraries->units,
         (FunctionalUnit){kept(reader, where->key), takes ? takes : (UnitSet)1 << index});
  names_set(&reader->units, itineraries->units.items[index].name, index);
  return true;
}

static bool read_stage(ItineraryReader *reader, const JsonPath *where, json_t *value,
                       ItineraryClass *into) {
  UnitStage stage = {.clocks = 1};
  if (into->stages.count) {
    UnitStage previous = into->stages.items[into->stages.count - 1];
    stage.start = previous.start + previous.clocks;
  }
  if (!check_keys(reader, where, value, "units, start or clocks") ||
      !read_optional(reader, where, value, "start", 0, MOST_STAGE_CLOCKS - 1, &stage.start) ||
      !read_optional(reader, where, value, "clocks", 1, MOST_STAGE_CLOCKS, &stage.clocks))
    return false;
  const json_t *units = json_object_get(value, "units");
  if (units && !read_unit_set(reader, &(JsonPath){where, "units", 0}, units, &stage.units))
    return false;
  if (!stage.units)
    return json_path_refuse(reader->file, where, "a stage with \"units\"", value);
  if (stage.start + stage.clocks > MOST_STAGE_CLOCKS || into->stages.count == MOST_STAGES)
    return json_path_refuse(reader->file, where, "at most 16 stages, within 64 clocks", value);
  APPEND(reader->arena, &into->stages, stage);
  return true;
}

static bool read_operand(ItineraryReader *reader, const JsonPath *where, json_t *value,
                         ItineraryClass *into) {
  OperandCycle operand = {.cycle = 1};
  const json_t *bypass = json_object_get(value, "bypass");
  if (bypass && !json_is_string(bypass))
    return json_path_refuse(reader->file, &(JsonPath){where, "bypass", 0}, "a name", bypass);
  operand.bypass = kept(reader, json_string_value(bypass));
  bool read =
      json_is_object(value)
          ? check_keys(reader, where, value, "cycle or bypass") &&
                read_optional(reader, where, value, "cycle", 0, MOST_OPERAND_CYCLE, &operand.cycle)
          : read_number(reader, where, value, 0, MOST_OPERAND_CYCLE, &operand.cycle);
  APPEND(reader->arena, &into->operands, operand);
  return read;
}

static bool read_opcode(ItineraryReader *reader, const JsonPath *where, json_t *value,
                        ItineraryClass *into) {
  const char *name = kept(reader, json_string_value(value));
  if (!name || names_find(&reader->opcodes, name) != NONE)
    return json_path_refuse(reader->file, where, "a name or pattern that is not listed already",
                            value);
  names_set(&reader->opcodes, name, 0);
  APPEND(reader->arena, &into->opcodes, name);
  return true;
}

static bool
read_list(ItineraryReader *reader, const JsonPath *where, const json_t *list, ItineraryClass *into,
          bool (*read)(ItineraryReader *, const JsonPath *, json_t *, ItineraryClass *)) {
  if (list && !json_is_array(list))
    return json_path_refuse(reader->file, where, "an array", list);
  for (size_t i = 0; i < json_array_size(list); i++)
    if (!read(reader, &(JsonPath){where, NULL, i}, json_array_get(list, i), into))
      return false;
  return true;
}

// A list that the file gives replaces the one that the class had.
static bool read_class(ItineraryReader *reader, const JsonPath *where, json_t *value) {
  Itineraries *itineraries = reader->itineraries;
  if (!check_keys(reader, where, value, "opcodes, width, stages or operands"))
    return false;
  const json_t *opcodes = json_object_get(value, "opcodes");
  const json_t *stages = json_object_get(value, "stages");
  const json_t *operands = json_object_get(value, "operands");
  uint32_t index = names_find(&reader->classes, where->key);
  if (index == NONE) {
    index = itineraries->classes.count;
    if (index == MOST_CLASSES)
      return json_path_refuse_key(reader->file, where, "at most 4096 classes");
    if (!opcodes)
      return json_path_refuse(reader->file, where, "\"opcodes\" for a class that is new", value);
    APPEND(reader->arena, &itineraries->classes, (ItineraryClass){.width = 1});
  }
  ItineraryClass *into = &itineraries->classes.items[index], old = *into;
  *into = (ItineraryClass){.name = kept(reader, where->key), .width = old.width};
  into->opcodes = opcodes ? into->opcodes : old.opcodes;
  into->stages = stages ? into->stages : old.stages;
  into->operands = operands ? into->operands : old.operands;
  return read_optional(reader, where, value, "width", 0, itineraries->issue_width, &into->width) &&
         read_list(reader, &(JsonPath){where, "opcodes", 0}, opcodes, into, read_opcode) &&
         read_list(reader, &(JsonPath){where, "stages", 0}, stages, into, read_stage) &&
         read_list(reader, &(JsonPath){where, "operands", 0}, operands, into, read_operand);
}

static bool read_table(ItineraryReader *reader, json_t *root, const char *name,
                       bool (*read)(ItineraryReader *, const JsonPath *, json_t *)) {
  JsonPath where = {NULL, name, 0};
  json_t *table = json_object_get(root, name), *value;
  if (table && !json_is_object(table))
    return json_path_refuse(reader->file, &where, "an object", table);
  const char *key;
  json_object_foreach(table, key, value) {
    if (!read(reader, &(JsonPath){&where, key, 0}, value))
      return false;
  }
  return true;
}

static bool check_classes_fit(const ItineraryReader *reader, const json_t *root) {
  const Itineraries *itineraries = reader->itineraries;
  const Reservation *idle = reservation_create(reader->arena, itineraries, false);
  const JsonPath classes = {NULL, "classes", 0};
  for (uint32_t i = 0; i < itineraries->classes.count; i++) {
    const ItineraryClass *checked = &itineraries->classes.items[i];
    const json_t *value = json_object_get(json_object_get(root, "classes"), checked->name);
    if (value && !reservation_fits(idle, checked->stages, 0))
      return json_path_refuse(reader->file, &(JsonPath){&classes, checked->name, 0},
                              "stages that do not need one unit twice at once", value);
  }
  return true;
}

static void inherit(ItineraryReader *reader, const Itineraries *base) {
  Itineraries *itineraries = reader->itineraries;
  itineraries->issue_width = base->issue_width;
  itineraries->cycles_per_clock = base->cycles_per_clock;
  itineraries->store_ends_accesses = base->store_ends_accesses;
  for (uint32_t i = 0; i < base->units.count; i++) {
    APPEND(reader->arena, &itineraries->units, base->units.items[i]);
    names_set(&reader->units, base->units.items[i].name, i);
  }
  for (uint32_t i = 0; i < base->classes.count; i++) {
    APPEND(reader->arena, &itineraries->classes, base->classes.items[i]);
    names_set(&reader->classes, base->classes.items[i].name, i);
  }
}

Itineraries *itinerary_file_read(Arena *arena, const JsonFile *file, json_t *root,
                                 const Itineraries *base) {
  Itineraries *itineraries = NEW(arena, Itineraries, 1);
  ItineraryReader reader = {arena,           file, itineraries, {.arena = arena}, {.arena = arena},
                            {.arena = arena}};
  inherit(&reader, base ? base : &(Itineraries){.issue_width = 1, .cycles_per_clock = 1});
  const json_t *flag = json_object_get(root, "store_ends_accesses");
  if (flag)
    itineraries->store_ends_accesses = json_is_true(flag);
  bool read =
      check_keys(
          &reader, NULL, root,
          "version, cpu, issue_width, cycles_per_clock, store_ends_accesses, units or classes") &&
      (!flag || json_is_boolean(flag) ||
       json_path_refuse(file, &(JsonPath){NULL, "store_ends_accesses", 0}, "true or false",
                        flag)) &&
      read_optional(&reader, NULL, root, "issue_width", 1, 64, &itineraries->issue_width) &&
      read_optional(&reader, NULL, root, "cycles_per_clock", 1, 64,
                    &itineraries->cycles_per_clock) &&
      read_table(&reader, root, "units", read_unit) &&
      read_table(&reader, root, "classes", read_class) && check_classes_fit(&reader, root);
  return read ? itineraries : NULL;
}

static json_t *write_unit_set(const Itineraries *itineraries, UnitSet set) {
  json_t *names = json_array();
  for (; set; set &= set - 1)
    json_array_append_new(names, json_string(itineraries->units.items[__builtin_ctzll(set)].name));
  return names;
}

static json_t *write_class(const Itineraries *itineraries, const ItineraryClass *from) {
  json_t *opcodes = json_array(), *stages = json_array(), *operands = json_array();
  for (uint32_t i = 0; i < from->opcodes.count; i++)
    json_array_append_new(opcodes, json_string(from->opcodes.items[i]));
  for (uint32_t i = 0; i < from->stages.count; i++) {
    UnitStage stage = from->stages.items[i];
    json_array_append_new(stages,
                          json_pack("{so si si}", "units", write_unit_set(itineraries, stage.units),
                                    "start", stage.start, "clocks", stage.clocks));
  }
  for (uint32_t i = 0; i < from->operands.count; i++) {
    OperandCycle operand = from->operands.items[i];
    json_array_append_new(operands, operand.bypass ? json_pack("{si ss}", "cycle", operand.cycle,
                                                               "bypass", operand.bypass)
                                                   : json_integer(operand.cycle));
  }
  return json_pack("{so si so so}", "opcodes", opcodes, "width", from->width, "stages", stages,
                   "operands", operands);
}

void itinerary_file_write(json_t *root, const Itineraries *itineraries) {
  json_t *units = json_object(), *classes = json_object();
  for (uint32_t i = 0; i < itineraries->units.count; i++) {
    FunctionalUnit unit = itineraries->units.items[i];
    json_object_set_new(units, unit.name,
                        write_unit_set(itineraries, unit.takes & ~((UnitSet)1 << i)));
  }
  for (uint32_t i = 0; i < itineraries->classes.count; i++)
    json_object_set_new(classes, itineraries->classes.items[i].name,
                        write_class(itineraries, &itineraries->classes.items[i]));
  json_object_update_new(
      root, json_pack("{si si sb so so}", "issue_width", itineraries->issue_width,
                      "cycles_per_clock", itineraries->cycles_per_clock, "store_ends_accesses",
                      itineraries->store_ends_accesses, "units", units, "classes", classes));
}
