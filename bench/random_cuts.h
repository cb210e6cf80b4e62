/* A game's destruction: turned boxes cut from random points of the surface, and never removed. */
#ifndef KERF_BENCH_RANDOM_CUTS_H
#define KERF_BENCH_RANDOM_CUTS_H

#include "record.h"
#include "subject.h"

bool bench_time_random_cuts(kerf_context *context, bench_subject *subject, bench_record *record);

#endif
