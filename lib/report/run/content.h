// What the text and the JSON of a run share.
#ifndef IGLP_REPORT_RUN_CONTENT_H
#define IGLP_REPORT_RUN_CONTENT_H

#include "execute/run.h"

// The first store that differs.
Finding difference_as_finding(Arena *arena, const Run *run);

#endif
