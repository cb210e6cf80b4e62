/* Oriented bounding boxes, for things that an axis-aligned box fits badly, such as a long plank
 * that is turned. They are in steps, and in doubles. */
#ifndef KERF_CSG_EXACT_ORIENTED_H
#define KERF_CSG_EXACT_ORIENTED_H

#include "csg/exact/geometry.h"

typedef struct kerf_oriented_box {
    double axes[3][3]; /* of length 1, and square to each other. The thinnest comes first */
    double centre[3], halves[3];
} kerf_oriented_box;

/* Each box holds what it is around with this much to spare. Boxes count as overlapping while they
 * are within this of each other. Either is far more than rounding can take away. */
#define KERF_ORIENTED_ROOM 1.0
#define KERF_ORIENTED_MARGIN 8.0

kerf_oriented_box kerf_oriented_from_box(const kerf_box *box);

/* Fits a box around positions that are `stride` bytes apart, and span a volume. */
kerf_oriented_box kerf_oriented_around(const double *positions, size_t stride, uint32_t count);

/* The same, with two of the axes as near as can be to these directions. */
kerf_oriented_box kerf_oriented_along(const double first[3], const double second[3],
                                      const double *positions, size_t stride, uint32_t count);

/* Widens a box to hold another, and keeps its axes. */
void kerf_oriented_add(kerf_oriented_box *box, const kerf_oriented_box *other);

/* How many times as large as the oriented box the other is. */
double kerf_oriented_gain(const kerf_oriented_box *box, const kerf_box *around);

/* False only if one of the first box's own axes separates the two. */
bool kerf_oriented_may_meet(const kerf_oriented_box *box, const kerf_oriented_box *other);
bool kerf_oriented_may_meet_box(const kerf_oriented_box *box, const kerf_box *other);

/* A region is the part of a box that is also in an oriented box, unless that is NULL. */
static inline bool kerf_box_may_meet_region(const kerf_box *box, const kerf_box *region,
                                            const kerf_oriented_box *oriented)
{
    return kerf_box_overlaps(box, region) &&
           (!oriented || kerf_oriented_may_meet_box(oriented, box));
}

#endif
