/* A hierarchy over the planes of a convex solid that has many, so that no question about it has to
 * look at them all.
 *
 * The planes are in the order of a k-d tree of their normals, in blocks of KERF_BLOCK_SIZE. Above
 * the blocks, each node has eight children, and a box around its normals. Neighbouring normals
 * belong to neighbouring faces, so a block is also one region of the surface. */
#ifndef KERF_CSG_SHAPES_PLANE_TREE_H
#define KERF_CSG_SHAPES_PLANE_TREE_H

#include "csg/exact/simd.h"

#include <kerf/csg.h>

enum { KERF_PLANE_TREE_LEVELS = 6 }; /* enough for the most planes that a hull's points can give */

typedef struct kerf_plane_tree {
    const kerf_plane *planes; /* the solid's, `plane_bytes` apart */
    uint32_t plane_bytes, block_count;
    double centre[3];                 /* a point near the middle of the solid */
    float inner_radius, outer_radius; /* its least depth below a plane; its furthest corner */
    kerf_plane_block *blocks;         /* with normals of length 1, and offsets from the centre */
    kerf_normal_batch *batches;       /* level 0 has an entry for each block */
    kerf_box *boxes;                  /* around each block's faces */
    uint32_t level_starts[KERF_PLANE_TREE_LEVELS], level_count;
} kerf_plane_tree;

static inline const kerf_plane *kerf_tree_plane(const kerf_plane_tree *tree, uint32_t index)
{
    return (const kerf_plane *)((const char *)tree->planes + (size_t)index * tree->plane_bytes);
}

/* How much memory a tree takes, with its arrays. */
size_t kerf_plane_tree_bytes(uint32_t plane_count);

/* Lays out a tree whose first two fields, centre and outer radius are set, and fills all but its
 * boxes. `faces` says how many edges each plane has. Those with none are left out. */
void kerf_plane_tree_fill(kerf_plane_tree *tree, const kerf_range *faces, uint32_t plane_count);

/* Returns a plane that the point is outside, or KERF_NONE if it is in the solid or on it. Unless it
 * is very near to the surface, that is the plane that it is furthest from. */
uint32_t kerf_find_separating(const kerf_plane_tree *tree, const kerf_simd *simd,
                              const kerf_point *point);

/* The same for a position, but it returns KERF_NONE too if that is very near to the surface. */
uint32_t kerf_guess_separating(const kerf_plane_tree *tree, const kerf_simd *simd,
                               const double at[3]);

/* As that, but with the same answer on every processor. It also says whether the position is
 * certainly inside every plane. */
uint32_t kerf_locate_roughly(const kerf_plane_tree *tree, const double at[3], bool *is_inside);

/* Returns the plane that is the same as this one, or its reverse, or else KERF_NONE. */
uint32_t kerf_find_coplanar(const kerf_plane_tree *tree, const kerf_plane *plane);

/* Each of these returns the first block from `block` on that may have such a plane, or KERF_NONE.
 */

/* Its normal differs from this one, of length 1, by no more than `tolerance` along each axis. */
uint32_t kerf_next_block_facing(const kerf_plane_tree *tree, uint32_t block, const double normal[3],
                                double tolerance);

/* Some of the box is outside it or on it. */
uint32_t kerf_next_block_reaching(const kerf_plane_tree *tree, uint32_t block, const kerf_box *box);

#endif
