/* Takes some points, and gives for each the convex brushes that hold it and the sides that it lies
 * on. The answers are for shading alone, and allow for snapping: two brushes that were meant to
 * share an edge, but were turned and snapped apart, still meet there. */
#ifndef KERF_CSG_BOUNDARY_INCIDENCE_H
#define KERF_CSG_BOUNDARY_INCIDENCE_H

#include "csg/world/brushes.h"

/* How far from a side, in steps, a point in this box may be and still lie on it. Snapping moves two
 * sides up to a step apart in each frame that they are carried through, which 4 allows for. A
 * vertex is also rounded to floats, by 2^-24 of each coordinate, and this allows twice that. */
static inline int32_t kerf_incidence_margin(const kerf_box *box)
{
    int32_t farthest = 0;
    for (int k = 0; k < 3; k++) {
        farthest = KERF_MAX(farthest, KERF_MAX(box->high[k], -box->low[k]));
    }
    return 4 + (farthest >> 23);
}

typedef struct kerf_sought_point {
    double at[3];   /* in steps */
    uint32_t index; /* for the caller */
} kerf_sought_point;

/* In a list of these, each brush comes first with the side KERF_NONE, and then with each side that
 * the point lies on. The brushes are in the tree's order, and the sides ascend. */
typedef struct kerf_incident_side {
    const kerf_tree_node *brush;
    uint32_t side;
} kerf_incident_side;

/* Some points that are all in one place, and what holds them. */
typedef struct kerf_incidence {
    const kerf_sought_point *points;
    const kerf_incident_side *sides;
    uint32_t point_count, side_count;
    const double (*normals)[3]; /* of the sides, and of length 1 */
} kerf_incidence;

typedef bool kerf_incidence_visit(void *user, const kerf_incidence *incidence);

/* All zero but `brushes` is ready. */
typedef struct kerf_incidence_finder {
    const kerf_brushes *brushes;
    KERF_ARRAY(kerf_sought_point) points; /* in. They are left in another order */
    KERF_ARRAY(kerf_incident_side) sides; /* those nearby, and above them ever smaller selections */
    kerf_pointer_array found;
    kerf_keyed_array sorted;
    KERF_ARRAY(double) normals;
} kerf_incidence_finder;

void kerf_incidence_finder_release(kerf_incidence_finder *finder);

/* Visits each distinct point once. It considers the brushes that are negative, or else those that
 * are not. False: out of memory, or `visit` returned false. */
bool kerf_find_incidence(kerf_incidence_finder *finder, bool is_negative,
                         kerf_incidence_visit *visit, void *user);

/* Lists at least the brushes of that sign that overlap a box. False: out of memory. */
static inline bool kerf_find_of_sign(const kerf_brushes *brushes, const kerf_box *box,
                                     bool is_negative, kerf_pointer_array *found)
{
    /* Redundant cutters count, since which of them are redundant depends on the edits. */
    return (is_negative ? kerf_find_brushes : kerf_find_active)(brushes, KERF_SNAPSHOT,
                                                                &(kerf_sought){.box = box}, found);
}

static inline bool kerf_is_convex_of_sign(const kerf_tree_node *brush, bool is_negative)
{
    return !brush->solid->placement && kerf_tree_is_negative(brush, NULL) == is_negative;
}

#endif
