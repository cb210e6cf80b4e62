/* The player, who flies through anything or walks on the solid. A walker is a capsule that
 * kerf_move_character moves, and this file adds gravity and jumping. Lengths are in metres. */
#include "game/game.h"

#include <kerf/query.h>

#define WALK_SPEED 6.0f
#define FLY_SPEED 10.0f
#define JUMP_SPEED 5.0f
#define GRAVITY 14.0f
#define EYE_HEIGHT 1.55f
#define BODY_HEIGHT 1.65f
#define STEP_HEIGHT 0.6f
#define BODY_RADIUS 0.35f
#define SKIN 0.01f
#define MAX_SLOPE 50 /* degrees */

enum { MAX_OBSTACLES = 256 }; /* entities within a few metres of the player */

static bool cast_in(const kerf_world *world, const double from[3], const double to[3], float radius,
                    kerf_hit *hit)
{
    kerf_status status = radius > 0 ? kerf_world_sweep_sphere(world, from, to, radius, hit)
                                    : kerf_world_cast_ray(world, from, to, hit);
    return status == KERF_OK && !kerf_brush_is_none(hit->brush);
}

/* A model's image is a patchwork of its own parts, which would make no sense within a hole. */
static uint32_t inner_material(const kerf_world *world, const kerf_hit *hit)
{
    kerf_brush_desc desc;
    bool has_own_uvs = kerf_brush_describe(world, hit->brush, &desc) == KERF_OK &&
                       desc.shape == KERF_MODEL && kerf_model_describe(desc.model).has_uvs &&
                       !(hit->side & KERF_SHEET_SIDE);
    return has_own_uvs ? 0 : hit->material;
}

static bool cast(game *sim, vec3 from, vec3 direction, float distance, float radius,
                 bool meets_curves, surface *hit, float *reached)
{
    bool has_hit = false;
    for (uint32_t i = 0; i < sim->stage->solids.count; i++) {
        const stage_solid *solid = &sim->stage->solids.items[i];
        double start[3], end[3];
        kerf_bounds swept;
        for (int k = 0; k < 3; k++) {
            start[k] = from[k];
            end[k] = from[k] + direction[k] * distance;
            swept.low[k] = (float)fmin(start[k], end[k]) - radius;
            swept.high[k] = (float)fmax(start[k], end[k]) + radius;
        }
        kerf_hit found;
        if ((meets_curves || !solid->is_curves) && kerf_bounds_meet(&swept, &solid->bounds) &&
            cast_in(solid->world, start, end, radius, &found)) {
            has_hit = true;
            distance *= (float)found.fraction;
            hit->material = inner_material(solid->world, &found);
            for (int k = 0; k < 3; k++) {
                hit->point[k] = (float)found.point[k];
                hit->normal[k] = (float)found.normal[k];
            }
        }
    }
    *reached = distance;
    return has_hit;
}

bool game_cast(game *sim, vec3 from, vec3 direction, float distance, float radius, surface *hit,
               float *reached)
{
    return cast(sim, from, direction, distance, radius, false, hit, reached);
}

bool game_aim(game *sim, vec3 from, vec3 direction, float distance, surface *hit)
{
    float reached;
    return cast(sim, from, direction, distance, 0, true, hit, &reached);
}

/* Lists the worlds that are within `reach` of the eye, and returns how many it listed. */
static uint32_t list_obstacles(const game *sim, float reach,
                               const kerf_world *worlds[MAX_OBSTACLES])
{
    kerf_bounds around;
    glm_vec3_subs((float *)sim->player.eye, reach, around.low);
    glm_vec3_adds((float *)sim->player.eye, reach, around.high);
    uint32_t count = 0;
    for (uint32_t i = 0; i < sim->stage->solids.count && count < MAX_OBSTACLES; i++) {
        const stage_solid *solid = &sim->stage->solids.items[i];
        if (!solid->is_curves && kerf_bounds_meet(&around, &solid->bounds)) {
            worlds[count++] = solid->world;
        }
    }
    return count;
}

static void move_capsule(game *sim, vec3 motion)
{
    player *body = &sim->player;
    const float metre = sim->stage->metre;
    const kerf_query_shape capsule = {
        KERF_QUERY_CAPSULE,
        {body->eye[0], body->eye[1], body->eye[2]},
        BODY_RADIUS * metre,
        .ends = {{0, 0, (SKIN + BODY_RADIUS - EYE_HEIGHT) * metre},
                 {0, 0, (BODY_HEIGHT - BODY_RADIUS - EYE_HEIGHT) * metre}}};
    const kerf_character_options options = {.skin = SKIN * metre,
                                            .max_slope = MAX_SLOPE,
                                            .step_height = STEP_HEIGHT * metre,
                                            .snap_distance = STEP_HEIGHT * metre};
    const kerf_world *worlds[MAX_OBSTACLES];
    const uint32_t count =
        list_obstacles(sim, (BODY_HEIGHT + STEP_HEIGHT) * metre + glm_vec3_norm(motion), worlds);
    kerf_character_move move;
    const kerf_status status =
        kerf_move_character(worlds, count, &capsule,
                            (const double[3]){motion[0], motion[1], motion[2]}, &options, &move);
    if (status != KERF_OK) {
        sim->has_failed |= status == KERF_NO_MEMORY;
        return;
    }
    for (int k = 0; k < 3; k++) {
        body->eye[k] = (float)move.position[k];
    }
    body->is_falling = !move.is_grounded;
    if (move.is_grounded || move.hit_ceiling) {
        body->fall_speed = 0;
    }
}

/* `move` is level. */
static void walk(game *sim, vec3 move)
{
    player *body = &sim->player;
    const float metre = sim->stage->metre;
    if (!body->is_falling && sim->controls.up > 0) {
        body->fall_speed = -JUMP_SPEED;
    }
    body->fall_speed += GRAVITY * STEP_S;
    move_capsule(sim, (vec3){move[0], move[1], -body->fall_speed * STEP_S * metre});
    if (body->eye[2] < kerf_scene_bounds(sim->scene).low[2] - 20 * metre) {
        game_go_to(sim, game_spot(sim, 0));
        sim->has_lost_footing = true;
    }
}

void player_step(game *sim)
{
    const input *controls = &sim->controls;
    player *body = &sim->player;
    sim->has_lost_footing &= controls->walks;
    bool walks = controls->walks && !sim->has_lost_footing && sim->stage->solids.count > 0;
    vec3 ahead, right, move = {0, 0, walks ? 0 : (float)controls->up};
    direction_of(controls->yaw, walks ? 0 : controls->pitch, ahead);
    direction_of(controls->yaw - 90, 0, right);
    glm_vec3_muladds(ahead, (float)controls->forward, move);
    glm_vec3_muladds(right, (float)controls->right, move);
    glm_vec3_scale_as(move,
                      (walks ? WALK_SPEED : FLY_SPEED) * (controls->hurries ? 3.0f : 1.0f) *
                          STEP_S * sim->stage->metre,
                      move);
    glm_vec3_copy(body->eye, body->previous_eye);
    if (walks) {
        walk(sim, move);
    } else {
        glm_vec3_add(body->eye, move, body->eye);
        body->is_falling = false;
        body->fall_speed = 0;
    }
}
