/* Collects the vertices and triangles of a generated shape, as a model takes them.
 *
 * The first failure is kept, and every later call does nothing. So a generator need not check each
 * vertex and triangle that it adds. */
#ifndef KERF_CSG_GENERATORS_BUILDER_H
#define KERF_CSG_GENERATORS_BUILDER_H

#include "base/memory.h"
#include "csg/exact/wide.h"

#include <kerf/model.h>

typedef struct kerf_shape_builder {
    kerf_world_options options; /* the caller's, with the grid filled in */
    const kerf_allocator *allocator;
    kerf_status status;

    KERF_ARRAY(double) positions; /* in whole steps, until the builder finishes */
    KERF_ARRAY(float) normals;
    KERF_ARRAY(float) uvs;
    KERF_ARRAY(uint32_t) indices;
    KERF_ARRAY(uint32_t) sides;
    kerf_i128 volume; /* six times what the triangles enclose, in cubic steps */
} kerf_shape_builder;

/* `options` may be NULL. The builder must not be moved afterwards. */
void kerf_builder_start(kerf_shape_builder *builder, const kerf_world_options *options);

/* Keeps a status, unless there has been a failure already. True if all is still well. */
bool kerf_builder_accept(kerf_shape_builder *builder, kerf_status status);

/* Vertices are numbered from 0, in the order in which they are added. */
static inline uint32_t kerf_builder_next_vertex(const kerf_shape_builder *builder)
{
    return builder->positions.count / 3;
}

/* The position is in units, and is snapped to the grid. The normal may have any length but zero.
 * `uv` is NULL for every vertex of a shape, or for none. */
void kerf_builder_add_vertex(kerf_shape_builder *builder, const double position[3],
                             const double normal[3], const double uv[2]);

/* Anticlockwise from outside. A triangle that has two corners on one grid point is left out, which
 * keeps a closed surface closed: its other two edges are each other's reverse. */
void kerf_builder_add_triangle(kerf_shape_builder *builder, uint32_t a, uint32_t b, uint32_t c,
                               uint32_t side);

/* The same for two triangles, which share the diagonal from a to c. */
void kerf_builder_add_quad(kerf_shape_builder *builder, uint32_t a, uint32_t b, uint32_t c,
                           uint32_t d, uint32_t side);

/* Describes the arrays, or returns the first failure. A surface that encloses nothing is
 * KERF_EMPTY_BRUSH. Call it once, and add nothing afterwards. */
kerf_status kerf_builder_finish(kerf_shape_builder *builder, kerf_model_desc *desc);

void kerf_builder_release(kerf_shape_builder *builder);

#endif
