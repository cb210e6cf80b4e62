/* What the system knows of this process and its threads. */
#ifndef KERF_BASE_PROCESS_H
#define KERF_BASE_PROCESS_H

#include <kerf/base.h>

uint32_t kerf_process_id(void);

/* The calling thread's, above 0. It is the system's own number on Linux and Windows. */
uint64_t kerf_thread_id(void);

/* False: the system does not tell. */
bool kerf_resident_bytes(uint64_t *bytes);
/* How long the calling thread has waited for a processor, so far. */
bool kerf_run_queue_ns(uint64_t *total);

/* As pthread_atfork, where there is a fork. */
void kerf_at_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void));

#endif
