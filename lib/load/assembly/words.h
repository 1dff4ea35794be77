// Instructions that assembly text gives by their encoding, as in `.long 0xBF8CC07F`.
#ifndef IGLP_LOAD_ASSEMBLY_WORDS_H
#define IGLP_LOAD_ASSEMBLY_WORDS_H

#include "load/assembly/listing.h"

// Replaces the numbers that control reaches by the instructions that they encode, and labels the
// targets of branches by a distance. If there are any, it assembles the text to learn the
// addresses, and gives the assembly its extents. False after an error.
bool words_decode(Listing *listing, Decoder *decoder, Assembly *assembly, Diagnostics *diagnostics);

#endif
