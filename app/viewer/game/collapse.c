/* It plays only through the controls, as a person could. Lengths are in metres, and times in steps.
 */
#include "game/collapse.h"

/* When each act begins. A stroke takes STROKE_STEPS, and the saw bites at each end of it. */
enum { FELL = 40, TURN_TO_PART = 200, HALVE = 240, BLAST = 310, TURN_BACK = 380 };
enum { STROKE_STEPS = 14, TURN_STEPS = 30 };

#define FARTHEST_PILLAR 20.0f
#define WIDEST_PILLAR 1.4f
#define HALF_STROKE 0.23f
#define SLANT_DEGREES (-15.0f)

static bool reaches(game *sim, const stage_spot *from, float yaw, float metres, surface *hit)
{
    vec3 direction;
    float reached;
    direction_of(from->yaw + yaw, from->pitch, direction);
    return game_cast(sim, (float *)from->eye, direction, metres * sim->stage->metre, 0, hit,
                     &reached);
}

bool collapse_find_pillar(game *sim, stage_spot *view, surface *pillar)
{
    for (uint32_t i = 0; i < sim->stage->spots.count; i++) {
        stage_spot spot = game_spot(sim, i);
        surface hit, beside;
        if (!reaches(sim, &spot, 0, FARTHEST_PILLAR, &hit)) {
            continue;
        }
        const float metres = glm_vec3_distance(spot.eye, hit.point) / sim->stage->metre;
        const float aside = glm_deg(atan2f(WIDEST_PILLAR / 2, metres));
        if (!reaches(sim, &spot, aside, metres + WIDEST_PILLAR, &beside) &&
            !reaches(sim, &spot, -aside, metres + WIDEST_PILLAR, &beside)) {
            *view = spot;
            *pillar = hit;
            return true;
        }
    }
    return false;
}

/* The centre of the largest part that has fallen. With none, `point` stays as it is. */
static void find_largest_part(const game *sim, vec3 point)
{
    double largest = 0;
    for (uint32_t slot = 0; slot < MAX_BODIES; slot++) {
        const fallen_part part = debris_part(sim->debris, slot);
        for (int k = 0; k < 3 && part.solid && part.solid->mass.volume > largest; k++) {
            point[k] = (float)part.moves.pose.position[k];
        }
        largest = part.solid ? fmax(largest, part.solid->mass.volume) : largest;
    }
}

/* Moves a point along a stroke that begins at the step `start`, and returns whether the saw bites.
 * The aim is already moving then, since the blade follows it. */
static bool stroke(const game *sim, const stage_spot *view, uint64_t start, float degrees,
                   vec3 point)
{
    const float done = ((float)sim->steps - (float)start) / STROKE_STEPS;
    vec3 along;
    direction_of(view->yaw + 90, degrees, along);
    glm_vec3_muladds(along, HALF_STROKE * sim->stage->metre * (2 * glm_clamp(done, -0.5f, 1) - 1),
                     point);
    return sim->steps == start || sim->steps == start + STROKE_STEPS;
}

/* Turns a point's way, but only `share` of it. */
static void turn_towards(const stage_spot *view, const vec3 point, float share, input *controls)
{
    vec3 away;
    glm_vec3_sub((float *)point, (float *)view->eye, away);
    const float yaw = glm_deg(atan2f(away[1], away[0]));
    const float pitch = glm_deg(atan2f(away[2], hypotf(away[0], away[1])));
    controls->yaw += share * remainderf(yaw - controls->yaw, 360);
    controls->pitch += share * (pitch - controls->pitch);
}

/* From 0 to 1, over the steps of a turn. */
static float turned(const game *sim, uint64_t start)
{
    return glm_smoothstep(0, TURN_STEPS, (float)sim->steps - (float)start);
}

void collapse_step(game *sim, const stage_spot *view, const float pillar[3], input *controls)
{
    vec3 cut_at, part_at;
    glm_vec3_copy((float *)pillar, cut_at);
    glm_vec3_copy((float *)pillar, part_at);
    find_largest_part(sim, part_at);
    controls->fires = stroke(sim, view, FELL, SLANT_DEGREES, cut_at);
    controls->fires |= stroke(sim, view, HALVE, 90, part_at);
    controls->held = sim->steps < BLAST - TURN_STEPS ? TOOL_SAW : TOOL_BLAST;
    controls->fires |= sim->steps == BLAST;
    turn_towards(view, cut_at, 1 - turned(sim, TURN_TO_PART), controls);
    turn_towards(view, part_at, turned(sim, TURN_TO_PART) - turned(sim, TURN_BACK), controls);
}
