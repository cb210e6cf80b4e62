/* Scripted play that suits any level, for measuring and for showing. */
#ifndef KERF_VIEWER_SCENARIOS_H
#define KERF_VIEWER_SCENARIOS_H

#include "game/game.h"

#define SCENARIO_NAMES                                                                             \
    "idle, route, particles, fires, bodies, mixed, blast, drill, saw, charge, flame, "             \
    "collapse, drag, browse"

typedef struct scenario scenario;

typedef struct script {
    const scenario *kind; /* NULL: there is none */
    stage_spot view;      /* of the wall */
    surface wall;
    bool is_over; /* the player has the controls */
} script;

/* NULL: there is none. */
const scenario *scenario_named(const char *name);

/* Builder has no tools, and View no panels. */
bool scenario_suits(const scenario *kind, bool is_builder);

/* Whether it comes to an end, and then lets the player go on. It may be NULL. */
bool scenario_hands_over(const scenario *kind);

void script_begin(script *self, const scenario *kind, game *sim);
bool script_acts(const script *self);

/* Before each step. */
input script_step(script *self, game *sim);

#endif
