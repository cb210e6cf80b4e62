#include "game/scenarios.h"

#include "game/collapse.h"

#include <string.h>

enum { PARTICLES = 1200, BODIES = 170, STEPS_AT_A_SPOT = 120, TOOL_STEPS = 420, TURNS = 24 };
enum { STONE_CORNERS = 24 };

/* In metres. */
#define WALL_DISTANCE 7.0f

struct scenario {
    const char *name;
    void (*act)(const script *self, game *sim, input *controls);
    tool held;
};

/* ---- Finding a wall ---- */

static bool look(game *sim, const stage_spot *from, float yaw, float pitch, surface *hit,
                 float *metres)
{
    vec3 direction;
    direction_of(from->yaw + yaw, from->pitch + pitch, direction);
    bool is_hit =
        game_cast(sim, (float *)from->eye, direction, 4000 * sim->stage->metre, 0, hit, metres) &&
        !stage_is_sky(sim->stage, hit->material) && !(hit->material & KERF_MATERIAL_HIDDEN);
    *metres /= sim->stage->metre;
    return is_hit;
}

/* Scores the wall that a view faces. The best is broad, far enough away, square to the view, and
 * near the direction in which the level starts the player. */
static float score_view(game *sim, const stage_spot *view, float turn)
{
    surface hit;
    float metres, beside, score = -fabsf(turn) / 180;
    vec3 direction;
    direction_of(view->yaw, view->pitch, direction);
    if (!look(sim, view, 0, 0, &hit, &metres)) {
        return -INFINITY;
    }
    score += fminf(metres / WALL_DISTANCE, 1) * 2 - glm_vec3_dot(direction, hit.normal);
    float spread = glm_deg(atanf(2.5f / fmaxf(metres, WALL_DISTANCE)));
    for (int side = -1; side <= 1; side += 2) {
        score +=
            look(sim, view, spread * (float)side, 0, &hit, &beside) && fabsf(beside - metres) < 1.5f
                ? 1.0f
                : 0;
    }
    return score;
}

static void find_wall(script *self, game *sim)
{
    float best = -INFINITY, metres;
    self->view = game_spot(sim, 0);
    for (int i = 0; i < 2 * TURNS; i++) {
        stage_spot view = game_spot(sim, 0);
        float turn = (float)(i % TURNS) * 360 / TURNS - 180;
        turn /= i < TURNS ? 1 : 6;
        view.yaw += turn;
        float score = score_view(sim, &view, turn);
        self->view = score > best ? view : self->view;
        best = fmaxf(best, score);
    }
    vec3 direction;
    direction_of(self->view.yaw, self->view.pitch, direction);
    if (look(sim, &self->view, 0, 0, &self->wall, &metres)) {
        glm_vec3_muladds(direction, fmaxf(metres - WALL_DISTANCE, 0) * sim->stage->metre,
                         self->view.eye);
    } else {
        glm_vec3_copy(self->view.eye, self->wall.point);
        glm_vec3_muladds(direction, WALL_DISTANCE * sim->stage->metre, self->wall.point);
        glm_vec3_negate_to(direction, self->wall.normal);
    }
}

/* Somewhere in the air before the wall. */
static void point_before_wall(const script *self, game *sim, vec3 point)
{
    glm_vec3_lerp((float *)self->wall.point, (float *)self->view.eye, 0.3f, point);
    for (int k = 0; k < 3; k++) {
        point[k] += (k == 2 ? 0.8f : 1.4f) * game_random(sim) * sim->stage->metre;
    }
}

/* ---- Acts ---- */

/* It asks nothing of the kernel, so it is the same over streamed pages. */
static void tour(const script *self, game *sim, input *controls)
{
    (void)self;
    uint32_t step = (uint32_t)(sim->steps % STEPS_AT_A_SPOT);
    stage_spot spot =
        game_spot(sim, (uint32_t)(sim->steps / STEPS_AT_A_SPOT) + (sim->stage->spots.count == 0));
    if (step == 0) {
        game_go_to(sim, spot);
    }
    controls->yaw = spot.yaw + 360.0f * (float)step / STEPS_AT_A_SPOT;
    controls->pitch = spot.pitch;
    controls->forward = step % 6 == 0;
}

static void keep_particles(const script *self, game *sim, uint32_t wanted)
{
    for (int i = 0; i < 60 && sim->particles.count < KERF_MIN(wanted, sim->particles.limit); i++) {
        vec3 at, velocity = {game_random(sim), game_random(sim), 2 + game_random(sim)};
        point_before_wall(self, sim, at);
        glm_vec3_scale(velocity, 1.5f * sim->stage->metre, velocity);
        particles_add(&sim->particles, i % 30 == 29 ? PARTICLE_SMOKE : PARTICLE_SPARK, at, velocity,
                      game_random(sim));
    }
}

static void keep_fires(const script *self, game *sim, uint32_t wanted)
{
    surface hit;
    float metres, yaw = 30 * game_random(sim), pitch = 14 * game_random(sim) - 4;
    if (sim->flame_count < wanted && look(sim, &self->view, yaw, pitch, &hit, &metres)) {
        tools_light_flame(sim, &hit);
    }
}

/* An octahedron, which comes from no world. */
static void drop_stone(const script *self, game *sim)
{
    static const uint32_t faces[STONE_CORNERS] = {0, 2, 4, 2, 1, 4, 1, 3, 4, 3, 0, 4,
                                                  2, 0, 5, 1, 2, 5, 3, 1, 5, 0, 3, 5};
    kerf_vertex vertices[STONE_CORNERS];
    kerf_triangle triangles[STONE_CORNERS / 3];
    uint32_t indices[STONE_CORNERS];
    const kerf_mesh mesh = {vertices, indices, triangles, STONE_CORNERS,
                            .triangle_count = STONE_CORNERS / 3};
    float points[6][3] = {0}, metre = sim->stage->metre;
    kerf_body stone = {.mesh = &mesh, .mass.volume = 0.02 * pow(metre, 3)};
    movement moves = {.pose.quaternion = {0, 0, 0, 1}};
    vec3 centre;
    point_before_wall(self, sim, centre);
    for (int k = 0; k < 3; k++) {
        moves.pose.position[k] = centre[k];
        moves.spin[k] = 3 * game_random(sim);
        stone.high[k] = points[2 * k][k] = metre * (0.26f + 0.08f * game_random(sim));
        stone.low[k] = points[2 * k + 1][k] = -metre * (0.26f + 0.08f * game_random(sim));
    }
    for (uint32_t i = 0; i < STONE_CORNERS; i++) {
        const uint32_t *face = &faces[i - i % 3];
        const float *at = points[faces[i]];
        vec3 along, across;
        vertices[i] = (kerf_vertex){{at[0], at[1], at[2]}, .uv = {at[0] + at[1], at[2] + at[1]}};
        glm_vec3_sub(points[face[1]], points[face[0]], along);
        glm_vec3_sub(points[face[2]], points[face[0]], across);
        glm_vec3_crossn(along, across, vertices[i].normal);
        indices[i] = i;
        triangles[i / 3] = (kerf_triangle){.brush.serial = 1, .material = self->wall.material};
    }
    sim->has_failed |= !debris_add_chip(sim->debris, &stone, 0, &moves);
}

static void keep_bodies(const script *self, game *sim, uint64_t wanted)
{
    for (int i = 0; i < 2 && kerf_scene_count(sim->scene, KERF_OBJECTS_ALIVE) < wanted; i++) {
        drop_stone(self, sim);
    }
}

static void show_particles(const script *self, game *sim, input *controls)
{
    (void)controls;
    keep_particles(self, sim, PARTICLES);
}

static void show_fires(const script *self, game *sim, input *controls)
{
    (void)controls;
    keep_fires(self, sim, MAX_FLAMES);
}

static void show_bodies(const script *self, game *sim, input *controls)
{
    (void)controls;
    keep_bodies(self, sim, BODIES);
    if (sim->steps % 150 == 149) {
        kerf_bounds all = kerf_scene_bounds(sim->scene);
        debris_wake(sim->debris, &all, 4);
    }
}

/* Round and round on the wall. The drill dwells on each hole. */
static void aim(const script *self, uint64_t step, input *controls)
{
    float phase =
        (float)(controls->held == TOOL_DRILL ? step - step % 36 : step) * 2 * GLM_PIf / TOOL_STEPS;
    controls->yaw = self->view.yaw + 16 * sinf(phase);
    controls->pitch = self->view.pitch + 9 * cosf(phase);
}

static void show_tool(const script *self, game *sim, input *controls)
{
    bool is_charge = self->kind->held == TOOL_CHARGE;
    bool is_busy = sim->steps < (is_charge ? 150 : TOOL_STEPS);
    controls->held = is_charge && !is_busy ? TOOL_DRILL : self->kind->held; /* the charges go on */
    controls->fires =
        is_busy && (controls->held != TOOL_BLAST && !is_charge ? true : sim->steps % 70 == 0);
    if (is_busy) {
        aim(self, sim->steps, controls);
    }
}

static void show_everything(const script *self, game *sim, input *controls)
{
    controls->held = (tool)(sim->steps / 40 % TOOLS);
    controls->fires = true;
    aim(self, sim->steps, controls);
    keep_particles(self, sim, PARTICLES / 3);
    keep_fires(self, sim, MAX_FLAMES / 4);
    keep_bodies(self, sim, BODIES / 4);
}

static void show_collapse(const script *self, game *sim, input *controls)
{
    collapse_step(sim, &self->view, self->wall.point, controls);
}

/* Builder works the mouse itself. */
static void stand_still(const script *self, game *sim, input *controls)
{
    (void)self;
    (void)sim;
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
                                     {"collapse", show_collapse, TOOL_SAW},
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

bool scenario_hands_over(const scenario *kind)
{
    return kind && kind->act == show_collapse;
}

bool script_acts(const script *self)
{
    return self->kind && self->kind->act && !self->is_over;
}

void script_begin(script *self, const scenario *kind, game *sim)
{
    *self = (script){kind, .view = game_spot(sim, 0)};
    if (script_acts(self) && !scenario_suits(kind, true)) {
        if (kind->act != show_collapse || !collapse_find_pillar(sim, &self->view, &self->wall)) {
            find_wall(self, sim);
        }
        game_go_to(sim, self->view);
    }
}

input script_step(script *self, game *sim)
{
    input controls = {.yaw = self->view.yaw, .pitch = self->view.pitch, .held = self->kind->held};
    self->kind->act(self, sim, &controls);
    self->is_over = scenario_hands_over(self->kind) && sim->steps >= COLLAPSE_STEPS;
    return controls;
}
