/* Takes a brush that has come, and tells whether it can change what shows of another. */
#ifndef KERF_CSG_BOUNDARY_REACH_H
#define KERF_CSG_BOUNDARY_REACH_H

#include "csg/boundary/outline.h"

/* Whether the arrival of a brush can only take from what shows of another. */
bool kerf_can_only_hide(const kerf_tree_node *brush, const kerf_tree_node *other);

/* For such a brush and an outline of the other, in `face`. False only if it hides none of that. */
bool kerf_may_hide(const kerf_tree_node *brush, const kerf_tree_node *other,
                   const kerf_outline *outline, const kerf_plane *face, kerf_grid grid);

#endif
