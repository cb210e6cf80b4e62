/* An edit and the updates after it, as a game with a frame budget would call them. */
#ifndef KERF_LEVEL_WORLDS_TIMED_EDIT_H
#define KERF_LEVEL_WORLDS_TIMED_EDIT_H

#include "level/worlds/edit.h"

typedef struct kerf_edit_timer {
    kerf_update_budget budget; /* of each update */
    uint64_t last_edit_ns;     /* from the edit call to the whole meshes */

    /* Of all edits so far. */
    uint64_t call_max_ns, unfinished_updates;
    uint64_t prepare_ns; /* to make models of curves. No other time includes it */
} kerf_edit_timer;

/* kerf_edit_make, and then it updates the meshes of the entities that it touched. */
bool kerf_edit_and_update(kerf_context *context, kerf_document *document, kerf_edit edit,
                          kerf_edit_timer *timer);

#endif
