// All that a workgroup finds when it starts: its arguments, and what is in the buffers that they
// point to. A word that nobody has set gets a value that suits the code's use of it.
#ifndef IGLP_EXECUTE_INPUTS_WORLD_H
#define IGLP_EXECUTE_INPUTS_WORLD_H

#include "execute/inputs/uses.h"

enum { RECORD_WORDS = 1024 }; // past these, a record repeats
#define BUFFER_BYTES (1ULL << 32)

typedef struct Setting {
  uint32_t given, given_mask; // by the user or the runtime
  uint32_t chosen;            // by the search for defaults
  uint32_t buffer;            // that it is the low word of a pointer to, or 0
  uint8_t uses;
  bool is_users, is_chosen, is_read;
  bool is_number; // the metadata says that it is no part of a pointer
} Setting;

// In a record each word has a setting of its own. The others have one for all their words.
typedef struct Buffer {
  Setting whole;
  Setting *words;
  uint32_t parent, parent_word; // where the pointer to it is
} Buffer;

enum { BUFFER_OF_ARGUMENTS, BUFFER_OF_DISPATCH };

typedef struct World {
  Arena *arena;
  LIST(Buffer *) buffers;
  uint32_t scale; // the value of what ends a loop
  uint32_t shape[3], workgroup_id[3];
  bool has_short_strides;
  bool is_wild; // its data
  bool learns;  // a word that has been read may still get further uses, and so another value
} World;

World *world_create(Arena *arena);

// The buffer that a record's word and the next point to, which this makes them do.
uint32_t world_point(World *world, uint32_t record, uint32_t word);

// Sets bytes of a record.
void world_give(World *world, uint32_t record, uint32_t offset, uint32_t size, uint64_t value);

uint64_t world_address(uint32_t buffer);

// The buffer that holds the address, or NONE.
uint32_t world_buffer_at(const World *world, uint64_t address);

// Tells of a load of `count` words from buffer `index`, before they are read.
void world_note(World *world, uint32_t index, uint32_t word, const uint8_t *uses, uint32_t count);

uint32_t world_word(const World *world, uint32_t index, uint32_t word);

typedef enum Content { CONTENT_DATA, CONTENT_INDICES, CONTENT_COUNTS, CONTENT_GIVEN } Content;

// Of a buffer that is no record.
Content world_content(const Buffer *buffer);

// Whether the search for defaults may choose the value.
bool setting_is_open(const World *world, uint32_t buffer, const Setting *setting);

// Whether a value that ends a loop is the user's, and whether one is left to the scale.
bool world_has_given_bound(const World *world);
bool world_has_open_bound(const World *world);

#endif
