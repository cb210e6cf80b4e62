#include "session/window.h"

#include "base/system.h"

#include <kerf/meter.h>

#include <string.h>

static bool refuse(kerf_context *context, const char *action)
{
    return KERF_FAIL(context, KERF_IO_ERROR, 0, "cannot %s: %s", action, SDL_GetError());
}

static bool start_video(const window *self, kerf_context *context)
{
    if (self->is_headless) {
        SDL_setenv("SDL_VIDEODRIVER", "offscreen", true);
    }
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1"); /* or Builder would miss a first click */
    if (SDL_Init(SDL_INIT_VIDEO) != 0) {
        return refuse(context, "start the video driver");
    }
    const char *driver = SDL_GetCurrentVideoDriver();
    return self->is_headless ||
           (strcmp(driver, "offscreen") != 0 && strcmp(driver, "dummy") != 0) ||
           KERF_FAIL(context, KERF_IO_ERROR, 0, "there is no display: try --headless");
}

bool window_open(window *self, kerf_context *context, const settings *args)
{
    *self = (window){.is_headless = args->headless, .refresh_hz = 60};
    if (!start_video(self, context)) {
        return false;
    }
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
    self->handle = SDL_CreateWindow(
        "Kerf", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, args->size[0], args->size[1],
        SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    self->gl = self->handle ? SDL_GL_CreateContext(self->handle) : NULL;
    if (!self->gl) {
        return refuse(context, "get OpenGL 3.3");
    }
    SDL_DisplayMode mode;
    self->is_software = gl_is_software();
    if (!self->is_headless) {
        bool wants_vsync = args->values[SET_VSYNC];
        self->swap_waits =
            SDL_GL_SetSwapInterval(wants_vsync) == 0 && wants_vsync && !self->is_software;
        if (SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(self->handle), &mode) == 0 &&
            mode.refresh_rate > 0) {
            self->refresh_hz = mode.refresh_rate;
        }
    }
    /* When SDL sees the window's focus, it asks X11 which modifiers are down at that moment, and
     * applies them to all the keys that are waiting. So let it see that before any are. */
    SDL_PumpEvents();
    kerf_meter_set("video", SDL_GetCurrentVideoDriver());
    kerf_meter_set("renderer", (const char *)glGetString(GL_RENDERER));
    return true;
}

void window_close(window *self)
{
    if (self->gl) {
        SDL_GL_DeleteContext(self->gl);
    }
    if (self->handle) {
        SDL_DestroyWindow(self->handle);
    }
    SDL_Quit();
}

uint64_t window_show(const window *self, const target *picture)
{
    KERF_ZONE_AS(KERF_RENDER, "render.driver");
    if (self->is_headless) {
        glFinish();
        return 0;
    }
    int width, height;
    SDL_GL_GetDrawableSize(self->handle, &width, &height);
    target_copy(picture, 0, width, height);
    /* A software renderer draws during the swap, which is then work and no wait. */
    if (self->is_software) {
        SDL_GL_SwapWindow(self->handle);
        return 0;
    }
    KERF_ZONE_AS(KERF_WAIT, "swap");
    uint64_t start_ns = kerf_now_ns();
    SDL_GL_SwapWindow(self->handle);
    return kerf_now_ns() - start_ns;
}
