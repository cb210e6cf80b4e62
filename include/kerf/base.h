/* What every layer of Kerf shares: results, and the caller's allocator and threads.
 *
 * Every header follows these rules:
 * - In a struct that the caller fills, zero means the default. Name the fields that you set, since
 *   later versions add more at the end. An enum likewise gains values only at its end.
 * - An object comes from kerf_X_create(options, &x), where `options` may be NULL, and goes to
 *   kerf_X_destroy, which takes NULL too. Any `report` may be NULL.
 * - A call that can fail returns a kerf_status.
 * - A name that ends in _ns is a time in nanoseconds. */
#ifndef KERF_BASE_H
#define KERF_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Marks the functions of libkerf. A program that uses it as a Windows DLL defines KERF_DLL, as
 * CMake's kerf::kerf-shared does for it. Elsewhere there is nothing to define. */
#if defined(_WIN32) && defined(KERF_BUILDING_DLL)
#define KERF_API __declspec(dllexport)
#elif defined(_WIN32) && defined(KERF_DLL)
#define KERF_API __declspec(dllimport)
#else
#define KERF_API
#endif

/* Of these headers. */
#define KERF_VERSION "0.2.0"

/* Of the library that the program runs with. A shared one can differ in the last number. */
KERF_API const char *kerf_version(void);

/* A call that returns anything but KERF_OK has changed nothing, unless its own comment says
 * otherwise. New values go at the end. */
typedef enum kerf_status {
    KERF_OK,
    KERF_NO_MEMORY,
    KERF_BAD_ARGUMENT,
    KERF_STALE_ID,       /* the id names nothing, or something since removed */
    KERF_NOT_FINITE,     /* NaN or infinity */
    KERF_OUT_OF_RANGE,   /* a coordinate lies outside the world's grid */
    KERF_EMPTY_BRUSH,    /* no volume once snapped to the grid */
    KERF_OPEN_BRUSH,     /* the planes do not close it within the grid's range */
    KERF_TOO_LARGE,      /* a count or size is past its stated limit */
    KERF_TOO_DEEP,       /* nesting is past its stated limit */
    KERF_BAD_FILE,       /* a file's contents are wrong */
    KERF_IO_ERROR,       /* a file could not be read or written */
    KERF_FULL,           /* a queue or a pool has no room now */
    KERF_LATER_VERSION,  /* a later Kerf wrote the file, in a form that this one cannot read */
    KERF_BAD_INDEX,      /* a triangle names a vertex that is not there */
    KERF_BAD_CONTOUR,    /* polygons cross or touch, or a hole is outside its outline */
    KERF_CUT_SHORT,      /* the bytes end before their header says that they do */
    KERF_WRONG_GRID,     /* the bytes are for a world with another grid */
    KERF_WRONG_BASELINE, /* the world is not the one that the damage starts from */
    KERF_UNKNOWN_MODEL   /* damage places a model that is neither in the world nor given */
} kerf_status;

/* A short phrase in lower case, such as "out of memory". Never NULL. */
KERF_API const char *kerf_status_text(kerf_status status);

/* All zero: the C library's allocator. */
typedef struct kerf_allocator {
    /* Allocates (block is NULL), frees (new_size is 0) or resizes, aligned as malloc is. On failure
     * it returns NULL and keeps the block. With several threads it is called from all of them. */
    void *(*resize)(void *user, void *block, size_t old_size, size_t new_size);
    void *user;
} kerf_allocator;

#define KERF_MAX_THREADS 64

typedef void kerf_task(void *data, uint32_t index);

/* All zero: work runs on the calling thread alone. */
typedef struct kerf_threads {
    /* How many threads may work at once, the caller included. At most KERF_MAX_THREADS are used. */
    uint32_t count;
    /* Calls task(data, i) once for each i below task_count, in any order and on any threads, and
     * returns when all have. NULL: Kerf starts threads of its own when there is work for them. */
    void (*run)(void *user, kerf_task *task, void *data, uint32_t task_count);
    void *user;
} kerf_threads;

#ifdef __cplusplus
}
#endif

#endif
