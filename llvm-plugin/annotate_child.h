// Work in a copy of the process: stock LLVM's solver can crash, and keeps state between compiles.
#ifndef IGLP_LLVM_PLUGIN_ANNOTATE_CHILD_H
#define IGLP_LLVM_PLUGIN_ANNOTATE_CHILD_H

#include "support/text.h"

// Runs `work` in a child process, and gives back the bytes that it added to `answer`. Whatever else
// it changes is lost. False if it returned false, or died.
bool child_run(bool (*work)(const void *context, Text *answer), const void *context, Text *answer);

#endif
