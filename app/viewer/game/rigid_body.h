/* What debris.c, which makes the bodies, shares with dynamics.c, which moves them. */
#ifndef KERF_VIEWER_RIGID_BODY_H
#define KERF_VIEWER_RIGID_BODY_H

#include "game/colliders.h"
#include "game/piece.h"

typedef struct rigid_body {
    piece drawn;
    dBodyID id;              /* NULL: the slot is free */
    dGeomID shape;           /* a chip's box, or that of `triangles` */
    kerf_body *solid;        /* of a part, and NULL for a chip */
    mesh_collider triangles; /* of a part */
    uint32_t material;
    kerf_pose now, before;
    float radius;
    uint64_t born, woken; /* steps */
} rigid_body;

typedef struct debris debris;

struct debris {
    kerf_scene *scene;
    float metre;
    dWorldID world;
    dJointGroupID contacts;
    batch_colliders meshes;
    uint32_t count, part_count, limit;
    uint64_t steps;
    rigid_body bodies[MAX_BODIES];
};

/* The first from `from` on that is alive, or NULL. */
static inline rigid_body *live_body(const debris *self, const rigid_body *from)
{
    while (from < self->bodies + MAX_BODIES && !from->id) {
        from++;
    }
    return from < self->bodies + MAX_BODIES ? (rigid_body *)from : NULL;
}

#define EACH_BODY(each, self)                                                                      \
    for (rigid_body * (each) = live_body(self, (self)->bodies); (each);                            \
         (each) = live_body(self, (each) + 1))

static inline kerf_bounds rigid_body_bounds(const rigid_body *each)
{
    kerf_bounds bounds;
    for (int k = 0; k < 3; k++) {
        bounds.low[k] = each->now.position[k] - each->radius;
        bounds.high[k] = each->now.position[k] + each->radius;
    }
    return bounds;
}

void rigid_body_remove(debris *self, rigid_body *removed);

#endif
