// Under `auto`, frees the registers of the values that only wait through a matrix loop.
#ifndef IGLP_DRIVER_COMPILER_SINK_H
#define IGLP_DRIVER_COMPILER_SINK_H

#include "driver/compiler/rival.h"

// Changes the host's function if a trial shows that to do no harm, and the result is then the
// rival. Returns false inside a trial, which is to change nothing more.
bool sink_waiting_values(Compile *compile, Rival *rival);

#endif
