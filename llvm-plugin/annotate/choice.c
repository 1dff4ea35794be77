#include "choice.h"

#include <string.h>

// Stock LLVM's time grows with the cube of a pipeline's members or faster, in the trials and in
// every later build. Work is counted in that unit; a compile is charged for its other passes too.
enum { MOST_MEMBERS = 512, LARGEST_TRIALS = 4, COMPILE_MEMBERS = 160 };

static uint64_t cube(uint64_t number) { return number * number * number; }

const char *chooser_start(Chooser *chooser, const Annotated *annotated) {
  *chooser = (Chooser){.annotated = annotated, .work_left = LARGEST_TRIALS * cube(MOST_MEMBERS)};
  if (!trial_propose(annotated, &chooser->proposals))
    return "the trial compile failed";
  chooser->standing = trial_measure(annotated, (SiteGroupList){0});
  return chooser->standing ? NULL : "stock LLVM failed on the function as it stands";
}

static SiteGroupList select_form(const Chooser *chooser, uint32_t loop, uint32_t form) {
  SiteGroupList selected = {0};
  for (uint32_t i = 0; i < chooser->proposals.count; i++) {
    SiteGroup proposal = chooser->proposals.items[i];
    if (proposal.form != form || chooser->annotated->sites.items[proposal.site].loop != loop)
      continue;
    proposal.form = 0; // so that equal forms compare equal
    APPEND(chooser->annotated->arena, &selected, proposal);
  }
  return selected;
}

static bool repeats_earlier(const SiteGroupList *forms, uint32_t form) {
  for (uint32_t i = 0; i < form; i++)
    if (forms[i].count == forms[form].count &&
        memcmp(forms[i].items, forms[form].items, forms[i].count * sizeof(SiteGroup)) == 0)
      return true;
  return false;
}

// NULL, having charged for the trial, or why it is not made.
static const char *charge(Chooser *chooser, SiteGroupList proposals) {
  uint64_t work = cube(COMPILE_MEMBERS);
  uint32_t members = 0;
  for (uint32_t i = 0; i < proposals.count; i++) {
    members += proposals.items[i].group.size;
    if (i + 1 < proposals.count && proposals.items[i + 1].site == proposals.items[i].site)
      continue;
    if (members > MOST_MEMBERS)
      return arena_format(chooser->annotated->arena,
                          "stock LLVM would be slow on groups of %u instructions; the limit is %d",
                          members, MOST_MEMBERS);
    work += cube(members);
    members = 0;
  }
  if (work > chooser->work_left)
    return "the function has used up its trial compiles";
  chooser->work_left -= work;
  return NULL;
}

static long long total_clocks(const Measurement *trial) {
  long long total = 0;
  for (uint32_t i = 0; i < trial->loop_count; i++)
    total += trial->clocks[i];
  return total;
}

// NULL if `after` is faster than `before`, and worse in nothing.
static const char *objection(Arena *arena, const Measurement *before, const Measurement *after) {
  static const Resource spilling[] = {RESOURCE_SCRATCH_BYTES, RESOURCE_SPILLED_VGPRS,
                                      RESOURCE_SPILLED_SGPRS};
  if (!after)
    return "stock LLVM failed on the groups";
  bool spills = after->spills > before->spills;
  for (size_t i = 0; i < COUNT_OF(spilling); i++)
    spills |= after->resources[spilling[i]] > before->resources[spilling[i]];
  if (spills)
    return "with groups, stock LLVM would spill more";
  if (after->waves < before->waves)
    return arena_format(arena, "with groups, occupancy would fall from %d to %d waves",
                        before->waves, after->waves);
  if (after->loop_count != before->loop_count)
    return "with groups, stock LLVM would make other loops";
  for (uint32_t i = 0; i < after->loop_count; i++)
    if (after->clocks[i] > before->clocks[i])
      return arena_format(arena,
                          "with groups, a trip would rise from %d to %d modelled clocks for a SIMD",
                          before->clocks[i], after->clocks[i]);
  return total_clocks(after) < total_clocks(before) ? NULL : "groups would gain nothing";
}

bool chooser_annotate(Chooser *chooser, uint32_t loop, const char **explanation) {
  Arena *arena = chooser->annotated->arena;
  const Measurement *best = chooser->standing;
  SiteGroupList forms[FORM_COUNT], chosen = {0};
  const char *first_reason = NULL;
  for (uint32_t form = 0; form < FORM_COUNT; form++) {
    forms[form] = select_form(chooser, loop, form);
    if (!forms[form].count || repeats_earlier(forms, form))
      continue;
    const char *reason = charge(chooser, forms[form]);
    const Measurement *trial = reason ? NULL : trial_measure(chooser->annotated, forms[form]);
    reason = reason ? reason : objection(arena, chooser->standing, trial);
    first_reason = first_reason ? first_reason : reason;
    if (!reason && total_clocks(trial) < total_clocks(best)) {
      best = trial;
      chosen = forms[form];
    }
  }
  if (!chosen.count) {
    *explanation = first_reason ? first_reason : "it has nothing to interleave";
    return false;
  }
  site_groups_apply(chooser->annotated, chosen);
  *explanation = arena_format(arena,
                              "%u group barriers take the function's matrix loops from %lld to "
                              "%lld modelled clocks for a SIMD",
                              chosen.count, total_clocks(chooser->standing), total_clocks(best));
  chooser->standing = best;
  return true;
}
