/* What follows from the cuts that a game makes in a KerfSolid: loose parts, and damage to save. */
#include "solid.h"

#include "axes.h"
#include "copy.h"
#include "model.h"
#include "surfaces.h"

#include <kerf/body.h>
#include <kerf/damage.h>

#include <string.h>

/* ---- Loose parts ---- */

/* Its mesh and its colliders count from its centre of mass. */
static void describe_body(const solid *s, const kerf_body *body, void *dictionary)
{
    triangle_soup soup = {0};
    soup_add(&soup, body->mesh);
    soup_convert(&soup, s->unit, body->mass.center, false, dictionary);
    convert_fragments(body->colliders, body->collider_count, s->unit, body->mass.center,
                      gd_make(gd_entry(dictionary, "colliders"), GD_TYPE(ARRAY)));
    set_vector(gd_entry(dictionary, "centre"), body->mass.center, s->unit);
    gd_set_float(gd_entry(dictionary, "volume"), body->mass.volume * s->unit * s->unit * s->unit);
}

/* The result has "parts" once the search has finished. They have then left the world. */
void solid_take_loose_parts(void *self, gd_arguments arguments, void *result)
{
    solid *s = self;
    const kerf_update_budget budget = budget_of(gd_int(arguments[2]));
    kerf_parts loose = {0};
    const bool ok =
        s->world && solid_check(s, kerf_brush_loose_parts_within(
                                       s->world, brush_of_id(gd_int(arguments[0])),
                                       brush_of_id(gd_int(arguments[1])), &budget, &loose));
    if (ok && loose.is_unfinished) {
        return;
    }
    void *parts = gd_make(gd_entry(result, "parts"), GD_TYPE(ARRAY));
    for (uint32_t i = 0; ok && i < loose.count; i++) {
        kerf_body *body = NULL;
        if (solid_check(s, kerf_part_take(s->world, &loose.list[i], NULL, &body)) && body) {
            describe_body(s, body, gd_make(gd_append(parts), GD_TYPE(DICTIONARY)));
            kerf_body_destroy(body);
        }
    }
}

/* ---- Damage ----
 * It is that of a world that holds the cuts alone. So it does not depend on the nodes, and still
 * applies after the level has been changed. */

static kerf_world *make_world_for_cuts(solid *s)
{
    kerf_world *world = NULL;
    if (s->world || solid_open(s, KERF_DEFAULT_GRID, 1)) {
        solid_check(s, kerf_world_create(&(kerf_world_options){counted_allocator,
                                                               .grid = kerf_world_grid(s->world)},
                                         &world));
    }
    return world;
}

void solid_write_cuts(void *self, gd_arguments arguments, void *result)
{
    solid *s = self;
    (void)arguments;
    kerf_world *cuts = make_world_for_cuts(s);
    kerf_damage *damage = NULL;
    if (cuts &&
        solid_check(s, copy_brushes(&(brush_copy){s->world, .to = cuts},
                                    kerf_brush_next(s->world, s->nodes_end), (kerf_place){0})) &&
        solid_check(s, kerf_damage_create(cuts, NULL, &damage))) {
        void *bytes = gd_resize(result, GD_TYPE(PACKED_BYTE_ARRAY), damage->size);
        if (bytes) {
            memcpy(bytes, damage->bytes, damage->size);
        }
    }
    kerf_damage_destroy(damage);
    kerf_world_destroy(cuts);
}

static bool apply_damage(solid *s, kerf_world *cuts, const void *bytes, const void *array)
{
    ARRAY(const kerf_model *) models = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < gd_size(array, GD_TYPE(ARRAY)); i++) {
        const model *it =
            gd_struct_in(gd.array_operator_index((void *)array, (GDExtensionInt)i), &model_class);
        ok = !it || !it->prepared ||
             solid_check(s, PUSH(&models, it->prepared) ? KERF_OK : KERF_NO_MEMORY);
    }
    const size_t size = gd_size(bytes, GD_TYPE(PACKED_BYTE_ARRAY));
    ok = ok && (size == 0 ||
                solid_check(s, kerf_damage_apply(
                                   cuts, gd_elements(bytes, GD_TYPE(PACKED_BYTE_ARRAY)), size,
                                   &(kerf_damage_options){models.items,
                                                          .model_count = (uint32_t)models.count})));
    RELEASE(&models);
    return ok;
}

/* Replaces all cuts. No bytes stand for no cuts. */
void solid_read_cuts(void *self, gd_arguments arguments, void *result)
{
    solid *s = self;
    kerf_world *cuts = make_world_for_cuts(s);
    bool ok = cuts && apply_damage(s, cuts, arguments[0], arguments[1]);
    if (ok) {
        while (kerf_brush_remove(s->world, kerf_brush_next(s->world, s->nodes_end)) == KERF_OK) {
        }
        ok = solid_check(s, copy_brushes(&(brush_copy){cuts, .to = s->world},
                                         kerf_brush_first(cuts, (kerf_brush){0}), (kerf_place){0}));
    }
    kerf_world_destroy(cuts);
    *(GDExtensionBool *)result = ok;
}
