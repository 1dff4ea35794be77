// .dag text as a command's input.
#ifndef IGLP_TOOL_DAG_INPUT_H
#define IGLP_TOOL_DAG_INPUT_H

#include "command.h"
#include "dag/text.h"

// The regions that --function leaves in. Empty after an error, as when there is none.
RegionList command_load_regions(Invocation *invocation);

#endif
