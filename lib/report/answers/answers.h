// The parts of `analyze`'s reports that speak in the author's terms.
#ifndef IGLP_REPORT_ANSWERS_ANSWERS_H
#define IGLP_REPORT_ANSWERS_ANSWERS_H

#include "analysis/answers/advice.h"
#include "analysis/answers/costs.h"
#include "report/json.h"

// Each prints nothing where there is nothing to say.
void answers_print_kinds(Report *report, const Costs *costs);
void answers_print_lines(Report *report, LineCosts lines);
void answers_print_spills(Report *report, LineCosts lines);
void answers_print_advice(Report *report, const Advice *advice);

json_t *answers_json_kinds(const Costs *costs);
json_t *answers_json_lines(Arena *arena, LineCosts lines);
json_t *answers_json_advice(Arena *arena, const Advice *advice);

#endif
