/* KERF_ASSERT states an invariant that the code relies on. It is never the answer to bad input
 * or to a failed allocation, which get a status.
 *
 * It is checked in a build without NDEBUG, and in one with KERF_VALIDATE, unless the build is
 * freestanding. In any other build the condition is compiled but not evaluated, so it costs
 * nothing and must have no side effect. The static analyzer always sees it. */
#ifndef KERF_BASE_ASSERT_H
#define KERF_BASE_ASSERT_H

#if (!defined(NDEBUG) || defined(KERF_VALIDATE) || defined(__clang_analyzer__)) &&                 \
    !defined(KERF_FREESTANDING)

#include <stdio.h>
#include <stdlib.h>

static inline _Noreturn void kerf_assertion_failed(const char *condition, const char *file,
                                                   int line)
{
    (void)fprintf(stderr, "%s:%d: Kerf's assertion failed: %s\n", file, line, condition);
    abort();
}

#define KERF_ASSERT(condition)                                                                     \
    ((condition) ? (void)0 : kerf_assertion_failed(#condition, __FILE__, __LINE__))

#else

#define KERF_ASSERT(condition) ((void)(0 && (condition)))

#endif

#endif
