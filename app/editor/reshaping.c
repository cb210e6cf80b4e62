/* Changes to a brush's shape, place or operation, and what must follow from them. */
#include "editor/selection_box.h"

#include "base/vector.h"

#include <string.h>

/* ---- Textures ----
 * In a .map, a new primitive gets the default projection as mappings of its own. It goes on
 * behaving as the default does: the texture neither stretches with it, nor is mirrored when it
 * cuts. */

/* It is all zero for any other item. */
static bool find_density(editor *ed, const level_item *brush, kerf_texel_density *density)
{
    *density = (kerf_texel_density){0};
    return !kerf_shape_is_primitive(brush->desc.brush.shape) ||
           kerf_succeeded(&ed->context,
                          kerf_level_projected_density(
                              ed->level, kerf_level_brush_at(ed->level, brush->serial), density));
}

static bool project_again(editor *ed, const level_item *old, kerf_level_brush_desc desc,
                          kerf_texel_density density)
{
    const kerf_projection projection = {kerf_level_brush_at(ed->level, old->parent),
                                        .density = density};
    kerf_brush_desc *brush = &desc.brush;
    KERF_ARRAY(kerf_side) unmapped = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < brush->side_count; i++) {
        ok = KERF_PUSH(ed->context.allocator, &unmapped,
                       (kerf_side){.material = brush->sides[i].material});
    }
    brush->sides = unmapped.items;
    /* A round shape with a new number of sides has lost the old ones. */
    uint32_t own_material = brush->material;
    brush->material = unmapped.count == 0 ? old->desc.brush.sides[0].material : own_material;
    ok = kerf_allocated(&ed->context, ok) &&
         kerf_succeeded(&ed->context, kerf_level_project(ed->level, &projection, brush));
    brush->material = own_material;
    ok = ok && editor_replace(ed, old->serial, &desc);
    KERF_RELEASE(ed->context.allocator, &unmapped);
    return ok;
}

/* For what is in a group that is about to be seen from its other side. */
static bool mirror_textures(editor *ed, uint32_t serial)
{
    bool ok = true;
    EACH_CHILD(child, ed->level, serial)
    {
        ok = ok && mirror_textures(ed, child);
    }
    level_item brush = editor_item(ed, serial);
    kerf_texel_density density;
    ok = ok && find_density(ed, &brush, &density);
    if (!ok || density.per_unit == 0) {
        return ok;
    }
    KERF_ARRAY(kerf_side) mirrored = {0};
    for (uint32_t i = 0; ok && i < brush.desc.brush.side_count; i++) {
        kerf_side side = brush.desc.brush.sides[i];
        for (int k = 0; k < 4; k++) {
            side.u[k] = -side.u[k];
        }
        ok = kerf_allocated(&ed->context, KERF_PUSH(ed->context.allocator, &mirrored, side));
    }
    brush.desc.brush.sides = mirrored.items;
    ok = ok && editor_replace(ed, serial, &brush.desc);
    KERF_RELEASE(ed->context.allocator, &mirrored);
    return ok;
}

bool editor_reshape(editor *ed, uint32_t serial, const kerf_level_brush_desc *desc)
{
    const level_item old = editor_item(ed, serial);
    kerf_texel_density density;
    if (!find_density(ed, &old, &density)) {
        return false;
    }
    if (density.per_unit != 0) {
        return project_again(ed, &old, *desc, density);
    }
    bool turns_inside_out =
        is_group(&old) && (old.desc.brush.op == KERF_SUBTRACT) != (desc->brush.op == KERF_SUBTRACT);
    return (!turns_inside_out || mirror_textures(ed, serial)) && editor_replace(ed, serial, desc);
}

/* ---- Typed numbers ---- */

/* Of the one selected item, in its own frame. A brush is measured without its transform, so that a
 * turn does not shift the answer by a step, and typing the old angle again puts it back exactly. */
static bool find_centre(editor *ed, const level_item *only, double centre[3])
{
    kerf_brush_desc unplaced = only->desc.brush;
    unplaced.transform = (kerf_transform){0};
    kerf_polyhedron *solid =
        is_group(only) ? NULL : polyhedron_in_level(&ed->context, ed->level, &unplaced);
    oriented_box box = EMPTY_BOX;
    if (solid) {
        box_enclose(&box, solid, editor_grid(ed));
    }
    bool is_found = solid || box_of_selection(ed, &box);
    for (int k = 0; is_found && k < 3; k++) {
        centre[k] = (box.low[k] + box.high[k]) / 2;
    }
    kerf_polyhedron_destroy(solid);
    return is_found;
}

bool editor_take_numbers(editor *ed, kerf_level_brush_desc desc)
{
    const level_item old = editor_only_selected(ed);
    kerf_transform *typed = &desc.brush.transform;
    double centre[3];
    /* A primitive is centred on its own origin, but a .map's brush has the world's for its own. */
    if (!kerf_shape_is_primitive(desc.brush.shape) && find_centre(ed, &old, centre)) {
        kerf_transform was = old.desc.brush.transform;
        memcpy(was.position, typed->position, sizeof was.position);
        const kerf_matrix before = kerf_transform_to_matrix(&was),
                          after = kerf_transform_to_matrix(typed);
        double from[3] = {centre[0], centre[1], centre[2]};
        transform_point(&before, from);
        transform_point(&after, centre);
        for (int k = 0; k < 3; k++) {
            typed->position[k] = round_off(typed->position[k] + (from[k] - centre[k]));
        }
    }
    return editor_reshape(ed, old.serial, &desc);
}
