#include "report/run/content.h"

#include <inttypes.h>

static const char *describe_buffer(Arena *arena, const Run *run, uint32_t index) {
  const Buffer *buffer = run->world->buffers.items[index];
  const Signature *signature = run->ours.kernel->signature;
  uint32_t offset = 4 * buffer->parent_word;
  if (buffer->parent == NONE)
    return "the arguments";
  if (buffer->parent != BUFFER_OF_ARGUMENTS)
    return arena_format(arena, "the buffer named at byte %u of %s", offset,
                        describe_buffer(arena, run, buffer->parent));
  for (uint32_t i = 0; signature && i < signature->arguments.count; i++) {
    Argument argument = signature->arguments.items[i];
    if (offset - argument.offset < argument.size)
      return argument.size > 8 ? arena_format(arena, "argument %u+%u", i, offset - argument.offset)
                               : arena_format(arena, "argument %u", i);
  }
  return arena_format(arena, "argument %u", buffer->parent_word);
}

// Such as "byte 4096 of argument 2".
static const char *describe_address(Arena *arena, const Run *run, uint64_t address) {
  uint32_t buffer = world_buffer_at(run->world, address);
  if (buffer == NONE)
    return "a global variable";
  return arena_format(arena, "byte %" PRIu64 " of %s", address - world_address(buffer),
                      describe_buffer(arena, run, buffer));
}

// Bytes that are not stored are dots.
static const char *describe_value(Arena *arena, const Stored *stored) {
  if (!stored)
    return "nothing";
  char *text = arena_format(arena, "0x%08x", stored->value);
  for (uint32_t digit = 0; digit < 8; digit++)
    if (!(stored->mask >> 4 * digit & 1))
      text[9 - digit] = '.';
  return text;
}

Finding difference_as_finding(Arena *arena, const Run *run) {
  const Stored *ours = run->difference.ours, *theirs = run->difference.theirs;
  const Stored *first = ours ? ours : theirs, *second = ours ? theirs : NULL;
  const RunOutcome *opposite = ours ? &run->theirs : &run->ours;
  const char *where = opposite->kernel->program->image->path;
  if (second)
    where = arena_format(arena, "%s:%u", where, second->instruction->location.line);
  if (run->world->is_wild)
    return (Finding){
        FINDING_DIFFERENCE, SEVERITY_ERROR, .instruction = first->instruction,
        .message = arena_format(arena,
                                "what thread %u stores at %s is computed in another way than in "
                                "%s, though modest numbers give the same result",
                                first->thread, describe_address(arena, run, first->address), where),
        .mend = "if the float arithmetic is meant to differ, give --values-only"};
  return (Finding){FINDING_DIFFERENCE, SEVERITY_ERROR, .instruction = first->instruction,
                   .message = arena_format(arena, "thread %u stores %s at %s, where %s stores %s",
                                           first->thread, describe_value(arena, first),
                                           describe_address(arena, run, first->address), where,
                                           describe_value(arena, second))};
}
