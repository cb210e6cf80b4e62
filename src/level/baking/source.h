/* Bakes one source: a brush that adds. */
#ifndef KERF_LEVEL_BAKING_SOURCE_H
#define KERF_LEVEL_BAKING_SOURCE_H

#include "level/baking/shown.h"

/* What the sources of one entity share. All zero but the first two fields is ready. */
typedef struct kerf_source_baker {
    kerf_bake_tree *tree;
    const kerf_materials *materials;
    kerf_shown_mesh meshes[KERF_DRAWN_CONTENTS]; /* each is made when it is first needed */
    kerf_face_cover cover;
    kerf_index_array cutters;
    uint32_t anchor; /* of the last source: see kerf_bake_anchor */
    kerf_side_array sides;
} kerf_source_baker;

/* Appends to `made` the brushes that are to replace it, which may be none. They belong after the
 * baker's `anchor`. If it can stay as it is, `*stays` is set instead.
 */
bool kerf_bake_source(kerf_source_baker *baker, uint32_t source, kerf_item *made, bool *stays);
void kerf_source_baker_release(kerf_source_baker *baker);

#endif
