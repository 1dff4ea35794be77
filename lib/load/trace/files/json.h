// What the readers of a trace's JSON files share.
#ifndef IGLP_LOAD_TRACE_FILES_JSON_H
#define IGLP_LOAD_TRACE_FILES_JSON_H

#include "machine/targets/json_path.h"

// Element `index` of the array at `place`. False after an error.
bool trace_json_number(const JsonFile *file, const JsonPath *place, const json_t *array,
                       size_t index, int64_t least, int64_t most, int64_t *number);

#endif
