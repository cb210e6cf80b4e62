#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for gettid */

#include "base/process.h"

#ifndef _WIN32

#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

uint32_t kerf_process_id(void)
{
    return (uint32_t)getpid();
}

uint64_t kerf_thread_id(void)
{
#ifdef __linux__
    return (uint64_t)gettid();
#else
    static _Atomic uint32_t last;
    static _Thread_local uint32_t own;
    own = own ? own : ++last;
    return own;
#endif
}

static bool read_second_number(const char *path, uint64_t *number)
{
    char text[128] = "", *rest;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    bool was_read = file >= 0 && read(file, text, sizeof text - 1) > 0;
    if (file >= 0) {
        close(file);
    }
    (void)strtoull(text, &rest, 10);
    *number = strtoull(rest, NULL, 10);
    return was_read;
}

bool kerf_resident_bytes(uint64_t *bytes)
{
    bool was_read = read_second_number("/proc/self/statm", bytes);
    *bytes *= (uint64_t)sysconf(_SC_PAGESIZE);
    return was_read;
}

bool kerf_run_queue_ns(uint64_t *total)
{
    return read_second_number("/proc/thread-self/schedstat", total);
}

void kerf_at_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void))
{
#ifdef __EMSCRIPTEN__
    (void)before;
    (void)in_parent;
    (void)in_child;
#else
    pthread_atfork(before, in_parent, in_child);
#endif
}

#endif
