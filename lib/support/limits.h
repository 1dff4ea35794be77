// The largest inputs that iglp takes, each far above real kernels.
#ifndef IGLP_SUPPORT_LIMITS_H
#define IGLP_SUPPORT_LIMITS_H

enum {
  LIMIT_FILE_BYTES = 256 * 1024 * 1024,
  LIMIT_REGION_INSTRUCTIONS = 20000, // reachability takes two bits for each pair
  LIMIT_DAG_FILE_LINES = 4000000,
  LIMIT_DAG_FILE_REGIONS = 4096,
  LIMIT_DAG_OPCODES = 4096,  // different ones, in a region
  LIMIT_DAG_CELLS = 1 << 20, // 32-bit parts of virtual registers, in a region
  LIMIT_DAG_OPERANDS = 1024, // of an instruction
  LIMIT_BUNDLE_PARTS = 8,
  LIMIT_ASSEMBLY_INSTRUCTIONS = 8 * 1000 * 1000,
  LIMIT_ASSEMBLY_REPEATS = 1000 * 1000, // of all .rept directives together
  LIMIT_ASSEMBLY_INCLUDES = 1000,
  LIMIT_ASSEMBLY_FILL_BYTES = 64 * 1024 * 1024, // of .fill, .space, .org and alignment together
  // What expansion may make. A large file may make more: see McLimits.
  LIMIT_ASSEMBLY_MACRO_CALLS = 100 * 1000,
  LIMIT_ASSEMBLY_EXPANDED_INSTRUCTIONS = 100 * 1000, // beside one for each repetition
  LIMIT_ASSEMBLY_EXPANDED_BYTES = 8 * 1024 * 1024,
  LIMIT_ASSEMBLY_GROWTH = 8,
  LIMIT_ASSEMBLY_SYMBOL_TERMS = 1000 * 1000, // in one value, with its symbols written out
  LIMIT_INDIRECT_EDGES = 1000 * 1000,        // indirect branches times their targets, in a function
  LIMIT_FOLLOWED_INSTRUCTIONS = 200 * 1000,  // of callees, over all the calls of a function
  LIMIT_WAVES = 64,                          // on a CU
  LIMIT_TRACE_FILES = 100 * 1000,            // in one folder
  LIMIT_TRACE_ROWS = 2 * 1000 * 1000,        // of a dispatch's code; also of its loops together
  LIMIT_TRACE_RECORDS = 100 * 1000 * 1000,   // of a dispatch's wave files
  LIMIT_TRACE_LOOPS = 4096,
  LIMIT_TRACE_LISTED = 20000,        // instructions of a path that a report lists one by one
  LIMIT_RUN_STEPS = 2 * 1000 * 1000, // instructions of all the waves of a workgroup
  LIMIT_RUN_STORED_WORDS = 2 * 1024 * 1024,
  LIMIT_RUN_THREADS = 1024,
  LIMIT_RUN_SCRATCH_BYTES = 256 * 1024, // of a lane
  LIMIT_GROUPS = 65536,
  LIMIT_PIPELINE_NESTING = 32,
  LIMIT_PIPELINE_NAMES = 256, // different selectors; also labels, sync ids and parts of a spread
};

#endif
