/* Fills the two flat ends of an extrusion, or of a lathe that is not a whole turn. */
#ifndef KERF_CSG_GENERATORS_CAPS_H
#define KERF_CSG_GENERATORS_CAPS_H

#include "csg/generators/builder.h"
#include "csg/generators/polygon.h"

/* One copy of a polygon, whose vertices the builder already has, in the order of its corners. */
typedef struct kerf_end_cap {
    uint32_t first_vertex, side;
} kerf_end_cap;

/* The polygon must be simple. From outside, its outline runs anticlockwise on the front cap and
 * clockwise on the back. Every corner is used and none is added, so the caps meet the walls with no
 * T-junction. */
void kerf_add_end_caps(kerf_shape_builder *builder, const kerf_polygon *polygon, kerf_end_cap front,
                       kerf_end_cap back);

#endif
