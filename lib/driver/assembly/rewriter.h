// A function of an assembly file while its regions are rewritten, and the steps that change it.
#ifndef IGLP_DRIVER_ASSEMBLY_REWRITER_H
#define IGLP_DRIVER_ASSEMBLY_REWRITER_H

#include "driver/assembly/waits.h"
#include "driver/driver.h"

typedef struct Rewrite {
  FunctionResult result;
  EditScript script;
  const RegionResult *unrotated; // the result's regions, were the script to lose its peels
  // In the input, outside the regions that were rewritten: the errors of `check`, and the breaches
  // of any rule that the writer keeps.
  uint32_t faults_left, breaches_left;
} Rewrite;

// Where a block starts, unless it follows the one above it directly.
typedef struct Anchor {
  bool is_fixed;
  uint8_t offset;
} Anchor;

typedef struct Rewriter {
  Arena *arena, *scratch;
  const Request *request;
  Diagnostics *diagnostics;
  const Assembly *assembly;
  const Function *original;
  Function input;   // with its pins
  Function current; // a rewritten block is appended to its instructions
  uint8_t *sizes;   // by id
  Anchor *anchors;  // by block
  Surroundings surroundings;
  const Padder *padder;
  Gates gates;
  bool has_flat;
  const Word *untranslated;
  Flow flow;
  Model *estimate, *at_best;
  const Opcode *fence;
  const Bound **bounds;     // of each block, then of each loop; NULL until needed
  Outstanding *outstanding; // of each block, and within one, as far as it has been visited
  uint32_t visited;
  // At each instruction: how many errors `check` finds, and how many breaches of any rule that the
  // writer keeps. Only the former call for new code.
  uint8_t *faults, *breaches;
  Rewrite rewrite;
} Rewriter;

Anchor *rewriter_find_anchors(Arena *arena, const Function *placed);

// Fills in what follows from the input's code, and makes that the current code.
void rewriter_survey(Rewriter *rewriter, Launch launch);

// The span's region, with its edges. The spans of a block must come in their order.
Stripped rewriter_region(Rewriter *rewriter, const Span *span);

// Puts the region into the current code in its new order, with the padding that it and the code
// below it need. Returns NULL, or why that cannot be done.
const char *rewriter_install(Rewriter *rewriter, const Span *span, const Stripped *stripped,
                             const uint32_t *order, InstructionList *code);

// The clocks of the code as it is written.
int32_t rewriter_measure(Rewriter *rewriter, const Span *span, const Region *region);
// The same on the whole CU, however long the trip is, of the original or the current code.
int32_t rewriter_measure_on_cu(Rewriter *rewriter, const Function *function, uint32_t block,
                               bool in_loop);

// The bound that `analyze` gives the input. All regions of a loop, or of another block, share it.
const Bound *rewriter_bound(Rewriter *rewriter, uint32_t b, bool in_loop);

#endif
