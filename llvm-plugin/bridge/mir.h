// Machine IR, which LLVM-C cannot read.
#ifndef IGLP_BRIDGE_MIR_H
#define IGLP_BRIDGE_MIR_H

#include "support/arena.h"

#include <llvm-c/TargetMachine.h>

typedef struct Mir Mir;

// How far the compile of a machine function has come.
typedef enum MirStage { MIR_SSA, MIR_BEFORE_ALLOCATION, MIR_ALLOCATED, MIR_STAGE_COUNT } MirStage;

// Reads the IR at the top of the text. Here and below, errors go to the context's handler, with
// `name` for the file; then `*module` is NULL.
Mir *bridge_mir_open(LLVMContextRef context, const char *name, const char *text, size_t size,
                     LLVMModuleRef *module);
void bridge_mir_close(Mir *mir);

// Reads the machine functions, and counts those at each stage. False after an error.
bool bridge_mir_read_functions(Mir *mir, LLVMModuleRef module, LLVMTargetMachineRef machine,
                               uint32_t stages[MIR_STAGE_COUNT]);

// Runs the passes from LLVM's -start-before or -start-after on. Returns the assembly, or NULL.
LLVMMemoryBufferRef bridge_mir_emit(Mir *mir, LLVMModuleRef module, LLVMTargetMachineRef machine);

#endif
