/* The built-in threads, for callers who lend none. */
#ifndef KERF_BASE_THREAD_POOL_H
#define KERF_BASE_THREAD_POOL_H

#include <kerf/base.h>

typedef struct kerf_thread_pool kerf_thread_pool;

/* Starts as many of `worker_count` threads as the system grants. NULL: out of memory. */
kerf_thread_pool *kerf_thread_pool_create(const kerf_allocator *allocator, uint32_t worker_count);
void kerf_thread_pool_destroy(const kerf_allocator *allocator, kerf_thread_pool *thread_pool);

/* Does what kerf_threads.run promises. The caller takes tasks too. */
void kerf_thread_pool_run(kerf_thread_pool *thread_pool, kerf_task *task, void *data,
                          uint32_t task_count);

#endif
