// What `schedule` and `analyze` do for a machine with itineraries.
#ifndef IGLP_TOOL_PACKETS_H
#define IGLP_TOOL_PACKETS_H

#include "command.h"
#include "dag/text.h"
#include "driver/pack.h"

// Whether the regions of a .dag file are for such a machine, as far as the first one tells.
bool packets_suit(Invocation *invocation, RegionList regions);

// Packs the loops of `module` or, if that is NULL, the regions, and fills in the report. Returns an
// empty list after an error.
PackedList packets_report(Invocation *invocation, Module *module, RegionList regions, bool reorder);

#endif
