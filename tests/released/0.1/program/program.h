/* A user's program for Kerf 0.1. It sees only the public headers, and has a file for each. */
#ifndef RELEASED_PROGRAM_H
#define RELEASED_PROGRAM_H

#include <kerf/base.h>

#include <math.h>
#include <string.h>

#define MS UINT64_C(1000000)

/* A failure ends the program. */
#define CHECK(claim) ((claim) ? (void)0 : fail(#claim, __FILE__, __LINE__))
#define OK(call) CHECK((call) == KERF_OK)
#define NEAR(actual, expected) CHECK(fabs((double)(actual) - (expected)) < 1e-3)
#define SAME(actual, expected) CHECK(strcmp(actual, expected) == 0)
_Noreturn void fail(const char *claim, const char *file, int line);

/* The values of an enum are 0, 1, 2 and so on, in the order given. */
#define PINNED(...)                                                                                \
    check_order((const int[]){__VA_ARGS__}, sizeof((const int[]){__VA_ARGS__}), __FILE__, __LINE__)
void check_order(const int *values, size_t bytes, const char *file, int line);

/* Everything that it gave must be back by the end. */
extern const kerf_allocator heap;

void use_csg(void);
void use_level(void);
void use_meter(void);
void use_pace(void);
void use_scene(void);

#endif
