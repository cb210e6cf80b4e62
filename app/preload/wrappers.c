/* The functions that are hooked, and the wrappers that stand in for them.
 *
 * Each hooked function takes at most six arguments, all integers or pointers, and returns one such
 * value or nothing. So one kind of wrapper serves for all: it passes six words on and one word
 * back. That needs no header of theirs, and holds where versions differ. SDL_RenderPresent, for
 * one, returns nothing in SDL 2 and a bool in SDL 3. */
#include "preload.h"

#include <errno.h>
#include <stdatomic.h>
#include <stddef.h>

/* NOLINTBEGIN(performance-no-int-to-ptr): arguments of any type pass through as words */

typedef uintptr_t word;
typedef word function(word, word, word, word, word, word);

typedef enum hook_role {
    SWAPS_IN_DRIVER, /* it only hands the picture over, and may spin until the display takes it */
    DRAWS_AND_SWAPS, /* it first does the drawing that SDL has queued, or copies pixels */
    FINDS_FUNCTION,
    CREATES_WINDOW,
    CREATES_RENDERER,
    DESTROYS_SURFACE,
    DESTROYS_CONTEXT,
    CLOSES_DISPLAY
} hook_role;

/* The first argument of SDL's calls is a window or a renderer. GLX, EGL and Xlib take the display
 * and then the surface. */
typedef enum hook_family { SDL_1, SDL_1_RECTANGLE, SDL_2_OR_3, DISPLAY_FIRST } hook_family;

static const struct {
    const char *name;
    hook_role role;
    hook_family family;
} hooks[] = {{"glXSwapBuffers", SWAPS_IN_DRIVER, DISPLAY_FIRST},
             {"eglSwapBuffers", SWAPS_IN_DRIVER, DISPLAY_FIRST},
             {"eglSwapBuffersWithDamageKHR", SWAPS_IN_DRIVER, DISPLAY_FIRST},
             {"eglSwapBuffersWithDamageEXT", SWAPS_IN_DRIVER, DISPLAY_FIRST},
             {"SDL_GL_SwapWindow", SWAPS_IN_DRIVER, SDL_2_OR_3},
             {"SDL_RenderPresent", DRAWS_AND_SWAPS, SDL_2_OR_3},
             {"SDL_UpdateWindowSurface", DRAWS_AND_SWAPS, SDL_2_OR_3},
             {"SDL_UpdateWindowSurfaceRects", DRAWS_AND_SWAPS, SDL_2_OR_3},
             {"SDL_GL_SwapBuffers", SWAPS_IN_DRIVER, SDL_1},
             {"SDL_Flip", DRAWS_AND_SWAPS, SDL_1},
             {"SDL_UpdateRects", DRAWS_AND_SWAPS, SDL_1},
             {"SDL_UpdateRect", DRAWS_AND_SWAPS, SDL_1_RECTANGLE},
             {"glXGetProcAddress", FINDS_FUNCTION, DISPLAY_FIRST},
             {"glXGetProcAddressARB", FINDS_FUNCTION, DISPLAY_FIRST},
             {"eglGetProcAddress", FINDS_FUNCTION, DISPLAY_FIRST},
             {"SDL_CreateWindow", CREATES_WINDOW, SDL_2_OR_3},
             {"SDL_CreateWindowWithProperties", CREATES_WINDOW, SDL_2_OR_3},
             {"SDL_CreateRenderer", CREATES_RENDERER, SDL_2_OR_3},
             {"SDL_DestroyWindow", DESTROYS_SURFACE, SDL_2_OR_3},
             {"SDL_DestroyRenderer", DESTROYS_SURFACE, SDL_2_OR_3},
             {"XDestroyWindow", DESTROYS_SURFACE, DISPLAY_FIRST},
             {"glXDestroyWindow", DESTROYS_SURFACE, DISPLAY_FIRST},
             {"eglDestroySurface", DESTROYS_SURFACE, DISPLAY_FIRST},
             {"glXDestroyContext", DESTROYS_CONTEXT, DISPLAY_FIRST},
             {"eglDestroyContext", DESTROYS_CONTEXT, DISPLAY_FIRST},
             {"SDL_Quit", CLOSES_DISPLAY, SDL_2_OR_3},
             {"SDL_VideoQuit", CLOSES_DISPLAY, SDL_2_OR_3},
             {"XCloseDisplay", CLOSES_DISPLAY, DISPLAY_FIRST},
             {"eglTerminate", CLOSES_DISPLAY, DISPLAY_FIRST}};

_Static_assert(sizeof hooks / sizeof *hooks == HOOK_COUNT, "HOOK_COUNT must count the hooks");

/* Not strcmp, which a sanitizer replaces, and looks up with dlsym before it can be called. */
static bool is_same_name(const char *a, const char *b)
{
    for (; *a && *a == *b; a++) {
        b++;
    }
    return *a == *b;
}

int find_hook(const char *name)
{
    for (int hook = 0; hook < HOOK_COUNT; hook++) {
        if (is_same_name(hooks[hook].name, name)) {
            return hook;
        }
    }
    return NO_HOOK;
}

const char *hook_name(int hook)
{
    return hooks[hook].name;
}

/* ---- A call ---- */

/* What one wrapper calls. It never changes once `real` is set. */
typedef struct binding {
    void *_Atomic real;
    int hook;
    void **lazy_slot; /* or NULL: see wrap_lazy */
} binding;

enum { WRAPPER_COUNT = 512 };

static binding bindings[WRAPPER_COUNT];
static _Atomic uint32_t bindings_taken;
static function *const wrappers[WRAPPER_COUNT];

static surface surface_of(hook_family family, const word *arguments)
{
    switch (family) {
    case DISPLAY_FIRST: return (surface){arguments[1], arguments[0]};
    case SDL_2_OR_3: return (surface){arguments[0], 0};
    /* Four zeros of 32 bits mean the whole screen. A part of it may be one of many in a frame. */
    case SDL_1_RECTANGLE:
        return (surface){(uint32_t)(arguments[1] | arguments[2] | arguments[3] | arguments[4]) == 0,
                         0};
    default: return (surface){1, 0};
    }
}

/* A swap of no surface is an error of the program's, and shows nothing. */
static bool is_swap(hook_role role, surface named)
{
    return (role == SWAPS_IN_DRIVER || role == DRAWS_AND_SWAPS) && named.handle != 0;
}

/* A handle is forgotten before it is freed, since another thread may then be given the same one. */
static void before_call(int hook, surface named)
{
    hook_role role = hooks[hook].role;
    if (hooks[hook].family == SDL_1 || hooks[hook].family == SDL_1_RECTANGLE) {
        note_single_window();
    }
    if (is_swap(role, named)) {
        begin_swap(role == SWAPS_IN_DRIVER);
    } else if (role == DESTROYS_SURFACE) {
        forget_surface(named.handle);
        forget_gl_surface(named.handle);
    } else if (role == DESTROYS_CONTEXT && named.handle != 0) {
        forget_gl_context(named.handle);
    } else if (role == CLOSES_DISPLAY) {
        forget_gl_context(0);
        forget_display(named.display);
    }
}

static word after_call(int hook, surface named, word first_argument, word result)
{
    hook_role role = hooks[hook].role;
    if (is_swap(role, named)) {
        end_swap(role == SWAPS_IN_DRIVER, named);
    } else if (role == CREATES_WINDOW && result) {
        note_window(result);
    } else if (role == CREATES_RENDERER && result) {
        note_renderer(named.handle, result);
    } else if (role == FINDS_FUNCTION && result && first_argument) {
        int found = find_hook((const char *)first_argument);
        return found == NO_HOOK ? result : (word)wrap(found, (void *)result);
    }
    return result;
}

static word call(uint32_t index, const word *with)
{
    const binding *bound = &bindings[index];
    surface named = surface_of(hooks[bound->hook].family, with);
    int error = errno;
    const bool is_gl_swap = hooks[bound->hook].family == DISPLAY_FIRST &&
                            is_swap(hooks[bound->hook].role, named) && !bound->lazy_slot;
    const bool is_egl = *hooks[bound->hook].name == 'e';
    before_call(bound->hook, named);
    if (is_gl_swap) {
        end_gl_timing(bound->real, is_egl, named);
    }
    errno = error;
    word result = ((function *)bound->real)(with[0], with[1], with[2], with[3], with[4], with[5]);
    error = errno;
    if (bound->lazy_slot) {
        void *found = __atomic_load_n(bound->lazy_slot, __ATOMIC_ACQUIRE);
        __atomic_store_n(bound->lazy_slot, wrap(bound->hook, found), __ATOMIC_RELEASE);
    }
    if (is_gl_swap) {
        begin_gl_timing(bound->real, is_egl, named);
    }
    result = after_call(bound->hook, named, with[0], result);
    errno = error;
    return result;
}

/* ---- The wrappers ----
 * A function's address is all that a caller gives, so each real function needs a wrapper of its
 * own. They are numbered in octal. */

#define EIGHT(each, prefix)                                                                        \
    each(prefix##0) each(prefix##1) each(prefix##2) each(prefix##3) each(prefix##4)                \
        each(prefix##5) each(prefix##6) each(prefix##7)
#define SIXTY_FOUR(each, prefix)                                                                   \
    EIGHT(each, prefix##0)                                                                         \
    EIGHT(each, prefix##1)                                                                         \
    EIGHT(each, prefix##2)                                                                         \
    EIGHT(each, prefix##3)                                                                         \
    EIGHT(each, prefix##4) EIGHT(each, prefix##5) EIGHT(each, prefix##6) EIGHT(each, prefix##7)
#define ALL_WRAPPERS(each)                                                                         \
    SIXTY_FOUR(each, 00)                                                                           \
    SIXTY_FOUR(each, 01)                                                                           \
    SIXTY_FOUR(each, 02)                                                                           \
    SIXTY_FOUR(each, 03)                                                                           \
    SIXTY_FOUR(each, 04) SIXTY_FOUR(each, 05) SIXTY_FOUR(each, 06) SIXTY_FOUR(each, 07)

#define AS_FUNCTION(number)                                                                        \
    static word wrapper_##number(word a, word b, word c, word d, word e, word f)                   \
    {                                                                                              \
        return call(number, (const word[]){a, b, c, d, e, f});                                     \
    }
ALL_WRAPPERS(AS_FUNCTION)

#define AS_ENTRY(number) wrapper_##number,
static function *const wrappers[WRAPPER_COUNT] = {ALL_WRAPPERS(AS_ENTRY)};

/* The same function always gets the same wrapper, so that its address still compares equal. When
 * the wrappers have run out, the function stays as it is and goes unmeasured. */
static void *bind_wrapper(int hook, void *real, void **lazy_slot)
{
    uint32_t taken = bindings_taken;
    for (uint32_t i = 0; i < taken; i++) {
        const binding *bound = &bindings[i];
        bool is_bound = bound->real == real && bound->hook == hook && bound->lazy_slot == lazy_slot;
        if (is_bound || real == (void *)wrappers[i]) {
            return (void *)wrappers[i];
        }
    }
    if (taken == WRAPPER_COUNT) {
        return real;
    }
    if (!atomic_compare_exchange_strong(&bindings_taken, &taken, taken + 1)) {
        return bind_wrapper(hook, real, lazy_slot);
    }
    bindings[taken].hook = hook;
    bindings[taken].lazy_slot = lazy_slot;
    bindings[taken].real = real;
    return (void *)wrappers[taken];
}

/* The executable uses its own addresses directly, and would find them unequal to a wrapper's. */
void *wrap(int hook, void *real)
{
    return !real || is_in_executable(real) ? real : bind_wrapper(hook, real, NULL);
}

void *wrap_lazy(int hook, void *stub, void **slot)
{
    return bind_wrapper(hook, stub, slot);
}

/* NOLINTEND(performance-no-int-to-ptr) */
