#include "pace/workers.h"

#include "base/memory.h"

#include <kerf/meter.h>

/* ---- With the lock taken ---- */

static kerf_work_queue *queue_of(kerf_workers *workers, const kerf_work *work)
{
    return work->is_write ? &workers->writes : &workers->reads;
}

static void dequeue(kerf_workers *workers, kerf_work *work)
{
    kerf_work_queue *queue = queue_of(workers, work);
    *(work->previous ? &work->previous->next : &queue->first) = work->next;
    *(work->next ? &work->next->previous : &queue->last) = work->previous;
}

static void run(kerf_workers *workers, kerf_work *work, bool wakes)
{
    KERF_ASSERT(work->state == KERF_WORK_QUEUED);
    KERF_ASSERT(!(work->is_write && workers->is_writing));
    dequeue(workers, work);
    work->state = KERF_WORK_RUNNING;
    workers->is_writing |= work->is_write;
    kerf_lock_release(&workers->lock);
    KERF_ZONE_BEGIN_AS("jobs", "jobs.prepare");
    kerf_status status = work->prepare(work->data);
    KERF_ZONE_END();
    kerf_lock_acquire(&workers->lock);
    work->status = status;
    work->state = KERF_WORK_FINISHED;
    workers->is_writing &= !work->is_write;
    kerf_lock_broadcast(&workers->lock, KERF_WORK_DONE);
    if (wakes && workers->options->wake) {
        kerf_lock_release(&workers->lock);
        workers->options->wake(workers->options->user);
        kerf_lock_acquire(&workers->lock);
    }
}

static kerf_work *next_write(const kerf_workers *workers)
{
    return workers->is_writing ? NULL : workers->writes.first;
}

/* ---- The workers ---- */

static void work_until_stopped(void *data)
{
    kerf_workers *workers = data;
    kerf_meter_name_thread("jobs");
    kerf_lock_acquire(&workers->lock);
    while (!workers->is_stopping) {
        kerf_work *work = next_write(workers) ? next_write(workers) : workers->reads.first;
        if (work) {
            run(workers, work, true);
        } else {
            kerf_lock_wait(&workers->lock, KERF_HAS_WORK);
        }
    }
    kerf_lock_release(&workers->lock);
}

/* By now the slot may hold other work, which is then run a little early. */
static void run_dispatched(void *data, uint32_t slot)
{
    kerf_workers *workers = data;
    kerf_work *work = &workers->slots[slot];
    kerf_lock_acquire(&workers->lock);
    if (work->state == KERF_WORK_QUEUED && !work->is_write) {
        run(workers, work, true);
    } else {
        while (next_write(workers)) {
            run(workers, next_write(workers), true);
        }
    }
    workers->dispatched--;
    kerf_lock_broadcast(&workers->lock, KERF_WORK_DONE);
    kerf_lock_release(&workers->lock);
}

/* ---- The frame's thread ---- */

void kerf_workers_begin(kerf_workers *workers, const kerf_jobs_options *options, kerf_work *slots)
{
    *workers = (kerf_workers){.options = options, .slots = slots};
    kerf_lock_init(&workers->lock);
    uint32_t wanted = options->dispatch ? 0 : KERF_MIN(options->threads, KERF_MAX_THREADS);
    while (
        workers->thread_count < wanted &&
        kerf_thread_start(&workers->threads[workers->thread_count], work_until_stopped, workers)) {
        workers->thread_count++;
    }
}

void kerf_workers_end(kerf_workers *workers)
{
    kerf_lock_acquire(&workers->lock);
    KERF_ASSERT(!workers->reads.first && !workers->writes.first);
    workers->is_stopping = true;
    kerf_lock_broadcast(&workers->lock, KERF_HAS_WORK);
    while (workers->dispatched > 0) {
        kerf_lock_wait(&workers->lock, KERF_WORK_DONE);
    }
    kerf_lock_release(&workers->lock);
    for (uint32_t i = 0; i < workers->thread_count; i++) {
        kerf_thread_join(&workers->threads[i]);
    }
    kerf_lock_destroy(&workers->lock);
}

bool kerf_workers_are_absent(const kerf_workers *workers)
{
    return workers->thread_count == 0 && !workers->options->dispatch;
}

void kerf_workers_queue(kerf_workers *workers, kerf_work *work)
{
    const kerf_jobs_options *options = workers->options;
    kerf_work_queue *queue = queue_of(workers, work);
    kerf_lock_acquire(&workers->lock);
    KERF_ASSERT(work->state == KERF_WORK_FINISHED);
    work->state = KERF_WORK_QUEUED;
    work->status = KERF_OK;
    work->previous = queue->last;
    work->next = NULL;
    *(queue->last ? &queue->last->next : &queue->first) = work;
    queue->last = work;
    workers->dispatched += options->dispatch != NULL;
    kerf_lock_broadcast(&workers->lock, KERF_HAS_WORK);
    kerf_lock_release(&workers->lock);
    if (options->dispatch) {
        options->dispatch(options->user, run_dispatched, workers,
                          (uint32_t)(work - workers->slots));
    }
}

bool kerf_workers_have_finished(kerf_workers *workers, const kerf_work *work)
{
    kerf_lock_acquire(&workers->lock);
    bool is_finished = work->state == KERF_WORK_FINISHED;
    kerf_lock_release(&workers->lock);
    return is_finished;
}

bool kerf_workers_cancel(kerf_workers *workers, kerf_work *work)
{
    kerf_lock_acquire(&workers->lock);
    if (work->state == KERF_WORK_QUEUED && !work->is_write) {
        dequeue(workers, work);
        work->state = KERF_WORK_FINISHED;
    }
    bool is_finished = work->state == KERF_WORK_FINISHED;
    kerf_lock_release(&workers->lock);
    return is_finished;
}

void kerf_workers_complete(kerf_workers *workers, kerf_work *work)
{
    kerf_lock_acquire(&workers->lock);
    while (work->state != KERF_WORK_FINISHED) {
        kerf_work *next = work->is_write ? next_write(workers) : work;
        if (work->state == KERF_WORK_QUEUED && next) {
            run(workers, next, false);
        } else {
            kerf_lock_wait(&workers->lock, KERF_WORK_DONE);
        }
    }
    kerf_lock_release(&workers->lock);
}
