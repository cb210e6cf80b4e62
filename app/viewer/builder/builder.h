/* Builder mode, as the session sees it: see docs/builder.md. */
#ifndef KERF_VIEWER_BUILDER_H
#define KERF_VIEWER_BUILDER_H

#include "session/session.h"

typedef struct builder builder;

/* NULL: a failure that the session's context has. */
builder *builder_create(session *played);
/* True: the journal has nothing more that the user wants. */
bool builder_destroy(builder *of);

/* At each switch from View. */
void builder_enter(builder *of);
/* Ends the session, or first asks about unsaved work. */
void builder_ask_to_close(builder *of);

/* False: it is the session's to handle. */
bool builder_take_event(builder *of, const SDL_Event *event);

/* A frame: input, panels, edits and their meshes. Then, once the scene is drawn, all that lies over
 * it. The second returns the time that it spent waiting for the display. */
void builder_think(builder *of, float lag);
uint64_t builder_show(builder *of);

typedef enum builder_counter {
    BUILDER_EDITS,        /* frames that changed the level */
    BUILDER_MESH_UPDATES, /* of an entity */
    BUILDER_PICKS,
    BUILDER_INDEX_REBUILDS,
    BUILDER_ROWS, /* laid out, in any panel */
    BUILDER_CATALOGUE_PATCHES,
    BUILDER_COUNTERS
} builder_counter;

extern const char *const builder_counter_names[BUILDER_COUNTERS];
uint64_t builder_count(const builder *of, builder_counter counter);

#endif
