#include "level/baking/materials.h"

#include "base/vector.h"
#include "csg/shapes/mapping.h"
#include "level/document/classes.h"
#include "level/document/traits.h"
#include "level/map/plan.h"

/* A mapping is spread if the sine of the angle between its axes, within the face, is no more than
 * the first. It then changes by about the second across the face, in images or in texels. */
#define LEAST_SINE 2e-4
#define SPREAD 1e-4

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
    kerf_source_paint paint = {
        materials,
        document->source.game,
        original && original->is_in_world ? original->class_flags : kerf_class_flags(tree->entity),
        .material = kerf_side_material(&node->item->desc, 0),
        .density = 1,
        .ignores_cutters = contents == KERF_LIQUID || contents >= KERF_DRAWN_CONTENTS};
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

/* Adds a little of a projection along the face's normal, about a corner of the face. */
void kerf_spread_mapping(const kerf_solid *solid, uint32_t face, uint32_t grid, kerf_side *side)
{
    const kerf_skeleton *skeleton = &solid->details->skeleton;
    const kerf_coefficients plane = kerf_unit_plane(&solid->planes[face], grid);
    const kerf_box box = kerf_face_box(solid, skeleton, face);
    const double slope =
        SPREAD * grid / (double)KERF_MAX(kerf_box_extent(&box, kerf_box_longest_axis(&box)), 1);
    double across[3], axes[2][3];
    cross3(across, side->u, side->v);
    if (fabs(dot3(across, plane.normal)) > LEAST_SINE * length3(side->u) * length3(side->v)) {
        return;
    }
    const double *corner =
        skeleton->corners[skeleton->edges[skeleton->faces[face].first].corner].at;
    const kerf_side usual = kerf_default_mapping(&solid->planes[face], false);
    cross3(axes[0], usual.v, plane.normal);
    cross3(axes[1], plane.normal, axes[0]);
    for (int i = 0; i < 2; i++) {
        double *function = i == 0 ? side->u : side->v;
        const double upright = dot3(function, plane.normal);
        for (int k = 0; k < 3; k++) {
            const double change = slope * axes[i][k] - upright * plane.normal[k];
            function[k] += change;
            function[3] -= change * corner[k] / grid;
        }
    }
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
