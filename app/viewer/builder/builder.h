/* Builder mode, as the session sees it: see docs/builder.md. */
#ifndef KERF_VIEWER_BUILDER_H
#define KERF_VIEWER_BUILDER_H

#include "builder/counters.h"
#include "session/session.h"

typedef struct builder builder;

/* NULL: a failure that the session's context has. */
builder *builder_create(session *current);
/* True: the journal has nothing more that the user wants. */
bool builder_destroy(builder *self);

/* Switches from View. */
void builder_enter(builder *self);
/* Ends the session, or first asks about unsaved work. */
void builder_ask_to_close(builder *self);

/* False: it is the session's to handle. */
bool builder_take_event(builder *self, const SDL_Event *event);

/* A frame: input, panels, edits and their meshes. Then, once the scene is drawn, all that lies over
 * it. The second returns the time that it spent waiting for the display. */
void builder_update(builder *self, float lag);
uint64_t builder_show(builder *self);

extern const char *const builder_counter_names[BUILDER_COUNTERS];
uint64_t builder_count(const builder *self, builder_counter counter);

#endif
