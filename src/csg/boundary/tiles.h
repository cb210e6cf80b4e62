/* Tiles a face with a k-d tree, so that a small cut in a large floor rebuilds only a small part of
 * it.
 *
 * A patch is halved at its midpoint for as long as too many small brushes touch it. The tiles
 * therefore depend only on which brushes there are, and not on the order in which they came. */
#ifndef KERF_CSG_BOUNDARY_TILES_H
#define KERF_CSG_BOUNDARY_TILES_H

#include "csg/boundary/surface.h"

enum { KERF_SPLIT_THRESHOLD = 12 }; /* more small brushes than this halve a patch */

/* Where a brush touches a face. */
typedef struct kerf_footprint {
    kerf_box box;                    /* it counts on the patches that overlap this */
    uint32_t extents[2];             /* along the face's u and v */
    const kerf_placement *placement; /* if it is a model */
} kerf_footprint;

typedef KERF_ARRAY(kerf_footprint) kerf_footprint_array;

/* False if a brush counts on no patch of `owner`. */
static inline bool kerf_may_count_as_small(const kerf_tree_node *brush, const kerf_tree_node *owner)
{
    return brush != owner && (kerf_is_ever_small(&brush->box, &owner->box) || brush->is_model ||
                              brush->is_loose || owner->is_loose);
}

/* False if the brush counts on no patch of the face. Otherwise a tight search of the index for such
 * a patch's box finds it. */
bool kerf_find_footprint(const kerf_face *face, const kerf_tree_node *brush,
                         kerf_footprint *footprint);

/* Adds to `counts` what a footprint adds to the `small_counts` of the patch in a box. */
void kerf_count_small(const kerf_face *face, const kerf_box *box, const kerf_footprint *footprint,
                      uint32_t counts[2]);

/* 0 or 1 to halve a patch with those counts along u or v, or -1 to leave it whole. */
int kerf_wanted_split(const kerf_face *face, const kerf_box *box, const uint8_t counts[2]);

/* What one thread needs to tile a patch. */
typedef struct kerf_tiler {
    kerf_pool *pool;
    kerf_pointer_array brushes; /* in: all that may count on the patch */
    kerf_footprint_array footprints;
} kerf_tiler;

void kerf_tiler_release(kerf_tiler *tiler);

/* Lists, for the patch in a box, the brushes of the snapshot that may count. `active` has those
 * that a search for that box found, or is NULL. False: out of memory. */
bool kerf_list_small(kerf_tiler *tiler, const kerf_brushes *brushes, const kerf_tree_node *owner,
                     const kerf_box *box, const kerf_pointer_array *active);

/* Sets a patch's counts from those. False: out of memory. */
bool kerf_count_patch(kerf_tiler *tiler, const kerf_face *face, const kerf_box *box,
                      kerf_patch *patch);

/* Halves a patch that has just been counted, and has no outline, as often as the counts call for.
 * Among very many brushes it halves only once, and leaves the halves to be counted. Returns how
 * many tiles there are, or 0 if memory ran out. */
uint32_t kerf_tile_patch(kerf_tiler *tiler, const kerf_face *face, const kerf_box *box,
                         kerf_patch *patch);

/* The walls around a tile of a face, or NULL where it reaches the face's edge. */
void kerf_tile_walls(const kerf_patch *face, const kerf_tile *tile, const kerf_plane *walls[4]);

#endif
