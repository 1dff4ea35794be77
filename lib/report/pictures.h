// Scenes as pictures.
#ifndef IGLP_REPORT_PICTURES_H
#define IGLP_REPORT_PICTURES_H

#include "report/report.h"
#include "report/scene.h"

// Each region's graph for Graphviz, with groups as clusters.
void report_dot(Report *report, SceneList scenes);

// One page that needs nothing else, with each region's timeline. Its source is in report/page.
void report_html(Report *report, const char *input, SceneList scenes);

#endif
