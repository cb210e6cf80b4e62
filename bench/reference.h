/* Reads a reference's records, and refuses any that does not describe the subject's solid. */
#ifndef KERF_BENCH_REFERENCE_H
#define KERF_BENCH_REFERENCE_H

#include "subject.h"

enum { BENCH_NAME_SIZE = 128 };

typedef struct bench_answer {
    char kernel[BENCH_NAME_SIZE], mode[BENCH_NAME_SIZE];
    double p50_ns;    /* 0: not timed */
    const char *line; /* as it was printed, with no line end */
    size_t length;
} bench_answer;

typedef KERF_ARRAY(bench_answer) bench_answers;

/* On success there is at least one. They point into `text`. */
bool bench_read_answers(kerf_context *context, const bench_subject *subject, const char *text,
                        bench_answers *answers);

#endif
