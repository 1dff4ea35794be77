#include "load/trace/files/json.h"

#include <inttypes.h>

bool trace_json_number(const JsonFile *file, const JsonPath *place, const json_t *array,
                       size_t index, int64_t least, int64_t most, int64_t *number) {
  const json_t *value = json_array_get(array, index);
  *number = json_integer_value(value);
  if (json_is_integer(value) && *number >= least && *number <= most)
    return true;
  return json_path_refuse(file, &(JsonPath){place, NULL, index},
                          arena_format(file->diagnostics->arena,
                                       "a whole number from %" PRId64 " to %" PRId64, least, most),
                          value);
}
