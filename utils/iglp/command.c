#include "command.h"

Status command_fail(Invocation *invocation, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *message = arena_format_list(invocation->arena, format, arguments);
  va_end(arguments);
  diagnose(invocation->diagnostics, SEVERITY_ERROR, (Location){.file = invocation->input.name},
           "%s", message);
  return STATUS_ERROR;
}

void command_output(Invocation *invocation, const char *path, const char *bytes, size_t size) {
  if (path)
    APPEND(invocation->arena, &invocation->outputs, (Output){path, bytes, size});
}
