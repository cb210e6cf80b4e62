#include "base/crew.h"

#include "base/memory.h"
#include "base/system.h"
#include "base/thread.h"

#include <stdatomic.h>

/* Runs come in quick succession, and waking a sleeping thread can take longer than one of them. */
#define SPIN_NS 200000

struct kerf_crew {
    kerf_lock lock;
    kerf_task *task;
    void *data;
    /* Written under the lock; atomic so that they can be watched without it. */
    atomic_uint unclaimed, unfinished;
    bool stopping;
    uint32_t helper_count;
    kerf_thread helpers[KERF_MAX_THREADS];
};

/* With the lock held. */
static void run_unclaimed(kerf_crew *crew)
{
    uint32_t left;
    while ((left = crew->unclaimed) > 0) {
        crew->unclaimed = left - 1;
        kerf_lock_leave(&crew->lock);
        crew->task(crew->data, left - 1);
        kerf_lock_take(&crew->lock);
        if (--crew->unfinished == 0) {
            kerf_lock_wake(&crew->lock, KERF_WORK_DONE);
        }
    }
}

/* Lets go of the lock for a short while, or until the counter is as wanted. */
static void spin_until(kerf_crew *crew, const atomic_uint *counter, bool zero)
{
    kerf_lock_leave(&crew->lock);
    uint64_t end = kerf_now_ns() + SPIN_NS;
    while ((*counter == 0) != zero && kerf_now_ns() < end) {
        kerf_thread_yield();
    }
    kerf_lock_take(&crew->lock);
}

static void help(void *argument)
{
    kerf_crew *crew = argument;
    kerf_lock_take(&crew->lock);
    while (!crew->stopping) {
        run_unclaimed(crew);
        spin_until(crew, &crew->unclaimed, false);
        while (crew->unclaimed == 0 && !crew->stopping) {
            kerf_lock_wait(&crew->lock, KERF_HAS_WORK);
        }
    }
    kerf_lock_leave(&crew->lock);
}

kerf_crew *kerf_crew_create(const kerf_allocator *allocator, uint32_t helper_count)
{
    kerf_crew *crew = kerf_alloc_zeroed(allocator, sizeof *crew);
    if (!crew) {
        return NULL;
    }
    kerf_lock_begin(&crew->lock);
    while (crew->helper_count < KERF_MIN(helper_count, KERF_MAX_THREADS) &&
           kerf_thread_start(&crew->helpers[crew->helper_count], help, crew)) {
        crew->helper_count++;
    }
    return crew;
}

void kerf_crew_destroy(const kerf_allocator *allocator, kerf_crew *crew)
{
    if (!crew) {
        return;
    }
    kerf_lock_take(&crew->lock);
    crew->stopping = true;
    kerf_lock_wake(&crew->lock, KERF_HAS_WORK);
    kerf_lock_leave(&crew->lock);
    for (uint32_t i = 0; i < crew->helper_count; i++) {
        kerf_thread_join(&crew->helpers[i]);
    }
    kerf_lock_end(&crew->lock);
    kerf_free(allocator, crew, sizeof *crew);
}

void kerf_crew_run(kerf_crew *crew, kerf_task *task, void *data, uint32_t task_count)
{
    kerf_lock_take(&crew->lock);
    crew->task = task;
    crew->data = data;
    crew->unfinished = task_count;
    crew->unclaimed = task_count;
    kerf_lock_wake(&crew->lock, KERF_HAS_WORK);
    run_unclaimed(crew);
    spin_until(crew, &crew->unfinished, true);
    while (crew->unfinished > 0) {
        kerf_lock_wait(&crew->lock, KERF_WORK_DONE);
    }
    kerf_lock_leave(&crew->lock);
}
