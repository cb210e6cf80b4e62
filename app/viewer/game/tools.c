/* What each tool cuts, and throws into the air. Lengths are in metres, and times in steps. */
#include "game/game.h"

enum { RANGE = 400, FUSE_STEPS = 180, FLAME_STEPS = 420, SCORCH_STEPS = 140, FLASH_STEPS = 14 };

const char *const tool_names[TOOLS] = {"blast", "drill", "saw", "charge", "flame"};

/* ---- Effects ---- */

/* `speed` is away from the surface, and `scatter` any way. */
static void spray(game *sim, const surface *from, particle_kind kind, int count, float speed,
                  float scatter)
{
    float metre = sim->stage->metre;
    for (int i = 0; i < count; i++) {
        vec3 at, velocity;
        for (int k = 0; k < 3; k++) {
            at[k] = from->point[k] + (0.2f * from->normal[k] + 0.15f * game_random(sim)) * metre;
            velocity[k] = (speed * from->normal[k] + scatter * game_random(sim)) * metre;
        }
        particles_add(&sim->particles, kind, at, velocity, game_random(sim));
    }
}

/* A cutter of this size at the surface, `depth` into it. The caller gives it a shape. */
static cut cut_at(const game *sim, const surface *at, float reach, float depth, float push)
{
    float metre = sim->stage->metre;
    uint32_t material = (at->material & ~(uint32_t)KERF_MATERIAL_HIDDEN) | STAGE_CUT |
                        (metre > 1 ? KERF_MATERIAL_TEXELS : 0);
    cut new_cut = {{KERF_SUBTRACT, .material = material}, .reach = reach * metre};
    for (int k = 0; k < 3; k++) {
        new_cut.cutter.transform.position[k] = at->point[k] - depth * metre * at->normal[k];
        new_cut.push[k] = push * at->normal[k];
    }
    return new_cut;
}

/* Turns the cutter's z to `along`, and its x as near to `across` as it can. */
static void aim_cut(cut *new_cut, vec3 along, vec3 across)
{
    mat3 axes;
    versor turn;
    glm_vec3_copy(along, axes[2]);
    glm_vec3_crossn(along, across, axes[1]);
    if (glm_vec3_norm(axes[1]) < 0.5f) {
        glm_vec3_crossn(along, fabsf(along[2]) < 0.9f ? GLM_ZUP : GLM_XUP, axes[1]);
    }
    glm_vec3_cross(axes[1], along, axes[0]);
    glm_mat3_quat(axes, turn);
    for (int k = 0; k < 4; k++) {
        new_cut->cutter.transform.quaternion[k] = turn[k];
    }
}

static void gouge(game *sim, const surface *at, float radius, float scatter, float push)
{
    cut new_cut = cut_at(sim, at, radius, 0.2f * radius, push);
    new_cut.cutter.shape = KERF_SPHERE;
    new_cut.cutter.radius = radius * sim->stage->metre;
    new_cut.cutter.count = 6;
    for (int k = 0; k < 3; k++) {
        new_cut.cutter.transform.position[k] += scatter * sim->stage->metre * game_random(sim);
        new_cut.cutter.transform.rotation[k] = 180 * game_random(sim);
    }
    cuts_add(sim, &new_cut);
}

static void explode(game *sim, const surface *at, float size)
{
    /* The later cuts only roughen the hole. Their debris would be slivers, and costly to find,
     * so they throw none. */
    for (int i = 0; i < 4; i++) {
        gouge(sim, at, size * (0.85f - 0.08f * (float)i), 0.5f * size, i < 2 ? 7 : 0);
    }
    spray(sim, at, PARTICLE_SMOKE, (int)(20 * size), 1.2f * size, 1.6f * size);
    spray(sim, at, PARTICLE_FIREBALL, (int)(24 * size), 2 * size, 3 * size);
    spray(sim, at, PARTICLE_SPARK, (int)(70 * size), 5, 7);
    sim->flash = (fuse){*at, FLASH_STEPS};
}

/* ---- Tools: each returns the steps until it can be used again ---- */

static int blast(game *sim, const surface *at, vec3 direction)
{
    (void)direction;
    explode(sim, at, 1);
    return 30;
}

static int drill(game *sim, const surface *at, vec3 direction)
{
    cut new_cut = cut_at(sim, at, 0.5f, 0, 2);
    new_cut.cutter.shape = KERF_CYLINDER;
    new_cut.cutter.radius = 0.22f * sim->stage->metre;
    new_cut.cutter.height = 0.6f * sim->stage->metre;
    new_cut.cutter.count = 10;
    aim_cut(&new_cut, direction, GLM_ZUP);
    cuts_add(sim, &new_cut);
    spray(sim, at, PARTICLE_SPARK, 10, 3, 2);
    spray(sim, at, PARTICLE_SMOKE, 1, 0.6f, 0.3f);
    return 6;
}

/* Its blade follows the way that the aim has moved, and tips what it severs that way. */
static int saw(game *sim, const surface *at, vec3 direction)
{
    float metre = sim->stage->metre;
    cut new_cut = cut_at(sim, at, 1.2f, 0, 1.5f);
    vec3 stroke;
    glm_vec3_sub(direction, sim->last_aim, stroke);
    glm_vec3_copy(direction, sim->last_aim);
    glm_vec3_normalize(stroke);
    new_cut.cutter.size[0] = 0.8f * metre;
    new_cut.cutter.size[1] = 0.12f * metre;
    new_cut.cutter.size[2] = 2 * metre;
    new_cut.shove[0] = 1.8f * stroke[0];
    new_cut.shove[1] = 1.8f * stroke[1];
    aim_cut(&new_cut, direction, stroke);
    cuts_add(sim, &new_cut);
    spray(sim, at, PARTICLE_SPARK, 16, 2, 3);
    return 6;
}

static int place_charge(game *sim, const surface *at, vec3 direction)
{
    (void)direction;
    if (sim->charge_count < MAX_CHARGES) {
        sim->charges[sim->charge_count++] = (fuse){*at, FUSE_STEPS};
    }
    return 30;
}

void tools_light_flame(game *sim, const surface *at)
{
    if (sim->flame_count < sim->most_flames) {
        sim->flames[sim->flame_count++] = (fuse){*at, FLAME_STEPS + (int)(60 * game_random(sim))};
    }
}

static int ignite(game *sim, const surface *at, vec3 direction)
{
    (void)direction;
    tools_light_flame(sim, at);
    return 12;
}

/* ---- Each step ---- */

static void use_tool(game *sim)
{
    static int (*const uses[TOOLS])(game *, const surface *, vec3) = {blast, drill, saw,
                                                                      place_charge, ignite};
    const input *controls = &sim->controls;
    vec3 direction;
    surface hit;
    direction_of(controls->yaw, controls->pitch, direction);
    float range = RANGE * sim->stage->metre;
    bool is_hit = game_aim(sim, sim->player.eye, direction, range, &hit);
    range = is_hit ? glm_vec3_distance(sim->player.eye, hit.point) : range;
    is_hit |= parts_aim(sim, sim->player.eye, direction, range, &hit);
    if (is_hit && !stage_is_sky(sim->stage, hit.material)) {
        sim->cooldown = uses[controls->held](sim, &hit, direction);
    }
}

static void burn(game *sim, fuse *flame)
{
    if (flame->steps_left % 2 == 0) {
        spray(sim, &flame->at, flame->steps_left % 24 ? PARTICLE_FLAME : PARTICLE_SMOKE, 1, 0.15f,
              0.25f);
    }
    if (flame->steps_left % SCORCH_STEPS == 1) {
        gouge(sim, &flame->at, 0.3f, 0.2f, 0);
    }
}

void tools_step(game *sim)
{
    sim->cooldown -= sim->cooldown > 0;
    sim->flash.steps_left -= sim->flash.steps_left > 0;
    if (sim->controls.fires && sim->cooldown == 0) {
        use_tool(sim);
    } else if (!sim->controls.fires) {
        direction_of(sim->controls.yaw, sim->controls.pitch, sim->last_aim);
    }
    for (uint32_t i = sim->flame_count; i-- > 0;) {
        burn(sim, &sim->flames[i]);
        if (--sim->flames[i].steps_left == 0 || i >= sim->most_flames) {
            sim->flames[i] = sim->flames[--sim->flame_count];
        }
    }
    for (uint32_t i = sim->charge_count; i-- > 0;) {
        if (--sim->charges[i].steps_left == 0) {
            explode(sim, &sim->charges[i].at, 1.9f);
            sim->charges[i] = sim->charges[--sim->charge_count];
        }
    }
}
