#include "report/packets.h"

#include "report/name.h"
#include "report/schedule/json.h"

enum { INSTRUCTION_COLUMNS = 46, CLASS_COLUMNS = 13 };

// What follows a dot in the name of a unit or a class only tells variants apart.
static const char *stem(Arena *arena, const char *name) {
  return arena_string(arena, name, strcspn(name, "."));
}

static StringList unit_names(Arena *arena, const Occupant *occupant) {
  StringList names = {0};
  for (uint32_t i = 0; i < occupant->units.count; i++)
    APPEND(arena, &names, stem(arena, occupant->units.items[i]));
  return names;
}

static const char *shown_text(const Occupant *occupant) {
  return *occupant->text ? occupant->text : "(constant extender)";
}

static void print_packet(Report *report, const Packet *packet) {
  Arena *arena = report->text.arena;
  for (uint32_t i = 0; i < packet->occupants.count; i++) {
    const Occupant *occupant = &packet->occupants.items[i];
    text_print(&report->text, "  %5s  %-*s %-*s", i ? "" : arena_format(arena, "%d", packet->clock),
               INSTRUCTION_COLUMNS, report_printable(arena, shown_text(occupant)), CLASS_COLUMNS,
               report_printable(arena, stem(arena, occupant->class_of->name)));
    StringList units = unit_names(arena, occupant);
    for (uint32_t k = 0; k < units.count; k++)
      text_print(&report->text, " %s", report_printable(arena, units.items[k]));
    text_print(&report->text, "\n");
  }
}

static void print_figures(Report *report, const char *whose, const Packing *packing, bool loop) {
  text_print(&report->text, "  %-12s %u packet%s, %d modelled clock%s%s\n", whose,
             packing->packets.count, plural(packing->packets.count), packing->clocks,
             plural((uint64_t)packing->clocks), loop ? " a trip" : "");
}

static void print_region(Report *report, const PackedRegion *packed) {
  Arena *arena = report->text.arena;
  const Region *region = packed->region;
  const char *heading =
      arena_format(arena, "%s, %s %s, for %s", name_short(arena, region->function),
                   region->in_loop ? "loop" : "block", region->block, packed->machine->cpu);
  text_print(&report->text, "%s\n",
             report_styled(report, STYLE_HEADING, report_printable(arena, heading)));
  print_figures(report, packed->from_host ? "LLVM:" : "input order:", &packed->before,
                region->in_loop);
  print_figures(report, "iglp:", &packed->after, region->in_loop);
  text_print(&report->text, "  %-12s %d clock%s\n", "unit bound:", packed->bound,
             plural((uint64_t)packed->bound));
  for (uint32_t i = 0; i < packed->verdicts.count; i++)
    report_wrapped(report, 2, 4, "%s",
                   report_printable(arena, verdict_describe(arena, &packed->verdicts.items[i])));
  text_print(&report->text, "\n  clock  %-*s %-*s units\n", INSTRUCTION_COLUMNS, "instruction",
             CLASS_COLUMNS, "class");
  for (uint32_t i = 0; i < packed->after.packets.count; i++)
    print_packet(report, &packed->after.packets.items[i]);
}

static json_t *packet_json(Arena *arena, const Packet *packet) {
  json_t *instructions = json_array();
  for (uint32_t i = 0; i < packet->occupants.count; i++) {
    const Occupant *occupant = &packet->occupants.items[i];
    json_array_append_new(instructions,
                          json_pack("{si so so so}", "node", occupant->node, "text",
                                    report_json_string(arena, shown_text(occupant)), "class",
                                    report_json_string(arena, occupant->class_of->name), "units",
                                    report_json_strings(arena, unit_names(arena, occupant))));
  }
  return json_pack("{si so so}", "clock", packet->clock, "assembly",
                   report_json_string(arena, packet->assembly), "instructions", instructions);
}

static json_t *region_json(Arena *arena, const PackedRegion *packed) {
  json_t *packets = json_array();
  for (uint32_t i = 0; i < packed->after.packets.count; i++)
    json_array_append_new(packets, packet_json(arena, &packed->after.packets.items[i]));
  return json_pack("{so sb s{si si} si si si so so}", "block",
                   report_json_string(arena, packed->region->block), "whole_loop",
                   packed->region->in_loop, "before", "packets", packed->before.packets.count,
                   "clocks", packed->before.clocks, "clocks", packed->after.clocks, "matrix_clocks",
                   0, "bound", packed->bound, "verdicts",
                   schedule_json_verdicts(arena, packed->verdicts), "packets", packets);
}

static json_t *functions_json(Arena *arena, PackedList regions) {
  json_t *functions = json_array(), *loops = NULL;
  for (uint32_t i = 0; i < regions.count; i++) {
    const char *name = regions.items[i].region->function;
    if (!i || strcmp(name, regions.items[i - 1].region->function) != 0) {
      loops = json_array();
      json_array_append_new(
          functions, json_pack("{so so}", "name", report_json_string(arena, name), "loops", loops));
    }
    json_array_append_new(loops, region_json(arena, &regions.items[i]));
  }
  return functions;
}

void report_packets(Report *report, const char *input, PackedList regions) {
  Arena *arena = report->text.arena;
  if (report->format == FORMAT_JSON) {
    const char *cpu = regions.count ? regions.items[0].machine->cpu : NULL;
    report_json(report, json_pack("{so so so}", "input", report_json_string(arena, input), "cpu",
                                  report_json_string(arena, cpu), "functions",
                                  functions_json(arena, regions)));
    return;
  }
  for (uint32_t i = 0; i < regions.count; i++) {
    text_print(&report->text, "%s", i ? "\n" : "");
    print_region(report, &regions.items[i]);
  }
  if (!regions.count)
    text_print(&report->text, "%s has no loop\n", report_printable(arena, input));
}
