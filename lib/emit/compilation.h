// A module compiled to assembly in this process. The program must be linked with the passes.
#ifndef IGLP_EMIT_COMPILATION_H
#define IGLP_EMIT_COMPILATION_H

#include "driver/region.h"
#include "load/module.h"
#include "load/resources.h"

typedef struct CompiledFunction {
  const char *name;
  const FunctionResult *result; // NULL if iglp had nothing to do in it
  const Resources *resources;   // NULL unless it is a kernel
} CompiledFunction;

typedef struct Compilation {
  // What is asked.
  Options options;
  const char *function; // the one that the options and results are for; NULL for all
  bool stock;           // leave it to LLVM, hints included
  bool unexplained;     // nobody reads the results' notes and clocks, which take time to find

  // What comes of it.
  const char *assembly;
  size_t size;
  LIST(CompiledFunction) functions; // those asked for, in the order of the input
  LIST(Arena *) arenas;             // in which the results live
} Compilation;

// Compiles as `llc -O3` with the plugin does, and uses the module up. False after an error.
bool compilation_run(Compilation *compilation, Module *module);
void compilation_dispose(Compilation *compilation);

#endif
