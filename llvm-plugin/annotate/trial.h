// Measurement compiles of one function. Each has a process of its own, and leaves the IR as it is.
#ifndef IGLP_LLVM_PLUGIN_ANNOTATE_TRIAL_H
#define IGLP_LLVM_PLUGIN_ANNOTATE_TRIAL_H

#include "driver/portable.h"
#include "load/resources.h"
#include "sites.h"

typedef struct Annotated {
  Arena *arena;
  LLVMValueRef function;
  const char *name, *cpu;
  SiteList sites;
} Annotated;

// How many ways of stating a region's order are tried.
enum { FORM_COUNT = 5 };

// One group barrier of one form. A site's groups are neighbours, earliest first.
typedef struct SiteGroup {
  uint32_t site, form;
  PortableGroup group;
} SiteGroup;

typedef LIST(SiteGroup) SiteGroupList;

// The groups for each site that the user has not ordered. False if the compile failed.
bool trial_propose(const Annotated *annotated, SiteGroupList *proposals);

// A function's final assembly, as stock LLVM makes it.
typedef struct Measurement {
  int32_t spills; // instructions, reloads included
  int32_t waves;
  int32_t resources[RESOURCE_COUNT]; // all 0 unless it is a kernel
  uint32_t loop_count;
  int32_t clocks[]; // for a SIMD, of each loop that has matrix instructions
} Measurement;

// NULL if the compile failed.
const Measurement *trial_measure(const Annotated *annotated, SiteGroupList added);

void site_groups_apply(const Annotated *annotated, SiteGroupList proposals);

#endif
