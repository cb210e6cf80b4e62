/* Planes as a .map has them: three points each, in the world's frame.
 *
 * Two pieces that meet leave no crack only if every reader makes one plane of their two faces. So a
 * plane always gets the same points, in reverse for its other side, and a plane that came from a
 * brush gets the points that the brush itself would be saved with. */
#ifndef KERF_LEVEL_BAKING_PLANES_H
#define KERF_LEVEL_BAKING_PLANES_H

#include "csg/shapes/shapes.h"
#include "csg/shapes/solid.h"
#include "level/document/document.h"

typedef struct kerf_plane_points {
    double at[3][3]; /* anticlockwise, seen from outside */
} kerf_plane_points;

/* A convex solid: what is inside all of them. */
typedef KERF_ARRAY(kerf_plane_points) kerf_points_array;

static inline kerf_brush_desc kerf_points_desc(const kerf_points_array *points)
{
    return (kerf_brush_desc){
        .shape = KERF_FACES, .values = (const double *)points->items, .count = points->count};
}

kerf_plane_points kerf_points_reversed(kerf_plane_points points);

/* For a plane that no brush has. They lie over the middle of the box. */
kerf_plane_points kerf_points_on(const kerf_plane *plane, const kerf_box *near, uint32_t grid);

/* A plane in units: the inside is where normal . x <= offset, and the normal has length 1. */
kerf_coefficients kerf_unit_plane(const kerf_plane *plane, uint32_t grid);

/* `*solid` is NULL if the planes enclose no volume, which is no failure. */
bool kerf_solid_of_points(kerf_context *context, uint32_t grid, const kerf_points_array *points,
                          kerf_solid **solid);

/* ---- A brush's planes ---- */

typedef struct kerf_named_plane {
    /* Those of the plane in the world, or of its reverse, whichever faces up its axis. Then the
     * serial of the group in whose frame the points are, or 0 for the world's. */
    int64_t terms[5];
    kerf_plane_points points;
    bool is_reversed; /* then the terms are those of the reverse of the points */
} kerf_named_plane;

/* A convex brush in the world's frame. Each array has an entry for each of its sides. One that does
 * not shape the brush is replaced by a plane that misses it. */
typedef struct kerf_world_brush {
    kerf_points_array points;
    kerf_plane_array planes; /* that those snap to */
    kerf_side_array sides;
    KERF_ARRAY(kerf_named_plane) names; /* and then as many again, if a group moves it */
    KERF_ARRAY(bool) has_face;
} kerf_world_brush;

/* Release it whatever the result. */
bool kerf_world_brush_make(kerf_context *context, const kerf_document *document,
                           const kerf_item *item, kerf_world_brush *brush);
void kerf_world_brush_release(const kerf_allocator *allocator, kerf_world_brush *brush);

/* The side whose face lies in that plane and faces the same way, or KERF_NONE. */
uint32_t kerf_world_brush_side(const kerf_world_brush *brush, const kerf_plane *plane);

/* From planes to their points. It borrows from the brushes that are added. */
typedef kerf_lookup kerf_plane_table;

bool kerf_plane_table_add(kerf_context *context, kerf_plane_table *table,
                          const kerf_world_brush *brush);

/* The innermost group that has a transform, from that one outwards, or NULL. */
const kerf_item *kerf_frame_around(const kerf_item *group);

/* False if no brush has the plane, facing either way. The points are in the frame of a group from
 * kerf_frame_around, and come from a brush that is in it too. With NULL they are in the world's. */
bool kerf_plane_table_find(const kerf_plane_table *table, const kerf_item *frame,
                           const kerf_plane *plane, kerf_plane_points *points);

#endif
