/* Changes to a brush's shape, place or operation, and what must follow from them. */
#include "editor/grip.h"

#include "base/vector.h"
#include "level/document/item_solid.h"
#include "level/editing/texel_density.h"

#include <string.h>

/* ---- Textures ---- */

/* In a .map, a new primitive gets the default projection as mappings of its own. It goes on
 * behaving as the default does: the texture neither stretches with it, nor is mirrored when it
 * cuts. */
static bool has_default_projection(const editor *of, const kerf_item *item,
                                   kerf_texel_density *density)
{
    return item->desc.shape <= KERF_SPHERE &&
           kerf_is_projected(of->context.allocator, of->draft.level->document.grid, item, density);
}

static bool project_anew(editor *of, const kerf_item *old, kerf_item look,
                         kerf_texel_density density)
{
    const kerf_allocator *allocator = of->context.allocator;
    kerf_side_array bare = {0}, sides = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < look.desc.side_count; i++) {
        ok = KERF_PUSH(allocator, &bare, (kerf_side){.material = look.desc.sides[i].material});
    }
    look.desc.sides = bare.items;
    /* A round shape with a new number of sides has lost the old ones. */
    uint32_t own_material = look.desc.material;
    look.desc.material = bare.count == 0 ? old->desc.sides[0].material : own_material;
    ok = ok && kerf_project_sides(allocator, of->draft.level->document.grid, density, old->parent,
                                  &look.desc, &sides);
    look.desc.material = own_material;
    ok = kerf_allocated(&of->context, ok) && editor_replace(of, old->serial, &look);
    KERF_RELEASE(allocator, &bare);
    KERF_RELEASE(allocator, &sides);
    return ok;
}

/* For what is in a group that is about to be seen from its other side. */
static bool turn_textures_over(editor *of, uint32_t serial)
{
    const kerf_item *item = editor_item(of, serial);
    kerf_texel_density density;
    bool ok = true;
    for (uint32_t i = 0; ok && i < kerf_sequence_count(&item->children); i++) {
        ok = turn_textures_over(of, kerf_item_at(item, i)->serial);
    }
    if (!ok || !has_default_projection(of, item, &density)) {
        return ok;
    }
    kerf_item *look = kerf_item_copy(&of->context, item);
    for (uint32_t i = 0; look && i < 4 * look->desc.side_count; i++) {
        kerf_item_side(look, i / 4)->u[i % 4] *= -1;
    }
    ok = look && editor_replace(of, serial, look);
    kerf_item_destroy(of->context.allocator, look);
    return ok;
}

bool editor_reshape(editor *of, const kerf_item *look)
{
    const kerf_item *old = editor_item(of, look->serial);
    kerf_texel_density density;
    if (has_default_projection(of, old, &density)) {
        return project_anew(of, old, *look, density);
    }
    bool turns_over =
        is_group(old) && (old->desc.op == KERF_SUBTRACT) != (look->desc.op == KERF_SUBTRACT);
    return (!turns_over || turn_textures_over(of, look->serial)) &&
           editor_replace(of, look->serial, look);
}

/* ---- Typed numbers ---- */

/* In its own frame. A brush is measured without its transform, so that a turn does not shift the
 * answer by a step, and typing the old angle again puts the brush back exactly. */
static bool find_centre(editor *of, const kerf_item *item, double centre[3])
{
    uint32_t grid = of->draft.level->document.grid;
    kerf_brush_desc unplaced = item->desc;
    kerf_solid *solid = NULL;
    cage box;
    unplaced.transform = (kerf_transform){0};
    if (!is_group(item) &&
        kerf_solid_in_world(of->context.allocator, grid, &unplaced, NULL, &solid) == KERF_OK) {
        for (int k = 0; k < 3; k++) {
            centre[k] = kerf_box_middle(&solid->box, k) / (double)grid;
        }
        kerf_solid_destroy(of->context.allocator, solid);
        return true;
    }
    bool has_brushes = cage_of_selection(of, &box);
    for (int k = 0; has_brushes && k < 3; k++) {
        centre[k] = (box.low[k] + box.high[k]) / 2;
    }
    return has_brushes;
}

bool editor_take_numbers(editor *of, kerf_item look)
{
    const kerf_item *old = editor_item(of, look.serial);
    kerf_transform *typed = &look.desc.transform;
    double centre[3];
    /* A primitive is centred on its own origin. A .map's brush has the world's origin for its own.
     */
    if (look.desc.shape > KERF_SPHERE && find_centre(of, old, centre)) {
        kerf_transform was = old->desc.transform;
        memcpy(was.position, typed->position, sizeof was.position);
        const affine before = affine_of(&was), after = affine_of(typed);
        double from[3] = {centre[0], centre[1], centre[2]};
        affine_point(&before, from);
        affine_point(&after, centre);
        for (int k = 0; k < 3; k++) {
            typed->position[k] = tidy(typed->position[k] + (from[k] - centre[k]));
        }
    }
    return editor_reshape(of, &look);
}
