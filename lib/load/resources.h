// What each kernel uses of the GPU, from the summaries in LLVM's assembly output.
#ifndef IGLP_LOAD_RESOURCES_H
#define IGLP_LOAD_RESOURCES_H

#include "support/arena.h"

typedef enum Resource {
  RESOURCE_VGPRS,
  RESOURCE_AGPRS,
  RESOURCE_SGPRS,
  RESOURCE_SPILLED_VGPRS,
  RESOURCE_SPILLED_SGPRS,
  RESOURCE_SCRATCH_BYTES,
  RESOURCE_WAVES, // on a SIMD
  RESOURCE_COUNT
} Resource;

typedef struct Resources {
  const char *function;
  int32_t of[RESOURCE_COUNT]; // -1 where only the linker will know
} Resources;

typedef LIST(Resources) ResourcesList;

ResourcesList resources_read(Arena *arena, const char *assembly);

// Such as "scratch_bytes".
const char *resource_name(Resource resource);

#endif
