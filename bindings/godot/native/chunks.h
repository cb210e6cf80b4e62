/* Takes a world's changed cells, and gives chunks of about one size to hand to Godot.
 *
 * The kernel keeps its mesh in the small cubes of a fixed grid, which are called cells here. No one
 * size of cube would suit both a bare hall and a wall full of holes. So cells are gathered in the
 * leaves of a k-d tree, and a leaf that has too many triangles is split. */
#ifndef KERF_GODOT_CHUNKS_H
#define KERF_GODOT_CHUNKS_H

#include "allocator.h"

#include <kerf/csg.h>

typedef struct cell {
    int32_t at[3];
    uint32_t triangles, chunk;
    uint32_t next; /* in its chunk, or NO_INDEX */
} cell;

#define NO_INDEX UINT32_MAX

/* A node of the tree. One that has been split has no cell, and draws nothing. */
typedef struct chunk {
    uint32_t first_cell, triangles;
    uint32_t halves; /* the first of two, or 0 */
    int32_t axis, split;
    bool is_changed;
} chunk;

/* All zero is empty. */
typedef struct chunk_tree {
    ARRAY(cell) cells; /* by the kernel's numbers */
    ARRAY(chunk) chunks;
    ARRAY(uint32_t) changed;
    size_t changes_taken;
} chunk_tree;

void chunk_tree_release(chunk_tree *tree);

/* Call it after each update. `limit` is in triangles. */
kerf_status chunk_tree_follow(chunk_tree *tree, kerf_world *world, const kerf_update_report *report,
                              uint32_t limit);

/* The chunk that has waited longest since it changed, or NO_INDEX. */
uint32_t chunk_tree_take_changed(chunk_tree *tree);

#endif
