/* Takes Kerf's triangles, and gives the arrays of Godot's meshes and colliders. */
#ifndef KERF_GODOT_SURFACES_H
#define KERF_GODOT_SURFACES_H

#include "allocator.h"

#include <kerf/level.h>

/* Bits of a material number, beside those of level.h. palette.gd has the same. */
#define MATERIAL_PASSABLE (UINT32_C(1) << 23) /* it has no collider */
#define MATERIAL_PER_METRE                                                                         \
    (UINT32_C(1) << 29) /* its image repeats once a metre, whatever the units */
#define MATERIAL_FLIPPED (UINT32_C(1) << 31)

/* All zero is empty. */
typedef struct triangle_soup {
    ARRAY(kerf_vertex) vertices;
    ARRAY(uint32_t) indices;
    ARRAY(uint64_t) order; /* of each triangle: its material, and then its place */
    bool has_failed;
} triangle_soup;

void soup_add(triangle_soup *soup, const kerf_mesh *mesh);

/* Releases the soup, and fills a Dictionary. "surfaces" has the arrays of each drawn material,
 * and "materials" has its number. If `has_faces`, "faces" has the corners of all that collides, and
 * "face_bounds" their box. */
void soup_convert(triangle_soup *soup, double unit, const double origin[3], bool has_faces,
                  void *dictionary);

/* Fills an Array with the points of each fragment that is thick enough for a physics engine. */
void convert_fragments(const kerf_fragment *const *fragments, uint32_t count, double unit,
                       const double origin[3], void *array);

#endif
