/* The scene's batches as ODE's triangle meshes, made only where something falls. */
#ifndef KERF_VIEWER_COLLIDERS_H
#define KERF_VIEWER_COLLIDERS_H

#include "base/memory.h"

#include <kerf/scene.h>

#include <ode/ode.h>

typedef struct batch_collider {
    uint64_t revision; /* of its batch */
    dGeomID shape;
    dTriMeshDataID data;
    KERF_ARRAY(float) points;
    KERF_ARRAY(dTriIndex) indices;
} batch_collider;

/* By the batch's id. All zero is empty. */
typedef KERF_ARRAY(batch_collider) batch_colliders;

/* In metres. NULL: out of memory. */
dGeomID colliders_find(batch_colliders *meshes, const kerf_batch *batch, float metre);
void colliders_release(batch_colliders *meshes);

#endif
