/* All that is simulated. It moves only in steps, so equal input gives an equal world. */
#ifndef KERF_VIEWER_GAME_H
#define KERF_VIEWER_GAME_H

#include "game/debris.h"
#include "game/particles.h"
#include "game/step.h"
#include "stage/stage.h"

#include <cglm/cglm.h>

enum { MAX_FLAMES = 32, MAX_CHARGES = 8, MAX_CUTS = 64 };

typedef enum tool { TOOL_BLAST, TOOL_DRILL, TOOL_SAW, TOOL_CHARGE, TOOL_FLAME, TOOLS } tool;

/* Of one step. */
typedef struct input {
    int forward, right, up; /* each -1, 0 or 1 */
    float yaw, pitch;
    tool held;
    bool fires, walks, hurries;
} input;

typedef struct surface {
    vec3 point, normal;
    uint32_t material;
} surface;

/* A flame, or a charge. */
typedef struct fuse {
    surface at;
    int steps_left;
} fuse;

typedef struct cut {
    kerf_brush_desc cutter;
    float reach;
    vec3 push;  /* of its debris, in metres a second. With none it leaves no debris */
    vec3 shove; /* the same, of a small part that it severs */
    bool has_begun;
    uint32_t next_solid;
} cut;

typedef struct player {
    vec3 eye, previous_eye;
    float fall_speed;
    bool is_falling;
} player;

typedef struct game {
    stage *stage;
    kerf_scene *scene;
    uint64_t steps, seed, cut_count, rejected_cuts;
    kerf_bounds changed; /* holds all geometry that has changed since the last picture */
    input controls;
    player player;
    int cooldown;
    vec3 last_aim;
    fuse flames[MAX_FLAMES], charges[MAX_CHARGES], flash;
    uint32_t flame_count, charge_count, most_flames;
    cut cuts[MAX_CUTS]; /* waiting, since each step makes only one */
    uint32_t first_cut, waiting_cuts;
    bool is_meshing, has_failed;
    bool has_lost_footing; /* it fell off the level, and flies until it is next told to walk */
    fallen_part severed[MAX_PARTS]; /* waiting for the level's mesh to lose them */
    uint32_t severed_count;
    kerf_bounds vacated; /* holds those, and any that were too small to keep */
    uint64_t parts_severed, part_cuts;
    particles particles;
    debris *debris;
} game;

/* False: out of memory. End it either way. */
bool game_begin(game *sim, stage *level_stage, kerf_scene *scene);
void game_end(game *sim);

/* Puts the level back as it was before any tool was used. False: out of memory. */
bool game_restore(game *sim);

void game_step(game *sim, const input *controls);

/* Whether another step would change the picture, even with no input. */
bool game_is_moving(const game *sim);

/* Where to look from. There is one even in a level that names none. */
stage_spot game_spot(const game *sim, uint32_t number);
void game_go_to(game *sim, stage_spot spot);

/* From -1 to 1. */
float game_random(game *sim);

void direction_of(float yaw, float pitch, vec3 direction);

/* ---- player.c ---- */

void player_step(game *sim);

/* The first solid surface within `distance`. A `radius` of 0 is a ray. */
bool game_cast(game *sim, vec3 from, vec3 direction, float distance, float radius, surface *hit,
               float *reached);
/* What a tool would hit, which may also be a curve. */
bool game_aim(game *sim, vec3 from, vec3 direction, float distance, surface *hit);

/* ---- tools.c ---- */

extern const char *const tool_names[TOOLS];

void tools_step(game *sim);
void tools_light_flame(game *sim, const surface *at);

/* ---- cuts.c ---- */

/* `reach` bounds it, around its position. It is rejected, and counted, if too many wait. */
void cuts_add(game *self, const cut *added);
void cuts_step(game *self);
void cuts_take_back(game *self);

/* The box that is `reaches` times as large as the one that bounds it. */
kerf_bounds cut_bounds(const cut *made, float reaches);

/* ---- parts.c ---- */

/* Works out the level's fragments, which the first cut would otherwise have to. False: out of
 * memory. */
bool parts_prepare(game *sim);

/* Cuts a solid of the level, and throws the chips. What that severs waits until it is let go.
 * False: the kernel refused the cutter. */
bool parts_cut_solid(game *sim, stage_solid *solid, const cut *made);
void parts_let_go(game *sim);
void parts_discard(game *sim);

/* Cuts each fallen part that it reaches. False if there is none. */
bool parts_cut_fallen(game *sim, const cut *made);

/* The first surface of a fallen part within `distance`. With none, `hit` stays as it is. */
bool parts_aim(game *sim, const vec3 from, const vec3 direction, float distance, surface *hit);

#endif
