/* Takes a cylinder, a cone or a sphere, and gives the normals of the curved surface that its sides
 * stand for. */
#ifndef KERF_CSG_OUTPUT_ROUND_H
#define KERF_CSG_OUTPUT_ROUND_H

#include "csg/world/tree.h"

/* What the vertices of one brush have in common. */
typedef struct kerf_round_surface {
    const kerf_brush_desc *desc;
    uint32_t curved_sides; /* so many of its sides, from the first, look round */
    /* Its own coordinate k of a point in the world is rows[k] . (point - centre). */
    double rows[3][3], centre[3];
    double sign; /* -1 if it is seen from inside */
} kerf_round_surface;

/* `desc` is the brush's, and must outlive the surface. */
void kerf_round_surface_start(kerf_round_surface *surface, const kerf_tree_node *brush,
                              const kerf_brush_desc *desc);

/* For vertices of one curved side, which come with their positions and the side's flat normal. */
void kerf_round_normals(const kerf_round_surface *surface, kerf_vertex *vertices, uint32_t count);

#endif
