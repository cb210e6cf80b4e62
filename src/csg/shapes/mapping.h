/* A side's texture mapping: the two linear functions of position in a kerf_side. */
#ifndef KERF_CSG_SHAPES_MAPPING_H
#define KERF_CSG_SHAPES_MAPPING_H

#include "csg/exact/geometry.h"
#include "csg/shapes/frame.h"

/* Whether the description gives that side a mapping of its own. */
static inline bool kerf_has_mapping(const kerf_brush_desc *desc, uint32_t side)
{
    for (int k = 0; k < 4 && side < desc->side_count; k++) {
        if (desc->sides[side].u[k] != 0 || desc->sides[side].v[k] != 0) {
            return true;
        }
    }
    return false;
}

typedef struct kerf_projection_axes {
    int u, v, u_sign; /* v always runs against its axis */
} kerf_projection_axes;

/* v runs down a wall, as an image's rows do, and towards -y on a floor or a ceiling. u runs to the
 * right of someone who looks at the face, so the image is not mirrored. */
static inline kerf_projection_axes kerf_project_along(int axis, bool faces_up_the_axis)
{
    return (kerf_projection_axes){axis == 0, axis == 2 ? 1 : 2,
                                  faces_up_the_axis == (axis == 1) ? -1 : 1};
}

/* Box mapping, in the world's frame: one repeat per unit, projected along the axis that the face's
 * normal is nearest to. A face that a cutter leaves `is_reversed`: it is seen from the other side.
 */
static inline kerf_projection_axes kerf_default_projection(const kerf_plane *face, bool is_reversed)
{
    return kerf_project_along(face->axis, (face->normal[face->axis] > 0) != is_reversed);
}

static inline void kerf_project_vertex(kerf_projection_axes p, kerf_vertex *vertex)
{
    vertex->uv[0] = (float)p.u_sign * vertex->position[p.u] + 0.0f;
    vertex->uv[1] = 0 - vertex->position[p.v];
}

static inline kerf_side kerf_default_mapping(const kerf_plane *face, bool is_reversed)
{
    const kerf_projection_axes p = kerf_default_projection(face, is_reversed);
    kerf_side mapping = {0};
    mapping.u[p.u] = p.u_sign;
    mapping.v[p.v] = -1;
    return mapping;
}

/* Sets a vertex's texture coordinates from its position. */
static inline void kerf_map_vertex(const kerf_side *m, kerf_vertex *vertex)
{
    const float *at = vertex->position;
    vertex->uv[0] = (float)(m->u[0] * at[0] + m->u[1] * at[1] + m->u[2] * at[2] + m->u[3]);
    vertex->uv[1] = (float)(m->v[0] * at[0] + m->v[1] * at[1] + m->v[2] * at[2] + m->v[3]);
}

/* From the frame of a brush or a group that has this transform to that of its parent, and back. */
void kerf_carry_mapping(const kerf_transform *transform, kerf_side *mapping);
void kerf_carry_mapping_by(const kerf_frame *frame, kerf_side *mapping);
void kerf_carry_mapping_back(const kerf_transform *transform, kerf_side *mapping);

#endif
