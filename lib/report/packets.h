// The report on regions of a machine with itineraries, as text or JSON.
#ifndef IGLP_REPORT_PACKETS_H
#define IGLP_REPORT_PACKETS_H

#include "driver/pack.h"
#include "report/report.h"

void report_packets(Report *report, const char *input, PackedList regions);

#endif
