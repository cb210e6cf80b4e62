/* Takes each cut to the worlds that it reaches, one step at a time, and their new meshes to the
 * scene. */
#include "game/game.h"

#include <kerf/meter.h>

/* A count, and no time, so that a route plays alike on every machine. */
enum { PATCHES_PER_STEP = 32 };

void cuts_add(game *self, const cut *added)
{
    if (self->waiting_cuts < MAX_CUTS) {
        self->cuts[(self->first_cut + self->waiting_cuts++) % MAX_CUTS] = *added;
    } else {
        self->rejected_cuts++;
    }
}

kerf_bounds cut_bounds(const cut *made, float reaches)
{
    kerf_bounds bounds;
    for (int k = 0; k < 3; k++) {
        bounds.low[k] = (float)made->cutter.transform.position[k] - reaches * made->reach;
        bounds.high[k] = (float)made->cutter.transform.position[k] + reaches * made->reach;
    }
    return bounds;
}

/* Cuts the next solid that it reaches. False: there is none left. */
static bool cut_a_solid(game *self, cut *made)
{
    KERF_ZONE_AS(KERF_GEOMETRY, "cut");
    kerf_bounds bounds = cut_bounds(made, 1);
    while (made->next_solid < self->stage->solids.count) {
        stage_solid *solid = &self->stage->solids.items[made->next_solid++];
        /* The kernel refuses a cut that leaves its grid, and then nothing has changed. */
        if (kerf_bounds_meet(&bounds, &solid->bounds) && parts_cut_solid(self, solid, made)) {
            solid->is_cut = solid->has_cutters = self->is_meshing = true;
            return true;
        }
    }
    return false;
}

/* The parts that have fallen come first, so that none is cut twice. False: nothing is left. */
static bool cut_the_next(game *self, cut *made)
{
    const bool is_new = !made->has_begun;
    made->has_begun = true;
    return (is_new && parts_cut_fallen(self, made)) || cut_a_solid(self, made);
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
            kerf_bounds reached = cut_bounds(&self->cuts[self->first_cut], 1);
            if (report.index_range_count > 0) {
                kerf_bounds_join(&self->changed, &reached);
                kerf_bounds_join(&self->changed, &self->vacated);
            }
            status = kerf_scene_sync(self->scene, solid->source, kerf_world_mesh(solid->world),
                                     &report, solid->material);
        }
        if (!solid->is_cut) { /* the level no longer shows the parts, or stands in their way */
            debris_wake(self->debris, &self->vacated, 0);
            parts_let_go(self);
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
           !cut_the_next(self, &self->cuts[self->first_cut])) {
        kerf_bounds around = cut_bounds(&self->cuts[self->first_cut], 2);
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
    parts_discard(self);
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
