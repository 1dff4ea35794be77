// Scenes as pictures.
#ifndef IGLP_REPORT_PICTURES_H
#define IGLP_REPORT_PICTURES_H

#include "report/report.h"
#include "report/scene.h"

typedef LIST(const FunctionResult *) FunctionResults;

// Each region's graph for Graphviz, with groups as clusters.
void report_dot(Report *report, SceneList scenes);

// One page that needs nothing else, with each region's timeline. Its source is in report/page.
// `results` have what is said of whole functions.
void report_html(Report *report, const char *input, SceneList scenes, FunctionResults results);

// Whichever of the two the report's format is.
static inline void report_picture(Report *report, const char *input, SceneList scenes,
                                  FunctionResults results) {
  if (report->format == FORMAT_DOT)
    report_dot(report, scenes);
  else
    report_html(report, input, scenes, results);
}

#endif
