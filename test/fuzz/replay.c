// Runs a fuzz target without libFuzzer: on each file named, and on seeded damage to it.
#include "fuzz.h"

#include "support/file.h"
#include "support/random.h"

#include <stdio.h>

enum { DAMAGED_COPIES = 60 };

static void replay(Arena *arena, const char *bytes, size_t size) {
  LLVMFuzzerTestOneInput((const uint8_t *)bytes, size);
  Random random = {1};
  for (int trial = 0; size && trial < DAMAGED_COPIES; trial++) {
    uint8_t *copy = COPY(arena, uint8_t, bytes, size);
    for (int change = 0; change <= trial % 3; change++) {
      uint32_t place = random_below(&random, size);
      copy[place] = trial % 2 ? random_below(&random, 256) : copy[random_below(&random, size)];
    }
    LLVMFuzzerTestOneInput(copy, trial % 8 ? size : random_below(&random, size));
  }
}

int main(int count, char **paths) {
  Arena *arena = arena_create();
  REQUIRE(arena && count > 1);
  for (int i = 1; i < count; i++) {
    fprintf(stderr, "%s\n", paths[i]);
    size_t size;
    const char *bytes = file_read(arena, paths[i], &size, &(Diagnostics){.arena = arena});
    REQUIRE(bytes);
    replay(arena, bytes, size);
  }
  arena_destroy(arena);
  return 0;
}
