/* The window and its OpenGL context, or a hidden stand-in that needs no display. */
#ifndef KERF_VIEWER_WINDOW_H
#define KERF_VIEWER_WINDOW_H

#include "render/gl.h"
#include "session/settings.h"

#include <SDL.h>

typedef struct window {
    SDL_Window *handle;
    SDL_GLContext gl;
    bool is_headless, is_software, swap_waits;
    double refresh_hz;
} window;

/* Close it whatever the result. */
bool window_open(window *self, kerf_context *context, const settings *args);
void window_close(window *self);

/* Returns the time that it spent waiting for the display. */
uint64_t window_show(const window *self, const target *picture);

#endif
