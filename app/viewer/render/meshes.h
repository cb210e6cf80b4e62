/* The buffers behind the scene's batches and the debris. */
#ifndef KERF_VIEWER_MESHES_H
#define KERF_VIEWER_MESHES_H

#include "game/debris.h"
#include "render/gl.h"

typedef struct gl_mesh {
    GLuint array, buffers[2];
} gl_mesh;

typedef struct meshes {
    KERF_ARRAY(gl_mesh) retained;         /* by the batch's id */
    gl_mesh streamed, pieces[MAX_BODIES]; /* by the slot, made when it is first drawn */
    uint32_t piece_serials[MAX_BODIES];
    bool has_failed;
} meshes;

void meshes_create(meshes *self);
void meshes_release(meshes *self);

/* For kerf_scene_options. */
void meshes_upload(void *self, const kerf_upload *upload);
void meshes_forget(void *self, uint32_t batch_id);

void meshes_draw_batch(meshes *self, const kerf_batch *batch);
void meshes_draw_piece(meshes *self, const piece *part, kerf_range vertices);

#endif
