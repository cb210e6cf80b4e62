/* Spreads a list of jobs over a world's threads, within a budget. */
#ifndef KERF_CSG_JOBS_H
#define KERF_CSG_JOBS_H

#include "csg/world.h"

/* What one call may still do. All zero: no limit. */
typedef struct kerf_allowance {
    uint32_t patches;
    uint64_t deadline_ns;
    atomic_uint spent; /* patches routed or stitched */
} kerf_allowance;

/* Never before something has been spent, so that every call makes progress. */
bool kerf_allowance_is_spent(const kerf_allowance *allowance);

/* Returns how many patches it worked on, or KERF_NONE if memory ran out. */
typedef uint32_t kerf_job_function(kerf_worker *worker, uint32_t index);

typedef struct kerf_jobs {
    kerf_job_function *function;
    uint32_t count;
    uint32_t fewest_to_share;  /* fewer than this are done sooner than a thread wakes */
    kerf_allowance *allowance; /* may be NULL */
} kerf_jobs;

/* Does the jobs from `*done` on, and moves that past those that it did. False if one failed. */
bool kerf_run_jobs(kerf_world *world, kerf_jobs jobs, uint32_t *done);

#endif
