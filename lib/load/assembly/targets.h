// Finds where encoded instructions lead, from their bytes and places.
#ifndef IGLP_LOAD_ASSEMBLY_TARGETS_H
#define IGLP_LOAD_ASSEMBLY_TARGETS_H

#include "load/assembly/listing.h"
#include "program/image.h"

// A listing and its assembled form, whose slots are the listing's entries.
typedef struct Placed {
  Arena *arena; // for the names of labels
  Listing *listing;
  Image *image;
} Placed;

// Gives the image a slot for each entry that has an extent.
void placed_fill(const Placed *placed, ExtentList extents);

// The entry that starts at the address, or NONE.
uint32_t placed_entry_at(const Placed *placed, Address address);

// Returns the new label.
uint32_t placed_add_label(const Placed *placed, Address address, bool is_stored);

// Labels the targets of the branches, calls and s_getpc_b64 that count bytes and name no label.
void placed_label_targets(const Placed *placed);

#endif
