// An order as group barriers for stock LLVM. Its solver gives the groups of a class their members
// in input order, so the groups can only say how the classes interleave.
#ifndef IGLP_DRIVER_PORTABLE_H
#define IGLP_DRIVER_PORTABLE_H

#include "driver/region.h"

// The classes that are usually worth their groups.
#define PORTABLE_CLASSES                                                                           \
  (CLASS_MFMA | CLASS_TRANS | CLASS_DS_READ | CLASS_DS_WRITE | CLASS_VMEM_READ | CLASS_VMEM_WRITE)

typedef struct PortableGroup {
  uint32_t mask, size;
} PortableGroup;

typedef LIST(PortableGroup) PortableGroups;

// Where the hints will stand, and what they speak of.
typedef struct Scope {
  uint32_t classes; // some of PORTABLE_CLASSES and CLASS_VALU
  uint32_t end;     // how many nodes are above the hints
} Scope;

// The groups that ask for `order`, earliest first.
PortableGroups portable_groups(Arena *arena, const Region *region, const uint32_t *order,
                               Scope scope);

// Whether no dependence runs against the groups, when they are filled in input order.
bool portable_holds(Arena *arena, const Region *region, PortableGroups groups, Scope scope);

// What `auto` makes of the region if the classes in `kept.classes` keep their input order. Masked
// barriers apply; other hints do not.
RegionResult portable_schedule(Arena *arena, const Region *region, const Machine *machine,
                               Scope kept, Diagnostics *diagnostics);

#endif
