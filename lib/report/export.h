// The report of `iglp export`.
#ifndef IGLP_REPORT_EXPORT_H
#define IGLP_REPORT_EXPORT_H

#include "driver/portable.h"
#include "report/report.h"

typedef enum Notation { NOTATION_HIP, NOTATION_PIPELINE } Notation;

typedef struct Export {
  const Region *region;
  int32_t clocks_before, clocks;
  PortableGroups groups; // for NOTATION_HIP
  const char *pipeline;  // for NOTATION_PIPELINE
  StringList notes;      // sentences
} Export;

typedef LIST(Export) ExportList;

// As text, the report is valid source in its notation.
void report_export(Report *report, ExportList exports, Notation notation);

#endif
