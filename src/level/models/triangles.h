/* Gathers the triangles of all the nodes of an imported scene into the arrays of one model. */
#ifndef KERF_LEVEL_MODELS_TRIANGLES_H
#define KERF_LEVEL_MODELS_TRIANGLES_H

#include "level/models/assimp.h"
#include "level/models/ears.h"
#include "text/context.h"

typedef struct kerf_model_arrays {
    KERF_ARRAY(double) positions;
    KERF_ARRAY(float) normals, uvs;
    KERF_ARRAY(uint32_t) indices, sides;
    KERF_ARRAY(uint32_t) materials; /* the scene's material for each side, in the order of use */
    KERF_ARRAY(kerf_ear_corner) corners; /* scratch memory */
    bool has_normals, has_uvs;
    uint32_t skipped; /* points and lines */
} kerf_model_arrays;

/* The context's file gives the format. Release the arrays whatever the result. */
bool kerf_gather_triangles(kerf_context *context, const kerf_assimp *assimp,
                           const struct aiScene *scene, kerf_model_arrays *arrays);

kerf_model_desc kerf_model_arrays_describe(const kerf_model_arrays *arrays);
void kerf_model_arrays_release(const kerf_allocator *allocator, kerf_model_arrays *arrays);

#endif
