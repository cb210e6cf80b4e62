/* The GPU's time in each frame of the first OpenGL window: from a timestamp after one swap to a
 * timestamp before the next. Unlike a query of elapsed time, these cannot clash with the program's
 * own. A result is read some frames later, once it is there. No call here may raise an error or
 * change any state, since the program would see that. */
#include "preload.h"

#include <kerf/meter.h>

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* From the OpenGL registry, so that this needs no header. */
enum {
    GL_RENDERER = 0x1F01,
    GL_VERSION = 0x1F02,
    GL_EXTENSIONS = 0x1F03,
    GL_QUERY_RESULT = 0x8866,
    GL_QUERY_RESULT_AVAILABLE = 0x8867,
    GL_TIMESTAMP = 0x8E28,
    GL_QUERY_BUFFER_BINDING = 0x9193
};

enum { FRAMES_IN_FLIGHT = 8 };

/* It belongs to the thread on which `timed_context` is current. */
static struct {
    void (*stamp)(uint32_t query, uint32_t target);
    void (*read)(uint32_t query, uint32_t what, uint64_t *value);
    void (*get_integer)(uint32_t what, int32_t *value); /* NULL: there are no query buffers */
    uint32_t queries[FRAMES_IN_FLIGHT][2];
    uint64_t frames[FRAMES_IN_FLIGHT];
    uint64_t ended, reported; /* counts of frames */
    bool has_begun;
} timer;

static _Atomic uintptr_t timed_context, timed_surface;

/* The library whose swap this thread last called. */
static PER_THREAD struct {
    const void *swap;
    void *(*find)(const char *name);
    uintptr_t (*current_context)(void);
} library;

/* 0: there is none, or it is not known. */
static uintptr_t current_context(const void *swap, bool is_egl)
{
    if (swap != library.swap) {
        library.swap = swap;
        library.find = (__typeof__(library.find))find_export_beside(
            swap, is_egl ? "eglGetProcAddress" : "glXGetProcAddressARB");
        library.current_context = (__typeof__(library.current_context))find_export_beside(
            swap, is_egl ? "eglGetCurrentContext" : "glXGetCurrentContext");
    }
    return library.find && library.current_context ? library.current_context() : 0;
}

/* These answer too, but not with the time that they took. */
static bool is_software(const char *renderer)
{
    return !renderer || strstr(renderer, "llvmpipe") || strstr(renderer, "softpipe") ||
           strstr(renderer, "SwiftShader");
}

/* Timestamps came with OpenGL 3.3, and are an extension of OpenGL ES. */
static void prepare_timer(void)
{
    const char *(*get_string)(uint32_t) = (const char *(*)(uint32_t))library.find("glGetString");
    const char *text = get_string ? get_string(GL_VERSION) : NULL;
    if (!text || is_software(get_string(GL_RENDERER))) {
        return;
    }
    const bool is_es = strncmp(text, "OpenGL ES", strlen("OpenGL ES")) == 0;
    char *rest;
    const long major = strtol(text, &rest, 10);
    const long version = 10 * major + (*rest == '.' ? strtol(rest + 1, NULL, 10) : 0);
    const char *extensions = is_es ? get_string(GL_EXTENSIONS) : NULL;
    if (is_es ? !extensions || !strstr(extensions, "GL_EXT_disjoint_timer_query") : version < 33) {
        return;
    }
    void (*generate)(int32_t, uint32_t *) =
        (void (*)(int32_t, uint32_t *))library.find(is_es ? "glGenQueriesEXT" : "glGenQueries");
    timer.read = (__typeof__(timer.read))library.find(is_es ? "glGetQueryObjectui64vEXT"
                                                            : "glGetQueryObjectui64v");
    timer.get_integer =
        version >= 44 ? (__typeof__(timer.get_integer))library.find("glGetIntegerv") : NULL;
    if (generate && timer.read) {
        generate(2 * FRAMES_IN_FLIGHT, &timer.queries[0][0]);
        timer.stamp =
            (__typeof__(timer.stamp))library.find(is_es ? "glQueryCounterEXT" : "glQueryCounter");
    }
}

static void report_finished_frames(void)
{
    /* While one is bound, a result would be written into the program's buffer. */
    int32_t query_buffer = 0;
    if (timer.get_integer) {
        timer.get_integer(GL_QUERY_BUFFER_BINDING, &query_buffer);
    }
    for (; query_buffer == 0 && timer.reported < timer.ended; timer.reported++) {
        const uint32_t *queries = timer.queries[timer.reported % FRAMES_IN_FLIGHT];
        uint64_t is_available = 0, start_ns = 0, end_ns = 0;
        timer.read(queries[1], GL_QUERY_RESULT_AVAILABLE, &is_available);
        if (!is_available) {
            return;
        }
        timer.read(queries[0], GL_QUERY_RESULT, &start_ns);
        timer.read(queries[1], GL_QUERY_RESULT, &end_ns);
        if (end_ns > start_ns) {
            report_gpu_time(timer.frames[timer.reported % FRAMES_IN_FLIGHT], end_ns - start_ns);
        }
    }
}

static bool is_timed(uintptr_t context, surface shown)
{
    return context && context == timed_context && shown.handle == timed_surface;
}

void end_gl_timing(const void *swap, bool is_egl, surface shown)
{
    if (is_timed(current_context(swap, is_egl), shown) && timer.has_begun) {
        timer.frames[timer.ended % FRAMES_IN_FLIGHT] = frame_under_way();
        timer.stamp(timer.queries[timer.ended++ % FRAMES_IN_FLIGHT][1], GL_TIMESTAMP);
        timer.has_begun = false;
    }
}

void begin_gl_timing(const void *swap, bool is_egl, surface shown)
{
    const uintptr_t context = current_context(swap, is_egl);
    uintptr_t none = 0;
    if (context && atomic_compare_exchange_strong(&timed_context, &none, context)) {
        timer = (__typeof__(timer)){0};
        timed_surface = 0;
        prepare_timer();
        if (!timer.stamp) {
            KERF_GPU_UNAVAILABLE();
        }
    }
    if (context && context == timed_context && timed_surface == 0) {
        timed_surface = shown.handle;
    }
    if (is_timed(context, shown) && timer.stamp) {
        report_finished_frames();
        timer.has_begun = timer.ended - timer.reported < FRAMES_IN_FLIGHT;
        if (timer.has_begun) {
            timer.stamp(timer.queries[timer.ended % FRAMES_IN_FLIGHT][0], GL_TIMESTAMP);
        }
    }
}

void forget_gl_context(uintptr_t context)
{
    uintptr_t expected = context ? context : timed_context;
    atomic_compare_exchange_strong(&timed_context, &expected, 0);
}

void forget_gl_surface(uintptr_t handle)
{
    atomic_compare_exchange_strong(&timed_surface, &handle, 0);
}
