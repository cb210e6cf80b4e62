/* The scene that kerf bench hands to a reference: boxes, hulls, meshes and groups. */
#ifndef KERF_BENCH_MANIFOLD_BRUSHES_H
#define KERF_BENCH_MANIFOLD_BRUSHES_H

#include "text/context.h"

#include <manifold/manifoldc.h>

typedef struct brush {
    kerf_op op;
    kerf_shape shape;
    double size[3], rotation[3], position[3]; /* of a box */
    ManifoldVec3 *points;                     /* of a hull or a mesh */
    ManifoldManifold *imported; /* of a mesh. Importing is off the clock, as Kerf's preparing is */
    struct brush *children;     /* of a group */
    uint32_t count;             /* points or children */
    double low[3], high[3];     /* bounds, which may be loose */
} brush;

/* Zeroed. It ends the program if memory runs out, as Manifold itself does. */
void *allocate(size_t count, size_t size);

/* Reads the scene as one group. Release it whatever the result. */
bool read_scene(kerf_context *context, const char *path, brush *scene);
void release_brush(brush *item);

uint32_t count_brushes(const brush *item);

/* Puts each run of adds, with the cutters after it, in a group of its own. */
void group_each_part(brush *scene);

/* A copy in which the brush at `place`, not counting groups, is larger along each axis. */
brush grown_copy(const brush *item, uint32_t place, double growth);

/* Whether their order makes no difference, even if each grows by `margin`. */
bool brushes_commute(const brush *a, const brush *b, double margin);

#endif
