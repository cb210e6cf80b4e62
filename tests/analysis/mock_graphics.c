/* Stands in for EGL, and for an SDL whose swap calls EGL's. */
#include <stddef.h>
#include <string.h>

int eglSwapBuffers(void *display, void *surface)
{
    return display == surface;
}

void *eglGetProcAddress(const char *name)
{
    return strcmp(name, "eglSwapBuffers") == 0 ? (void *)eglSwapBuffers : NULL;
}

int SDL_GL_SwapWindow(void *window)
{
    return eglSwapBuffers(window, NULL);
}
