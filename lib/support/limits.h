// The largest inputs that iglp takes, each far above real kernels.
#ifndef IGLP_SUPPORT_LIMITS_H
#define IGLP_SUPPORT_LIMITS_H

enum {
  LIMIT_FILE_BYTES = 256 * 1024 * 1024,
  LIMIT_REGION_INSTRUCTIONS = 20000, // reachability takes two bits for each pair
  LIMIT_GROUPS = 65536,
  LIMIT_PIPELINE_NESTING = 32,
};

#endif
