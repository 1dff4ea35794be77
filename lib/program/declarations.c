#include "program/declarations.h"

#include <ctype.h>
#include <string.h>

typedef enum Part { IN_NOTHING, IN_DESCRIPTOR, IN_COMMENTS, IN_METADATA } Part;

static const struct {
  const char *key;
  Part part;
  Quantity quantity;
} fields[] = {
    {".amdhsa_next_free_vgpr", IN_DESCRIPTOR, QUANTITY_TOTAL},
    {".amdhsa_accum_offset", IN_DESCRIPTOR, QUANTITY_FIRST_AGPR},
    {"; NumVgprs:", IN_COMMENTS, QUANTITY_VGPRS},
    {"; NumAgprs:", IN_COMMENTS, QUANTITY_AGPRS},
    {"; TotalNumVgprs:", IN_COMMENTS, QUANTITY_TOTAL},
    {"; NumVGPRsForWavesPerEU:", IN_COMMENTS, QUANTITY_TOTAL},
    {"; VGPRBlocks:", IN_COMMENTS, QUANTITY_TOTAL_CODE},
    {"; AccumOffset:", IN_COMMENTS, QUANTITY_FIRST_AGPR},
    {"; COMPUTE_PGM_RSRC3_GFX90A:ACCUM_OFFSET:", IN_COMMENTS, QUANTITY_FIRST_AGPR_CODE},
    {".vgpr_count:", IN_METADATA, QUANTITY_TOTAL},
    {".agpr_count:", IN_METADATA, QUANTITY_AGPRS},
};

typedef struct Scanner {
  Arena *arena;
  const char *text, *kernel;
  const char *at, *end; // the rest of the line
  Part part;
  DeclarationList found, entry; // the latter are of one kernel's metadata, which may be another's
  uint32_t entry_column, in_descriptor, own_entries;
  bool has_metadata, entry_is_own, entry_is_odd, is_odd;
} Scanner;

static void skip_blanks(Scanner *scanner) {
  while (scanner->at < scanner->end && isspace((unsigned char)*scanner->at))
    scanner->at++;
}

static bool take(Scanner *scanner, const char *word) {
  size_t length = strlen(word);
  if ((size_t)(scanner->end - scanner->at) < length || memcmp(scanner->at, word, length) != 0)
    return false;
  scanner->at += length;
  return true;
}

static bool line_is_over(Scanner *scanner) {
  skip_blanks(scanner);
  return scanner->at == scanner->end || take(scanner, ";") || take(scanner, "//") ||
         take(scanner, "#");
}

static bool take_kernel(Scanner *scanner) {
  skip_blanks(scanner);
  if (!take(scanner, "'"))
    take(scanner, "\"");
  return take(scanner, scanner->kernel);
}

static bool take_number(Scanner *scanner, Quantity quantity, DeclarationList *list) {
  enum { MOST_DIGITS = 4 };
  skip_blanks(scanner);
  const char *first = scanner->at;
  uint32_t value = 0;
  while (scanner->at < scanner->end && scanner->at - first < MOST_DIGITS &&
         isdigit((unsigned char)*scanner->at))
    value = 10 * value + (uint32_t)(*scanner->at++ - '0');
  APPEND(scanner->arena, list,
         (Declaration){(uint32_t)(first - scanner->text), (uint32_t)(scanner->at - scanner->text),
                       value, quantity});
  // A leading 0 makes it octal.
  return scanner->at > first && (*first != '0' || scanner->at == first + 1) &&
         line_is_over(scanner);
}

static void close_entry(Scanner *scanner) {
  for (uint32_t i = 0; scanner->entry_is_own && i < scanner->entry.count; i++)
    APPEND(scanner->arena, &scanner->found, scanner->entry.items[i]);
  scanner->own_entries += scanner->entry_is_own;
  scanner->is_odd |= scanner->entry_is_own && scanner->entry_is_odd;
  scanner->entry.count = 0;
  scanner->entry_is_own = scanner->entry_is_odd = false;
}

// The first item of a list in the metadata's kernels is a kernel, as are all in its column.
static void scan_metadata(Scanner *scanner, uint32_t column) {
  if (take(scanner, "- ")) {
    scanner->entry_column = scanner->entry_column == NONE ? column : scanner->entry_column;
    if (column == scanner->entry_column)
      close_entry(scanner);
    skip_blanks(scanner);
  }
  if (take(scanner, ".symbol:"))
    scanner->entry_is_own = take_kernel(scanner) && take(scanner, ".kd");
}

static void scan_assignment(Scanner *scanner) {
  if (!take_kernel(scanner))
    return;
  bool of_vgprs = take(scanner, ".num_vgpr,");
  if (of_vgprs || take(scanner, ".num_agpr,"))
    scanner->is_odd |=
        !take_number(scanner, of_vgprs ? QUANTITY_VGPRS : QUANTITY_AGPRS, &scanner->found);
}

static void scan_line(Scanner *scanner) {
  const char *start = scanner->at;
  skip_blanks(scanner);
  if (take(scanner, ".amdhsa_kernel"))
    scanner->part = take_kernel(scanner) && line_is_over(scanner) ? IN_DESCRIPTOR : IN_NOTHING;
  else if (take(scanner, ".end_amdhsa_kernel"))
    scanner->part = scanner->part == IN_DESCRIPTOR ? IN_COMMENTS : IN_NOTHING;
  else if (take(scanner, ".amdgpu_metadata"))
    scanner->has_metadata = true;
  else if (take(scanner, "amdhsa.kernels:"))
    scanner->part = IN_METADATA;
  else if (take(scanner, ".end_amdgpu_metadata") || take(scanner, ".type\t"))
    scanner->part = IN_NOTHING;
  else if (take(scanner, ".set"))
    scan_assignment(scanner);
  else if (scanner->part == IN_METADATA)
    scan_metadata(scanner, (uint32_t)(scanner->at - start));
  for (size_t i = 0; scanner->part != IN_NOTHING && i < COUNT_OF(fields); i++) {
    if (fields[i].part != scanner->part || !take(scanner, fields[i].key))
      continue;
    if (scanner->part == IN_METADATA)
      scanner->entry_is_odd |= !take_number(scanner, fields[i].quantity, &scanner->entry);
    else
      scanner->is_odd |= !take_number(scanner, fields[i].quantity, &scanner->found);
    scanner->in_descriptor += scanner->part == IN_DESCRIPTOR;
  }
}

DeclarationList declarations_find(Arena *arena, const Assembly *assembly, const char *kernel) {
  Scanner scanner = {arena, assembly->text, kernel, .entry_column = NONE};
  const char *end = assembly->text + assembly->length;
  for (const char *line = assembly->text, *newline; line < end;
       line = newline ? newline + 1 : end) {
    newline = memchr(line, '\n', (size_t)(end - line));
    scanner.at = line;
    scanner.end = newline ? newline : end;
    scan_line(&scanner);
  }
  close_entry(&scanner);
  bool is_complete = scanner.in_descriptor == 2 && scanner.own_entries == scanner.has_metadata &&
                     !assembly->included.count;
  return is_complete && !scanner.is_odd ? scanner.found : (DeclarationList){0};
}

void declarations_raise(DeclarationList declarations, uint32_t vgprs, uint32_t agprs) {
  uint32_t first_agpr = (vgprs + 3) / 4 * 4;
  for (uint32_t i = 0; i < declarations.count; i++)
    if (declarations.items[i].quantity == QUANTITY_FIRST_AGPR)
      first_agpr = MAXIMUM(first_agpr, declarations.items[i].value);
  uint32_t total = agprs ? first_agpr + agprs : vgprs;
  const uint32_t needed[] = {[QUANTITY_VGPRS] = vgprs,
                             [QUANTITY_AGPRS] = agprs,
                             [QUANTITY_TOTAL] = total,
                             [QUANTITY_FIRST_AGPR] = first_agpr,
                             [QUANTITY_TOTAL_CODE] = (total - 1) / 8,
                             [QUANTITY_FIRST_AGPR_CODE] = first_agpr / 4 - 1};
  for (Declaration *next = declarations.items; next < declarations.items + declarations.count;
       next++)
    next->value = MAXIMUM(next->value, needed[next->quantity]);
}
