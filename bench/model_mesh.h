/* A brush that places a model, as the closed and welded mesh that another kernel would want. */
#ifndef KERF_BENCH_MODEL_MESH_H
#define KERF_BENCH_MODEL_MESH_H

#include "corners.h"

typedef struct bench_model_mesh {
    bench_points points; /* in the world's frame */
    KERF_ARRAY(uint32_t) indices;
} bench_model_mesh;

/* It is the model as Kerf has repaired it. Release the mesh whatever the result. */
bool bench_find_model_mesh(kerf_context *context, const bench_subject *subject, kerf_brush brush,
                           bench_model_mesh *mesh);
void bench_model_mesh_release(const kerf_allocator *allocator, bench_model_mesh *mesh);

#endif
