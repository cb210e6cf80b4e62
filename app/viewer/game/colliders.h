/* The scene's batches as ODE's triangle meshes, made only where something falls. */
#ifndef KERF_VIEWER_COLLIDERS_H
#define KERF_VIEWER_COLLIDERS_H

#include "base/memory.h"

#include <kerf/scene.h>

#include <ode/ode.h>

typedef struct ground_mesh {
    uint64_t revision; /* of its batch */
    dGeomID shape;
    dTriMeshDataID data;
    KERF_ARRAY(float) points;
    KERF_ARRAY(dTriIndex) indices;
} ground_mesh;

/* By the batch's id. All zero is empty. */
typedef KERF_ARRAY(ground_mesh) ground;

/* In metres. NULL: out of memory. */
dGeomID ground_shape(ground *meshes, const kerf_batch *batch, float metre);
void ground_release(ground *meshes);

#endif
