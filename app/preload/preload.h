/* The library that `kerf record --preload` loads into an unmodified program. */
#ifndef KERF_PRELOAD_H
#define KERF_PRELOAD_H

#include <stdbool.h>
#include <stdint.h>

#define EXPORTED __attribute__((visibility("default")))

/* The usual model may allocate on a thread's first access. */
#define PER_THREAD _Thread_local __attribute__((tls_model("initial-exec")))

/* The definition that the program would have got without this library, or NULL. */
void *find_next(const char *name);

/* What to give a program that has looked up `name` and found `real`. */
void *substitute(const char *name, void *real);
bool has_substitute(const char *name);

typedef struct allocations {
    uint64_t count, bytes;
} allocations;

/* Those of all threads since the last call. */
allocations take_allocations(void);

#endif
