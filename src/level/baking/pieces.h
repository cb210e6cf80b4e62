/* Takes a remainder, and gives convex pieces that fill it and that a .map can hold. */
#ifndef KERF_LEVEL_BAKING_PIECES_H
#define KERF_LEVEL_BAKING_PIECES_H

#include "level/baking/remainder.h"

typedef KERF_ARRAY(kerf_points_array) kerf_piece_array;

/* Appends them. One that was thinner than a step may have no volume left. */
bool kerf_find_pieces(kerf_remainder *remainder, kerf_piece_array *pieces);

/* Appends a piece with those planes, and `more` unless it is NULL. */
bool kerf_add_piece(kerf_context *context, kerf_piece_array *pieces,
                    const kerf_points_array *planes, const kerf_plane_points *more);
void kerf_piece_array_release(const kerf_allocator *allocator, kerf_piece_array *pieces);

/* The points that a piece of that source has for a narrow plane. */
kerf_plane_points kerf_points_for(const kerf_bake_tree *tree, uint32_t source,
                                  const kerf_plane *plane);

#endif
