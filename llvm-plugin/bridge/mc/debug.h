// The debug information of an object file.
#ifndef IGLP_BRIDGE_MC_DEBUG_H
#define IGLP_BRIDGE_MC_DEBUG_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Some code, and a place in the source that it came from.
typedef struct McSourceRange {
  uint32_t section; // UINT32_MAX in a linked file, where the bounds are addresses
  uint64_t begin, end;
  const char *file;
  uint32_t line, column; // line 0 stands for none
} McSourceRange;

typedef void McTakeRange(void *context, const McSourceRange *range);

// First the calls that were inlined, each before those inside it; then the rows of the line tables.
// What is damaged is left out.
void mc_read_lines(const char *bytes, size_t size, McTakeRange *take, void *context);

#ifdef __cplusplus
}
#endif

#endif
