/* Takes cuts to the kernel, their debris to the physics, and the new mesh to the scene. */
#include "game/game.h"

#include <kerf/editing.h>
#include <kerf/meter.h>

/* A count, and no time, so that a route plays alike on every machine. */
enum { PATCHES_PER_STEP = 32 };

/* A model splits into about one convex piece for each triangle, so a larger one throws no debris.
 */
enum { MAX_TRIANGLES_TO_SPLIT = 256 };

void cuts_add(game *self, const cut *added)
{
    if (self->waiting_cuts < MAX_CUTS) {
        self->cuts[(self->first_cut + self->waiting_cuts++) % MAX_CUTS] = *added;
    } else {
        self->rejected_cuts++;
    }
}

static void throw_debris(game *self, const stage_solid *solid, kerf_brush cutter, const cut *made)
{
    kerf_fragments pieces;
    KERF_ZONE_BEGIN_AS(KERF_GEOMETRY, "cut.debris");
    bool has_pieces = kerf_brush_debris(solid->world, cutter, &pieces) == KERF_OK;
    KERF_ZONE_END();
    for (uint32_t i = 0; has_pieces && i < pieces.count; i++) {
        vec3 velocity, spin;
        for (int k = 0; k < 3; k++) {
            velocity[k] =
                made->push[k] + 0.4f * glm_vec3_norm((float *)made->push) * game_random(self);
            spin[k] = 5 * game_random(self);
        }
        debris_add(self->debris, pieces.list[i], made->cutter.material & ~STAGE_CUT, velocity,
                   spin);
    }
}

static kerf_bounds bounds_of(const cut *made, float reaches)
{
    kerf_bounds bounds;
    for (int k = 0; k < 3; k++) {
        bounds.low[k] = (float)made->cutter.transform.position[k] - reaches * made->reach;
        bounds.high[k] = (float)made->cutter.transform.position[k] + reaches * made->reach;
    }
    return bounds;
}

static bool reaches_large_model(kerf_world *world, const kerf_bounds *bounds)
{
    const double low[3] = {bounds->low[0], bounds->low[1], bounds->low[2]};
    const double high[3] = {bounds->high[0], bounds->high[1], bounds->high[2]};
    const kerf_brush *brushes = NULL;
    uint32_t count = 0;
    bool is_reached = false;
    kerf_world_brushes_in(world, low, high, &brushes, &count);
    for (uint32_t i = 0; !is_reached && i < count; i++) {
        kerf_brush_desc desc;
        is_reached = kerf_brush_describe(world, brushes[i], &desc) == KERF_OK &&
                     desc.shape == KERF_MODEL &&
                     kerf_model_describe(desc.model).triangle_count > MAX_TRIANGLES_TO_SPLIT;
    }
    return is_reached;
}

/* The faces that it leaves have the texel density of those that it meets. */
static bool insert_cutter(game *self, kerf_world *world, kerf_brush_desc desc, kerf_brush *cutter)
{
    const kerf_projection like_neighbours = {.neighbours = world,
                                             .density = {1, desc.material & KERF_MATERIAL_TEXELS}};
    return (self->stage->metre == 1 ||
            kerf_level_project(self->stage->level, &like_neighbours, &desc) == KERF_OK) &&
           kerf_brush_insert(world, &desc, NULL, cutter) == KERF_OK;
}

/* Cuts the next solid that it reaches. False: there is none left. */
static bool cut_a_solid(game *self, cut *made)
{
    KERF_ZONE_AS(KERF_GEOMETRY, "cut");
    kerf_bounds bounds = bounds_of(made, 1);
    while (made->next_solid < self->stage->solids.count) {
        stage_solid *solid = &self->stage->solids.items[made->next_solid++];
        kerf_brush cutter;
        /* The kernel refuses a cut that leaves its grid, and then nothing has changed. */
        if (kerf_bounds_meet(&bounds, &solid->bounds) &&
            insert_cutter(self, solid->world, made->cutter, &cutter)) {
            solid->is_cut = solid->has_cutters = self->is_meshing = true;
            if (glm_vec3_norm(made->push) > 0 && !solid->is_curves &&
                !reaches_large_model(solid->world, &bounds)) {
                throw_debris(self, solid, cutter, made);
            }
            return true;
        }
    }
    return false;
}

/* One world's share of a step. False: all are up to date. */
static bool update_a_mesh(game *self)
{
    for (uint32_t i = 0; i < self->stage->solids.count; i++) {
        stage_solid *solid = &self->stage->solids.items[i];
        kerf_update_report report;
        if (!solid->is_cut) {
            continue;
        }
        kerf_status status = kerf_world_update(
            solid->world, &(kerf_update_budget){.max_patches = PATCHES_PER_STEP}, &report);
        if (status == KERF_OK && (!report.is_unfinished || report.index_range_count > 0)) {
            solid->is_cut = report.is_unfinished;
            kerf_bounds reached = bounds_of(&self->cuts[self->first_cut], 1);
            if (report.index_range_count > 0) {
                kerf_bounds_join(&self->changed, &reached);
            }
            status = kerf_scene_sync(self->scene, solid->source, kerf_world_mesh(solid->world),
                                     &report, solid->material);
        }
        self->has_failed |= status != KERF_OK;
        return true;
    }
    return false;
}

/* A step either cuts one solid or works on one mesh, so that no frame pays for both. */
void cuts_step(game *self)
{
    self->is_meshing = self->is_meshing && update_a_mesh(self);
    while (!self->is_meshing && self->waiting_cuts > 0 &&
           !cut_a_solid(self, &self->cuts[self->first_cut])) {
        kerf_bounds around = bounds_of(&self->cuts[self->first_cut], 2);
        debris_wake(self->debris, &around, 0);
        self->first_cut = (self->first_cut + 1) % MAX_CUTS;
        self->waiting_cuts--;
        self->cut_count++;
    }
}

static void remove_cutters(kerf_world *world)
{
    for (kerf_brush brush = kerf_brush_first(world, (kerf_brush){0}), next;
         !kerf_brush_is_none(brush); brush = next) {
        kerf_brush_desc desc;
        next = kerf_brush_next(world, brush);
        if (kerf_brush_describe(world, brush, &desc) == KERF_OK && desc.material & STAGE_CUT) {
            kerf_brush_remove(world, brush);
        }
    }
}

void cuts_take_back(game *self)
{
    for (uint32_t i = 0; i < self->stage->solids.count; i++) {
        stage_solid *solid = &self->stage->solids.items[i];
        if (solid->has_cutters) {
            remove_cutters(solid->world);
            solid->is_cut = true;
            solid->has_cutters = false;
        }
    }
    while (!self->has_failed && update_a_mesh(self)) {
    }
    self->waiting_cuts = 0;
    self->is_meshing = false;
}
