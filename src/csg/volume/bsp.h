/* Takes a convex piece of a volume, and the faces of some solid that lie within it. It gives convex
 * pieces that no face passes through, a few at a time. Each is wholly solid or wholly empty.
 *
 * The pieces depend on the order of the faces and on their shapes. They do not depend on how each
 * face has been divided into polygons. */
#ifndef KERF_CSG_VOLUME_BSP_H
#define KERF_CSG_VOLUME_BSP_H

#include "csg/volume/splitter.h"

typedef enum kerf_fill { KERF_EMPTY, KERF_SOLID, KERF_UNKNOWN_FILL } kerf_fill;

typedef struct kerf_polygon_corner {
    kerf_point point;
    const kerf_plane *leaving; /* the plane of the edge to the next */
    int side;                  /* of the last plane that it was tested against */
} kerf_polygon_corner;

/* What the faces of one brush have in common. */
typedef struct kerf_face_set {
    kerf_box box;       /* holds them */
    kerf_fill fills[2]; /* just inside their planes, and just outside */
} kerf_face_set;

/* A convex part of a face. The parts of one face have the very same `plane`. */
typedef struct kerf_polygon {
    const kerf_plane *plane;
    const kerf_face_set *set;
    uint32_t count, capacity;
    kerf_polygon_corner corners[];
} kerf_polygon;

/* Each of these sets the splitter's `failed` if memory runs out. */

/* It has no corners yet. NULL: out of memory. */
kerf_polygon *kerf_polygon_create(kerf_splitter *splitter, const kerf_plane *plane,
                                  const kerf_face_set *set, uint32_t capacity);

/* Uses up a polygon, which may be NULL, and returns what is strictly inside a plane, or NULL. */
kerf_polygon *kerf_polygon_clip(kerf_splitter *splitter, kerf_polygon *polygon,
                                const kerf_plane *plane);

/* Adds a polygon, unless it is NULL. It is strictly within the piece. The parts of one face must be
 * added one after the other. */
void kerf_bsp_add(kerf_splitter *splitter, kerf_polygon *polygon);

/* Call once all have been added. It uses the piece up. */
void kerf_bsp_start(kerf_splitter *splitter, uint32_t piece);

static inline bool kerf_is_bsp_done(const kerf_splitter *splitter)
{
    return splitter->failed || splitter->nodes.count == 0;
}

/* Takes one step, which may end in a leaf. It returns that piece, with its fill, or KERF_NONE.
 * Leaves that are known to be empty are made only if `wants_empty`. */
uint32_t kerf_bsp_step(kerf_splitter *splitter, bool wants_empty, kerf_fill *fill);

#endif
