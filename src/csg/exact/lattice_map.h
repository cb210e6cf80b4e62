/* A lattice is the grid of a group that is turned or scaled, as that lies in the world.
 *
 * The group's brushes are snapped to it, and are then carried into the world by a rational map,
 * with no more rounding. So every coincidence among them survives: flush sides stay flush, and
 * shared edges and corners stay shared. */
#ifndef KERF_CSG_EXACT_LATTICE_MAP_H
#define KERF_CSG_EXACT_LATTICE_MAP_H

#include "csg/exact/geometry.h"

#include <stdatomic.h>

/* The most lattices that can lie within each other. Each one lengthens the exact numbers. */
enum { KERF_LATTICE_DEPTH = 3 };

/* Neither part of an axis's scale is larger than this. */
enum { KERF_LARGEST_SCALE_PART = 1 << 24 };

/* The lattice's plane at k steps along this axis is, in the grid around it,
 *     denominator (normal . x - base) = (numerator k + origin) length.
 * With a scale of 1, that is just the plane which a brush that is turned alike is snapped to. */
typedef struct kerf_lattice_axis {
    int64_t normal[3], length;      /* both as near as 30 bits get to the turned axis */
    int64_t numerator, denominator; /* of the scale */
    int64_t origin, base;
} kerf_lattice_axis;

struct kerf_lattice {
    kerf_allocator allocator;
    atomic_uint shares;
    const kerf_lattice *outer; /* the grid around it, or NULL for the world's */
    uint32_t depth;            /* 1 if there is no outer one */
    kerf_lattice_axis axes[3];

    /* The whole map into the world, in steps: point p goes to origin + p[0] forward[0] + ... Each
     * number has had at most seven roundings, and is zero only if it is exactly so. */
    double forward[3][3], origin[3];
    double inverse[3][3]; /* the gradient of each of its coordinates */
    bool is_mirrored;
};

#endif
