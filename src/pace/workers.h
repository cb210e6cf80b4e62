/* The part of a job queue that runs the work. There are two first-in, first-out queues under one
 * lock. Reads run in parallel. Writes run one at a time and in order, and are taken first. */
#ifndef KERF_PACE_WORKERS_H
#define KERF_PACE_WORKERS_H

#include "base/thread.h"

#include <kerf/pace.h>

typedef enum kerf_work_state {
    KERF_WORK_FINISHED,
    KERF_WORK_QUEUED,
    KERF_WORK_RUNNING
} kerf_work_state;

typedef struct kerf_work {
    /* Under the lock. */
    kerf_work_state state;
    kerf_status status;
    struct kerf_work *previous, *next; /* in its line, while it is queued */
    /* The frame's thread sets these before it is queued. */
    kerf_status (*prepare)(void *data);
    void (*release)(void *data);
    void *data;
    bool is_write;
    /* The frame's thread's alone. */
    uint64_t key;
    uint32_t waiters;
    bool is_taken, is_delivered;
} kerf_work;

typedef struct kerf_work_queue {
    kerf_work *first, *last;
} kerf_work_queue;

typedef struct kerf_workers {
    const kerf_jobs_options *options;
    kerf_work *slots;
    kerf_lock lock;
    kerf_work_queue reads, writes;
    bool is_writing, is_stopping;
    uint32_t dispatched; /* tasks that the caller has yet to run to their end */
    uint32_t thread_count;
    kerf_thread threads[KERF_MAX_THREADS];
} kerf_workers;

void kerf_workers_begin(kerf_workers *workers, const kerf_jobs_options *options, kerf_work *slots);
/* Nothing may be queued or running. */
void kerf_workers_end(kerf_workers *workers);

/* Whether nothing runs unless kerf_workers_complete runs it. */
bool kerf_workers_are_absent(const kerf_workers *workers);

void kerf_workers_queue(kerf_workers *workers, kerf_work *work);
bool kerf_workers_have_finished(kerf_workers *workers, const kerf_work *work);

/* Work that has not begun, and is no write, is then over. True if it is over, either way. */
bool kerf_workers_cancel(kerf_workers *workers, kerf_work *work);

/* Runs it on this thread if it has not begun, and returns when it is over. */
void kerf_workers_complete(kerf_workers *workers, kerf_work *work);

#endif
