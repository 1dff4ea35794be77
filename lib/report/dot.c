#include "report/pictures.h"

#include "dag/reach.h"
#include "isa/print.h"
#include "report/name.h"

enum { LONGEST_LABEL = 120 };

static const char *const kind_colours[KIND_COUNT] = {
    [KIND_NONE] = "white",     [KIND_SCALAR] = "#e5e8ed",
    [KIND_VECTOR] = "#e0d8f5", [KIND_TRANSCENDENTAL] = "#f5d8f0",
    [KIND_MATRIX] = "#cfe0f7", [KIND_LDS] = "#c8eee7",
    [KIND_GLOBAL] = "#dcefc8", [KIND_SCALAR_MEMORY] = "#d3d8e0",
    [KIND_OTHER] = "#f1f3f7"};

// Graphviz reads escapes and entities even in a quoted label.
static const char *escaped(Arena *arena, const char *words) {
  Text text = {.arena = arena};
  const char *cut = strlen(words) > LONGEST_LABEL ? "..." : "";
  for (const char *c =
           report_printable(arena, arena_format(arena, "%.*s%s", LONGEST_LABEL, words, cut));
       *c; c++)
    text_print(&text, *c == '&' ? "%camp;" : *c == '"' || *c == '\\' ? "\\%c" : "%c", *c);
  return text_string(&text);
}

static void draw_node(Text *text, const Scene *scene, uint32_t index, uint32_t node) {
  const Instruction *instruction = &scene->region->instructions[node];
  const Location *source = instruction->source;
  text_print(text, "    r%un%u [label=\"%u: %s%s%s\", fillcolor=\"%s\"];\n", index, node, node,
             escaped(text->arena, instruction_describe(text->arena, instruction)),
             source ? "\\n" : "",
             source ? escaped(text->arena, location_brief(text->arena, *source)) : "",
             kind_colours[instruction->opcode->kind]);
}

// Clusters cannot overlap, so a node of several pipelines is drawn in the first one's group.
static void draw_groups(Text *text, const Scene *scene, uint32_t index) {
  const uint32_t *homes = scene_node_groups(text->arena, scene);
  for (uint32_t number = 0; number < scene_group_count(scene); number++) {
    IndexList members = scene->result->solution.members[number];
    if (!members.count)
      continue;
    const Group *group = &scene->result->plan->groups.items[number];
    text_print(text,
               "    subgraph cluster_r%ug%u { label=\"group %u: %s, sync id %d\"; labeljust=l; "
               "style=rounded; "
               "color=\"#d62f3a\";",
               index, number, number, mask_describe(text->arena, group->mask), group->sync_id);
    for (uint32_t i = 0; i < members.count; i++)
      if (homes[members.items[i]] == number)
        text_print(text, " r%un%u;", index, members.items[i]);
    text_print(text, " }\n");
  }
}

static void draw_edge(Text *text, uint32_t index, Edge edge, const char *style) {
  text_print(text, "    r%un%u -> r%un%u%s;\n", index, edge.from, index, edge.to, style);
}

// An edge that carries no value and follows from others would only hide them.
static void draw_dependences(Text *text, const Dag *dag, uint32_t index) {
  Arena *scratch = arena_scratch(text->arena);
  Reach reach = reach_create(scratch, dag);
  uint32_t *drawn_from = NEW(scratch, uint32_t, dag->count);
  for (uint32_t node = 0; node < dag->count; node++) {
    Neighbours next = dag->successors[node];
    Word *implied = bitset_create(scratch, dag->count);
    for (uint32_t i = 0; i < next.count; i++) {
      Edge edge = next.edges[i];
      bitset_unite(implied, reach_descendants(&reach, edge.to), bitset_words(dag->count));
      if (edge.kind == EDGE_DATA && drawn_from[edge.to] != node + 1) {
        drawn_from[edge.to] = node + 1;
        draw_edge(text, index, edge, "");
      }
    }
    for (uint32_t i = 0; i < next.count; i++) {
      Edge edge = next.edges[i];
      if (drawn_from[edge.to] != node + 1 && !bitset_has(implied, edge.to))
        draw_edge(text, index, edge, " [style=dotted]");
      drawn_from[edge.to] = node + 1;
    }
  }
  arena_destroy(scratch);
}

static void draw_scene(Text *text, const Scene *scene, uint32_t index) {
  Arena *arena = text->arena;
  text_print(text, "  subgraph cluster_r%u {\n    label=\"%s\\n%s\"; color=\"#8b95a5\";\n", index,
             escaped(arena, name_short(arena, scene->region->function)),
             escaped(arena, scene_heading(arena, scene)));
  for (uint32_t node = 0; node < scene->region->count; node++)
    draw_node(text, scene, index, node);
  draw_groups(text, scene, index);
  draw_dependences(text, &scene->region->dag, index);
  EdgeList added = scene_added_edges(arena, scene);
  for (uint32_t i = 0; i < added.count; i++)
    draw_edge(text, index, added.items[i], " [style=dashed, color=\"#d62f3a\"]");
  text_print(text, "  }\n");
}

void report_dot(Report *report, SceneList scenes) {
  // The limits on the layout's passes keep a few hundred nodes to seconds.
  text_print(
      &report->text,
      "digraph iglp {\n"
      "  graph [fontname=\"sans-serif\", fontsize=11, newrank=true, nslimit=2, mclimit=0.2,\n"
      "         label=\"solid: a value   dotted: an order   dashed red: added by iglp\"];\n"
      "  node [shape=box, style=filled, fontname=\"monospace\", fontsize=10, height=0.25];\n"
      "  edge [color=\"#4b5563\", arrowsize=0.7];\n");
  for (uint32_t i = 0; i < scenes.count; i++)
    draw_scene(&report->text, &scenes.items[i], i);
  text_print(&report->text, "}\n");
}
