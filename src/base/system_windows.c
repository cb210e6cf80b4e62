#include "base/system.h"

#ifdef _WIN32

#include <stdlib.h>
#include <windows.h>

#define NS_PER_SECOND 1000000000u

/* CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, which older headers lack. */
enum { HIGH_RESOLUTION_TIMER = 2 };

/* Large pages need a privilege that programs seldom have. */
void kerf_advise_huge_pages(void *block, size_t size)
{
    (void)block;
    (void)size;
}

void *kerf_malloc_huge_page(void)
{
    return malloc(KERF_HUGE_PAGE);
}

/* The heap gives pages back by itself. */
void kerf_malloc_trim(void)
{
}

uint64_t kerf_now_ns(void)
{
    LARGE_INTEGER now, frequency;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&frequency);
    uint64_t ticks = (uint64_t)now.QuadPart, rate = (uint64_t)frequency.QuadPart;
    return ticks / rate * NS_PER_SECOND + ticks % rate * NS_PER_SECOND / rate;
}

/* Sleep wakes on a tick of 15.6 ms, so it is only for Windows before 10 (1803). */
void kerf_sleep_ns(uint64_t nanoseconds)
{
    HANDLE timer = CreateWaitableTimerExW(NULL, NULL, HIGH_RESOLUTION_TIMER, TIMER_ALL_ACCESS);
    LARGE_INTEGER from_now = {.QuadPart = -(LONGLONG)(nanoseconds / 100) - 1};
    if (timer && SetWaitableTimer(timer, &from_now, 0, NULL, NULL, FALSE)) {
        WaitForSingleObject(timer, INFINITE);
    } else {
        Sleep((DWORD)(nanoseconds / 1000000 + 1));
    }
    if (timer) {
        CloseHandle(timer);
    }
}

uint32_t kerf_cpu_count(void)
{
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwNumberOfProcessors > 1 ? system.dwNumberOfProcessors : 1;
}

uint64_t kerf_memory_bytes(void)
{
    MEMORYSTATUSEX memory = {.dwLength = sizeof memory};
    return GlobalMemoryStatusEx(&memory) ? memory.ullTotalPhys : 0;
}

#endif
