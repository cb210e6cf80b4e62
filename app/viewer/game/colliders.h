/* ODE's triangle meshes: of the parts, and of the scene's batches where something falls. */
#ifndef KERF_VIEWER_COLLIDERS_H
#define KERF_VIEWER_COLLIDERS_H

#include "base/memory.h"

#include <kerf/body.h>
#include <kerf/scene.h>

#include <ode/ode.h>

typedef struct mesh_collider {
    uint64_t revision; /* of its batch, if it has one */
    dGeomID shape;
    dTriMeshDataID data;
    KERF_ARRAY(float) points;
    KERF_ARRAY(dTriIndex) indices;
} mesh_collider;

/* Of all but a body's sheets, in metres from its centre of mass. NULL: out of memory. */
dGeomID collider_of_body(mesh_collider *mesh, const kerf_body *solid, float metre);
void collider_release(mesh_collider *mesh);

/* By the batch's id. All zero is empty. */
typedef KERF_ARRAY(mesh_collider) batch_colliders;

/* In metres. NULL: out of memory. */
dGeomID colliders_find(batch_colliders *meshes, const kerf_batch *batch, float metre);
void colliders_release(batch_colliders *meshes);

#endif
