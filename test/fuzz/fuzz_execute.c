// Any assembly can be executed, under any --arg, and two runs of it store the same. The first line
// of an input is the argument's text, in a comment.
#include "fuzz.h"

#include "execute/compare.h"
#include "execute/execute.h"
#include "execute/inputs/arguments.h"
#include "execute/memory/conflicts.h"
#include "load/assembly/assembly.h"

#include <string.h>

enum { STEPS = 2000, THREADS = 96 };

static RunOutcome run_briefly(Arena *arena, const Kernel *kernel, World *world) {
  Execution *execution = kernel_start(arena, kernel, world, true);
  execute(execution, STEPS, NULL);
  return execution_outcome(execution, kernel);
}

static void run_twice(Arena *arena, const Kernel *kernel, const char *argument) {
  World *world = world_create(arena);
  world->shape[0] = THREADS;
  kernel_declare(kernel, world);
  argument_set(world, kernel->signature, argument);
  run_briefly(arena, kernel, world);
  world->learns = false;
  run_briefly(arena, kernel, world);
  RunOutcome first = run_briefly(arena, kernel, world), second = run_briefly(arena, kernel, world);
  arguments_describe(arena, world, kernel->signature);
  REQUIRE(!outcomes_compare(arena, &first, &second).words);
}

void fuzz_one(Arena *arena, const char *bytes, size_t size) {
  if (!fuzz_suits_assembler(bytes, size))
    return;
  Diagnostics diagnostics = {.arena = arena};
  const char *cpu = strstr(bytes, ".amdgcn_target") ? NULL : "gfx942";
  const Assembly *assembly = assembly_load(arena, "input", bytes, size, cpu, &diagnostics);
  const Image *image = assembly ? assembly_image(arena, assembly, &diagnostics) : NULL;
  if (!image)
    return;
  const Machine *machine = machine_find(assembly->cpu);
  Program *program = program_create(arena, image, machine->wait_encoding, assembly->wave_size);
  const char *start = bytes + strspn(bytes, "; ");
  const char *argument = arena_format(arena, "%.*s", (int)strcspn(start, "\n"), start);
  for (uint32_t i = 0; i < image->functions.count; i++) {
    Kernel kernel = kernel_find(machine, program, i);
    run_twice(arena, &kernel, argument);
    conflicts_mark(arena, machine, image->functions.items[i], 0);
  }
}
