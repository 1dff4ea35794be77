#include "report/schedule.h"

#include "report/pictures.h"
#include "report/schedule/json.h"
#include "report/schedule/text.h"

void report_schedule(Report *report, const ScheduleReport *schedule) {
  SceneList scenes = {0};
  FunctionResults results = {0};
  for (uint32_t i = 0; i < schedule->functions.count; i++) {
    const ScheduledFunction *function = &schedule->functions.items[i];
    for (uint32_t j = 0; j < function->scenes.count; j++)
      APPEND(report->text.arena, &scenes, function->scenes.items[j]);
    if (function->result)
      APPEND(report->text.arena, &results, function->result);
  }
  if (report->format == FORMAT_TEXT)
    schedule_text(report, schedule);
  else if (report->format == FORMAT_JSON)
    schedule_json(report, schedule);
  else
    report_picture(report, schedule->input, scenes, results);
}
