#define _DEFAULT_SOURCE  /* NOLINT(bugprone-reserved-identifier): for madvise */
#define _DARWIN_C_SOURCE /* NOLINT(bugprone-reserved-identifier): for the names of sysconf */

#include "base/system.h"

#ifndef _WIN32

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/mman.h>
#endif

#ifdef __GLIBC__
#include <malloc.h>
#endif

#define NS_PER_SECOND 1000000000u

void kerf_advise_huge_pages(void *block, size_t size)
{
    const size_t skipped = (0 - (uintptr_t)block) % KERF_HUGE_PAGE;
    if (size >= skipped + KERF_HUGE_PAGE) {
#if defined(__linux__) && defined(MADV_HUGEPAGE)
        (void)madvise((char *)block + skipped, (size - skipped) / KERF_HUGE_PAGE * KERF_HUGE_PAGE,
                      MADV_HUGEPAGE);
#endif
    }
}

void *kerf_malloc_huge_page(void)
{
    void *block = NULL;
    if (posix_memalign(&block, KERF_HUGE_PAGE, KERF_HUGE_PAGE) != 0) {
        return NULL;
    }
    kerf_advise_huge_pages(block, KERF_HUGE_PAGE);
    return block;
}

void kerf_malloc_trim(void)
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

uint64_t kerf_now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

void kerf_sleep_ns(uint64_t nanoseconds)
{
    struct timespec span = {(time_t)(nanoseconds / NS_PER_SECOND),
                            (long)(nanoseconds % NS_PER_SECOND)};
    nanosleep(&span, NULL);
}

uint32_t kerf_cpu_count(void)
{
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 1 ? (uint32_t)count : 1;
}

uint64_t kerf_memory_bytes(void)
{
    long pages = sysconf(_SC_PHYS_PAGES), size = sysconf(_SC_PAGESIZE);
    return pages > 0 && size > 0 ? (uint64_t)pages * (uint64_t)size : 0;
}

#endif
