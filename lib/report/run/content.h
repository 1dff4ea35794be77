// What the text and the JSON of a run share.
#ifndef IGLP_REPORT_RUN_CONTENT_H
#define IGLP_REPORT_RUN_CONTENT_H

#include "execute/run.h"

// Such as "byte 4096 of argument 2".
const char *address_describe(Arena *arena, const Run *run, uint64_t address);

// The first store that differs.
Finding difference_as_finding(Arena *arena, const Run *run);

#endif
