/* A convex polytope, made by intersecting half-spaces one at a time.
 *
 * Every vertex joins exactly three planes and has exactly three neighbours. A cut keeps the
 * vertices that lie on its plane, as if the plane stood a little further out. Where more than three
 * planes meet, there are therefore several vertices in one place, and no case is degenerate. */
#ifndef KERF_CSG_SHAPES_POLYTOPE_H
#define KERF_CSG_SHAPES_POLYTOPE_H

#include "csg/exact/predicates.h"

#include <kerf/csg.h>

typedef struct kerf_polytope_vertex {
    kerf_point point;  /* its planes run anticlockwise from outside */
    uint32_t along[3]; /* the neighbour on the edge that leaves each plane */
    uint32_t cut;      /* the cut that `side` was found for */
    int side;
} kerf_polytope_vertex;

/* All zero but the allocator is ready to be started. */
typedef struct kerf_polytope {
    const kerf_allocator *allocator;
    KERF_ARRAY(kerf_polytope_vertex) vertices;
    KERF_ARRAY(uint32_t) removed;
    uint32_t cut; /* it counts on through each start, so that saved vertices can be loaded again */
    uint32_t newest; /* a vertex by the last plane, near which the next most likely falls */
} kerf_polytope;

/* One step around a face: an edge of some length, from a vertex along another plane. */
typedef struct kerf_polytope_edge {
    uint32_t vertex;
    const kerf_plane *plane;
} kerf_polytope_edge;

typedef struct kerf_polytope_face {
    const kerf_plane *plane;
    kerf_range edges; /* anticlockwise from outside */
} kerf_polytope_face;

typedef struct kerf_polytope_faces {
    KERF_ARRAY(kerf_polytope_face) list;
    KERF_ARRAY(kerf_polytope_edge) edges;
} kerf_polytope_faces;

/* A box's corner i joins these of its planes -x, +x, -y, +y, -z, +z, anticlockwise. */
extern const uint8_t kerf_box_corner_planes[8][3];

/* Starts as the box with those six planes. False: out of memory. */
bool kerf_polytope_start(kerf_polytope *polytope, const kerf_plane *const walls[6]);

static inline bool kerf_polytope_start_box(kerf_polytope *polytope, const kerf_plane walls[6])
{
    const kerf_plane *const each[6] = {walls,     walls + 1, walls + 2,
                                       walls + 3, walls + 4, walls + 5};
    return kerf_polytope_start(polytope, each);
}
void kerf_polytope_release(kerf_polytope *polytope);

/* Keeps what is inside the plane. KERF_EMPTY_BRUSH: that has no volume. On any failure the polytope
 * must be started again. */
kerf_status kerf_polytope_cut(kerf_polytope *polytope, const kerf_plane *plane);

/* Lists the faces that have some area. False: out of memory. */
bool kerf_polytope_find_faces(kerf_polytope *polytope, kerf_polytope_faces *faces);
void kerf_polytope_faces_release(kerf_polytope_faces *faces, const kerf_allocator *allocator);

#endif
