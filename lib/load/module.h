// LLVM IR, bitcode or machine IR: read, verified, and given its target.
#ifndef IGLP_LOAD_MODULE_H
#define IGLP_LOAD_MODULE_H

#include "llvm-plugin/bridge/mir.h"
#include "load/input.h"

typedef struct Module {
  Arena *arena;
  const Input *input;
  Diagnostics *diagnostics;
  const char *cpu;
  LLVMContextRef context;
  LLVMModuleRef code;
  LLVMTargetMachineRef target;
  Mir *mir; // NULL for IR
} Module;

static inline bool module_reads(InputKind kind) {
  return kind == INPUT_IR || kind == INPUT_BITCODE || kind == INPUT_MIR;
}

// `cpu` may be NULL if the input names its processor. NULL after an error.
Module *module_load(Arena *arena, const Input *input, const char *cpu, Diagnostics *diagnostics);
void module_dispose(Module *module);

// An LLVMDiagnosticHandler, for a Module: adds LLVM's errors and warnings to its diagnostics.
void module_relay(LLVMDiagnosticInfoRef diagnostic, void *module);

// The function with a body after `function`, or the first if that is NULL.
LLVMValueRef module_next_function(const Module *module, LLVMValueRef function);

const char *module_function_name(const Module *module, LLVMValueRef function);

// String attributes. NULL stands for one that the function lacks.
const char *module_attribute(const Module *module, LLVMValueRef function, const char *name);
void module_set_attribute(const Module *module, LLVMValueRef function, const char *name,
                          const char *value);

#endif
