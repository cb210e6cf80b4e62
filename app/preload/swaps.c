/* Each swap ends a frame. The types stand in for those of GLX, EGL and SDL, so that building this
 * needs none of their headers. */
#include "preload.h"

#include <kerf/meter.h>

#include <dlfcn.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

/* ---- Frames ---- */

/* SDL's swap calls GLX's or EGL's, and only the outermost counts. */
static PER_THREAD uint32_t swap_depth;
static PER_THREAD bool ends_start_up;

static void begin_swap(void)
{
    /* Only a process that draws gets a meter, and a child of fork needs one of its own. */
    static _Atomic pid_t metered;
    if (swap_depth++ > 0) {
        return;
    }
    pid_t self = getpid();
    ends_start_up = atomic_exchange(&metered, self) != self;
    if (ends_start_up) {
        (void)kerf_meter_start(NULL); /* without it the program runs unmeasured */
    }
    KERF_ZONE_BEGIN_AS(KERF_WAIT, "swap");
}

static void end_swap(void)
{
    if (--swap_depth > 0) {
        return;
    }
    KERF_ZONE_END();
    allocations made = take_allocations();
    KERF_FRAME_COUNT("allocations", "calls", made.count);
    KERF_FRAME_COUNT("allocated_bytes", "bytes", made.bytes);
    if (ends_start_up) {
        KERF_STARTED();
    }
    KERF_FRAME();
}

/* ---- What the program calls ---- */

#define HOOKS(each)                                                                                \
    each(glXSwapBuffers) each(glXGetProcAddress) each(glXGetProcAddressARB) each(eglSwapBuffers)   \
        each(eglSwapBuffersWithDamageKHR) each(eglSwapBuffersWithDamageEXT)                        \
            each(eglGetProcAddress) each(SDL_GL_SwapWindow) each(SDL_GL_SwapBuffers)               \
                each(SDL_RenderPresent) each(SDL_UpdateWindowSurface) each(SDL_Flip)

#define AS_INDEX(name) HOOK_##name,
enum { HOOKS(AS_INDEX) HOOK_COUNT };

static void *_Atomic originals[HOOK_COUNT];
static void *original_of(int hook);

#define ORIGINAL(name) ((__typeof__(name) *)original_of(HOOK_##name))

/* A result passes through as an int, which also serves where there is none: SDL's versions differ
 * in that. */
#define SWAP(name, parameters, arguments)                                                          \
    EXPORTED int name parameters                                                                   \
    {                                                                                              \
        __typeof__(name) *original = ORIGINAL(name);                                               \
        if (!original) {                                                                           \
            return 0;                                                                              \
        }                                                                                          \
        begin_swap();                                                                              \
        int result = original arguments;                                                           \
        end_swap();                                                                                \
        return result;                                                                             \
    }

#define LOOKUP(name)                                                                               \
    EXPORTED void *name(const char *wanted)                                                        \
    {                                                                                              \
        __typeof__(name) *original = ORIGINAL(name);                                               \
        return original ? substitute(wanted, original(wanted)) : NULL;                             \
    }

SWAP(glXSwapBuffers, (void *display, unsigned long drawable), (display, drawable))
SWAP(eglSwapBuffers, (void *display, void *surface), (display, surface))
SWAP(eglSwapBuffersWithDamageKHR, (void *display, void *surface, void *boxes, int count),
     (display, surface, boxes, count))
SWAP(eglSwapBuffersWithDamageEXT, (void *display, void *surface, void *boxes, int count),
     (display, surface, boxes, count))
SWAP(SDL_GL_SwapWindow, (void *window), (window))
SWAP(SDL_GL_SwapBuffers, (void), ())
SWAP(SDL_RenderPresent, (void *renderer), (renderer))
SWAP(SDL_UpdateWindowSurface, (void *window), (window))
SWAP(SDL_Flip, (void *surface), (surface))
LOOKUP(glXGetProcAddress)
LOOKUP(glXGetProcAddressARB)
LOOKUP(eglGetProcAddress)

/* ---- Standing in ---- */

#define AS_ENTRY(name) {#name, (void *)(name)},
static const struct {
    const char *name;
    void *function;
} hooks[] = {HOOKS(AS_ENTRY)};

static void *original_of(int hook)
{
    if (!originals[hook]) {
        originals[hook] = find_next(hooks[hook].name);
    }
    return originals[hook];
}

static int find_hook(const char *name)
{
    int hook = 0;
    while (hook < HOOK_COUNT && strcmp(hooks[hook].name, name) != 0) {
        hook++;
    }
    return hook;
}

bool has_substitute(const char *name)
{
    return find_hook(name) < HOOK_COUNT;
}

/* SDL unloads OpenGL and loads it again, at another address. */
static bool is_loaded(void *function, const char *name)
{
    Dl_info place;
    return dladdr(function, &place) && (!place.dli_sname || strcmp(place.dli_sname, name) == 0);
}

void *substitute(const char *name, void *real)
{
    int hook = real ? find_hook(name) : HOOK_COUNT;
    if (hook == HOOK_COUNT || real == hooks[hook].function) {
        return real;
    }
    /* A hook leads to one function. A second of that name, such as a driver's beneath its
     * dispatcher's, is left alone. */
    void *known = original_of(hook);
    if (known && known != real && is_loaded(known, name)) {
        return real;
    }
    originals[hook] = real;
    return hooks[hook].function;
}
