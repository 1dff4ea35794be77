#include "driver/compiler/rival.h"

#include "schedule/search.h"

Trial rival_start_trial(Compile *compile, bool timed) {
  compile->times_loops = timed;
  return compile->calls->try_function(compile->host, compile->arena);
}

bool rival_try(Compile *compile, Rival *rival, const Footprint *ours) {
  bool timed = ours && ours->clocks;
  if (rival->tried && (!timed || !rival->footprint || rival->footprint->clocks))
    return true;
  Trial trial = rival_start_trial(compile, timed);
  *rival = (Rival){trial.end != TRIAL_UNAVAILABLE, trial.end == TRIAL_INSIDE,
                   trial_footprint(&trial, compile->subject.name)};
  return rival->tried && !rival->inside;
}

bool rival_is_quicker(const Rival *rival, const Footprint *ours) {
  uint32_t clocks = rival->footprint ? rival->footprint->clocks : 0;
  return ours && clocks && search_is_noticeable(clocks, ours->clocks);
}
