#include "verify/files/files.h"

void files_object(Files *files, uint32_t function, const Instruction *instruction, bool is_proved,
                  const char *format, ...) {
  if (files->objections++ >= MOST_DIFFERENCES)
    return;
  va_list arguments;
  va_start(arguments, format);
  const char *message = arena_format_list(files->arena, format, arguments);
  va_end(arguments);
  APPEND(files->arena, &files->differences,
         (Difference){function, NULL, instruction, message, is_proved});
}
