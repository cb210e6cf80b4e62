/* A kinematic character controller, which flies through anything or walks on the solid. Walking
 * is collide-and-slide: a sphere is swept along the move, and what is left after a hit is
 * projected along the wall. A ray then finds the floor. Lengths are in metres. */
#include "game/game.h"

#define WALK_SPEED 6.0f
#define FLY_SPEED 10.0f
#define JUMP_SPEED 5.0f
#define GRAVITY 14.0f
#define EYE_HEIGHT 1.55f
#define STEP_HEIGHT 0.6f
#define BODY_RADIUS 0.35f
#define SKIN 0.01f

static bool cast_in(kerf_world *world, const double from[3], const double to[3], float radius,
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

/* The body is a ball above the height of a step, which slides along what it meets. */
static void slide(game *sim, vec3 move)
{
    float metre = sim->stage->metre, *eye = sim->player.eye;
    for (int tries = 0; tries < 3 && glm_vec3_norm(move) > SKIN * metre; tries++) {
        vec3 centre = {eye[0], eye[1], eye[2] - (EYE_HEIGHT - STEP_HEIGHT - BODY_RADIUS) * metre},
             direction;
        float length = glm_vec3_norm(move), reached;
        surface wall;
        glm_vec3_normalize_to(move, direction);
        bool is_blocked =
            game_cast(sim, centre, direction, length, BODY_RADIUS * metre, &wall, &reached);
        glm_vec3_muladds(direction, is_blocked ? fmaxf(reached - SKIN * metre, 0) : length, eye);
        if (!is_blocked) {
            return;
        }
        wall.normal[2] = 0;
        glm_vec3_normalize(wall.normal);
        glm_vec3_scale(direction, length - reached, move);
        glm_vec3_muladds(wall.normal, -1.01f * glm_vec3_dot(move, wall.normal), move);
    }
}

static void fall(game *sim)
{
    player *body = &sim->player;
    float metre = sim->stage->metre, reached;
    surface hit;
    if (!body->is_falling && sim->controls.up > 0) {
        body->fall_speed = -JUMP_SPEED;
    }
    body->fall_speed += GRAVITY * STEP_S;
    float drop = body->fall_speed * STEP_S * metre;
    if (drop < 0 &&
        game_cast(sim, body->eye, GLM_ZUP, BODY_RADIUS * metre - drop, 0, &hit, &reached)) {
        body->fall_speed = drop = 0;
    }
    float reach = EYE_HEIGHT * metre + (body->is_falling ? drop : STEP_HEIGHT * metre);
    body->is_falling =
        drop < 0 || !game_cast(sim, body->eye, (vec3){0, 0, -1}, reach, 0, &hit, &reached);
    if (body->is_falling) {
        body->eye[2] -= drop;
    } else {
        body->eye[2] = hit.point[2] + EYE_HEIGHT * metre;
        body->fall_speed = 0;
    }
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
        slide(sim, move);
        fall(sim);
    } else {
        glm_vec3_add(body->eye, move, body->eye);
        body->is_falling = false;
        body->fall_speed = 0;
    }
}
