#include "game/game.h"

#include "base/bits.h"

#include <kerf/meter.h>

#define EMPTY_VIEW_METRES 12.0f

float game_random(game *played)
{
    return (float)(kerf_mix(++played->seed) >> 40) / (1 << 23) - 1;
}

void direction_of(float yaw, float pitch, vec3 direction)
{
    direction[0] = cosf(glm_rad(yaw)) * cosf(glm_rad(pitch));
    direction[1] = sinf(glm_rad(yaw)) * cosf(glm_rad(pitch));
    direction[2] = sinf(glm_rad(pitch));
}

/* From outside, and then from the middle of its top. */
static stage_spot overview(const game *played, uint32_t number)
{
    kerf_bounds bounds = kerf_scene_bounds(played->scene);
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
        glm_vec3_scale(direction, -EMPTY_VIEW_METRES * played->stage->metre, spot.eye);
    }
    return spot;
}

stage_spot game_spot(const game *played, uint32_t number)
{
    const stage *on = played->stage;
    return on->spots.count > 0 ? on->spots.items[number % on->spots.count]
                               : overview(played, number);
}

void game_go_to(game *played, stage_spot spot)
{
    played->player = (player){0};
    glm_vec3_copy(spot.eye, played->player.eye);
    glm_vec3_copy(spot.eye, played->player.previous_eye);
    played->controls.yaw = spot.yaw;
    played->controls.pitch = spot.pitch;
}

bool game_begin(game *made, stage *on, kerf_scene *scene)
{
    made->stage = on;
    made->scene = scene;
    made->changed = kerf_bounds_empty();
    made->debris = debris_create(scene, on->metre);
    game_go_to(made, game_spot(made, 0));
    return made->debris != NULL;
}

void game_end(game *played)
{
    debris_destroy(played->debris);
}

bool game_restore(game *played)
{
    cuts_take_back(played);
    played->particles.count = played->flame_count = played->charge_count = 0;
    played->flash.steps_left = played->cooldown = 0;
    debris_clear(played->debris);
    played->changed = kerf_scene_bounds(played->scene);
    return !played->has_failed;
}

void game_step(game *played, const input *controls)
{
    KERF_ZONE_AS(KERF_SIMULATION, "step");
    played->controls = *controls;
    player_step(played);
    tools_step(played);
    cuts_step(played);
    particles_step(&played->particles, played->stage->metre);
    played->has_failed |= !debris_step(played->debris);
    played->steps++;
}

bool game_is_moving(const game *played)
{
    const player *body = &played->player;
    return played->particles.count > 0 || played->flame_count > 0 || played->flash.steps_left > 0 ||
           played->waiting_cuts > 0 || played->is_meshing || body->is_falling ||
           played->cooldown > 0 || !glm_vec3_eqv((float *)body->eye, (float *)body->previous_eye) ||
           debris_awake(played->debris) > 0;
}
