/* Numbers the program's windows, so that each has the same stream in every run.
 *
 * A window takes the lowest free number when SDL creates it, which does not depend on which thread
 * draws first. Others take theirs at their first swap. A window that replaces a destroyed one, as
 * after a change of video mode, carries on under the old number. */
#include "preload.h"

#include <kerf/meter.h>

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>

typedef struct window {
    surface shown;      /* all zero: the number is free */
    uintptr_t renderer; /* of an SDL window, or 0 */
    uint64_t last_swap; /* counting those of all windows from 1, or 0 if it has had none */
} window;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static window windows[KERF_MAX_WINDOWS];
static uint64_t swap_count;
static _Atomic bool has_single_window;

/* The lock holder's signal mask and cancel state, to be restored when it unlocks. */
static sigset_t signal_mask;
static int cancel_state;

/* The holder must not be cancelled, nor run a signal handler: many call SDL_Quit or exit. */
void lock_windows(void)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    pthread_mutex_lock(&lock);
    signal_mask = before;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
}

void unlock_windows(void)
{
    sigset_t before = signal_mask;
    int state = cancel_state;
    pthread_mutex_unlock(&lock);
    pthread_setcancelstate(state, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static uint32_t number_of(const window *listed)
{
    return (uint32_t)(listed - windows) + 1;
}

static window *find(uintptr_t handle)
{
    for (window *listed = windows; handle != 0 && listed < windows + KERF_MAX_WINDOWS; listed++) {
        if (listed->shown.handle == handle || listed->renderer == handle) {
            return listed;
        }
    }
    return NULL;
}

static void release(window *listed)
{
    if (listed->last_swap > 0) {
        KERF_WINDOW_CLOSED(number_of(listed));
    }
    *listed = (window){0};
}

/* The lowest free number or, failing that, the window that has gone undrawn for longest. */
static window *choose_place(void)
{
    window *stalest = windows;
    for (window *listed = windows; listed < windows + KERF_MAX_WINDOWS; listed++) {
        if (listed->shown.handle == 0) {
            return listed;
        }
        stalest = listed->last_swap < stalest->last_swap ? listed : stalest;
    }
    return stalest;
}

static window *add(window added)
{
    window *place = choose_place();
    release(place);
    *place = added;
    return place;
}

void note_window(uintptr_t sdl_window)
{
    lock_windows();
    if (!find(sdl_window)) {
        add((window){.shown.handle = sdl_window});
    }
    unlock_windows();
}

void note_renderer(uintptr_t sdl_window, uintptr_t renderer)
{
    lock_windows();
    window *owner = find(sdl_window);
    if (owner) {
        owner->renderer = renderer;
    }
    unlock_windows();
}

void forget_surface(uintptr_t handle)
{
    lock_windows();
    window *listed = find(handle);
    if (listed && listed->renderer == handle) {
        listed->renderer = 0;
    } else if (listed) {
        release(listed);
    }
    unlock_windows();
}

void forget_display(uintptr_t display)
{
    lock_windows();
    for (window *listed = windows; listed < windows + KERF_MAX_WINDOWS; listed++) {
        if (listed->shown.display == display) {
            release(listed);
        }
    }
    unlock_windows();
}

void note_single_window(void)
{
    has_single_window = true;
}

uint32_t window_of(surface shown, bool *is_first)
{
    if (has_single_window) {
        *is_first = swap_count++ == 0;
        return 1;
    }
    window *listed = find(shown.handle);
    if (!listed) {
        listed = add((window){.shown = shown});
    } else if (listed->last_swap == 0) {
        /* The window that it replaces may have been destroyed only after it was created. */
        window undrawn = *listed;
        release(listed);
        listed = add(undrawn);
    }
    *is_first = listed->last_swap == 0;
    listed->last_swap = ++swap_count;
    return number_of(listed);
}

void forget_all_windows(void)
{
    pthread_mutex_init(&lock, NULL);
    memset(windows, 0, sizeof windows);
    swap_count = 0;
}
