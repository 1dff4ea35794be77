#include "load/cpu.h"

#include "machine/machine.h"
#include "support/text.h"

bool cpu_check(const char *cpu, Location input, Diagnostics *diagnostics) {
  if (!cpu)
    return diagnose(diagnostics, SEVERITY_ERROR, input,
                    "the input names no processor; give one, as in --mcpu gfx942");
  if (machine_find(cpu))
    return true;
  Text known = {.arena = diagnostics->arena};
  for (uint32_t i = 0; machine_at(i); i++)
    text_print(&known, "%s%s", i ? ", " : "", machine_at(i)->cpu);
  return diagnose(
      diagnostics, SEVERITY_ERROR, input,
      "expected a processor that iglp models (%s, or hexagonv5 to hexagonv81), found '%s'",
      text_string(&known), cpu);
}
