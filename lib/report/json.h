// Reports in JSON.
#ifndef IGLP_REPORT_JSON_H
#define IGLP_REPORT_JSON_H

#include "report/report.h"
#include "support/diagnostics.h"

#include <jansson.h>

// A string from any bytes, as a symbol's name may be; null for NULL.
json_t *report_json_string(Arena *arena, const char *text);

json_t *report_json_strings(Arena *arena, StringList strings);

// {"file", "line", "column"}, or null if the file is unknown.
json_t *report_json_location(Arena *arena, Location location);

// Writes {"version": 1} with the keys of `body`, which it releases.
void report_json(Report *report, json_t *body);

#endif
