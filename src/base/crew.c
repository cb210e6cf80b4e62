#include "base/crew.h"

#include "base/memory.h"
#include "base/system.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

/* Runs come in quick succession, and waking a sleeping thread can take longer than one of them. */
#define SPIN_NS 200000

struct kerf_crew {
    pthread_mutex_t lock;
    pthread_cond_t has_work, all_done;
    kerf_task *task;
    void *data;
    /* Written under the lock; atomic so that they can be watched without it. */
    atomic_uint unclaimed, unfinished;
    bool stopping;
    uint32_t helper_count;
    pthread_t helpers[KERF_MAX_THREADS];
};

/* With the lock held. */
static void run_unclaimed(kerf_crew *crew)
{
    uint32_t left;
    while ((left = crew->unclaimed) > 0) {
        crew->unclaimed = left - 1;
        pthread_mutex_unlock(&crew->lock);
        crew->task(crew->data, left - 1);
        pthread_mutex_lock(&crew->lock);
        if (--crew->unfinished == 0) {
            pthread_cond_signal(&crew->all_done);
        }
    }
}

/* Lets go of the lock for a short while, or until the counter is as wanted. */
static void spin_until(kerf_crew *crew, const atomic_uint *counter, bool zero)
{
    pthread_mutex_unlock(&crew->lock);
    uint64_t end = kerf_now_ns() + SPIN_NS;
    while ((*counter == 0) != zero && kerf_now_ns() < end) {
        sched_yield();
    }
    pthread_mutex_lock(&crew->lock);
}

static void *help(void *argument)
{
    kerf_crew *crew = argument;
    pthread_mutex_lock(&crew->lock);
    while (!crew->stopping) {
        run_unclaimed(crew);
        spin_until(crew, &crew->unclaimed, false);
        while (crew->unclaimed == 0 && !crew->stopping) {
            pthread_cond_wait(&crew->has_work, &crew->lock);
        }
    }
    pthread_mutex_unlock(&crew->lock);
    return NULL;
}

kerf_crew *kerf_crew_create(const kerf_allocator *allocator, uint32_t helper_count)
{
    kerf_crew *crew = kerf_alloc_zeroed(allocator, sizeof *crew);
    if (!crew) {
        return NULL;
    }
    pthread_mutex_init(&crew->lock, NULL);
    pthread_cond_init(&crew->has_work, NULL);
    pthread_cond_init(&crew->all_done, NULL);
    while (crew->helper_count < KERF_MIN(helper_count, KERF_MAX_THREADS) &&
           pthread_create(&crew->helpers[crew->helper_count], NULL, help, crew) == 0) {
        crew->helper_count++;
    }
    return crew;
}

void kerf_crew_destroy(const kerf_allocator *allocator, kerf_crew *crew)
{
    if (!crew) {
        return;
    }
    pthread_mutex_lock(&crew->lock);
    crew->stopping = true;
    pthread_cond_broadcast(&crew->has_work);
    pthread_mutex_unlock(&crew->lock);
    for (uint32_t i = 0; i < crew->helper_count; i++) {
        pthread_join(crew->helpers[i], NULL);
    }
    pthread_cond_destroy(&crew->all_done);
    pthread_cond_destroy(&crew->has_work);
    pthread_mutex_destroy(&crew->lock);
    kerf_free(allocator, crew, sizeof *crew);
}

void kerf_crew_run(kerf_crew *crew, kerf_task *task, void *data, uint32_t task_count)
{
    pthread_mutex_lock(&crew->lock);
    crew->task = task;
    crew->data = data;
    crew->unfinished = task_count;
    crew->unclaimed = task_count;
    pthread_cond_broadcast(&crew->has_work);
    run_unclaimed(crew);
    spin_until(crew, &crew->unfinished, true);
    while (crew->unfinished > 0) {
        pthread_cond_wait(&crew->all_done, &crew->lock);
    }
    pthread_mutex_unlock(&crew->lock);
}
