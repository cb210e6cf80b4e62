/* What is drawn of something that falls: a body's triangles, sorted by material. */
#ifndef KERF_VIEWER_PIECE_H
#define KERF_VIEWER_PIECE_H

#include "base/memory.h"

#include <kerf/body.h>
#include <kerf/scene.h>

enum { MAX_BODIES = 190 };

typedef struct piece_run {
    uint32_t material;
    kerf_range vertices;
} piece_run;

/* All zero is empty. Its vertices keep the level's coordinates, and so its grid and textures. */
typedef struct piece {
    kerf_object object; /* none: the slot is free. Its pose is that of `centre` */
    float centre[3];
    KERF_ARRAY(kerf_vertex) vertices; /* three for each triangle */
    KERF_ARRAY(piece_run) runs;
} piece;

/* `material` is ORed into each triangle's. False: out of memory. */
bool piece_shape(piece *self, const kerf_body *solid, uint32_t material);
void piece_release(piece *self);

/* From its vertices to the level, given its object's placement. */
void piece_matrix(const piece *self, const kerf_placement *placed, float matrix[16]);

#endif
