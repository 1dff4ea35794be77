#include "driver/driver.h"

static Proposal *propose(Arena *arena, const Request *request, const Backend *backend, void *self) {
  Proposal *proposal = NEW(arena, Proposal, 1);
  *proposal = (Proposal){.arena = arena, .request = request, .diagnostics.arena = arena};
  backend->gather(self, proposal);
  for (uint32_t i = 0; i < proposal->tasks.count; i++) {
    Task task = proposal->tasks.items[i];
    RegionResult result =
        region_schedule_briefed(arena, task.region, request, task.brief, &proposal->diagnostics);
    APPEND(arena, &proposal->results, result);
    if (backend->adopt)
      backend->adopt(self, proposal, i);
  }
  backend->write_script(self, proposal);
  return proposal;
}

RegionResultList driver_run(Arena *arena, const Request *request, const Backend *backend,
                            void *self, Diagnostics *diagnostics) {
  Proposal *proposal = NULL, *former = NULL;
  Ruling ruling = {.decision = DECISION_RETRY};
  while (ruling.decision == DECISION_RETRY || ruling.decision == DECISION_GO_BACK) {
    if (ruling.decision == DECISION_GO_BACK && former) {
      proposal = former;
    } else {
      former = proposal;
      proposal = propose(arena, request, backend, self);
    }
    ruling = backend->verify(self, proposal);
  }
  for (uint32_t i = 0; i < proposal->diagnostics.list.count; i++) {
    const Diagnostic *said = &proposal->diagnostics.list.items[i];
    diagnose(diagnostics, said->severity, said->location, "%s", said->message);
  }
  if (ruling.decision == DECISION_COMMIT) {
    backend->commit(self, proposal);
    return proposal->results;
  }
  for (uint32_t i = 0; i < proposal->results.count; i++)
    region_roll_back(arena, &proposal->results.items[i], ruling.outcome, ruling.reason);
  backend->roll_back(self, proposal, ruling.reason);
  return proposal->results;
}

Replacement replacement_in_order(Arena *arena, const Span *span, const Region *region,
                                 const uint32_t *order) {
  Replacement replacement = {span->first, span->end, {0}};
  for (uint32_t i = 0; i < region->count; i++)
    APPEND(arena, &replacement.code, region->instructions[order[i]]);
  return replacement;
}
