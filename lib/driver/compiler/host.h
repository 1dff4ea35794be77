// What a compiler does for iglp. It states facts and applies results, and decides nothing.
#ifndef IGLP_DRIVER_COMPILER_HOST_H
#define IGLP_DRIVER_COMPILER_HOST_H

#include "dag/dag.h"
#include "driver/compiler/trial.h"
#include "program/edit.h"
#include "support/bitset.h"

typedef struct Host Host;

// Ids and registers are those of the latest snapshot.
typedef struct HostCalls {
  // The function as it stands, without its predecessors and loops.
  Function *(*snapshot)(Host *host, Arena *arena, WaitEncoding encoding);
  // Erases the snapshot's hints, so that the compiler's own solver never sees them.
  void (*erase_hints)(Host *host);
  // Remembers each instruction's id, and gives it back for a later snapshot; NONE for a new one.
  void (*remember_ids)(Host *host);
  uint32_t *(*recall_ids)(Host *host, Arena *arena);
  // The compiler's dependences and alias facts, for one region in the order of `ids`.
  void (*dependences)(Host *host, Arena *arena, const uint32_t *ids, uint32_t count,
                      EdgeList *edges, BitMatrix *disjoint);
  void (*apply)(Host *host, const EditScript *script);
  // Asks the allocator to start each register at this VGPR, where it is not NONE.
  void (*suggest_vgprs)(Host *host, const uint32_t *first_vgprs);
  // Changes one of the function's attributes, which the allocator reads, until they are restored.
  void (*set_attribute)(Host *host, const char *name, const char *value);
  void (*restore_attributes)(Host *host);
  // Takes apart the bundles of accesses that the compiler made for its last scheduler.
  void (*split_clusters)(Host *host);
  // Starts a trial of the function as it stands.
  Trial (*try_function)(Host *host, Arena *arena);
  // The instructions in assembly text, each with its line; NULL if it does not assemble.
  const FunctionList *(*assemble)(Host *host, Arena *arena, const char *text);
  // Each lane's address for an LDS access of the first wave, if each argument is `made_up`. False
  // if it depends on loaded data.
  bool (*lane_addresses)(Host *host, uint32_t id, uint32_t made_up, uint64_t *addresses);
} HostCalls;

#endif
