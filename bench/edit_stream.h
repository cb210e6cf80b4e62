/* The modes `edits` and `destruction`: a scenario's own edits, with the mesh made whole after each.
 */
#ifndef KERF_BENCH_EDIT_STREAM_H
#define KERF_BENCH_EDIT_STREAM_H

#include "record.h"
#include "subject.h"

/* The subject is a scenario that has edits. They stay in its world. */
bool bench_time_edit_stream(kerf_context *context, bench_subject *subject, bench_record *record);

/* The same, with the fragments and the loose parts too. */
bool bench_time_destruction(kerf_context *context, bench_subject *subject, bench_record *record);

#endif
