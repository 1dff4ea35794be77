// Whether one compiler's kernel can be launched as another's.
#ifndef IGLP_CHOOSE_INTERFACE_H
#define IGLP_CHOOSE_INTERFACE_H

#include "choose/parts.h"

// NULL if the guest's kernel of that name has the target, the arguments and the modes of the
// host's, and asks no more of the runtime. Otherwise what differs.
const char *interface_difference(const Parts *host, const Parts *guest, const char *name);

#endif
