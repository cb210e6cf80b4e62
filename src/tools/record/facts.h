/* What a capture says of the run as a whole. docs/captures.md lists the keys. */
#ifndef KERF_TOOLS_RECORD_FACTS_H
#define KERF_TOOLS_RECORD_FACTS_H

#include "tools/record/recorder.h"
#include "tools/record/writer.h"

void kerf_write_start_facts(kerf_capture_writer *writer, const kerf_record_plan *plan);
void kerf_write_outcome_facts(kerf_capture_writer *writer, const kerf_record_report *report);

#endif
