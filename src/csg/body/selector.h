/* A selector is a union of convex bounds, which says where a body is. The body is the solid
 * intersected with it.
 *
 * Each bound becomes an ordinary KERF_PLANES brush, so a world that has one can be described and
 * saved like any other. A bound therefore keeps each side twice: as the numbers of that brush, and
 * as the plane that those snap to, on which every decision is made. */
#ifndef KERF_CSG_BODY_SELECTOR_H
#define KERF_CSG_BODY_SELECTOR_H

#include "csg/shapes/polytope.h"
#include "csg/world/tree.h"

typedef struct kerf_bound_side {
    kerf_plane plane;
    double values[4];
} kerf_bound_side;

enum { KERF_BOUND_WALLS = 6 };

typedef struct kerf_bound {
    kerf_box box;
    KERF_ARRAY(kerf_bound_side) sides; /* the box's walls come first */
    KERF_ARRAY(kerf_point) corners;    /* once it is closed. They point into `sides` */
} kerf_bound;

typedef struct kerf_selector {
    const kerf_allocator *allocator;
    kerf_grid grid;
    KERF_ARRAY(kerf_bound) bounds;
    kerf_polytope polytope; /* these two are scratch memory */
    kerf_polytope_faces faces;
} kerf_selector;

kerf_selector kerf_selector_for(const kerf_allocator *allocator, kerf_grid grid);
void kerf_selector_release(kerf_selector *selector);

/* ---- Sides ---- */

/* ax + by + cz <= d, in units. */
kerf_status kerf_side_of_values(const double values[4], kerf_grid grid, kerf_bound_side *side);

/* The side that is a plane, if `sign` is 1, or its reverse, if that is -1. Where no numbers snap to
 * just that, it lies a little further out from the plane's own inside. */
kerf_bound_side kerf_side_along(const kerf_plane *plane, int sign, kerf_grid grid);

/* ---- Making bounds. Each call works on the last one, and false is a lack of memory ---- */

bool kerf_bound_start(kerf_selector *selector, const kerf_box *box);
bool kerf_bound_add(kerf_selector *selector, const kerf_bound_side *side);

/* Finds its corners, and leaves out the sides that do not shape it, but for the walls. A bound that
 * has no volume is dropped. */
bool kerf_bound_close(kerf_selector *selector);
void kerf_bound_drop(kerf_selector *selector);

static inline kerf_bound *kerf_last_bound(const kerf_selector *selector)
{
    KERF_ASSERT(selector->bounds.count > 0);
    return &selector->bounds.items[selector->bounds.count - 1];
}

/* ---- Questions, once every bound is closed ---- */

kerf_box kerf_selector_box(const kerf_selector *selector);

/* False only if the solid does not even touch it. */
bool kerf_selector_may_touch(const kerf_selector *selector, const kerf_solid *solid);

typedef enum kerf_hold { KERF_MAY_NOT_HOLD, KERF_HOLDS_FLUSH, KERF_HOLDS_WELL } kerf_hold;

/* Whether a brush or a group plainly holds all of it, and if so whether their surfaces touch. */
kerf_hold kerf_hold_on_selector(const kerf_selector *selector, const kerf_tree_node *node);

#endif
