// The instructions that their place in the text holds.
#include "support/text.h"
#include "driver/assembly/pins/pinner.h"
#include "program/outline.h"

// Spelling an instruction out makes it safe to pass an assignment.
static bool is_assignment(const char *text, const Piece *piece) {
  if (piece_is(text, piece, ".set") || piece_is(text, piece, ".equ") ||
      piece_is(text, piece, ".equiv"))
    return true;
  const char *name = text + piece->begin, *after = name + strcspn(name, " \t=\n");
  return after[strspn(after, " \t")] == '=';
}

// An assignment that takes the place of its own line, as `here = .` does, is a label.
static bool names_place(const char *text, const Piece *piece) {
  static const char *const before = " \t,=(+-*", *const after = " \t\r\n;,=)+-*/";
  for (uint32_t i = piece->begin; i < piece->end; i++)
    if (text[i] == '.' && (i == piece->begin || strchr(before, text[i - 1])) &&
        strchr(after, text[i + 1]))
      return true;
  return false;
}

// The first directive that is not understood between two statements, or NULL.
static const char *find_directive(Arena *arena, const char *file, uint32_t begin, uint32_t end) {
  const char *text = arena_format(arena, "%.*s\n", (int)(end - begin), file + begin);
  Piece unclosed = {0};
  Outline outline = outline_scan(arena, text, 0, (uint32_t)strlen(text), &unclosed);
  for (const Piece *piece = outline.items; piece < outline.items + outline.count; piece++)
    if (piece->kind == PIECE_STATEMENT && (!is_assignment(text, piece) || names_place(text, piece)))
      return arena_string(arena, text + piece->begin, strcspn(text + piece->begin, " \t\r\n"));
  return NULL;
}

static void pin_below_directive(Pinner *pinner, const char *text, const Origin *origins,
                                uint32_t index) {
  const Origin *above = &origins[index - 1], *own = &origins[index];
  if (above->directives_above == own->directives_above || above->end >= own->begin)
    return;
  const char *name = find_directive(pinner->scratch, text, above->end, own->begin);
  if (name)
    pinner_explain(pinner, index,
                   arena_format(pinner->scratch, "nothing may cross the '%s' above it", name));
}

void pins_find_text(Pinner *pinner, const char *text, const Origin *origins) {
  const Function *function = pinner->function;
  for (uint32_t i = 0; i < function->instructions.count; i++) {
    if (origins[i].encoded)
      pinner_explain(pinner, i,
                     "it is written as data; assemble the file, and schedule the object");
    else if (origins[i].irreplaceable)
      pinner_explain(pinner, i, "its statement makes more than instructions");
    else if (origins[i].conditional)
      pinner_explain(pinner, i, "it is assembled under a condition");
    if (i != function->blocks.items[pinner->blocks[i]].first)
      pin_below_directive(pinner, text, origins, i);
    uint32_t last = linkage_last_relative(function, i);
    if (last != NONE) {
      pinner_explain(pinner, i,
                     "offsets count the bytes from it, so the code up to them stays too");
      pinner_pin(pinner, i, last + 1, i);
    }
  }
}
