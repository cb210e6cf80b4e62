/* Collision queries: sweeps and overlaps of a sphere, a capsule or a box, the nearest point of the
 * surface, and a character's move. docs/queries.md is the guide, and csg.h has rays.
 *
 * Each answers for every edit so far, whatever the mesh shows. Any number of threads may run them
 * on one world at once, while no call changes that world. */
#ifndef KERF_QUERY_H
#define KERF_QUERY_H

#include <kerf/csg.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum kerf_query_kind {
    KERF_QUERY_SPHERE,  /* radius */
    KERF_QUERY_CAPSULE, /* radius, ends */
    KERF_QUERY_BOX      /* size, and rotation or quaternion */
} kerf_query_kind;

/* A kind reads `position`, and the fields that are named beside it. Its radius or its sizes must be
 * above zero. */
typedef struct kerf_query_shape {
    kerf_query_kind kind;
    double position[3]; /* the centre of a sphere or a box */
    double radius;
    double ends[2][3];    /* the centres of a capsule's two caps, relative to `position` */
    double size[3];       /* the whole length of each edge */
    double rotation[3];   /* degrees about x, then y, then z */
    double quaternion[4]; /* x, y, z, w; unless all zero, it stands in for `rotation` */
} kerf_query_shape;

/* Moves the shape's position straight to `to`, without turning it, and finds the first surface that
 * faces it. A shape that starts in contact hits at once if it moves inwards, and may slide or
 * leave. The hit's normal is that of the contact, which at an edge is not a face's. */
KERF_API kerf_status kerf_world_sweep(const kerf_world *world, const kerf_query_shape *shape,
                                      const double to[3], kerf_hit *hit);

/* All zero if the shape is free. One that only touches the surface is free. */
typedef struct kerf_overlap {
    bool is_overlapping;
    /* Moving by depth * direction frees the shape, however deep it is. That is the shortest such
     * move for a shallow overlap with flat faces, and a short one otherwise. */
    double depth, direction[3];
} kerf_overlap;

KERF_API kerf_status kerf_world_overlap(const kerf_world *world, const kerf_query_shape *shape,
                                        kerf_overlap *overlap);

/* All zero if no surface is near enough. */
typedef struct kerf_nearest_point {
    kerf_brush brush;
    uint32_t side, material;
    double distance;     /* negative in the solid */
    double point[3];     /* on the surface */
    double direction[3]; /* in which the signed distance grows: away from the solid, or out of it */
} kerf_nearest_point;

/* `max_distance` may be INFINITY. */
KERF_API kerf_status kerf_world_nearest(const kerf_world *world, const double point[3],
                                        double max_distance, kerf_nearest_point *nearest);

/* ---- Characters ---- */

typedef struct kerf_character_options {
    double up[3]; /* all zero: +z */
    /* The gap that it keeps from all surfaces. 0: a 32nd of its radius, or of half its least size.
     */
    double skin;
    double max_slope;     /* the steepest ground, in degrees below 90. 0: 45 */
    double step_height;   /* the highest step that it climbs. 0: it climbs none */
    double snap_distance; /* how far it is pulled down to stay on the ground. 0: not at all */
} kerf_character_options;

typedef struct kerf_character_move {
    double position[3]; /* the shape's new one */
    bool is_grounded;
    bool hit_wall, hit_ceiling;
    bool was_overlapping; /* it had to be moved out of the solid first */
    /* What it stands on, if it is grounded. On the edge of a step, the normal is the tread's. */
    kerf_hit ground;
    uint32_t ground_world; /* an index of `worlds` */
} kerf_character_move;

/* Moves a shape by `motion` among the solids of some worlds, such as a level and its doors. It
 * slides along walls, climbs slopes and steps, and never ends in a solid. Gravity is the caller's,
 * as a part of `motion`. `options` may be NULL. */
KERF_API kerf_status kerf_move_character(const kerf_world *const *worlds, uint32_t world_count,
                                         const kerf_query_shape *shape, const double motion[3],
                                         const kerf_character_options *options,
                                         kerf_character_move *move);

#ifdef __cplusplus
}
#endif

#endif
