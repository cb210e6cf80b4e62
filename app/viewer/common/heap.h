/* The allocator of everything that the viewer makes, which counts for the meter and the leak gate.
 */
#ifndef KERF_VIEWER_HEAP_H
#define KERF_VIEWER_HEAP_H

#include <kerf/base.h>

extern const kerf_allocator heap;

/* For a library: its bytes count, but its calls are not Kerf's allocations. */
void *heap_resize_for_library(void *block, size_t old_size, size_t new_size);

int64_t heap_bytes(void);
uint64_t heap_allocations(void);

#endif
