/* The built-in threads, for callers who lend none. */
#ifndef KERF_BASE_CREW_H
#define KERF_BASE_CREW_H

#include <kerf/base.h>

typedef struct kerf_crew kerf_crew;

/* Starts as many of `helper_count` threads as the system grants. NULL: out of memory. */
kerf_crew *kerf_crew_create(const kerf_allocator *allocator, uint32_t helper_count);
void kerf_crew_destroy(const kerf_allocator *allocator, kerf_crew *crew);

/* Does what kerf_threads.run promises. The caller takes tasks too. */
void kerf_crew_run(kerf_crew *crew, kerf_task *task, void *data, uint32_t task_count);

#endif
