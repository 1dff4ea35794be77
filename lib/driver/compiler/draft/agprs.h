// Moves values to AGPRs, once the orders are fixed.
#ifndef IGLP_DRIVER_COMPILER_DRAFT_AGPRS_H
#define IGLP_DRIVER_COMPILER_DRAFT_AGPRS_H

#include "driver/compiler/draft/draft.h"

// Acts only if the draft, which the host has applied, crowds the VGPRs.
void agprs_relieve(const Draft *draft);

#endif
