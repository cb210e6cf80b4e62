#include "game/scenarios.h"

#include <string.h>

enum { PARTICLES = 1200, BODIES = 170, STEPS_AT_A_SPOT = 120, TOOL_STEPS = 420, TURNS = 24 };

/* In metres. */
#define WALL_DISTANCE 7.0f

struct scenario {
    const char *name;
    void (*act)(const script *played, game *in, input *controls);
    tool held;
};

/* ---- Finding a wall ---- */

static bool look(game *in, const stage_spot *from, float yaw, float pitch, surface *hit,
                 float *metres)
{
    vec3 direction;
    direction_of(from->yaw + yaw, from->pitch + pitch, direction);
    bool is_hit =
        game_cast(in, (float *)from->eye, direction, 4000 * in->stage->metre, 0, hit, metres) &&
        !stage_is_sky(in->stage, hit->material) && !(hit->material & KERF_MATERIAL_HIDDEN);
    *metres /= in->stage->metre;
    return is_hit;
}

/* The best is broad, far enough off, square to the view, and where the level has us look. */
static float merit_of(game *in, const stage_spot *view, float turn)
{
    surface hit;
    float metres, beside, merit = -fabsf(turn) / 180;
    vec3 direction;
    direction_of(view->yaw, view->pitch, direction);
    if (!look(in, view, 0, 0, &hit, &metres)) {
        return -INFINITY;
    }
    merit += fminf(metres / WALL_DISTANCE, 1) * 2 - glm_vec3_dot(direction, hit.normal);
    float spread = glm_deg(atanf(2.5f / fmaxf(metres, WALL_DISTANCE)));
    for (int side = -1; side <= 1; side += 2) {
        merit +=
            look(in, view, spread * (float)side, 0, &hit, &beside) && fabsf(beside - metres) < 1.5f
                ? 1.0f
                : 0;
    }
    return merit;
}

static void find_wall(script *played, game *in)
{
    float best = -INFINITY, metres;
    played->view = game_spot(in, 0);
    for (int i = 0; i < 2 * TURNS; i++) {
        stage_spot view = game_spot(in, 0);
        float turn = (float)(i % TURNS) * 360 / TURNS - 180;
        turn /= i < TURNS ? 1 : 6;
        view.yaw += turn;
        float merit = merit_of(in, &view, turn);
        played->view = merit > best ? view : played->view;
        best = fmaxf(best, merit);
    }
    vec3 direction;
    direction_of(played->view.yaw, played->view.pitch, direction);
    if (look(in, &played->view, 0, 0, &played->wall, &metres)) {
        glm_vec3_muladds(direction, fmaxf(metres - WALL_DISTANCE, 0) * in->stage->metre,
                         played->view.eye);
    } else {
        glm_vec3_copy(played->view.eye, played->wall.point);
        glm_vec3_muladds(direction, WALL_DISTANCE * in->stage->metre, played->wall.point);
        glm_vec3_negate_to(direction, played->wall.normal);
    }
}

/* Somewhere in the air before the wall. */
static void point_before_wall(const script *played, game *in, vec3 point)
{
    glm_vec3_lerp((float *)played->wall.point, (float *)played->view.eye, 0.3f, point);
    for (int k = 0; k < 3; k++) {
        point[k] += (k == 2 ? 0.8f : 1.4f) * game_random(in) * in->stage->metre;
    }
}

/* ---- Acts ---- */

/* It asks nothing of the kernel, so it is the same over streamed pages. */
static void tour(const script *played, game *in, input *controls)
{
    (void)played;
    uint32_t step = (uint32_t)(in->steps % STEPS_AT_A_SPOT);
    stage_spot spot =
        game_spot(in, (uint32_t)(in->steps / STEPS_AT_A_SPOT) + (in->stage->spots.count == 0));
    if (step == 0) {
        game_go_to(in, spot);
    }
    controls->yaw = spot.yaw + 360.0f * (float)step / STEPS_AT_A_SPOT;
    controls->pitch = spot.pitch;
    controls->forward = step % 6 == 0;
}

static void keep_particles(const script *played, game *in, uint32_t wanted)
{
    for (int i = 0; i < 60 && in->particles.count < KERF_MIN(wanted, in->particles.limit); i++) {
        vec3 at, velocity = {game_random(in), game_random(in), 2 + game_random(in)};
        point_before_wall(played, in, at);
        glm_vec3_scale(velocity, 1.5f * in->stage->metre, velocity);
        particles_add(&in->particles, i % 30 == 29 ? PARTICLE_SMOKE : PARTICLE_SPARK, at, velocity,
                      game_random(in));
    }
}

static void keep_fires(const script *played, game *in, uint32_t wanted)
{
    surface hit;
    float metres, yaw = 30 * game_random(in), pitch = 14 * game_random(in) - 4;
    if (in->flame_count < wanted && look(in, &played->view, yaw, pitch, &hit, &metres)) {
        tools_light_flame(in, &hit);
    }
}

static void drop_stone(const script *played, game *in)
{
    static const uint32_t faces[] = {0, 2, 4, 2, 1, 4, 1, 3, 4, 3, 0, 4,
                                     2, 0, 5, 1, 2, 5, 3, 1, 5, 0, 3, 5};
    float points[6][3], metre = in->stage->metre;
    vec3 centre, spin = {3 * game_random(in), 3 * game_random(in), 0};
    point_before_wall(played, in, centre);
    for (int i = 0; i < 6; i++) {
        glm_vec3_copy(centre, points[i]);
        points[i][i / 2] += (i % 2 ? -metre : metre) * (0.26f + 0.08f * game_random(in));
    }
    kerf_fragment stone = {.points = points[0],
                           .indices = faces,
                           .point_count = 6,
                           .triangle_count = 8,
                           .volume = 0.02 * pow(metre, 3),
                           .center = {centre[0], centre[1], centre[2]}};
    debris_add(in->debris, &stone, played->wall.material, GLM_VEC3_ZERO, spin);
}

static void keep_bodies(const script *played, game *in, uint64_t wanted)
{
    for (int i = 0; i < 2 && kerf_scene_count(in->scene, KERF_OBJECTS_ALIVE) < wanted; i++) {
        drop_stone(played, in);
    }
}

static void show_particles(const script *played, game *in, input *controls)
{
    (void)controls;
    keep_particles(played, in, PARTICLES);
}

static void show_fires(const script *played, game *in, input *controls)
{
    (void)controls;
    keep_fires(played, in, MOST_FLAMES);
}

static void show_bodies(const script *played, game *in, input *controls)
{
    (void)controls;
    keep_bodies(played, in, BODIES);
    if (in->steps % 150 == 149) {
        kerf_bounds all = kerf_scene_bounds(in->scene);
        debris_wake(in->debris, &all, 4);
    }
}

/* Round and round on the wall. The drill dwells on each hole. */
static void aim(const script *played, uint64_t step, input *controls)
{
    float phase =
        (float)(controls->held == TOOL_DRILL ? step - step % 36 : step) * 2 * GLM_PIf / TOOL_STEPS;
    controls->yaw = played->view.yaw + 16 * sinf(phase);
    controls->pitch = played->view.pitch + 9 * cosf(phase);
}

static void show_tool(const script *played, game *in, input *controls)
{
    bool is_charge = played->kind->held == TOOL_CHARGE;
    bool is_busy = in->steps < (is_charge ? 150 : TOOL_STEPS);
    controls->held =
        is_charge && !is_busy ? TOOL_DRILL : played->kind->held; /* the charges go on */
    controls->fires =
        is_busy && (controls->held != TOOL_BLAST && !is_charge ? true : in->steps % 70 == 0);
    if (is_busy) {
        aim(played, in->steps, controls);
    }
}

static void show_everything(const script *played, game *in, input *controls)
{
    controls->held = (tool)(in->steps / 40 % TOOLS);
    controls->fires = true;
    aim(played, in->steps, controls);
    keep_particles(played, in, PARTICLES / 3);
    keep_fires(played, in, MOST_FLAMES / 4);
    keep_bodies(played, in, BODIES / 4);
}

/* Builder works the mouse itself. */
static void stand_still(const script *played, game *in, input *controls)
{
    (void)played;
    (void)in;
    (void)controls;
}

static const scenario scenarios[] = {{"idle", NULL, TOOL_BLAST},
                                     {"route", tour, TOOL_BLAST},
                                     {"particles", show_particles, TOOL_BLAST},
                                     {"fires", show_fires, TOOL_FLAME},
                                     {"bodies", show_bodies, TOOL_BLAST},
                                     {"mixed", show_everything, TOOL_BLAST},
                                     {"blast", show_tool, TOOL_BLAST},
                                     {"drill", show_tool, TOOL_DRILL},
                                     {"saw", show_tool, TOOL_SAW},
                                     {"charge", show_tool, TOOL_CHARGE},
                                     {"flame", show_tool, TOOL_FLAME},
                                     {"drag", stand_still, TOOL_BLAST},
                                     {"browse", stand_still, TOOL_BLAST}};

const scenario *scenario_named(const char *name)
{
    for (size_t i = 0; name && i < KERF_COUNT_OF(scenarios); i++) {
        if (strcmp(name, scenarios[i].name) == 0) {
            return &scenarios[i];
        }
    }
    return NULL;
}

bool scenario_suits(const scenario *kind, bool is_builder)
{
    return !kind->act || kind->act == tour || is_builder == (kind->act == stand_still);
}

bool script_acts(const script *played)
{
    return played->kind && played->kind->act;
}

void script_begin(script *played, const scenario *kind, game *in)
{
    *played = (script){kind, .view = game_spot(in, 0)};
    if (script_acts(played) && !scenario_suits(kind, true)) {
        find_wall(played, in);
        game_go_to(in, played->view);
    }
}

input script_step(const script *played, game *in)
{
    input controls = {
        .yaw = played->view.yaw, .pitch = played->view.pitch, .held = played->kind->held};
    played->kind->act(played, in, &controls);
    return controls;
}
