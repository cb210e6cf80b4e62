/* Bodies: pieces of solid that have left their world, to fall, fly and break again. docs/bodies.md
 * is the guide.
 *
 * A body has a world of its own, with the coordinates of the one that it came from, so its textures
 * stay where they were. Moving it is the job of your physics engine. It shares nothing with any
 * other world but the allocator, lent threads and models, so it may outlive its source and go to
 * another thread. base.h has the rules that every header follows. */
#ifndef KERF_BODY_H
#define KERF_BODY_H

#include <kerf/csg.h>

#ifdef __cplusplus
extern "C" {
#endif

#define KERF_DEFAULT_SHARDS 16
#define KERF_MAX_SHARDS 256

/* ---- Mass properties ---- */

/* At a density of 1. Multiply the volume and the inertia by your own. */
typedef struct kerf_mass {
    double volume, center[3];
    double inertia[3][3]; /* the tensor about `center`, along the world's axes */
} kerf_mass;

/* Of any fragments that this world has handed out: all of them, a part's, or debris. It works from
 * their exact planes, and so is as accurate far from the origin as near it. */
KERF_API kerf_status kerf_fragments_mass(const kerf_world *world,
                                         const kerf_fragment *const *fragments, uint32_t count,
                                         kerf_mass *mass);

/* ---- Bodies ---- */

/* Only Kerf makes one. After an edit of its world, the other fields wait for a refresh. */
typedef struct kerf_body {
    kerf_world *world;     /* edit and query it as any other, but do not destroy it */
    const kerf_mesh *mesh; /* closed but for its sheets: a model's caps are in it */
    /* Its world's fragments. They last until those are next asked for, as a refresh does. */
    const kerf_fragment *const *colliders;
    uint32_t collider_count;
    kerf_mass mass;
    float low[3], high[3]; /* the bounds of its mesh and colliders. All zero if it has none */
} kerf_body;

/* Brings the fields up to date with the edits of its world. With no edit it does nothing. After a
 * failure it may have no colliders and no mass, until a refresh succeeds. `report` gets that of
 * the mesh's update. */
KERF_API kerf_status kerf_body_refresh(kerf_body *body, kerf_update_report *report);
KERF_API void kerf_body_destroy(kerf_body *body);

/* ---- Making bodies ----
 * Where a body would have no volume, these calls give NULL for it, change nothing, and succeed. */

/* For the brushes that take a part out of its world, so that you can tell them from your own. */
typedef struct kerf_take_options {
    uint32_t material;
    uint64_t user_data;
} kerf_take_options;

/* Takes a part that kerf_brush_loose_parts has listed out of the world, by inserting a few convex
 * cutters at the end of the top level. The body and what remains sum exactly to what there was.
 * The list and its fragments stay valid, so its parts can be taken one after another. */
KERF_API kerf_status kerf_part_take(kerf_world *world, const kerf_part *part,
                                    const kerf_take_options *options, kerf_body **body);

/* Removes a brush or a group, and gives what the later cutters had left of it. It must add, as must
 * the groups around it. Volume that it shared with another brush is then in both. */
KERF_API kerf_status kerf_brush_take(kerf_world *world, kerf_brush brush, kerf_body **body);

/* The solid of kerf_brush_debris, with its textures. The world does not change. */
KERF_API kerf_status kerf_brush_debris_body(kerf_world *world, kerf_brush cutter, kerf_body **body);

/* ---- Breaking bodies ----
 * The pieces fill the body exactly. It is refreshed first, and is otherwise left as it was. */

/* The faces that a break makes. Their image is projected as on a side that has no mapping. */
typedef struct kerf_inside {
    uint32_t material;
    double density[2]; /* how far u and v advance in one unit. 0: 1 */
} kerf_inside;

/* `halves` gets the piece where ax + by + cz <= d, and then the other. Either may be NULL, if
 * nothing lies on that side. `inside` may be NULL. */
KERF_API kerf_status kerf_body_split(kerf_body *body, const double plane[4],
                                     const kerf_inside *inside, kerf_body *halves[2]);

typedef struct kerf_shatter_options {
    uint32_t count; /* of Voronoi cells, up to KERF_MAX_SHARDS. 0: KERF_DEFAULT_SHARDS */
    uint64_t seed;  /* with the same body and options, it gives the same cells on any platform */
    /* Half of the cells crowd towards `impact`, within `radius` of it along each axis. With a
     * radius of 0, all are spread evenly. */
    double impact[3], radius;
    kerf_inside inside;
} kerf_shatter_options;

/* `shards` has room for a body from each cell. Empty cells are left out, so `count` may get fewer.
 */
KERF_API kerf_status kerf_body_shatter(kerf_body *body, const kerf_shatter_options *options,
                                       kerf_body **shards, uint32_t *count);

/* ---- A body that has moved ---- */

/* Where a body is in the game, as a physics engine says it. */
typedef struct kerf_body_pose {
    double position[3];   /* of its centre of mass */
    double quaternion[4]; /* x, y, z, w: how it has turned since it was made. All zero: not */
} kerf_body_pose;

/* From the body's coordinates to the game's: the matrix to draw its mesh with. */
KERF_API kerf_matrix kerf_body_matrix(const kerf_body *body, const kerf_body_pose *pose);

/* The other way: changes the transform of a cutter, or the position in it, from the game's frame to
 * the body's. */
KERF_API kerf_status kerf_body_carry(const kerf_body *body, const kerf_body_pose *pose,
                                     kerf_transform *transform);

#ifdef __cplusplus
}
#endif

#endif
