/* The materials of a piece, where the mesh cannot give them.
 *
 * In a .map, a brush's materials decide what it holds. A piece must hold what its source did, so a
 * cutter's material gives way wherever it would change that. */
#ifndef KERF_LEVEL_BAKING_MATERIALS_H
#define KERF_LEVEL_BAKING_MATERIALS_H

#include "level/baking/tree.h"

/* What the pieces of one source have in common. */
typedef struct kerf_source_paint {
    const kerf_materials *materials;
    kerf_game game;
    uint32_t class_flags;
    kerf_contents by_names; /* what the source's own materials make it */
    uint32_t material;      /* of its own, that alone would make it that */
    double density;         /* of that material's mapping */
    /* The faces of a hole are the source's own. That is so for what is not drawn, and for a liquid,
     * since compilers refuse or misread a brush that has both liquid and solid faces. */
    bool ignores_cutters;
} kerf_source_paint;

/* A convex source has its planes by now. */
kerf_source_paint kerf_source_paint_of(const kerf_bake_tree *tree, const kerf_materials *materials,
                                       uint32_t source);

/* For a face that the source did not have, and that nothing shows. */
kerf_side kerf_inner_side(const kerf_source_paint *paint, const kerf_plane *plane);

/* A model may paint a face with one point or one line of its image. A .map's reader takes such a
 * mapping for a mistake, so it is spread over an area that is far smaller than a texel. */
void kerf_spread_mapping(const kerf_solid *solid, uint32_t face, uint32_t grid, kerf_side *side);

/* Gives another brush's material the flags that it will have on this one, in a .map. False if it
 * would change what the brush holds. */
bool kerf_adopt_material(const kerf_source_paint *paint, uint32_t *material);

/* Whether those sides make the solid hold what the source did. */
bool kerf_keeps_contents(const kerf_source_paint *paint, const kerf_solid *solid,
                         const kerf_side *sides);

#endif
