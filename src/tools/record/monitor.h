/* Follows the recorded processes and their competitors for the CPU, on a thread of its own: a scan
 * of a busy machine takes longer than a ring takes to fill. */
#ifndef KERF_TOOLS_RECORD_MONITOR_H
#define KERF_TOOLS_RECORD_MONITOR_H

#include "tools/record/process_scan.h"

#include <pthread.h>

typedef struct kerf_monitor {
    kerf_contention contention; /* these two are for reading once it has stopped */
    kerf_competitors competitors;

    kerf_process_scan scans[2], *latest;
    kerf_load stretch;
    int64_t others_ns; /* of the stretch */
    pthread_t thread;
    pthread_mutex_t lock; /* for `latest` and `is_stopping` */
    pthread_cond_t wake;
    bool has_thread, is_stopping;
} kerf_monitor;

/* Before the program starts. It must be released. */
void kerf_monitor_prepare(kerf_monitor *monitor, const kerf_allocator *allocator);
void kerf_monitor_release(kerf_monitor *monitor);

void kerf_monitor_start(kerf_monitor *monitor);
/* Before the program is reaped, while its last figures can be read. */
void kerf_monitor_stop(kerf_monitor *monitor);

/* Visits the descendants as of the last scan. */
void kerf_monitor_visit_descendants(kerf_monitor *monitor, void (*visit)(void *user, int id),
                                    void *user);

#endif
