#include "base/process.h"

#ifdef _WIN32

#define PSAPI_VERSION 2 /* its calls are then in kernel32, which every program links */
#include <windows.h>

#include <psapi.h>

uint32_t kerf_process_id(void)
{
    return GetCurrentProcessId();
}

uint64_t kerf_thread_id(void)
{
    return GetCurrentThreadId();
}

bool kerf_resident_bytes(uint64_t *bytes)
{
    PROCESS_MEMORY_COUNTERS counters = {0};
    bool is_known = GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
    *bytes = counters.WorkingSetSize;
    return is_known;
}

/* Only a kernel trace has it. */
bool kerf_run_queue_ns(uint64_t *total)
{
    *total = 0;
    return false;
}

void kerf_at_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void))
{
    (void)before;
    (void)in_parent;
    (void)in_child;
}

#endif
