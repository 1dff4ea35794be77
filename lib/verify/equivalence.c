#include "verify/equivalence.h"

#include "machine/gpu.h"
#include "support/names.h"
#include "verify/files/files.h"
#include "verify/rotated.h"

#include <string.h>

static bool is_chosen(const char *only, const Function *function) {
  return !only || strcmp(only, function->name) == 0;
}

static void object_to_function(Files *files, uint32_t function, const Function *lost) {
  APPEND(files->arena, &files->differences,
         (Difference){function, lost, NULL,
                      arena_format(files->arena, "%s has no such function",
                                   files->images[lost ? SIDE_NEW : SIDE_OLD]->path),
                      true});
}

// Functions pair off by name, and those of one name in their order.
static void pair_functions(Files *files, const char *only) {
  const FunctionList *old = &files->images[SIDE_OLD]->functions;
  const FunctionList *new = &files->images[SIDE_NEW]->functions;
  Names unpaired = {.arena = files->scratch};
  uint32_t *namesakes = NEW(files->scratch, uint32_t, old->count);
  files->functions = NEW(files->scratch, uint32_t, old->count);
  for (uint32_t i = old->count; i-- > 0;) {
    files->functions[i] = NONE;
    namesakes[i] = names_find(&unpaired, old->items[i]->name);
    names_set(&unpaired, old->items[i]->name, i);
  }
  for (uint32_t i = 0; i < new->count; i++) {
    uint32_t index = names_find(&unpaired, new->items[i]->name);
    if (index != NONE) {
      names_set(&unpaired, new->items[i]->name, namesakes[index]);
      files->functions[index] = i;
    } else if (is_chosen(only, new->items[i])) {
      object_to_function(files, i, NULL);
    }
  }
  for (uint32_t i = 0; i < old->count; i++)
    if (files->functions[i] == NONE && is_chosen(only, old->items[i]))
      object_to_function(files, NONE, old->items[i]);
}

// Returns whether it found no difference. The new side may be a stand-in for `changed`.
static bool run(Files *files, Comparison *comparison, const Function *changed) {
  comparison_run(comparison);
  for (uint32_t i = 0; i < comparison->differences.count; i++) {
    Difference difference = comparison->differences.items[i];
    difference.instruction = &changed->instructions.items[difference.instruction->id];
    APPEND(files->arena, &files->differences, difference);
  }
  return !comparison->differences.count;
}

static void check_added_branches(Files *files, const Comparison *whole, const Unrotation *loops) {
  const Function *changed = whole->functions[SIDE_NEW];
  for (uint32_t b = 0; b < whole->functions[SIDE_OLD]->blocks.count; b++)
    for (uint32_t head = loops->blocks[b], own = head; loops->is_rotated[b] && own <= head + 1;
         own++)
      if (!files_branches_to(files, whole->index, own, own == head ? head + 2 : own))
        files_object(files, whole->index,
                     &changed->instructions.items[changed->blocks.items[own].end - 1], false,
                     "it does not go to the start of a part of the rotated loop");
}

// For each instruction of the changed function, the one of the rolled function that it is a copy
// of, or NONE.
static const uint32_t *find_stand_ins(const Comparison *trips, const Function *rolled) {
  uint32_t count = trips->functions[SIDE_NEW]->instructions.count;
  uint32_t *places = NEW(trips->scratch, uint32_t, count);
  uint32_t *stand_ins = NEW(trips->scratch, uint32_t, count);
  memset(places, 0xFF, count * sizeof *places);
  for (uint32_t i = 0; i < rolled->instructions.count; i++)
    places[rolled->instructions.items[i].id] = i;
  for (uint32_t i = 0; i < count; i++) {
    uint32_t twin = trips->partners[SIDE_NEW][i];
    stand_ins[i] = twin == NONE ? NONE : places[comparison_at(trips, SIDE_OLD, twin)->id];
  }
  return stand_ins;
}

// An instruction of a rotated loop has two copies, and the bytes of both count.
static void check_copies(Files *files, const Comparison *whole, uint32_t index) {
  uint32_t count = whole->functions[SIDE_OLD]->instructions.count, found = files->differences.count;
  for (int in_trips = 0; in_trips <= 1 && files->differences.count == found; in_trips++) {
    uint32_t *copies = NEW(whole->scratch, uint32_t, count);
    memset(copies, 0xFF, count * sizeof *copies);
    for (uint32_t i = 0; i < whole->rotated->instructions.count; i++) {
      uint32_t own = whole->stand_in[i];
      if (own != NONE && whole->partners[SIDE_NEW][own] != NONE &&
          (comparison_at(whole, SIDE_NEW, own)->id != i) == in_trips)
        copies[whole->partners[SIDE_NEW][own]] = i;
    }
    files_check_code(files, index, copies, whole->is_renamed);
  }
}

// First that each trip does what its tail and its head do, and then that those do what the
// original's loop did.
static void compare_rotated(Files *files, Comparison *whole, const Unrotation *loops,
                            uint32_t index) {
  const Function *changed = whole->functions[SIDE_NEW];
  if (loops->obstacle) {
    files_object(files, whole->index, loops->obstacle, false, "%s", loops->reason);
    return;
  }
  check_added_branches(files, whole, loops);
  Comparison trips = *whole;
  trips.functions[SIDE_OLD] = loops->peeled;
  trips.roles[SIDE_OLD] = trips.roles[SIDE_NEW];
  trips.may_rename = false;
  trips.ignores_nops = true;
  if (!run(files, &trips, changed))
    return;
  whole->functions[SIDE_NEW] = loops->rolled;
  whole->is_rotated = loops->is_rotated;
  whole->rotated = changed;
  whole->stand_in = find_stand_ins(&trips, loops->rolled);
  if (run(files, whole, changed))
    check_copies(files, whole, index);
}

// Registers may be renamed only where the descriptor is laid out as on gfx90a.
static bool allows_renaming(const Machine *machine) {
  return gpu_figures(machine)->registers.unified;
}

static void compare_function(Files *files, const Machine *machine, uint32_t index,
                             const Unrotation *loops) {
  uint32_t indices[SIDE_COUNT] = {index, files->functions[index]};
  uint32_t found = files->differences.count;
  Comparison comparison = {.arena = files->arena,
                           .scratch = arena_scratch(files->scratch),
                           .machine = machine,
                           .index = indices[SIDE_NEW],
                           .may_rename = allows_renaming(machine)};
  for (Side side = 0; side < SIDE_COUNT; side++) {
    comparison.functions[side] = files->images[side]->functions.items[indices[side]];
    comparison.roles[side] = files->roles[side][indices[side]];
  }
  files->objections = 0;
  if (loops->rolled)
    compare_rotated(files, &comparison, loops, index);
  else if (run(files, &comparison, comparison.functions[SIDE_NEW]))
    files_check_code(files, index, comparison.partners[SIDE_OLD], comparison.is_renamed);
  if (comparison.is_renamed && files->differences.count == found)
    files_check_allotment(files, machine, index, true);
  arena_destroy(comparison.scratch);
}

// All are found first, since one function's code may name another's blocks.
static const Unrotation *find_rotations(Files *files) {
  const FunctionList *old = &files->images[SIDE_OLD]->functions;
  Unrotation *loops = NEW(files->scratch, Unrotation, old->count);
  files->blocks = NEW(files->scratch, const uint32_t *, old->count);
  for (uint32_t i = 0; i < old->count; i++) {
    uint32_t partner = files->functions[i];
    if (partner != NONE)
      loops[i] =
          unrotate(files->scratch, old->items[i], files->images[SIDE_NEW]->functions.items[partner],
                   files->roles[SIDE_NEW][partner]);
    files->blocks[i] = loops[i].blocks;
  }
  return loops;
}

DifferenceList equivalence_compare(Arena *arena, const Machine *machine, const Image *original,
                                   const Image *changed, const char *only) {
  Files files = {arena, arena_scratch(arena), .images = {original, changed}};
  pair_functions(&files, only);
  files_pair_sections(&files);
  for (Side side = 0; side < SIDE_COUNT; side++)
    files_index_code(&files, side);
  const Unrotation *loops = find_rotations(&files);
  for (uint32_t i = 0; i < original->functions.count; i++)
    if (files.functions[i] != NONE && is_chosen(only, original->functions.items[i]))
      compare_function(&files, machine, i, &loops[i]);
    else if (files.functions[i] != NONE && allows_renaming(machine))
      files_check_allotment(&files, machine, i, false);
  // Where the code differs, so would every address in it.
  files.objections = 0;
  if (!files.differences.count)
    files_check_data(&files);
  if (!files.differences.count && !only)
    files_check_symbols(&files);
  arena_destroy(files.scratch);
  return files.differences;
}
