/* What a capture says of the run as a whole. docs/captures.md lists the keys. */
#ifndef KERF_ANALYSIS_RECORD_FACTS_H
#define KERF_ANALYSIS_RECORD_FACTS_H

#include "analysis/record/recorder.h"
#include "analysis/record/writer.h"

void kerf_state_start(kerf_writer *writer, const kerf_record_plan *plan);
void kerf_state_outcome(kerf_writer *writer, const kerf_record_report *report);

#endif
