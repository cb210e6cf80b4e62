/* Curved surfaces: grids of quadratic Bezier patches, which are sheets and enclose nothing. */
#ifndef KERF_LEVEL_DOCUMENT_CURVE_H
#define KERF_LEVEL_DOCUMENT_CURVE_H

#include "text/context.h"

#define KERF_MAX_CURVE_POINTS 255 /* along a row or a column */
#define KERF_MAX_CURVE_STEPS 64
#define KERF_MAX_CURVE_TRIANGLES 2100000
#define KERF_MAX_CURVED_TRIANGLES 32000000 /* of all of a level's curves */

enum { KERF_CURVE_VALUES = 5 }; /* of a control point: x, y, z, u, v */

/* Its front is the side from which "next row", then "next point in the row" turn anticlockwise. */
typedef struct kerf_curve {
    uint32_t size[2];  /* rows, and points in each */
    uint32_t steps[2]; /* that each span of three points is cut into. 0: as its shape needs */
    uint32_t material, line;
    bool is_passable; /* it stops no player */
    double *points;
    KERF_ARRAY(kerf_vertex) vertices;
    KERF_ARRAY(uint32_t) indices;
    /* For worlds/sheets.c: hashes of its sheet's triangles, before any cut and as last seen. */
    uint64_t whole_hash, hash;
} kerf_curve;

/* Checks the size, and allocates the points. */
bool kerf_curve_begin(kerf_context *context, kerf_curve *curve);
void kerf_curve_release(const kerf_allocator *allocator, kerf_curve *curve);

static inline double *kerf_curve_point(const kerf_curve *curve, uint32_t row, uint32_t column)
{
    return curve->points + ((size_t)row * curve->size[1] + column) * KERF_CURVE_VALUES;
}

/* At most: tessellating may leave some out. */
uint32_t kerf_curve_count_triangles(const kerf_curve *curve);

/* Fills the vertices and indices. Refuses a point further than `range` along an axis. */
bool kerf_curve_tessellate(kerf_context *context, kerf_curve *curve, double range);

#endif
