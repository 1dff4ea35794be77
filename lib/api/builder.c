// A builder writes one line of .dag text a call, so that built and written regions are checked and
// completed by the same code.
#include "api/context.h"

#include "dag/text.h"

#include <inttypes.h>

struct iglp_builder {
  iglp_context *context;
  const char *cpu;
  bool loop, exhausted;
  Text text;
  uint32_t node_count;
  uint32_t line_count, refused_line; // the first with a line break in it, or 0
};

typedef struct Creation {
  iglp_builder start;
  iglp_builder *builder;
} Creation;

static void create(void *opaque) {
  Creation *creation = opaque;
  iglp_builder *start = &creation->start;
  Arena *arena = start->text.arena = arena_scratch(start->context->arena);
  start->cpu =
      start->cpu ? arena_string(start->context->arena, start->cpu, strlen(start->cpu)) : NULL;
  text_print(&start->text, "iglp-dag 1");
  creation->builder = COPY(arena, iglp_builder, start, 1);
}

iglp_builder *iglp_builder_create(iglp_context *context, const char *cpu, bool loop) {
  Creation creation = {.start = {.context = context, .cpu = cpu, .loop = loop, .line_count = 1}};
  arena_guard(context->arena, create, &creation);
  return creation.builder;
}

typedef struct Printing {
  Text *text;
  const char *format;
  va_list *arguments;
} Printing;

static void print_guarded(void *opaque) {
  const Printing *printing = opaque;
  text_print(printing->text, "%s",
             arena_format_list(printing->text->arena, printing->format, *printing->arguments));
}

// A format that starts with a line break starts the line of a new call.
PRINTF_LIKE(2) static void print(iglp_builder *builder, const char *format, ...) {
  if (!builder || builder->exhausted)
    return;
  builder->line_count += *format == '\n';
  size_t start = builder->text.length + (*format == '\n');
  va_list arguments;
  va_start(arguments, format);
  builder->exhausted = !arena_guard(builder->text.arena, print_guarded,
                                    &(Printing){&builder->text, format, &arguments});
  va_end(arguments);
  if (!builder->exhausted && !builder->refused_line && strchr(builder->text.bytes + start, '\n'))
    builder->refused_line = builder->line_count;
}

static void print_operands(iglp_builder *builder, const iglp_operand *operands, uint32_t first,
                           uint32_t end) {
  for (uint32_t i = first; i < end; i++) {
    iglp_operand operand = operands[i];
    print(builder, "%s", i > first ? ", " : " ");
    if (operand.kind == IGLP_IMMEDIATE)
      print(builder, "%" PRId64, operand.value);
    else
      print(builder, "%%%" PRIu64 ":%c%u", (uint64_t)operand.value,
            "vas?"[MINIMUM((uint32_t)operand.kind, 3)], operand.width);
  }
}

uint32_t iglp_builder_instruction(iglp_builder *builder, const char *opcode,
                                  const iglp_operand *operands, uint32_t operand_count,
                                  uint32_t result_count) {
  if (!builder)
    return 0;
  result_count = MINIMUM(result_count, operand_count);
  print(builder, "\n%u:", builder->node_count);
  print_operands(builder, operands, 0, result_count);
  print(builder, "%s \"%s\"", result_count ? " =" : "", opcode);
  print_operands(builder, operands, result_count, operand_count);
  return builder->node_count++;
}

void iglp_builder_edge(iglp_builder *builder, uint32_t from, uint32_t to) {
  print(builder, "\n.edge %u %u", from, to);
}

void iglp_builder_sched_barrier(iglp_builder *builder, uint32_t mask) {
  print(builder, "\nsched_barrier %u", mask);
}

void iglp_builder_sched_group_barrier(iglp_builder *builder, uint32_t mask, int32_t size,
                                      int32_t sync_id) {
  print(builder, "\nsched_group_barrier %u, %d, %d", mask, size, sync_id);
}

void iglp_builder_iglp_opt(iglp_builder *builder, uint32_t strategy) {
  print(builder, "\niglp_opt %u", strategy);
}

void iglp_builder_directive(iglp_builder *builder, const char *line) {
  print(builder, "\n.%s", line + (*line == '.'));
}

typedef struct Finishing {
  iglp_builder *builder;
  const iglp_region **region;
} Finishing;

static void finish(iglp_context *context, void *arguments) {
  const Finishing *finishing = arguments;
  const iglp_builder *builder = finishing->builder;
  Location location = {"<builder>", builder->refused_line, 0};
  if (builder->refused_line) {
    diagnose(&context->diagnostics, SEVERITY_ERROR, location, "expected one line, found several");
    return;
  }
  const iglp_region *const *regions =
      api_read(context, builder->text.bytes, builder->text.length, location.file, builder->cpu);
  if (regions && regions[0] && !regions[1])
    *finishing->region = regions[0];
  else if (regions)
    diagnose(&context->diagnostics, SEVERITY_ERROR, location, "expected one region, found %s",
             regions[0] ? "several" : "no instruction");
}

iglp_status iglp_builder_finish(iglp_builder *builder, const iglp_region **region) {
  *region = NULL;
  if (!builder)
    return IGLP_OUT_OF_MEMORY;
  if (builder->loop)
    print(builder, "\n.loop");
  iglp_status status = builder->exhausted
                           ? IGLP_OUT_OF_MEMORY
                           : api_run(builder->context, finish, &(Finishing){builder, region});
  arena_destroy(builder->text.arena);
  return status;
}
