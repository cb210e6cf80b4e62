/* Chooses the point lights to draw with. It keeps the nearest few, relative to their range, by
 * insertion into a short sorted list. Each fades out as the first light that was left out comes
 * as near, so that none pops. Explosions and flames add a few lights of their own. */
#include "render/renderer.h"

enum { FLASH_RANGE = 12, FLAME_RANGE = 4 }; /* metres */

typedef struct ranking {
    uint32_t count, numbers[MAX_LIGHTS + 1];
    float distances[MAX_LIGHTS + 1];
} ranking;

static void rank(ranking *nearest, uint32_t room, uint32_t number, float distance)
{
    uint32_t at = nearest->count;
    nearest->count += nearest->count < room;
    for (; at > 0 && nearest->distances[at - 1] > distance; at--) {
        if (at < room) {
            nearest->distances[at] = nearest->distances[at - 1];
            nearest->numbers[at] = nearest->numbers[at - 1];
        }
    }
    if (at < room) {
        nearest->distances[at] = distance;
        nearest->numbers[at] = number;
    }
}

/* From 1 down to 0, which it reaches as the light in `place` swaps with the first that is left
 * out. */
static float fade_of(const ranking *nearest, uint32_t place, uint32_t kept)
{
    return kept >= nearest->count ? 1
                                  : glm_clamp_zo(5 * (1 - nearest->distances[place] /
                                                              (nearest->distances[kept] + 1e-6f)));
}

static void add_glow(renderer *self, const surface *at, float metres, float strength)
{
    float metre = self->sim->stage->metre;
    KERF_ASSERT(self->light_count < MAX_LIGHTS);
    point_light *added = &self->lights[self->light_count++];
    *added = (point_light){.source = {.range = metres * metre,
                                      .colour = {strength, 0.5f * strength, 0.15f * strength}}};
    glm_vec3_copy((float *)at->point, added->source.position);
    glm_vec3_muladds((float *)at->normal, 0.6f * metre, added->source.position);
}

void lights_choose(renderer *self)
{
    const game *sim = self->sim;
    uint32_t wanted = KERF_MIN(self->quality.lights, MAX_LIGHTS - MAX_GLOWS);
    ranking nearest = {0};
    for (uint32_t i = 0; i < sim->stage->lights.count; i++) {
        const stage_light *light = &sim->stage->lights.items[i];
        rank(&nearest, wanted + 1, i,
             glm_vec3_distance((float *)light->position, self->camera.position) / light->range);
    }
    self->light_count = KERF_MIN(nearest.count, wanted);
    for (uint32_t i = 0; i < self->light_count; i++) {
        point_light *chosen = &self->lights[i];
        *chosen = (point_light){sim->stage->lights.items[nearest.numbers[i]],
                                .number = nearest.numbers[i]};
        glm_vec3_scale(chosen->source.colour, 3 * fade_of(&nearest, i, wanted),
                       chosen->source.colour);
        chosen->shadow = i < self->quality.shadowed_lights
                             ? fade_of(&nearest, i, self->quality.shadowed_lights)
                             : 0;
    }
    if (sim->flash.steps_left > 0) {
        add_glow(self, &sim->flash.at, FLASH_RANGE, 0.6f * (float)sim->flash.steps_left);
    }
    for (uint32_t i = 0; i < KERF_MIN(sim->flame_count, KERF_MIN(wanted / 4, MAX_GLOWS - 1)); i++) {
        add_glow(self, &sim->flames[i].at, FLAME_RANGE,
                 1.8f + 0.4f * sinf(0.7f * (float)sim->flames[i].steps_left));
    }
}
