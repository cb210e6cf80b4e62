#include "game/particles.h"

#include "base/memory.h"
#include "game/step.h"

#include <cglm/cglm.h>

/* In metres and seconds. Pairs are for its birth and its end. */
static const struct {
    float steps, lift, drag, radius[2], colour[2][4];
} kinds[] = {
    [PARTICLE_SPARK] =
        {45, -9, 0.8f, {0.06f, 0.03f}, {{1, 0.9f, 0.55f, 0}, {0.7f, 0.2f, 0.02f, 0}}},
    [PARTICLE_FLAME] =
        {40, 3.2f, 1, {0.34f, 0.1f}, {{0.85f, 0.5f, 0.1f, 0.22f}, {0.6f, 0.08f, 0.01f, 0.15f}}},
    [PARTICLE_FIREBALL] =
        {22, 2, 5, {0.5f, 0.9f}, {{0.9f, 0.6f, 0.2f, 0.2f}, {0.35f, 0.06f, 0.01f, 0.2f}}},
    [PARTICLE_SMOKE] = {
        70, 1.1f, 1.6f, {0.3f, 1}, {{0.07f, 0.065f, 0.06f, 0.3f}, {0.05f, 0.05f, 0.05f, 0.12f}}}};

void particles_add(particles *pool, particle_kind kind, const float position[3],
                   const float velocity[3], float chance)
{
    if (pool->count >= pool->limit) {
        pool->rejected++;
        return;
    }
    pool->list[pool->count++] = (particle){{position[0], position[1], position[2]},
                                           {velocity[0], velocity[1], velocity[2]},
                                           kind,
                                           0,
                                           (int)(kinds[kind].steps * (1 + 0.3f * chance))};
    pool->peak = KERF_MAX(pool->peak, pool->count);
}

void particles_step(particles *pool, float metre)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < pool->count; i++) {
        particle moved = pool->list[i];
        moved.velocity[2] += kinds[moved.kind].lift * metre * STEP_S;
        glm_vec3_scale(moved.velocity, 1 - kinds[moved.kind].drag * STEP_S, moved.velocity);
        glm_vec3_muladds(moved.velocity, STEP_S, moved.position);
        pool->list[kept] = moved;
        kept += ++pool->list[kept].age < moved.life;
    }
    pool->count = kept;
}

sprite particle_sprite(const particle *self, float metre, float lag)
{
    float age = (float)self->age / (float)self->life, fade = fminf(4 * (1 - age), 1);
    sprite result = {
        .radius = metre * glm_lerp(kinds[self->kind].radius[0], kinds[self->kind].radius[1], age)};
    for (int k = 0; k < 3; k++) {
        result.position[k] = self->position[k] - lag * STEP_S * self->velocity[k];
    }
    for (int k = 0; k < 4; k++) {
        result.colour[k] =
            fade * glm_lerp(kinds[self->kind].colour[0][k], kinds[self->kind].colour[1][k], age);
    }
    return result;
}
