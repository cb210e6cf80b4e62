/* Finds what the level's mesh shows on a face of a piece.
 *
 * Which of several flush faces shows is the kernel's decision, and a model's texture coordinates
 * are known only at its triangles. So a bake reads both from the mesh, and works out neither. */
#ifndef KERF_LEVEL_BAKING_SHOWN_H
#define KERF_LEVEL_BAKING_SHOWN_H

#include "base/sort.h"
#include "level/baking/tree.h"

/* The mesh of one of an entity's worlds, with a bounding volume hierarchy. */
typedef struct kerf_shown_mesh {
    kerf_bake_tree *tree;
    const kerf_world *world;
    kerf_index_array owners;    /* from a brush's slot to its node */
    kerf_keyed_array order;     /* the triangles */
    KERF_ARRAY(kerf_box) boxes; /* a binary heap over those, from index 1 */
    uint32_t first_leaf;
} kerf_shown_mesh;

/* The world's mesh is up to date. Release it whatever the result. */
bool kerf_shown_mesh_make(kerf_bake_tree *tree, kerf_contents contents, kerf_shown_mesh *shown);
void kerf_shown_mesh_release(const kerf_allocator *allocator, kerf_shown_mesh *shown);

/* The part of one triangle that lies on the face. */
typedef struct kerf_overlap_part {
    uint32_t owner;            /* the node of the triangle's brush */
    kerf_plane_points corners; /* of the whole triangle */
    kerf_side side;            /* its material, and its mapping in the world's frame */
    kerf_range polygon;        /* among the points */
    double area;
    bool is_wide; /* enough that rounding cannot have made it */
} kerf_overlap_part;

typedef struct kerf_point3 {
    double at[3];
} kerf_point3;

typedef KERF_ARRAY(kerf_point3) kerf_point3_array;

/* All zero is ready. */
typedef struct kerf_face_cover {
    kerf_coefficients plane; /* of the face, in units */
    double tolerance;        /* how far rounding may have moved a corner of the mesh */
    KERF_ARRAY(kerf_overlap_part) parts;
    kerf_point3_array points;
} kerf_face_cover;

/* It passes over kept cutters, and sources from the node `later` on: they will still come after the
 * piece, and so show what they show now. */
bool kerf_find_cover(kerf_shown_mesh *shown, const kerf_solid *piece, uint32_t face, uint32_t later,
                     kerf_face_cover *cover);
void kerf_face_cover_release(const kerf_allocator *allocator, kerf_face_cover *cover);

#endif
