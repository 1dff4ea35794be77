#include "load/trace/processor.h"

#include "load/trace/decode.h"
#include "load/trace/files/csv.h"
#include "support/file.h"
#include "support/text.h"

// One of each instruction set, the likeliest first.
static const char *const candidates[] = {"gfx942",  "gfx950",  "gfx90a", "gfx908",
                                         "gfx1100", "gfx1201", "gfx1250"};

// The processor that several places name, if they agree.
typedef struct Vote {
  const char *cpu;
  bool split;
} Vote;

static void cast(Arena *arena, Vote *vote, const char *text) {
  if (!starts_with(text, "gfx"))
    return;
  const char *cpu = arena_string(arena, text, 3 + strspn(text + 3, "0123456789abcdef"));
  // Generic code objects, as for gfx9-4-generic, name a family. Integrated GPUs have no model.
  if (!machine_find(cpu))
    return;
  vote->split |= vote->cpu && strcmp(vote->cpu, cpu) != 0;
  vote->cpu = cpu;
}

static const char *by_objects(Arena *arena, StringList paths) {
  Vote vote = {0};
  for (uint32_t i = 0; i < paths.count; i++)
    cast(arena, &vote, strstr(file_base_name(paths.items[i]), "gfx"));
  return vote.split ? NULL : vote.cpu;
}

// These files are only a hint, so one that cannot be read is passed over.
static const char *by_agents(Arena *arena, StringList paths, Trace *trace) {
  Vote vote = {0};
  Diagnostics ignored = {.arena = arena};
  for (uint32_t i = 0; i < paths.count; i++) {
    size_t size;
    const char *text = file_read(arena, paths.items[i], &size, &ignored);
    APPEND(arena, &trace->files, paths.items[i]);
    Csv csv;
    if (!text || !csv_open(&csv, arena, paths.items[i], text, "Name", &ignored))
      continue;
    for (uint32_t column = csv_find(&csv, "Name"); csv_next(&csv);)
      if (column < csv.fields.count)
        cast(arena, &vote, csv.fields.items[column]);
  }
  return vote.split ? NULL : vote.cpu;
}

static void by_instructions(Arena *arena, const Code *code, Trace *trace) {
  int suits[COUNT_OF(candidates)];
  size_t best = 0;
  for (size_t i = 0; i < COUNT_OF(candidates); i++) {
    suits[i] = trace_suits(arena, code, candidates[i]);
    best = suits[i] > suits[best] ? i : best;
  }
  Text others = {.arena = arena};
  for (size_t i = best + 1; i < COUNT_OF(candidates); i++)
    if (suits[i] == suits[best])
      text_print(&others, "%s%s", others.length ? " and " : "", candidates[i]);
  trace->cpu = candidates[best];
  trace->cpu_reason =
      others.length
          ? arena_format(arena, "assumed, since the instructions suit %s too; --mcpu sets it",
                         others.bytes)
          : "from its instructions";
}

static bool take(Trace *trace, const char *cpu, const char *reason) {
  trace->cpu = cpu;
  trace->cpu_reason = reason;
  return cpu != NULL;
}

void processor_find(Arena *arena, const TraceFiles *files, const Code *code, Trace *trace) {
  if (!take(trace, code->cpu, "from the kernel's metadata") &&
      !take(trace, by_objects(arena, files->objects), "from the names of the code objects") &&
      !take(trace, by_agents(arena, files->agents, trace), "from agent_info.csv"))
    by_instructions(arena, code, trace);
}
