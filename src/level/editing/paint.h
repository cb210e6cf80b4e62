/* A brush with a new material. In a .map, a material's name also decides what is drawn and what the
 * brush holds, so the brush gets what a reader would make of the saved file. */
#ifndef KERF_LEVEL_EDITING_PAINT_H
#define KERF_LEVEL_EDITING_PAINT_H

#include "level/document/document.h"

#include <kerf/editing.h>

typedef struct kerf_painter {
    const kerf_document *document;
    const kerf_materials *materials;
} kerf_painter;

/* See kerf_level_contents_in. */
kerf_contents kerf_contents_in_entity(const kerf_painter *painter,
                                      const kerf_level_brush_desc *desc, const kerf_entity *entity);

/* See kerf_level_paint. `painted` points into `sides`, which start empty, and into the brush. */
bool kerf_paint(kerf_context *context, const kerf_painter *painter, const kerf_item *brush,
                int side, uint32_t material, kerf_level_brush_desc *painted,
                kerf_side_array *sides);

#endif
