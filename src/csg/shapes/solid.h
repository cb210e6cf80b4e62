/* A brush's solid: its planes, corners and faces in the world's frame, in one block of memory.
 *
 * A *side* is one of a brush's planes as the user numbers them. A solid keeps them in an order that
 * suits it, and calls them *faces*. */
#ifndef KERF_CSG_SHAPES_SOLID_H
#define KERF_CSG_SHAPES_SOLID_H

#include "csg/exact/oriented.h"
#include "csg/model/placement.h"
#include "csg/shapes/plane_tree.h"

#include <kerf/csg.h>

/* As in a kerf_point. */
typedef struct kerf_solid_corner {
    double at[3];
    uint32_t integer_axes;
    float error;
} kerf_solid_corner;

static inline kerf_point kerf_corner_point(const kerf_solid_corner *corner, const kerf_plane *a,
                                           const kerf_plane *b, const kerf_plane *c)
{
    return (kerf_point){{corner->at[0], corner->at[1], corner->at[2]},
                        {a, b, c},
                        corner->integer_axes,
                        corner->error};
}

/* How a solid's faces fit together. */
typedef struct kerf_skeleton {
    const kerf_solid_corner *corners;
    const kerf_range *faces; /* each one's edges: none if its plane does not shape the solid */
    const kerf_ring_edge *edges;
    uint32_t corner_count;
} kerf_skeleton;

/* What a solid needs unless it is just its bounding box. */
typedef struct kerf_solid_details {
    /* A parallelepiped around it: for each axis, the coordinate of its centre, and of the three
     * vectors from there to its sides. */
    float around[3][4];
    float margin; /* what floats can make of a height above a plane that meets that */
    kerf_skeleton skeleton;
    union {                        /* the planes again, for testing many at once */
        kerf_plane_batch *batches; /* if they make one block at most */
        kerf_plane_tree *tree;
    };
    const uint16_t *sides;             /* of each face. NULL: they have the same numbers */
    const kerf_oriented_box *oriented; /* NULL unless that is far smaller than the solid's box */
} kerf_solid_details;

typedef struct kerf_solid {
    kerf_box box;                /* tight at each axial plane */
    kerf_solid_details *details; /* NULL: the faces are the box's walls, in their order */
    /* If the brush places a model that is not convex. All the rest describes a box around that. */
    const kerf_placement *placement;
    uint32_t shares, face_count, bytes;
    uint8_t plane_bytes;   /* they are all plain planes, or all derived ones */
    bool is_anchored : 1;  /* its skeleton was found about another origin: see make_solid.h */
    bool is_reordered : 1; /* its `sides` are followed by the face of each side */
    bool is_box : 1;       /* its faces are three parallel pairs */
    uint16_t wall_sides;   /* without details: the sides of the walls but the last, 3 bits each */
    kerf_plane planes[];
} kerf_solid;

static inline const kerf_plane *kerf_solid_plane(const kerf_solid *solid, uint32_t face)
{
    KERF_ASSERT(face < solid->face_count);
    return (const kerf_plane *)((const char *)solid->planes + (size_t)face * solid->plane_bytes);
}

/* NULL unless it has more faces than one block. */
static inline const kerf_plane_tree *kerf_solid_tree(const kerf_solid *solid)
{
    return solid->face_count > KERF_BLOCK_SIZE ? solid->details->tree : NULL;
}

static inline const kerf_oriented_box *kerf_solid_oriented(const kerf_solid *solid)
{
    return solid->details ? solid->details->oriented : NULL;
}

static inline uint32_t kerf_side_of_face(const kerf_solid *solid, uint32_t face)
{
    if (solid->details) {
        return solid->details->sides ? solid->details->sides[face] : face;
    }
    const uint32_t sides = solid->wall_sides;
    return face < 5 ? sides >> 3 * face & 7
                    : 15 - (sides & 7) - (sides >> 3 & 7) - (sides >> 6 & 7) - (sides >> 9 & 7) -
                          (sides >> 12);
}

/* The first face of a side, or 0 if it has none. */
uint32_t kerf_face_of_side(const kerf_solid *solid, uint32_t side);

/* The faces of a box, and their edges if it is right-handed and if it is mirrored. */
extern const kerf_range kerf_box_faces[6];
extern const kerf_ring_edge kerf_box_edges[2][24];

/* `room` gets the corners if the solid does not store them. */
kerf_skeleton kerf_solid_skeleton(const kerf_solid *solid, kerf_solid_corner room[8]);

/* A box around one face, and within the solid's. It is empty if the face has no edges. */
kerf_box kerf_face_box(const kerf_solid *solid, const kerf_skeleton *skeleton, uint32_t face);

/* The planes of a solid of one block. `room` gets them if it does not store them. */
const kerf_plane_batch *kerf_solid_batches(const kerf_solid *solid, kerf_plane_batch *room);

/* A solid is freed with its last share. It may be NULL. */
void kerf_solid_unshare(const kerf_allocator *allocator, kerf_solid *solid);

/* Whether both have the same planes, for the same sides. */
bool kerf_is_same_solid(const kerf_solid *a, const kerf_solid *b);

/* How a brush meets a plane. A brush with a face in the plane is only before it or behind it. */
typedef enum kerf_contact {
    KERF_APART = 0,
    KERF_IN_FRONT = 1,
    KERF_BEHIND = 2,
    KERF_THROUGH = KERF_IN_FRONT | KERF_BEHIND
} kerf_contact;

/* False only if the solid is wholly to one side of the plane, and does not touch it. */
bool kerf_solid_may_touch(const kerf_solid *solid, const kerf_plane *plane);

/* How far a plane is from the middle of a solid that has details, and how far it must be to miss
 * it. The plane's normal has size 1. */
typedef struct kerf_clearance {
    float distance, reach;
} kerf_clearance;

static inline kerf_clearance kerf_clearance_of(const kerf_solid_details *details,
                                               const float plane[4])
{
    float heights[4];
    for (int i = 0; i < 4; i++) {
        heights[i] = details->around[0][i] * plane[0] + details->around[1][i] * plane[1] +
                     details->around[2][i] * plane[2];
    }
    return (kerf_clearance){fabsf(heights[0] - plane[3]),
                            (fabsf(heights[1]) + fabsf(heights[2])) +
                                (fabsf(heights[3]) + details->margin)};
}

static inline void kerf_plane_to_floats(const kerf_plane *plane, float rough[4])
{
    const kerf_coefficients c = kerf_plane_coefficients(plane);
    const double scale = 1 / (double)plane->size;
    for (int k = 0; k < 4; k++) {
        rough[k] = (float)((k < 3 ? c.normal[k] : c.offset) * scale);
    }
}

kerf_contact kerf_slanted_contact(const kerf_solid *solid, const kerf_plane *plane, uint32_t *face);
kerf_contact kerf_flush_contact(const kerf_solid *solid, const kerf_plane *plane, uint32_t *face);

/* `face` gets the solid's face that lies in the plane, or KERF_NONE. A solid that only comes near
 * to the plane may count as KERF_THROUGH, which costs time but changes no result. */
static inline kerf_contact kerf_solid_contact(const kerf_solid *solid, const kerf_plane *plane,
                                              uint32_t *face)
{
    *face = KERF_NONE;
    if (!plane->is_axial || solid->plane_bytes != sizeof *plane) {
        return kerf_slanted_contact(solid, plane, face);
    }
    const uint32_t axis = plane->axis;
    const int64_t at = kerf_plane_position(plane);
    const int32_t low = solid->box.low[axis], high = solid->box.high[axis];
    if (at != low && at != high) {
        return low < at && at < high ? KERF_THROUGH : KERF_APART;
    }
    if (solid->details) {
        return kerf_flush_contact(solid, plane, face);
    }
    *face = 2 * axis + (at == high);
    return (at == high) == (plane->normal[axis] > 0) ? KERF_BEHIND : KERF_IN_FRONT;
}

#endif
