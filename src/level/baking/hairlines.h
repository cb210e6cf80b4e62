/* Takes from a piece the faces that are too narrow for a map compiler. */
#ifndef KERF_LEVEL_BAKING_HAIRLINES_H
#define KERF_LEVEL_BAKING_HAIRLINES_H

#include "level/baking/tree.h"

/* `*solid` gets that of the planes that are left, or NULL if the piece is not worth a brush. */
bool kerf_drop_hairlines(const kerf_bake_tree *tree, kerf_points_array *piece, kerf_solid **solid);

#endif
