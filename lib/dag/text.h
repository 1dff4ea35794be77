// The .dag text form of regions, which docs/formats.md describes.
#ifndef IGLP_DAG_TEXT_H
#define IGLP_DAG_TEXT_H

#include "dag/region.h"
#include "support/text.h"

typedef LIST(const Region *) RegionList;

// Appends the file's regions. False after an error, which points at its line and column in
// `origin`. `cpu`, unless NULL, overrides the file's; a region's is NULL if neither names one.
bool dag_text_read(Arena *arena, const char *source, size_t length, const char *origin,
                   const char *cpu, RegionList *regions, Diagnostics *diagnostics);

// Appends the region, after the version line if `text` is empty.
void dag_text_write(Text *text, const Region *region);

#endif
