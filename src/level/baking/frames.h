/* Takes a piece from the world's frame into that of the group that it is to stand in.
 *
 * A group's transform is applied to planes that have been snapped, and few of the results can be
 * given as three points. So only within the group can a piece have the very planes of its
 * neighbours there, and stay flush with them. */
#ifndef KERF_LEVEL_BAKING_FRAMES_H
#define KERF_LEVEL_BAKING_FRAMES_H

#include "level/baking/tree.h"

/* `solid` is that of the points, which are changed in place, as are the sides. `group` and those
 * around it do not scale. `*has_volume` is false if snapping again has closed the piece. */
bool kerf_carry_piece_into(const kerf_bake_tree *tree, const kerf_item *group,
                           const kerf_solid *solid, kerf_points_array *points, kerf_side *sides,
                           bool *has_volume);

#endif
