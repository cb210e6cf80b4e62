/* One level, from its loading to its disposal, with all that shows and paces it. */
#ifndef KERF_VIEWER_SESSION_H
#define KERF_VIEWER_SESSION_H

#include "analysis/profile/tally.h"
#include "game/route.h"
#include "game/scenarios.h"
#include "render/hud.h"
#include "render/renderer.h"
#include "window.h"

#include <stdio.h>

/* What the keys and the mouse ask for, between steps. */
typedef struct hands {
    input wanted;
    uint32_t held, tapped; /* a bit for each action. A tap counts for one step, however short */
    bool has_changed, is_looking;
} hands;

typedef struct session {
    const settings *asked;
    window *shown_in;
    kerf_context *context;
    kerf_level *level; /* NULL while it streams */
    FILE *pages;
    stage stage;
    kerf_scene *scene;
    kerf_jobs *jobs;
    kerf_clock *clock;
    kerf_governor *governor;
    game game;
    script script;
    route replayed, recorded;
    hands hands;
    renderer renderer;
    hud hud;
    int size[2]; /* of the window, in pixels */
    uint32_t most_flames;
    bool has_bloom, is_paused, is_streaming, is_over;
    uint64_t start_ns, now_ns, governed_ns; /* with no window, the first two are simulated */
    uint64_t frames_drawn, dropped_steps, tier_changes, allocations, started_allocations;
    kerf_tally own_ms; /* of each frame: all but the driver, the physics engine and waiting */
} session;

/* ---- session.c ---- */

/* NULL: a failure that the context has. */
session *session_create(const settings *asked, window *shown_in, kerf_context *context);
/* Returns how many of the scene's objects outlived the game. */
uint64_t session_destroy(session *played);

/* Writes a file whole, and releases the buffer. */
bool session_save(kerf_context *context, const char *path, kerf_buffer *contents);
bool session_save_picture(session *played, const char *path);

/* ---- tiers.c ---- */

bool tiers_begin(session *played);
/* After each of the governor's decisions. */
void tiers_apply(session *played);
void tiers_probe_bloom(session *played);

/* ---- events.c ---- */

/* Sleeps until `deadline_ns` or an event, and handles all that there are. */
void events_wait(session *played, uint64_t deadline_ns);
input hands_take(hands *of);
bool hands_are_busy(const hands *of);

/* ---- loop.c ---- */

kerf_camera session_camera(const session *played, float lag);
bool session_play(session *played);

#endif
