/* Reads the triangles of an asset's primitive as a file has them. */
#ifndef KERF_LEVEL_EXPORT_PRIMITIVE_H
#define KERF_LEVEL_EXPORT_PRIMITIVE_H

#include "level/export/asset.h"

/* `triangle` counts from the primitive's first. */
void kerf_primitive_corners(const kerf_asset *asset, const kerf_primitive *primitive,
                            uint32_t triangle, kerf_vertex corners[3]);

/* A vertex of a GLB is a list of floats. It has a position and, if it has a material, a normal and
 * texture coordinates. Lightmap coordinates and a tangent may follow. */
typedef enum kerf_attribute {
    KERF_POSITION,
    KERF_NORMAL,
    KERF_TEXTURE_UV,
    KERF_LIGHTMAP_UV,
    KERF_TANGENT,
    KERF_ATTRIBUTE_COUNT
} kerf_attribute;

typedef struct kerf_vertex_layout {
    uint32_t sizes[KERF_ATTRIBUTE_COUNT]; /* in floats. 0: it has none */
    uint32_t total;
} kerf_vertex_layout;

kerf_vertex_layout kerf_primitive_layout(const kerf_asset *asset, const kerf_primitive *primitive);

/* Passes every corner in turn, with its index among the primitive's distinct vertices. `is_new` is
 * set the first time that an index comes. */
typedef void kerf_corner_visitor(void *user, const float *vertex, uint32_t index, bool is_new);
bool kerf_primitive_weld(const kerf_asset *asset, const kerf_primitive *primitive,
                         kerf_corner_visitor *visit, void *user);

/* Fills in its count of vertices and its bounds. */
bool kerf_primitive_measure(const kerf_asset *asset, kerf_primitive *primitive);

#endif
