/* How malloc gets more memory. wasi-libc's own sbrk grows the module by just what is asked, and
 * each growth is slow in a JavaScript engine. This one grows it by at least a quarter. */
#include <errno.h>
#include <stdint.h>
#include <unistd.h>

enum { PAGE = 65536, LEAST_PAGES = 16 };

void *sbrk(intptr_t increment)
{
    static uintptr_t used; /* pages */
    const uintptr_t pages = __builtin_wasm_memory_size(0);
    used = used ? used : pages;
    const uintptr_t start = used, end = start + (uintptr_t)increment / PAGE;
    if (end > pages) {
        const uintptr_t needed = end - pages, spare = LEAST_PAGES + pages / 4;
        if (__builtin_wasm_memory_grow(0, needed + spare) == SIZE_MAX &&
            __builtin_wasm_memory_grow(0, needed) == SIZE_MAX) {
            errno = ENOMEM;
            return (void *)-1; /* NOLINT(performance-no-int-to-ptr) */
        }
    }
    used = end;
    return (void *)(start * PAGE); /* NOLINT(performance-no-int-to-ptr) */
}
