#include "level/editing/paint.h"

#include "base/assert.h"
#include "csg/shapes/mapping.h"
#include "csg/shapes/shapes.h"
#include "level/document/classes.h"
#include "level/document/traits.h"
#include "level/map/map.h"
#include "level/map/plan.h"

static uint32_t traits_of(const kerf_painter *painter, uint32_t material)
{
    return kerf_face_traits(painter->materials, painter->document->source.game,
                            kerf_materials_get(painter->materials, material).name, NULL);
}

static kerf_contents contents_by_names(const kerf_painter *painter, const kerf_brush_desc *desc)
{
    uint32_t traits = desc->side_count ? 0 : KERF_TRAIT_DRAWN;
    for (uint32_t i = 0; i < desc->side_count; i++) {
        traits = kerf_traits_join(painter->document->source.game, traits,
                                  traits_of(painter, kerf_side_material(desc, i)));
    }
    return kerf_traits_contents(traits);
}

/* In Quake 2 a face's bits can make one, whatever its name. */
static bool is_window(const kerf_painter *painter, const kerf_brush_desc *desc)
{
    uint32_t flags = 0;
    for (uint32_t i = 0; i < desc->side_count; i++) {
        flags |= kerf_side_material(desc, i);
    }
    return painter->document->source.game == KERF_QUAKE_2 &&
           flags & (KERF_MATERIAL_TRANS33 | KERF_MATERIAL_TRANS66);
}

kerf_contents kerf_contents_in_entity(const kerf_painter *painter,
                                      const kerf_level_brush_desc *desc, const kerf_entity *entity)
{
    if (!painter->document->is_map || desc->brush.op != KERF_ADD) {
        return desc->contents;
    }
    kerf_contents own =
        desc->brush.shape == KERF_GROUP ? desc->contents : contents_by_names(painter, &desc->brush);
    return kerf_map_contents_in(
        entity, own == KERF_SOLID && is_window(painter, &desc->brush) ? KERF_SEE_THROUGH : own);
}

/* ---- What a saved .map will make of the names ---- */

/* A brush of the static world may be of a class that has joined it, such as func_detail_fence. */
static kerf_source_brush class_of(const kerf_document *document, const kerf_item *brush)
{
    const kerf_source_brush *original = kerf_map_source_of(document, brush);
    const kerf_entity *entity = kerf_entity_of(brush->parent);
    return original && original->is_in_world
               ? *original
               : (kerf_source_brush){.class_contents = (uint8_t)kerf_class_contents(entity),
                                     .class_flags = kerf_class_flags(entity)};
}

/* The number that the material `painted` gets on that side. */
static uint32_t material_in_map(const kerf_painter *painter, const kerf_brush_desc *desc,
                                uint32_t side, uint32_t painted, uint32_t class_flags)
{
    uint32_t old = kerf_side_material(desc, side);
    uint32_t flags = kerf_traits_flags(traits_of(painter, painted)) | class_flags;
    /* Quake 2's bits can give a face flags whatever its name, and a save keeps them. */
    if (painter->document->source.game == KERF_QUAKE_2) {
        flags |= old & KERF_MATERIAL_MEANING & ~kerf_traits_flags(traits_of(painter, old));
    }
    bool keeps_units = kerf_has_mapping(desc, side) || desc->shape == KERF_MODEL;
    return (painted & KERF_MATERIAL_NAME) |
           (keeps_units ? old & KERF_MATERIAL_TEXELS : KERF_MATERIAL_TEXELS) |
           (flags & KERF_MATERIAL_HIDDEN ? KERF_MATERIAL_HIDDEN : flags);
}

/* A cutter of tool textures leaves the default material. Other brushes get their contents from
 * their new names, unless Quake 2's bits overruled the old ones. Even those give way to a
 * name that `is_decisive`: one with a meaning of its own, painted on the whole brush. */
static void apply_names(const kerf_painter *painter, const kerf_item *brush,
                        const kerf_source_brush *owner, bool is_decisive,
                        kerf_level_brush_desc *painted, kerf_side_array *sides)
{
    kerf_contents of_class = (kerf_contents)owner->class_contents;
    kerf_contents by_names = contents_by_names(painter, &painted->brush);
    bool has_bits =
        brush->contents != kerf_contents_under(of_class, contents_by_names(painter, &brush->desc));
    if (kerf_item_outermost(brush)->desc.op != KERF_ADD) {
        for (uint32_t i = 0; by_names >= KERF_DRAWN_CONTENTS && i < sides->count; i++) {
            sides->items[i].material &= KERF_MATERIAL_TEXELS;
            painted->brush.material = 0;
        }
    } else if (brush->desc.op == KERF_ADD && (is_decisive || !has_bits)) {
        painted->contents = kerf_contents_under(of_class, by_names);
    }
    /* The bits that made water translucent would make a wall that replaces it a window. */
    for (uint32_t i = 0; painted->contents != brush->contents && i < sides->count; i++) {
        uint32_t *material = &sides->items[i].material;
        uint32_t named = kerf_traits_flags(traits_of(painter, *material)) | owner->class_flags;
        *material &= ~(uint32_t)KERF_MATERIAL_TRANSPARENCY | named;
    }
}

/* ---- Painting ---- */

/* Gives `sides` an entry for each side of the brush, or else only for those that it lists. */
static bool list_sides(kerf_context *context, const kerf_brush_desc *desc, uint32_t grid,
                       bool lists_all, kerf_side_array *sides)
{
    kerf_plane_array planes = {0};
    bool is_model = desc->shape == KERF_MODEL;
    bool ok = !lists_all || is_model ||
              kerf_succeeded(context, kerf_shape_planes(context->allocator, desc, grid, &planes));
    uint32_t count =
        lists_all && is_model ? kerf_model_describe(desc->model).side_count : planes.count;
    for (uint32_t i = 0; ok && i < KERF_MAX(count, desc->side_count); i++) {
        kerf_side side = i < desc->side_count ? desc->sides[i] : (kerf_side){0};
        side.material = kerf_side_material(desc, i);
        ok = kerf_allocated(context, KERF_PUSH(context->allocator, sides, side));
    }
    KERF_RELEASE(context->allocator, &planes);
    return ok;
}

bool kerf_paint(kerf_context *context, const kerf_painter *painter, const kerf_item *brush,
                int side, uint32_t material, kerf_level_brush_desc *painted, kerf_side_array *sides)
{
    KERF_ASSERT(brush->desc.shape != KERF_GROUP);
    KERF_ASSERT(sides->count == 0);
    const kerf_document *document = painter->document;
    bool is_map = document->is_map;
    if (!list_sides(context, &brush->desc, document->grid, is_map || side >= 0, sides)) {
        return false;
    }
    if (side < KERF_NO_SIDE || side >= (int)sides->count) {
        return KERF_FAIL(context, KERF_BAD_ARGUMENT, 0, "the brush has no side %d", side);
    }
    const kerf_source_brush owner = is_map ? class_of(document, brush) : (kerf_source_brush){0};
    for (uint32_t i = 0; i < sides->count; i++) {
        uint32_t *own = &sides->items[i].material;
        bool is_painted = side == KERF_ALL_SIDES || side == (int)i;
        if (is_map) {
            *own = material_in_map(painter, &brush->desc, i, is_painted ? material : *own,
                                   owner.class_flags);
        } else if (is_painted) {
            *own = material | (*own & KERF_MATERIAL_TEXELS);
        }
    }
    *painted = kerf_item_describe(brush);
    painted->line = 0;
    painted->brush.sides = sides->items;
    painted->brush.side_count = sides->count;
    /* A side's 0 would mean the brush's material, so then the brush must have none. */
    if (side == KERF_ALL_SIDES || (side != KERF_NO_SIDE && material == 0)) {
        painted->brush.material = material;
    }
    if (is_map) {
        bool is_decisive =
            side == KERF_ALL_SIDES && traits_of(painter, material) != KERF_TRAIT_DRAWN;
        apply_names(painter, brush, &owner, is_decisive, painted, sides);
    }
    return painted->contents == brush->contents || !brush->parent->parent ||
           KERF_FAIL(context, KERF_BAD_ARGUMENT, 0,
                     "that material would give it other contents than its group: ungroup it first");
}
