// The one path from a request to changed code: propose, verify, then commit or roll back.
//
// A back end owns the code. The compiler's takes a whole function down this path at once, since
// only the whole can be allocated. The one for assembly takes one region after another.
#ifndef IGLP_DRIVER_DRIVER_H
#define IGLP_DRIVER_DRIVER_H

#include "driver/function.h"
#include "driver/region.h"
#include "program/edit.h"

typedef struct Task {
  const Span *span;
  Region *region;
  Brief brief;
} Task;

typedef struct Proposal {
  Arena *arena;
  const Request *request;
  LIST(Task) tasks;
  RegionResultList results; // one for each task
  EditScript script;
  Diagnostics diagnostics; // these count only if it is the last proposal
} Proposal;

typedef enum Decision {
  DECISION_COMMIT,
  DECISION_RETRY,
  DECISION_GO_BACK, // to the proposal before the last retry, which is verified again
  DECISION_ROLL_BACK
} Decision;

typedef struct Ruling {
  Decision decision;
  // For a roll-back: what becomes of the regions, and why.
  RegionOutcome outcome;
  const char *reason;
} Ruling;

// Each function gets the back end's own state as `self`.
typedef struct Backend {
  // Adds the tasks. After a retry it must ask for something else.
  void (*gather)(void *self, Proposal *proposal);
  // Shows the later tasks the order that task `index` got. May be NULL.
  void (*adopt)(void *self, const Proposal *proposal, uint32_t index);
  // Turns the regions' orders into the script, with whatever else they need to become code.
  void (*write_script)(void *self, Proposal *proposal);
  Ruling (*verify)(void *self, const Proposal *proposal);
  void (*commit)(void *self, Proposal *proposal);
  // The results already say that they are rolled back.
  void (*roll_back)(void *self, Proposal *proposal, const char *reason);
} Backend;

// Returns a result for each task of the last proposal.
RegionResultList driver_run(Arena *arena, const Request *request, const Backend *backend,
                            void *self, Diagnostics *diagnostics);

// The span with its region's instructions in `order`.
Replacement replacement_in_order(Arena *arena, const Span *span, const Region *region,
                                 const uint32_t *order);

#endif
