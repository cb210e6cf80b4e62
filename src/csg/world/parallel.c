/* Threads claim batches of jobs from one atomic counter. Under a budget a batch is one job, so that
 * the jobs which are done are always the first ones of the list. */
#include "csg/world/parallel.h"

#include "base/float_mode.h"
#include "base/system.h"
#include "csg/exact/geometry.h"

#include <kerf/meter.h>

/* Neighbouring jobs share brushes, so a thread takes several at once. It takes few enough that all
 * the threads finish at about the same time. */
enum { LARGEST_BATCH = 64, BATCHES_A_THREAD = 32 };

typedef struct run {
    kerf_loop loop;
    uint32_t batch;
    atomic_uint next;
    atomic_bool failed;
} run;

static void work(void *data, uint32_t thread)
{
    run *r = data;
    const kerf_loop loop = r->loop;
    while (!r->failed && !kerf_is_spent(loop.budget)) {
        uint32_t first = atomic_fetch_add(&r->next, r->batch);
        if (first >= loop.count) {
            return;
        }
        for (uint32_t i = first, end = KERF_MIN(first + r->batch, loop.count); i < end; i++) {
            KERF_DETAIL(KERF_ZONE_BEGIN_AS(KERF_GEOMETRY, "csg.job"));
            uint32_t patches = loop.body(loop.context, thread, i);
            KERF_DETAIL(KERF_ZONE_END());
            if (patches == KERF_NONE) {
                r->failed = true;
                return;
            }
            kerf_spend(loop.budget, patches);
        }
    }
}

/* It may run on a thread that the host lent, which is in the host's floating-point mode. */
static void share_work(void *data, uint32_t thread)
{
    kerf_float_mode host;
    kerf_float_mode_enter(&host);
    KERF_ZONE_BEGIN_AS(KERF_GEOMETRY, "csg.shared_work");
    work(data, thread);
    KERF_ZONE_END();
    kerf_float_mode_leave(&host);
}

bool kerf_parallel_for(kerf_scheduler *scheduler, kerf_loop loop, uint32_t *done)
{
    KERF_ASSERT(*done <= loop.count);
    const kerf_threads *threads = &scheduler->threads;
    uint32_t left = loop.count - *done;
    if (left == 0 || kerf_is_spent(loop.budget)) {
        return true;
    }
    bool shares = threads->count > 1 && left >= loop.fewest_to_share;
    uint32_t batch = KERF_MIN(left / (threads->count * BATCHES_A_THREAD) + 1, LARGEST_BATCH);
    run r = {loop, loop.budget ? 1 : shares ? batch : left, *done, false};
    if (shares && !threads->run && !scheduler->thread_pool) {
        scheduler->thread_pool = kerf_thread_pool_create(scheduler->allocator, threads->count - 1);
    }
    if (shares && threads->run) {
        threads->run(threads->user, share_work, &r, threads->count);
    } else if (shares && scheduler->thread_pool) {
        kerf_thread_pool_run(scheduler->thread_pool, share_work, &r, threads->count);
    } else {
        work(&r, KERF_CALLING_THREAD);
    }
    *done = KERF_MIN(r.next, loop.count);
    return !r.failed;
}
