/* A parallel for loop. It spreads the jobs of a list over a world's threads, and stops early when a
 * budget is spent. */
#ifndef KERF_CSG_WORLD_PARALLEL_H
#define KERF_CSG_WORLD_PARALLEL_H

#include "base/thread_pool.h"
#include "csg/world/budget.h"

/* The thread number that a job gets when the calling thread runs it alone. */
enum { KERF_CALLING_THREAD = 0 };

typedef struct kerf_scheduler {
    const kerf_allocator *allocator;
    kerf_threads threads;          /* `count` is at least 1 */
    kerf_thread_pool *thread_pool; /* Kerf's own threads, started when they are first needed */
} kerf_scheduler;

/* Does one job. No two jobs run at once with the same `thread`, so that can select scratch memory.
 * Returns how many patches it worked on, or KERF_NONE if memory ran out. */
typedef uint32_t kerf_loop_body(void *context, uint32_t thread, uint32_t index);

typedef struct kerf_loop {
    kerf_loop_body *body;
    void *context;
    uint32_t count;
    uint32_t fewest_to_share; /* fewer jobs than this are done sooner than a thread wakes */
    kerf_work_budget *budget; /* may be NULL */
} kerf_loop;

/* Does the jobs from `*done` on, and moves that past those that it did. False if one failed. */
bool kerf_parallel_for(kerf_scheduler *scheduler, kerf_loop loop, uint32_t *done);

#endif
