/* A fork-join pool. Workers claim task indices from one counter, under a lock. A thread with
 * nothing to do spins briefly before it sleeps on a condition variable. */
#include "base/thread_pool.h"

#include "base/memory.h"
#include "base/system.h"
#include "base/thread.h"

#include <stdatomic.h>

/* Runs come in quick succession, and waking a sleeping thread can take longer than one of them. */
#define SPIN_NS 200000

struct kerf_thread_pool {
    kerf_lock lock;
    kerf_task *task;
    void *data;
    /* Written under the lock; atomic so that they can be watched without it. */
    atomic_uint unclaimed, unfinished;
    bool stopping;
    uint32_t worker_count;
    kerf_thread workers[KERF_MAX_THREADS];
};

/* With the lock held. */
static void run_unclaimed(kerf_thread_pool *thread_pool)
{
    uint32_t left;
    while ((left = thread_pool->unclaimed) > 0) {
        thread_pool->unclaimed = left - 1;
        kerf_lock_release(&thread_pool->lock);
        thread_pool->task(thread_pool->data, left - 1);
        kerf_lock_acquire(&thread_pool->lock);
        if (--thread_pool->unfinished == 0) {
            kerf_lock_broadcast(&thread_pool->lock, KERF_WORK_DONE);
        }
    }
}

/* Lets go of the lock for a short while, or until the counter is as wanted. */
static void spin_until(kerf_thread_pool *thread_pool, const atomic_uint *counter, bool zero)
{
    kerf_lock_release(&thread_pool->lock);
    uint64_t end = kerf_now_ns() + SPIN_NS;
    while ((*counter == 0) != zero && kerf_now_ns() < end) {
        kerf_thread_yield();
    }
    kerf_lock_acquire(&thread_pool->lock);
}

static void run_worker(void *argument)
{
    kerf_thread_pool *thread_pool = argument;
    kerf_lock_acquire(&thread_pool->lock);
    while (!thread_pool->stopping) {
        run_unclaimed(thread_pool);
        spin_until(thread_pool, &thread_pool->unclaimed, false);
        while (thread_pool->unclaimed == 0 && !thread_pool->stopping) {
            kerf_lock_wait(&thread_pool->lock, KERF_HAS_WORK);
        }
    }
    kerf_lock_release(&thread_pool->lock);
}

kerf_thread_pool *kerf_thread_pool_create(const kerf_allocator *allocator, uint32_t worker_count)
{
    kerf_thread_pool *thread_pool = kerf_alloc_zeroed(allocator, sizeof *thread_pool);
    if (!thread_pool) {
        return NULL;
    }
    kerf_lock_init(&thread_pool->lock);
    while (thread_pool->worker_count < KERF_MIN(worker_count, KERF_MAX_THREADS) &&
           kerf_thread_start(&thread_pool->workers[thread_pool->worker_count], run_worker,
                             thread_pool)) {
        thread_pool->worker_count++;
    }
    return thread_pool;
}

void kerf_thread_pool_destroy(const kerf_allocator *allocator, kerf_thread_pool *thread_pool)
{
    if (!thread_pool) {
        return;
    }
    kerf_lock_acquire(&thread_pool->lock);
    KERF_ASSERT(thread_pool->unfinished == 0);
    thread_pool->stopping = true;
    kerf_lock_broadcast(&thread_pool->lock, KERF_HAS_WORK);
    kerf_lock_release(&thread_pool->lock);
    for (uint32_t i = 0; i < thread_pool->worker_count; i++) {
        kerf_thread_join(&thread_pool->workers[i]);
    }
    kerf_lock_destroy(&thread_pool->lock);
    kerf_free(allocator, thread_pool, sizeof *thread_pool);
}

void kerf_thread_pool_run(kerf_thread_pool *thread_pool, kerf_task *task, void *data,
                          uint32_t task_count)
{
    kerf_lock_acquire(&thread_pool->lock);
    KERF_ASSERT(thread_pool->unfinished == 0);
    thread_pool->task = task;
    thread_pool->data = data;
    thread_pool->unfinished = task_count;
    thread_pool->unclaimed = task_count;
    kerf_lock_broadcast(&thread_pool->lock, KERF_HAS_WORK);
    run_unclaimed(thread_pool);
    spin_until(thread_pool, &thread_pool->unfinished, true);
    while (thread_pool->unfinished > 0) {
        kerf_lock_wait(&thread_pool->lock, KERF_WORK_DONE);
    }
    kerf_lock_release(&thread_pool->lock);
}
