/* An EGL driver with timestamps, whose results come two swaps late. It aborts at a call that a
 * real driver would make wait, or would answer by writing into the program's buffer. */
#include "mock_timers.h"

#include <stdlib.h>
#include <string.h>

enum { QUERY_COUNT = 64, GL_RENDERER = 0x1F01, GL_QUERY_RESULT_AVAILABLE = 0x8867 };

static struct {
    uint64_t ns;
    uint32_t swap;
} queries[QUERY_COUNT];

static uint64_t clock_ns;
static uint32_t query_count, swap_count;
static int32_t query_buffer;

static const char *get_string(uint32_t what)
{
    return getenv(what == GL_RENDERER ? "MOCK_RENDERER" : "MOCK_VERSION");
}

static void get_integer(uint32_t what, int32_t *value)
{
    (void)what;
    *value = query_buffer;
}

static void generate(int32_t count, uint32_t *names)
{
    for (int32_t i = 0; i < count; i++) {
        names[i] = ++query_count;
    }
}

static void stamp(uint32_t query, uint32_t target)
{
    (void)target;
    queries[query].ns = clock_ns;
    queries[query].swap = swap_count;
}

static void read_query(uint32_t query, uint32_t what, uint64_t *value)
{
    const uint64_t is_available = swap_count > queries[query].swap + 2;
    if (query_buffer != 0 || (what != GL_QUERY_RESULT_AVAILABLE && !is_available)) {
        abort();
    }
    *value = what == GL_QUERY_RESULT_AVAILABLE ? is_available : queries[query].ns;
}

void *eglGetProcAddress(const char *name)
{
    return strcmp(name, "glGetString") == 0             ? (void *)get_string
           : strcmp(name, "glGetIntegerv") == 0         ? (void *)get_integer
           : strcmp(name, "glGenQueries") == 0          ? (void *)generate
           : strcmp(name, "glQueryCounter") == 0        ? (void *)stamp
           : strcmp(name, "glGetQueryObjectui64v") == 0 ? (void *)read_query
                                                        : NULL;
}

void *eglGetCurrentContext(void)
{
    return queries;
}

unsigned eglSwapBuffers(void *display, void *surface)
{
    (void)display, (void)surface;
    swap_count++;
    clock_ns += 999999999;
    return 1;
}

unsigned eglDestroySurface(void *display, void *surface)
{
    return display && surface;
}

void mock_draw(uint64_t nanoseconds, int32_t bound_query_buffer)
{
    clock_ns += nanoseconds;
    query_buffer = bound_query_buffer;
}
