/* Takes a triangle of a placed model, and gives the material, the normals and the texture
 * coordinates that it shows with. */
#ifndef KERF_CSG_OUTPUT_SHADING_H
#define KERF_CSG_OUTPUT_SHADING_H

#include "csg/world/brushes.h"

/* What the triangles of one brush have in common. */
typedef struct kerf_shader {
    const kerf_tree_node *brush;
    kerf_brush_desc desc;
    bool is_moved;    /* it has mappings, and they may be in another frame than the world's */
    bool is_reversed; /* its faces are seen from inside it */

    const kerf_placement *placement; /* the rest is set only if it has one */
    bool draws_caps;
    uint32_t cap_bits;
    bool uses_normals;    /* the model's own */
    double smooth_cosine; /* otherwise faces that meet at a greater cosine share theirs */
} kerf_shader;

void kerf_shader_start(kerf_shader *shader, const kerf_brushes *brushes,
                       const kerf_tree_node *brush);

kerf_triangle kerf_triangle_source(const kerf_shader *shader, uint32_t triangle, bool is_sheet);

/* Whether the triangle's corners are the model's own vertices, and so can be shared. */
bool kerf_has_own_vertices(const kerf_shader *shader, uint32_t triangle);

/* Fills in all but the position, for a corner of such a triangle. */
void kerf_shade_own_vertex(const kerf_shader *shader, uint32_t triangle, int corner,
                           kerf_vertex *vertex);

/* The same for the three corners of any triangle, in the model's order. */
void kerf_shade_corners(const kerf_shader *shader, uint32_t triangle, kerf_vertex corners[3]);

/* The same for a point of a triangle, from its corners. `axes` are those of its plane. */
void kerf_shade_within(const kerf_vertex corners[3], kerf_axes axes, kerf_vertex *vertex);

#endif
