// Rotates a loop of assembly text, and renames its short-lived values, once `auto` has ordered it.
#ifndef IGLP_DRIVER_ASSEMBLY_LOOPS_ROTATE_H
#define IGLP_DRIVER_ASSEMBLY_LOOPS_ROTATE_H

#include "driver/assembly/rewriter.h"

// Whether the span is all of such a loop but its branch, and the request leaves it to us.
bool rotate_suits(const Rewriter *rewriter, const Origin *origins, const Span *span);

// `result` is that of the span's region, `stripped`. If the loop gains enough, this adds to the
// script, and changes the result and the current code.
void rotate_span(Rewriter *rewriter, const Span *span, const Stripped *stripped,
                 RegionResult *result, EditScript *script);

#endif
