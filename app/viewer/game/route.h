/* The input of every step, to be played again. docs/play.md has the file's format. */
#ifndef KERF_VIEWER_ROUTE_H
#define KERF_VIEWER_ROUTE_H

#include "game/game.h"

typedef struct leg {
    input controls;
    uint32_t steps;
} leg;

/* All zero is empty. */
typedef struct route {
    KERF_ARRAY(leg) legs;
    uint32_t at, taken; /* while it plays */
} route;

/* Reads the context's file. */
bool route_read(route *self, kerf_context *context);
void route_write(const route *self, kerf_buffer *out);
void route_release(route *self);

/* False: out of memory. */
bool route_add(route *self, const input *controls);

bool route_goes_on(const route *self);
input route_next(route *self);

#endif
