#include "load/assembly/assembler.h"

#include "load/assembly/source.h"

typedef struct Taker {
  Arena *arena;
  Diagnostics *diagnostics;
  Assembled made;
} Taker;

// Loading has already reported the warnings.
static void take_error(void *context, const McMessage *message) {
  if (message->is_error)
    source_report(((Taker *)context)->diagnostics, message);
}

static void take_object(void *context, const char *bytes, size_t size, const McExtent *extents,
                        size_t count) {
  Taker *taker = context;
  taker->made.object = COPY(taker->arena, char, bytes, size);
  taker->made.size = size;
  for (size_t i = 0; i < count; i++)
    APPEND(taker->arena, &taker->made.extents,
           (Extent){extents[i].section, extents[i].size, extents[i].offset});
}

Assembled assembler_run(Arena *arena, const Assembly *assembly, Diagnostics *diagnostics) {
  Arena *scratch = arena_scratch(arena);
  Assembly copy = *assembly;
  Taker taker = {.arena = arena, .diagnostics = diagnostics};
  Source source = {0};
  if (source_open(&source, scratch, scratch, &copy, assembly->target_id, diagnostics)) {
    McListener listener = {.context = &taker, .message = take_error};
    mc_assemble(source.decoder.target, &source.for_llvm, &listener, take_object);
    decoder_close(&source.decoder);
  }
  arena_destroy(scratch);
  return taker.made;
}
