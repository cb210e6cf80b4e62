/* The clock and the processor. */
#ifndef KERF_BASE_SYSTEM_H
#define KERF_BASE_SYSTEM_H

#include <kerf/base.h>

/* On Windows, gcc spills 32-byte vectors to a stack that it aligns to 16 (its bug 54412). */
#if defined(__x86_64__) && defined(__GNUC__) && !defined(_WIN32)
#define KERF_HAS_AVX2_PATH 1
/* For a function that may run only where kerf_cpu_has_avx2. */
#define KERF_AVX2 __attribute__((target("avx2,fma,bmi,bmi2,popcnt")))

static inline bool kerf_cpu_has_avx2(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
           __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
           __builtin_cpu_supports("popcnt");
}
#else
#define KERF_HAS_AVX2_PATH 0
#endif

/* Every 64-bit ARM processor has NEON. */
#if (defined(__aarch64__) && defined(__ARM_NEON)) || defined(_M_ARM64)
#define KERF_HAS_NEON_PATH 1
#else
#define KERF_HAS_NEON_PATH 0
#endif

#ifdef __wasm_simd128__
#define KERF_HAS_WASM_PATH 1
#else
#define KERF_HAS_WASM_PATH 0
#endif

/* A flattened function has all that it calls compiled into it, and so for its own instructions. */
#ifdef __GNUC__
#define KERF_FLATTENED __attribute__((flatten))
#define KERF_NOT_INLINED __attribute__((noinline))
#elif defined(_MSC_VER)
#define KERF_FLATTENED
#define KERF_NOT_INLINED __declspec(noinline)
#else
#define KERF_FLATTENED
#define KERF_NOT_INLINED
#endif

/* Asks for memory that will soon be needed. Any address is safe. */
static inline void kerf_prefetch(const void *block, size_t size)
{
#ifdef __GNUC__
    for (size_t offset = 0; offset < size; offset += 64) {
        __builtin_prefetch(
            (const void *)((uintptr_t)block + offset)); /* NOLINT(performance-no-int-to-ptr) */
    }
#endif
    (void)block;
    (void)size;
}

/* Touching a large block for the first time costs, page by page, a third as much as building a mesh
 * in it. A huge page is far quicker, but takes up to milliseconds at one go. */
enum { KERF_HUGE_PAGE = 2 << 20 };

/* Asks for huge pages wherever a whole one lies in the block, if the system has them. */
void kerf_advise_huge_pages(void *block, size_t size);

/* As malloc, for one such page. */
void *kerf_malloc_huge_page(void);

/* Gives the system back the pages that malloc holds free, where it would otherwise keep them. */
void kerf_malloc_trim(void);

/* Monotonic, from no particular start. */
uint64_t kerf_now_ns(void);
void kerf_sleep_ns(uint64_t nanoseconds);

/* At least 1. */
uint32_t kerf_cpu_count(void);

/* Of the machine. 0: it does not tell. */
uint64_t kerf_memory_bytes(void);

#endif
