/* One level, from its loading to its disposal, with all that shows and paces it. */
#ifndef KERF_VIEWER_SESSION_H
#define KERF_VIEWER_SESSION_H

#include "editor/journal.h"
#include "game/route.h"
#include "game/scenarios.h"
#include "render/hud.h"
#include "render/renderer.h"
#include "session/input.h"
#include "session/window.h"
#include "tools/profile/histogram.h"

#include <stdio.h>

typedef struct session {
    const settings *asked;
    window *shown_in;
    kerf_context *context;
    kerf_level *level; /* NULL while it streams */
    journal journal;
    uint32_t edits_left;     /* unsaved, in a journal that lay beside the level */
    struct builder *builder; /* made by the loop when it is first used, and opaque here */
    FILE *pages;
    stage stage;
    kerf_scene *scene;
    kerf_jobs *jobs;
    kerf_clock *clock;
    kerf_governor *governor;
    game game;
    script script;
    route replayed, recorded;
    player_input input;
    renderer renderer;
    hud hud;
    const target *shown; /* in the last frame */
    int size[2];         /* of the window, in pixels */
    uint32_t most_flames;
    bool has_bloom, is_paused, is_streaming, is_over;
    bool is_building, starts_in_builder;
    bool has_picture;    /* the renderer's still shows the scene as it is */
    bool wants_recovery; /* it is over so that the next can begin from the journal */
    uint64_t start_ns, now_ns, governed_ns; /* with no window, the first two are simulated */
    uint64_t frames_drawn, scenes_drawn, dropped_steps, tier_changes, allocations,
        started_allocations;
    kerf_histogram own_ms; /* of each frame: all but the driver, the physics engine and waiting */
} session;

/* ---- session.c ---- */

/* With `recovers` it opens what the level's journal has. NULL: a failure that the context has. */
session *session_create(const settings *asked, window *shown_in, kerf_context *context,
                        bool recovers);
/* Returns how many of the scene's objects outlived the game. Destroy its Builder first. */
uint64_t session_destroy(session *self, bool removes_journal);

/* Goes to Builder or to View. A failure is left in the context, and ends the session. */
void session_set_mode(session *self, bool builds);
/* Those of the stage that the renderer lacks. */
bool session_load_materials(session *self, kerf_context *context);

kerf_camera session_camera(const session *self, float lag);

/* Whether a script or a route has the camera. */
bool session_is_driven(const session *self);

/* Writes a file whole, and releases the buffer. */
bool session_save(kerf_context *context, const char *path, kerf_buffer *contents);
bool session_save_picture(session *self, const char *path);

/* ---- tiers.c ---- */

bool tiers_begin(session *self);
/* After each of the governor's decisions. */
void tiers_apply(session *self);
void tiers_probe_bloom(session *self);

#endif
