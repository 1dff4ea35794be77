#include "execute/state.h"

Finding *execution_find(Execution *execution, FindingKind kind, const Instruction *instruction,
                        const Instruction *producer) {
  enum { MOST_OF_A_KIND = 20 };
  FindingList *findings = &execution->findings;
  uint32_t alike = 0;
  for (uint32_t i = 0; i < findings->count; i++) {
    const Finding *old = &findings->items[i];
    if (old->kind != kind || old->severity != SEVERITY_ERROR)
      continue;
    if (++alike == MOST_OF_A_KIND || old->instruction == instruction ||
        (producer && old->producer == producer))
      return NULL;
  }
  APPEND(execution->arena, findings,
         (Finding){kind, SEVERITY_ERROR, .instruction = instruction, .producer = producer});
  return &findings->items[findings->count - 1];
}

void execution_stop(Execution *execution, FindingKind kind, const Instruction *instruction,
                    const char *mend, const char *format, ...) {
  if (execution->is_stopped)
    return;
  va_list arguments;
  va_start(arguments, format);
  const char *message = arena_format_list(execution->arena, format, arguments);
  va_end(arguments);
  APPEND(execution->arena, &execution->findings,
         (Finding){kind, SEVERITY_ERROR, .instruction = instruction, .message = message,
                   .mend = mend});
  execution->is_stopped = true;
}
