#include "load/trace/files/json.h"

bool trace_json_number(const JsonFile *file, const JsonPath *place, const json_t *array,
                       size_t index, int64_t least, int64_t most, int64_t *number) {
  return json_path_number(file, &(JsonPath){place, NULL, index}, json_array_get(array, index),
                          least, most, number);
}
