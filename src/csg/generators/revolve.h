/* A solid of revolution, which a lathe and a torus both are. */
#ifndef KERF_CSG_GENERATORS_REVOLVE_H
#define KERF_CSG_GENERATORS_REVOLVE_H

#include "csg/generators/builder.h"

typedef struct kerf_revolution {
    kerf_contour outline; /* it has passed kerf_contours_check, and no radius snaps below zero */
    uint32_t steps;       /* each of less than 180 degrees */
    double degrees;       /* above 0, and up to 360 */
    bool is_all_smooth;   /* the outline has no creases, however sharply it turns */
} kerf_revolution;

/* Adds the solid's surface, with the sides of a kerf_lathe. A failure is kept by the builder. */
void kerf_revolve(kerf_shape_builder *builder, const kerf_revolution *revolution);

#endif
