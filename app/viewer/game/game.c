#include "game/game.h"

#include "base/bits.h"

#include <kerf/meter.h>

#define EMPTY_VIEW_METRES 12.0f

float game_random(game *sim)
{
    return (float)(kerf_mix(++sim->seed) >> 40) / (1 << 23) - 1;
}

void direction_of(float yaw, float pitch, vec3 direction)
{
    direction[0] = cosf(glm_rad(yaw)) * cosf(glm_rad(pitch));
    direction[1] = sinf(glm_rad(yaw)) * cosf(glm_rad(pitch));
    direction[2] = sinf(glm_rad(pitch));
}

/* From outside, and then from the middle of its top. */
static stage_spot overview(const game *sim, uint32_t number)
{
    kerf_bounds bounds = kerf_scene_bounds(sim->scene);
    stage_spot spot = {.yaw = 60, .pitch = -30};
    vec3 direction;
    direction_of(spot.yaw, spot.pitch, direction);
    if (bounds.low[0] <= bounds.high[0]) {
        glm_vec3_center(bounds.low, bounds.high, spot.eye);
        if (number % 2 == 0) {
            glm_vec3_muladds(direction, -0.7f * glm_vec3_distance(bounds.low, bounds.high),
                             spot.eye);
        } else {
            spot.eye[2] = bounds.high[2] + glm_vec3_distance(bounds.low, bounds.high) / 20;
        }
    } else {
        glm_vec3_scale(direction, -EMPTY_VIEW_METRES * sim->stage->metre, spot.eye);
    }
    return spot;
}

stage_spot game_spot(const game *sim, uint32_t number)
{
    const stage *level_stage = sim->stage;
    return level_stage->spots.count > 0
               ? level_stage->spots.items[number % level_stage->spots.count]
               : overview(sim, number);
}

void game_go_to(game *sim, stage_spot spot)
{
    sim->player = (player){0};
    glm_vec3_copy(spot.eye, sim->player.eye);
    glm_vec3_copy(spot.eye, sim->player.previous_eye);
    sim->controls.yaw = spot.yaw;
    sim->controls.pitch = spot.pitch;
}

bool game_begin(game *sim, stage *level_stage, kerf_scene *scene)
{
    sim->stage = level_stage;
    sim->scene = scene;
    sim->changed = sim->vacated = kerf_bounds_empty();
    sim->debris = debris_create(scene, level_stage->metre);
    game_go_to(sim, game_spot(sim, 0));
    return sim->debris != NULL;
}

void game_end(game *sim)
{
    parts_discard(sim);
    debris_destroy(sim->debris);
}

bool game_restore(game *sim)
{
    cuts_take_back(sim);
    sim->particles.count = sim->flame_count = sim->charge_count = 0;
    sim->flash.steps_left = sim->cooldown = 0;
    debris_clear(sim->debris);
    sim->changed = kerf_scene_bounds(sim->scene);
    return !sim->has_failed;
}

void game_step(game *sim, const input *controls)
{
    KERF_ZONE_AS(KERF_SIMULATION, "step");
    sim->controls = *controls;
    player_step(sim);
    tools_step(sim);
    cuts_step(sim);
    particles_step(&sim->particles, sim->stage->metre);
    sim->has_failed |= !debris_step(sim->debris);
    sim->steps++;
}

bool game_is_moving(const game *sim)
{
    const player *body = &sim->player;
    return sim->particles.count > 0 || sim->flame_count > 0 || sim->flash.steps_left > 0 ||
           sim->waiting_cuts > 0 || sim->is_meshing || body->is_falling || sim->cooldown > 0 ||
           !glm_vec3_eqv((float *)body->eye, (float *)body->previous_eye) ||
           debris_awake(sim->debris) > 0;
}
