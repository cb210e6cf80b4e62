#ifndef KERF_TESTS_MOCK_TIMERS_H
#define KERF_TESTS_MOCK_TIMERS_H

#include <stdint.h>

void *eglGetProcAddress(const char *name);
void *eglGetCurrentContext(void);
unsigned eglSwapBuffers(void *display, void *surface);
unsigned eglDestroySurface(void *display, void *surface);
void mock_draw(uint64_t nanoseconds, int32_t bound_query_buffer);

#endif
