#include "render/renderer.h"

enum { FLASH_RANGE = 12, FLAME_RANGE = 4 }; /* metres */

typedef struct ranking {
    uint32_t count, numbers[MOST_LAMPS + 1];
    float distances[MOST_LAMPS + 1];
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

/* It is 0 as the lamp in `place` changes with the first that is left out. */
static float presence(const ranking *nearest, uint32_t place, uint32_t kept)
{
    return kept >= nearest->count ? 1
                                  : glm_clamp_zo(5 * (1 - nearest->distances[place] /
                                                              (nearest->distances[kept] + 1e-6f)));
}

static void add_glow(renderer *made, const surface *at, float metres, float strength)
{
    float metre = made->shown->stage->metre;
    lamp *added = &made->lamps[made->lamp_count++];
    *added = (lamp){.light = {.range = metres * metre,
                              .colour = {strength, 0.5f * strength, 0.15f * strength}}};
    glm_vec3_copy((float *)at->point, added->light.position);
    glm_vec3_muladds((float *)at->normal, 0.6f * metre, added->light.position);
}

void lamps_choose(renderer *made)
{
    const game *shown = made->shown;
    uint32_t wanted = KERF_MIN(made->allowed.lamps, MOST_LAMPS - MOST_GLOWS);
    ranking nearest = {0};
    for (uint32_t i = 0; i < shown->stage->lights.count; i++) {
        const stage_light *light = &shown->stage->lights.items[i];
        rank(&nearest, wanted + 1, i,
             glm_vec3_distance((float *)light->position, made->camera.position) / light->range);
    }
    made->lamp_count = KERF_MIN(nearest.count, wanted);
    for (uint32_t i = 0; i < made->lamp_count; i++) {
        lamp *chosen = &made->lamps[i];
        *chosen =
            (lamp){shown->stage->lights.items[nearest.numbers[i]], .number = nearest.numbers[i]};
        glm_vec3_scale(chosen->light.colour, 3 * presence(&nearest, i, wanted),
                       chosen->light.colour);
        chosen->shadow = i < made->allowed.shadowed_lamps
                             ? presence(&nearest, i, made->allowed.shadowed_lamps)
                             : 0;
    }
    if (shown->flash.steps_left > 0) {
        add_glow(made, &shown->flash.at, FLASH_RANGE, 0.6f * (float)shown->flash.steps_left);
    }
    for (uint32_t i = 0; i < KERF_MIN(shown->flame_count, KERF_MIN(wanted / 4, MOST_GLOWS - 1));
         i++) {
        add_glow(made, &shown->flames[i].at, FLAME_RANGE,
                 1.8f + 0.4f * sinf(0.7f * (float)shown->flames[i].steps_left));
    }
}
