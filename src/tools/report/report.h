/* A profile as people and programs read it. docs/report.md describes each form. */
#ifndef KERF_TOOLS_REPORT_REPORT_H
#define KERF_TOOLS_REPORT_REPORT_H

#include "tools/judge/evidence.h"
#include "tools/writing/printer.h"

/* In any form but JUnit's. Failures stick to the buffer. */
void kerf_report_write(const kerf_profile *profile, kerf_print_format format, kerf_buffer *out);

/* ---- Its parts ---- */

void kerf_report_json(const kerf_profile *profile, kerf_buffer *out);
void kerf_report_page(const kerf_profile *profile, const kerf_judgement *budget, kerf_buffer *out);
void kerf_report_page_timeline(const kerf_profile *profile, kerf_json_writer *json);

/* The verdict, the budget, and who owns the time. Here and above, `budget` is the judgement on
 * the chosen stream, if there is one. */
void kerf_report_overview(const kerf_profile *profile, const kerf_judgement *budget,
                          kerf_printer *printer);
void kerf_report_details(const kerf_profile *profile, kerf_printer *printer);

enum { KERF_CAUSES_BYTES = 2048 };

/* Why the frame was long, in words. Returns `text`. */
const char *kerf_report_causes(const kerf_profile *profile, const kerf_hitch *hitch,
                               char text[KERF_CAUSES_BYTES]);

const char *kerf_report_budget_word(kerf_outcome outcome);

const char *kerf_report_owner(const char *owner);
const char *kerf_report_file_name(const kerf_profile *profile);

#endif
