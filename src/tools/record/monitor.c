#include "tools/record/monitor.h"

#include "base/system.h"

#include <time.h>

/* Early scans come sooner, to find the children of a launcher. */
enum { FIRST_PAUSE_NS = 10000000, STRETCH_NS = 200000000, NS_PER_SECOND = 1000000000 };

void kerf_monitor_prepare(kerf_monitor *monitor, const kerf_allocator *allocator)
{
    *monitor = (kerf_monitor){.latest = monitor->scans};
    monitor->scans[0].allocator = monitor->scans[1].allocator = allocator;
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&monitor->wake, &attributes);
    pthread_condattr_destroy(&attributes);
    pthread_mutex_init(&monitor->lock, NULL);
    kerf_process_scan_take(monitor->latest);
}

void kerf_monitor_release(kerf_monitor *monitor)
{
    pthread_cond_destroy(&monitor->wake);
    pthread_mutex_destroy(&monitor->lock);
    kerf_process_scan_release(&monitor->scans[0]);
    kerf_process_scan_release(&monitor->scans[1]);
}

static void end_stretch(kerf_monitor *monitor)
{
    monitor->stretch.others_ns = (uint64_t)KERF_MAX(monitor->others_ns, 0);
    kerf_contention_add(&monitor->contention, &monitor->stretch);
    monitor->stretch = (kerf_load){0};
    monitor->others_ns = 0;
}

static void sample(kerf_monitor *monitor)
{
    kerf_process_scan *next = &monitor->scans[monitor->latest == monitor->scans];
    kerf_process_scan_take(next);
    monitor->others_ns +=
        kerf_process_scan_compare(monitor->latest, next, &monitor->stretch, &monitor->competitors);
    pthread_mutex_lock(&monitor->lock);
    monitor->latest = next;
    pthread_mutex_unlock(&monitor->lock);
    if (monitor->stretch.elapsed_ns >= STRETCH_NS) {
        end_stretch(monitor);
    }
}

/* False: it is to stop. */
static bool pause_for(kerf_monitor *monitor, uint64_t nanoseconds)
{
    uint64_t end = kerf_now_ns() + nanoseconds;
    struct timespec deadline = {(time_t)(end / NS_PER_SECOND), (long)(end % NS_PER_SECOND)};
    pthread_mutex_lock(&monitor->lock);
    while (!monitor->is_stopping &&
           pthread_cond_timedwait(&monitor->wake, &monitor->lock, &deadline) == 0) {
    }
    bool goes_on = !monitor->is_stopping;
    pthread_mutex_unlock(&monitor->lock);
    return goes_on;
}

static void *watch(void *user)
{
    for (uint64_t pause = FIRST_PAUSE_NS; pause_for(user, pause);
         pause = KERF_MIN(2 * pause, STRETCH_NS)) {
        sample(user);
    }
    return NULL;
}

void kerf_monitor_start(kerf_monitor *monitor)
{
    monitor->has_thread = pthread_create(&monitor->thread, NULL, watch, monitor) == 0;
}

void kerf_monitor_stop(kerf_monitor *monitor)
{
    pthread_mutex_lock(&monitor->lock);
    monitor->is_stopping = true;
    pthread_cond_signal(&monitor->wake);
    pthread_mutex_unlock(&monitor->lock);
    if (monitor->has_thread) {
        pthread_join(monitor->thread, NULL);
    }
    sample(monitor);
    end_stretch(monitor);
    bool has_schedstat = monitor->contention.total.run_ns > 0;
    if (!has_schedstat || !monitor->has_thread || monitor->scans[0].is_out_of_memory ||
        monitor->scans[1].is_out_of_memory) {
        monitor->contention = (kerf_contention){0};
    }
}

void kerf_monitor_visit_descendants(kerf_monitor *monitor, void (*visit)(void *user, int id),
                                    void *user)
{
    pthread_mutex_lock(&monitor->lock);
    for (uint32_t i = 0; i < monitor->latest->processes.count; i++) {
        const kerf_process *process = &monitor->latest->processes.items[i];
        if (process->is_descendant) {
            visit(user, process->id);
        }
    }
    pthread_mutex_unlock(&monitor->lock);
}
