/* The library that `kerf record --preload` loads into an unmodified program.
 *
 * It must not change what the program does, so it exports no function of SDL, GLX or EGL. An
 * exported one would answer a weak reference or a dlsym that should find nothing, and could not
 * know which copy of the real function each caller was meant to get. Instead the dynamic loader
 * finds the real function as always, and then that address is exchanged for a wrapper's: in each
 * object's table of imports (imports.c), and in what dlsym returns (lookup.c). */
#ifndef KERF_PRELOAD_H
#define KERF_PRELOAD_H

#include <stdbool.h>
#include <stdint.h>

#define EXPORTED __attribute__((visibility("default")))

/* The usual model may allocate on a thread's first access. */
#define PER_THREAD _Thread_local __attribute__((tls_model("initial-exec")))

/* ---- lookup.c ---- */

/* The C library's dlsym, as this library would get it. It overwrites what dlerror has to say. */
void *find_symbol(void *library, const char *name);

/* ---- imports.c ---- */

/* Wraps the imports of the objects that the program starts with. */
void wrap_first_imports(void);
/* Likewise for those that were loaded since the last call. */
void wrap_new_imports(void);

/* A function of the library that holds `neighbour`, or NULL. Unlike dlsym, it leaves dlerror alone.
 */
void *find_export_beside(const void *neighbour, const char *name);

/* Whether an address lies in the executable itself, and not in a library. */
bool is_in_executable(const void *address);

/* ---- wrappers.c ---- */

enum { HOOK_COUNT = 29, NO_HOOK = -1 };

/* A hook is a function that this library wraps, by its number. */
int find_hook(const char *name);
const char *hook_name(int hook);

/* A wrapper that calls `real`. It is `real` itself if that is not to be wrapped, or is NULL. */
void *wrap(int hook, void *real);

/* For an import that the loader binds at its first call, and whose slot holds the stub that asks it
 * to. The wrapper calls the stub, and then wraps what the loader has put in the slot. */
void *wrap_lazy(int hook, void *stub, void **slot);

/* ---- frames.c ---- */

/* What a swap shows: an SDL window or renderer, a GLX drawable, an EGL surface or a swap chain. */
typedef struct surface {
    uintptr_t handle;
    uintptr_t display; /* 0 for SDL */
} surface;

/* For when the process starts. */
void start_timing(void);

/* Swaps nest, since SDL's call GLX's or EGL's. The outermost ends a frame. */
void begin_swap(bool is_in_driver);
void end_swap(bool is_in_driver, surface shown);

/* The GPU's times go with the first window's frames, whichever window they were spent on. */
uint64_t frame_under_way(void);
void report_gpu_time(uint64_t frame, uint64_t nanoseconds);

/* ---- gl_timer.c ---- */

/* Just before and just after a call of `swap`, which is GLX's or EGL's. */
void end_gl_timing(const void *swap, bool is_egl, surface shown);
void begin_gl_timing(const void *swap, bool is_egl, surface shown);

/* Before it is destroyed. 0 stands for any. */
void forget_gl_context(uintptr_t context);

/* Before it is destroyed. If it was timed, the context's next surface takes its place. */
void forget_gl_surface(uintptr_t handle);

/* ---- windows.c ----
 * It numbers the windows from 1. Any thread may call these. */

void note_window(uintptr_t sdl_window);
void note_renderer(uintptr_t sdl_window, uintptr_t renderer);
void forget_surface(uintptr_t handle);
void forget_display(uintptr_t display);

/* SDL 1.2 has one window, whatever the layers beneath it do. */
void note_single_window(void);

/* The lock also keeps two frames from ending at once. */
void lock_windows(void);
void unlock_windows(void);

/* For each swap, with the lock held. `is_first`: the window had none before. */
uint32_t window_of(surface shown, bool *is_first);

/* For a child of fork. */
void forget_all_windows(void);

/* ---- allocations.c ---- */

typedef struct allocations {
    uint64_t count, bytes;
} allocations;

/* Looks up the allocator's functions, while that cannot disturb the program's dlerror. */
void find_allocator(void);

/* Those of all threads since the process started. */
allocations allocations_so_far(void);

#endif
