/* What a cut sets loose, in the level or in a part that has already fallen: the chips of what it
 * removed, and the parts that it severed. Each is a kerf_body, and so has the textures that it had.
 */
#include "game/game.h"

#include <kerf/editing.h>
#include <kerf/meter.h>

/* A model splits into about one convex piece for each triangle. So a cut that reaches a model of
 * over the first number throws no chips, and a world with one of over the second sheds no parts. */
enum { MAX_TRIANGLES_TO_CHIP = 256, MAX_TRIANGLES_TO_SHED = 4096 };

/* A part of more fragments than this would take too long to make a body of, and stays. */
enum { MAX_PART_FRAGMENTS = 2048 };

enum { MAX_CHIPS = 5, MAX_CHIP_BRUSHES = 48 }; /* of one cut in one world */
#define CHIP_VOLUME 0.03 /* in cubic metres. Debris of twice as much is shattered */
#define HEAVY_VOLUME 4.0 /* a part of more is shoved less */

/* ---- Frames ---- */

/* A world that is cut, and how it moves. */
typedef struct target {
    kerf_world *world;
    uint32_t material;
    kerf_matrix placed;
    movement moves;
} target;

static target target_of_solid(const stage_solid *solid)
{
    const kerf_matrix in_place = {.axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    return (target){solid->world, solid->material, in_place, .moves.pose.quaternion = {0, 0, 0, 1}};
}

static target target_of_part(const fallen_part *part)
{
    return (target){part->solid->world, part->material,
                    kerf_body_matrix(part->solid, &part->moves.pose), part->moves};
}

static void place_point(const kerf_matrix *placed, const double own[3], double point[3])
{
    for (int k = 0; k < 3; k++) {
        point[k] = placed->origin[k] + placed->axes[0][k] * own[0] + placed->axes[1][k] * own[1] +
                   placed->axes[2][k] * own[2];
    }
}

/* A piece of a target goes on as that place in it was going. */
static movement movement_of(const game *sim, const target *whole, const kerf_body *solid)
{
    movement moves = whole->moves;
    vec3 arm, around;
    place_point(&whole->placed, solid->mass.center, moves.pose.position);
    for (int k = 0; k < 3; k++) {
        arm[k] =
            (float)(moves.pose.position[k] - whole->moves.pose.position[k]) / sim->stage->metre;
    }
    glm_vec3_cross(moves.spin, arm, around);
    glm_vec3_add(moves.velocity, around, moves.velocity);
    return moves;
}

static kerf_bounds bounds_of(const kerf_body *solid)
{
    return (kerf_bounds){{solid->low[0], solid->low[1], solid->low[2]},
                         {solid->high[0], solid->high[1], solid->high[2]}};
}

static uint32_t brushes_in(kerf_world *world, kerf_bounds bounds, const kerf_brush **brushes)
{
    const double low[3] = {bounds.low[0], bounds.low[1], bounds.low[2]};
    const double high[3] = {bounds.high[0], bounds.high[1], bounds.high[2]};
    uint32_t count = 0;
    return kerf_world_brushes_in(world, low, high, brushes, &count) == KERF_OK ? count : 0;
}

static bool has_model_over(kerf_world *world, const kerf_bounds *bounds, uint32_t triangles)
{
    const kerf_brush *brushes = NULL;
    const uint32_t count = brushes_in(world, *bounds, &brushes);
    bool is_reached = false;
    for (uint32_t i = 0; !is_reached && i < count; i++) {
        kerf_brush_desc desc;
        is_reached = kerf_brush_describe(world, brushes[i], &desc) == KERF_OK &&
                     desc.shape == KERF_MODEL &&
                     kerf_model_describe(desc.model).triangle_count > triangles;
    }
    return is_reached;
}

/* ---- Chips ---- */

static void throw_chip(game *sim, const target *from, const kerf_body *chip, const cut *made)
{
    movement moves = movement_of(sim, from, chip);
    for (int k = 0; k < 3; k++) {
        moves.velocity[k] +=
            made->push[k] + 0.4f * glm_vec3_norm((float *)made->push) * game_random(sim);
        moves.spin[k] = 5 * game_random(sim);
    }
    sim->has_failed |= !debris_add_chip(sim->debris, chip, from->material, &moves);
}

/* Each shard is built from most of the debris's brushes, so a place that has been cut often gives
 * fewer. */
static uint32_t count_chips(const game *sim, const kerf_body *removed)
{
    const kerf_brush *brushes;
    const double count = brushes_in(removed->world, bounds_of(removed), &brushes);
    const double shares = removed->mass.volume / (CHIP_VOLUME * pow(sim->stage->metre, 3));
    return (uint32_t)fmin(fmin(shares, MAX_CHIPS), MAX_CHIP_BRUSHES / fmax(count, 1));
}

static void throw_chips(game *sim, const target *from, kerf_brush cutter, const cut *made)
{
    const kerf_bounds bounds = cut_bounds(made, 1);
    if (glm_vec3_norm((float *)made->push) == 0 ||
        has_model_over(from->world, &bounds, MAX_TRIANGLES_TO_CHIP)) {
        return;
    }
    KERF_ZONE_AS(KERF_GEOMETRY, "cut.debris");
    kerf_body *removed = NULL, *chips[MAX_CHIPS];
    if (kerf_brush_debris_body(from->world, cutter, &removed) != KERF_OK || !removed) {
        return;
    }
    const kerf_shatter_options options = {count_chips(sim, removed), sim->cut_count,
                                          .inside.material = made->cutter.material};
    uint32_t count = 0;
    if (options.count < 2 || kerf_body_shatter(removed, &options, chips, &count) != KERF_OK) {
        throw_chip(sim, from, removed, made);
    }
    for (uint32_t i = 0; i < count; i++) {
        throw_chip(sim, from, chips[i], made);
        kerf_body_destroy(chips[i]);
    }
    kerf_body_destroy(removed);
}

/* ---- Severed parts ---- */

/* Asking for the fragments also lets the world free those that cuts have replaced. */
static bool keep_fragments(kerf_world *world)
{
    kerf_fragments fragments;
    return kerf_world_fragments(world, &fragments) == KERF_OK;
}

/* Nothing is anchored, so the largest part stays. */
static uint32_t find_loose_parts(kerf_world *world, kerf_brush cutter, const kerf_part **parts)
{
    uint32_t count = 0;
    return kerf_brush_loose_parts(world, cutter, (kerf_brush){0, 0}, parts, &count) == KERF_OK
               ? count
               : 0;
}

/* It turns about the cut, so that a pillar topples and does not just settle on its stump. */
static movement shoved(const game *sim, const target *from, const kerf_body *solid, const cut *made)
{
    const float metre = sim->stage->metre;
    movement moves = movement_of(sim, from, solid);
    double pivot[3];
    vec3 shove, arm, turn;
    place_point(&from->placed, made->cutter.transform.position, pivot);
    glm_vec3_scale((float *)made->shove,
                   (float)fmin(HEAVY_VOLUME * pow(metre, 3) / solid->mass.volume, 1), shove);
    for (int k = 0; k < 3; k++) {
        arm[k] = (float)(moves.pose.position[k] - pivot[k]) / metre;
    }
    glm_vec3_cross(arm, shove, turn);
    glm_vec3_muladds(turn, 1 / fmaxf(glm_vec3_norm2(arm), 1), moves.spin);
    glm_vec3_add(moves.velocity, shove, moves.velocity);
    return moves;
}

/* Takes them out of the world, to wait in `severed`. The brushes that do so are marked as cuts. */
static void sever(game *sim, const target *from, kerf_brush cutter, const cut *made)
{
    KERF_ZONE_AS(KERF_GEOMETRY, "cut.parts");
    const kerf_take_options options = {.material = made->cutter.material};
    const kerf_part *parts = NULL;
    const uint32_t count =
        keep_fragments(from->world) ? find_loose_parts(from->world, cutter, &parts) : 0;
    for (uint32_t i = 0; i < count; i++) {
        kerf_body *solid = NULL;
        if (parts[i].count > MAX_PART_FRAGMENTS ||
            kerf_part_take(from->world, &parts[i], &options, &solid) != KERF_OK || !solid) {
            continue;
        }
        const kerf_bounds bounds = bounds_of(solid);
        kerf_bounds_join(&sim->vacated, &bounds);
        if (sim->severed_count < MAX_PARTS &&
            solid->mass.volume >= SMALLEST_VOLUME * pow(sim->stage->metre, 3)) {
            sim->severed[sim->severed_count++] =
                (fallen_part){solid, from->material, shoved(sim, from, solid, made)};
        } else {
            kerf_body_destroy(solid);
        }
    }
}

void parts_let_go(game *sim)
{
    for (uint32_t i = 0; i < sim->severed_count; i++) {
        sim->has_failed |= !debris_add_part(sim->debris, &sim->severed[i]);
    }
    sim->parts_severed += sim->severed_count;
    sim->severed_count = 0;
    sim->vacated = kerf_bounds_empty();
}

void parts_discard(game *sim)
{
    while (sim->severed_count > 0) {
        kerf_body_destroy(sim->severed[--sim->severed_count].solid);
    }
    sim->vacated = kerf_bounds_empty();
}

/* ---- Cutting ---- */

/* The faces that it leaves have the texel density of those that it meets. */
static bool insert_cutter(game *sim, kerf_world *world, kerf_brush_desc desc, kerf_brush *cutter)
{
    const kerf_projection like_neighbours = {.neighbours = world,
                                             .density = {1, desc.material & KERF_MATERIAL_TEXELS}};
    return (sim->stage->metre == 1 ||
            kerf_level_project(sim->stage->level, &like_neighbours, &desc) == KERF_OK) &&
           kerf_brush_insert(world, &desc, NULL, cutter) == KERF_OK;
}

static bool may_break(const stage_solid *solid)
{
    return !solid->is_curves && !(solid->material & KERF_MATERIAL_HIDDEN);
}

static void judge_solid(stage_solid *solid)
{
    solid->sheds_parts =
        may_break(solid) && !has_model_over(solid->world, &solid->bounds, MAX_TRIANGLES_TO_SHED);
}

bool parts_prepare(game *sim)
{
    bool ok = true;
    for (uint32_t i = 0; i < sim->stage->solids.count && ok; i++) {
        stage_solid *solid = &sim->stage->solids.items[i];
        judge_solid(solid);
        ok = !solid->sheds_parts || keep_fragments(solid->world);
    }
    return ok;
}

bool parts_cut_solid(game *sim, stage_solid *solid, const cut *made)
{
    const target level = target_of_solid(solid);
    kerf_brush cutter;
    if (!insert_cutter(sim, solid->world, made->cutter, &cutter)) {
        return false;
    }
    if (!solid->has_cutters) { /* Builder may have changed it */
        judge_solid(solid);
    }
    if (may_break(solid)) {
        throw_chips(sim, &level, cutter, made);
    }
    if (solid->sheds_parts) {
        sever(sim, &level, cutter, made);
    }
    return true;
}

/* Carries a cut into a part's own frame, and returns whether it reaches the part. */
static bool carry_cut(const fallen_part *part, cut *made)
{
    if (!part->solid ||
        kerf_body_carry(part->solid, &part->moves.pose, &made->cutter.transform) != KERF_OK) {
        return false;
    }
    const kerf_bounds reached = cut_bounds(made, 1);
    const kerf_bounds own = bounds_of(part->solid);
    return kerf_bounds_meet(&reached, &own);
}

/* What is left has another centre of mass, and so goes back as a new rigid body. */
static void cut_part(game *sim, fallen_part part, cut made)
{
    const target whole = target_of_part(&part);
    kerf_brush cutter;
    if (carry_cut(&part, &made) && insert_cutter(sim, whole.world, made.cutter, &cutter)) {
        throw_chips(sim, &whole, cutter, &made);
        sever(sim, &whole, cutter, &made);
        sim->part_cuts++;
    }
    sim->has_failed |= kerf_body_refresh(part.solid, NULL) != KERF_OK;
    part.moves = movement_of(sim, &whole, part.solid);
    sim->has_failed |= !debris_add_part(sim->debris, &part);
    parts_let_go(sim);
}

bool parts_cut_fallen(game *sim, const cut *made)
{
    KERF_ZONE_AS(KERF_GEOMETRY, "cut");
    fallen_part reached[MAX_PARTS];
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < MAX_BODIES; slot++) {
        const fallen_part part = debris_part(sim->debris, slot);
        cut own = *made;
        if (carry_cut(&part, &own)) {
            KERF_ASSERT(count < MAX_PARTS);
            reached[count++] = debris_take_part(sim->debris, slot);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        cut_part(sim, reached[i], *made);
    }
    return count > 0;
}

/* ---- Aiming ---- */

/* `distance` comes down to that of a hit. */
static bool cast_at(const fallen_part *part, const vec3 from, const vec3 direction, float *distance,
                    surface *hit)
{
    kerf_transform ends[2] = {0};
    kerf_hit found;
    for (int k = 0; k < 3; k++) {
        ends[0].position[k] = from[k];
        ends[1].position[k] = from[k] + direction[k] * *distance;
    }
    if (kerf_body_carry(part->solid, &part->moves.pose, &ends[0]) != KERF_OK ||
        kerf_body_carry(part->solid, &part->moves.pose, &ends[1]) != KERF_OK ||
        kerf_world_cast_ray(part->solid->world, ends[0].position, ends[1].position, &found) !=
            KERF_OK ||
        kerf_brush_is_none(found.brush)) {
        return false;
    }
    kerf_matrix turned = kerf_body_matrix(part->solid, &part->moves.pose);
    double normal[3];
    memset(turned.origin, 0, sizeof turned.origin);
    place_point(&turned, found.normal, normal);
    *distance *= (float)found.fraction;
    hit->material = found.material;
    for (int k = 0; k < 3; k++) {
        hit->point[k] = from[k] + direction[k] * *distance;
        hit->normal[k] = (float)normal[k];
    }
    return true;
}

bool parts_aim(game *sim, const vec3 from, const vec3 direction, float distance, surface *hit)
{
    bool has_hit = false;
    for (uint32_t slot = 0; slot < MAX_BODIES; slot++) {
        const fallen_part part = debris_part(sim->debris, slot);
        has_hit |= part.solid && cast_at(&part, from, direction, &distance, hit);
    }
    return has_hit;
}
