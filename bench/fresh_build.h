/* The mode `fresh`: a new world, every insert and one update. */
#ifndef KERF_BENCH_FRESH_BUILD_H
#define KERF_BENCH_FRESH_BUILD_H

#include "record.h"
#include "subject.h"

bool bench_time_fresh_build(kerf_context *context, bench_subject *subject, bench_record *record);

#endif
