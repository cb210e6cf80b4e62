#include "level/baking/materials.h"

#include "base/vector.h"
#include "csg/shapes/mapping.h"
#include "level/document/classes.h"
#include "level/document/traits.h"
#include "level/map/plan.h"

/* Quake 2's bits can make a face translucent whatever its name. */
static uint32_t traits_of(const kerf_source_paint *paint, uint32_t material)
{
    const char *name = kerf_materials_get(paint->materials, material).name;
    const bool has_bits =
        paint->game == KERF_QUAKE_2 && material & (KERF_MATERIAL_TRANS33 | KERF_MATERIAL_TRANS66);
    return kerf_face_traits(paint->materials, paint->game, name, NULL) |
           (has_bits ? KERF_TRAIT_SEE_THROUGH : 0);
}

static kerf_contents contents_of(const kerf_source_paint *paint, uint32_t material)
{
    return kerf_traits_contents(traits_of(paint, material));
}

/* Of the sides that would give the contents alone, the first that is drawn. So a piece that a later
 * edit lays bare has no invisible face. */
static void choose_own_side(kerf_source_paint *paint, const kerf_world_brush *brush)
{
    uint32_t traits = 0;
    for (uint32_t i = 0; i < brush->sides.count; i++) {
        if (brush->has_face.items[i]) {
            traits = kerf_traits_join(paint->game, traits,
                                      traits_of(paint, brush->sides.items[i].material));
        }
    }
    paint->by_names = kerf_traits_contents(traits);
    int best = -1;
    for (uint32_t i = 0; i < brush->sides.count; i++) {
        const kerf_side *side = &brush->sides.items[i];
        const int merit = 2 * (contents_of(paint, side->material) == paint->by_names) +
                          !(side->material & KERF_MATERIAL_HIDDEN);
        if (brush->has_face.items[i] && merit > best) {
            const double density = round_off(length3(side->u));
            best = merit;
            paint->material = side->material;
            paint->density = density > 0 ? density : 1;
        }
    }
}

kerf_source_paint kerf_source_paint_of(const kerf_bake_tree *tree, const kerf_materials *materials,
                                       uint32_t source)
{
    const kerf_bake_node *node = &tree->nodes.items[source];
    const kerf_document *document = tree->document;
    const kerf_source_brush *original = kerf_map_source_of(document, node->item);
    const kerf_contents contents = kerf_item_outermost(node->item)->contents;
    kerf_source_paint paint = {materials,
                               document->source.game,
                               original ? original->class_flags : kerf_class_flags(tree->entity),
                               .material = kerf_side_material(&node->item->desc, 0),
                               .density = 1,
                               .ignores_cutters =
                                   contents == KERF_LIQUID || contents >= KERF_DRAWN_CONTENTS};
    paint.by_names = contents_of(&paint, paint.material);
    if (node->item->desc.shape != KERF_MODEL) {
        choose_own_side(&paint, &node->planes);
    }
    return paint;
}

/* The default projection has no shear, so every dialect holds it. */
kerf_side kerf_inner_side(const kerf_source_paint *paint, const kerf_plane *plane)
{
    kerf_side side = kerf_default_mapping(plane, false);
    for (int k = 0; k < 3; k++) {
        side.u[k] *= paint->density;
        side.v[k] *= paint->density;
    }
    side.material = paint->material;
    return side;
}

bool kerf_adopt_material(const kerf_source_paint *paint, uint32_t *material)
{
    const kerf_contents alone = contents_of(paint, *material);
    if (!(*material & KERF_MATERIAL_MEANING)) {
        *material |= kerf_traits_flags(traits_of(paint, *material));
    }
    *material |= *material & KERF_MATERIAL_HIDDEN ? 0 : paint->class_flags;
    return alone == KERF_SOLID || alone == paint->by_names;
}

bool kerf_keeps_contents(const kerf_source_paint *paint, const kerf_solid *solid,
                         const kerf_side *sides)
{
    uint32_t traits = 0;
    for (uint32_t i = 0; i < solid->face_count; i++) {
        if (solid->details->skeleton.faces[i].count > 0) {
            traits = kerf_traits_join(paint->game, traits, traits_of(paint, sides[i].material));
        }
    }
    return kerf_traits_contents(traits) == paint->by_names;
}
