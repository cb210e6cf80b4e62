/* What each tool cuts, and throws into the air. Lengths are in metres, and times in steps. */
#include "game/game.h"

enum { RANGE = 400, FUSE_STEPS = 180, FLAME_STEPS = 420, SCORCH_STEPS = 140, FLASH_STEPS = 14 };

const char *const tool_names[TOOLS] = {"blast", "drill", "saw", "charge", "flame"};

/* ---- Effects ---- */

/* `speed` is away from the surface, and `scatter` any way. */
static void spray(game *played, const surface *from, particle_kind kind, int count, float speed,
                  float scatter)
{
    float metre = played->stage->metre;
    for (int i = 0; i < count; i++) {
        vec3 at, velocity;
        for (int k = 0; k < 3; k++) {
            at[k] = from->point[k] + (0.2f * from->normal[k] + 0.15f * game_random(played)) * metre;
            velocity[k] = (speed * from->normal[k] + scatter * game_random(played)) * metre;
        }
        particles_add(&played->particles, kind, at, velocity, game_random(played));
    }
}

/* A cutter of this size at the surface, `depth` into it. The caller gives it a shape. */
static cut cut_at(const game *played, const surface *at, float reach, float depth, float push)
{
    float metre = played->stage->metre;
    uint32_t material = (at->material & ~(uint32_t)KERF_MATERIAL_HIDDEN) | STAGE_CUT |
                        (metre > 1 ? KERF_MATERIAL_TEXELS : 0);
    cut made = {{KERF_SUBTRACT, .material = material}, .reach = reach * metre};
    for (int k = 0; k < 3; k++) {
        made.cutter.transform.position[k] = at->point[k] - depth * metre * at->normal[k];
        made.push[k] = push * at->normal[k];
    }
    return made;
}

/* Turns the cutter's z to `along`, and its x as near to `across` as it can. */
static void aim_cut(cut *made, vec3 along, vec3 across)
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
        made->cutter.transform.quaternion[k] = turn[k];
    }
}

static void gouge(game *played, const surface *at, float radius, float scatter, float push)
{
    cut made = cut_at(played, at, radius, 0.2f * radius, push);
    made.cutter.shape = KERF_SPHERE;
    made.cutter.radius = radius * played->stage->metre;
    made.cutter.count = 6;
    for (int k = 0; k < 3; k++) {
        made.cutter.transform.position[k] += scatter * played->stage->metre * game_random(played);
        made.cutter.transform.rotation[k] = 180 * game_random(played);
    }
    cuts_add(played, &made);
}

static void explode(game *played, const surface *at, float size)
{
    /* The later ones only roughen the hole: what they take is in slivers, and dear to find. */
    for (int i = 0; i < 4; i++) {
        gouge(played, at, size * (0.85f - 0.08f * (float)i), 0.5f * size, i < 2 ? 7 : 0);
    }
    spray(played, at, PARTICLE_SMOKE, (int)(20 * size), 1.2f * size, 1.6f * size);
    spray(played, at, PARTICLE_FIREBALL, (int)(24 * size), 2 * size, 3 * size);
    spray(played, at, PARTICLE_SPARK, (int)(70 * size), 5, 7);
    played->flash = (fuse){*at, FLASH_STEPS};
}

/* ---- Tools: each returns the steps until it can be used again ---- */

static int blast(game *played, const surface *at, vec3 direction)
{
    (void)direction;
    explode(played, at, 1);
    return 30;
}

static int drill(game *played, const surface *at, vec3 direction)
{
    cut made = cut_at(played, at, 0.5f, 0, 2);
    made.cutter.shape = KERF_CYLINDER;
    made.cutter.radius = 0.22f * played->stage->metre;
    made.cutter.height = 0.6f * played->stage->metre;
    made.cutter.count = 10;
    aim_cut(&made, direction, GLM_ZUP);
    cuts_add(played, &made);
    spray(played, at, PARTICLE_SPARK, 10, 3, 2);
    spray(played, at, PARTICLE_SMOKE, 1, 0.6f, 0.3f);
    return 6;
}

/* Its blade follows the way that the aim has moved. */
static int saw(game *played, const surface *at, vec3 direction)
{
    float metre = played->stage->metre;
    cut made = cut_at(played, at, 1.2f, 0, 1.5f);
    vec3 stroke;
    glm_vec3_sub(direction, played->last_aim, stroke);
    glm_vec3_copy(direction, played->last_aim);
    glm_vec3_normalize(stroke);
    made.cutter.size[0] = 0.8f * metre;
    made.cutter.size[1] = 0.12f * metre;
    made.cutter.size[2] = 2 * metre;
    aim_cut(&made, direction, stroke);
    cuts_add(played, &made);
    spray(played, at, PARTICLE_SPARK, 16, 2, 3);
    return 6;
}

static int place_charge(game *played, const surface *at, vec3 direction)
{
    (void)direction;
    if (played->charge_count < MOST_CHARGES) {
        played->charges[played->charge_count++] = (fuse){*at, FUSE_STEPS};
    }
    return 30;
}

void tools_light_flame(game *played, const surface *at)
{
    if (played->flame_count < played->most_flames) {
        played->flames[played->flame_count++] =
            (fuse){*at, FLAME_STEPS + (int)(60 * game_random(played))};
    }
}

static int ignite(game *played, const surface *at, vec3 direction)
{
    (void)direction;
    tools_light_flame(played, at);
    return 12;
}

/* ---- Each step ---- */

static void use_tool(game *played)
{
    static int (*const uses[TOOLS])(game *, const surface *, vec3) = {blast, drill, saw,
                                                                      place_charge, ignite};
    const input *controls = &played->controls;
    vec3 direction;
    surface hit;
    float reached;
    direction_of(controls->yaw, controls->pitch, direction);
    if (game_cast(played, played->player.eye, direction, RANGE * played->stage->metre, 0, &hit,
                  &reached) &&
        !stage_is_sky(played->stage, hit.material)) {
        played->cooldown = uses[controls->held](played, &hit, direction);
    }
}

static void burn(game *played, fuse *flame)
{
    if (flame->steps_left % 2 == 0) {
        spray(played, &flame->at, flame->steps_left % 24 ? PARTICLE_FLAME : PARTICLE_SMOKE, 1,
              0.15f, 0.25f);
    }
    if (flame->steps_left % SCORCH_STEPS == 1) {
        gouge(played, &flame->at, 0.3f, 0.2f, 0);
    }
}

void tools_step(game *played)
{
    played->cooldown -= played->cooldown > 0;
    played->flash.steps_left -= played->flash.steps_left > 0;
    if (played->controls.fires && played->cooldown == 0) {
        use_tool(played);
    }
    for (uint32_t i = played->flame_count; i-- > 0;) {
        burn(played, &played->flames[i]);
        if (--played->flames[i].steps_left == 0 || i >= played->most_flames) {
            played->flames[i] = played->flames[--played->flame_count];
        }
    }
    for (uint32_t i = played->charge_count; i-- > 0;) {
        if (--played->charges[i].steps_left == 0) {
            explode(played, &played->charges[i].at, 1.9f);
            played->charges[i] = played->charges[--played->charge_count];
        }
    }
}
