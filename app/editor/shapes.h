/* The shapes that are given by lists of numbers or by a file, as Builder first makes them. */
#ifndef KERF_EDITOR_SHAPES_H
#define KERF_EDITOR_SHAPES_H

#include "editor/editor.h"

typedef enum stock_shape {
    STOCK_TORUS,
    STOCK_LATHE,
    STOCK_EXTRUSION,
    STOCK_HEIGHTFIELD,
    STOCK_HULL, /* this and those after it are convex, and place no model */
    STOCK_PLANES,
    STOCK_FACES,
    STOCK_SHAPES
} stock_shape;

/* As a scene spells them. */
extern const char *const stock_shape_names[STOCK_SHAPES];

enum { MAX_STOCK_NUMBERS = 40 };

/* Both describe `brush`, for editor_spawn. The shape is `size` across, and `brush` may be left
 * pointing into `numbers`. */
bool editor_make_shape(editor *ed, stock_shape shape, double size,
                       double numbers[MAX_STOCK_NUMBERS], kerf_brush_desc *brush);
/* The model is scaled from metres to the level's units. */
bool editor_read_model(editor *ed, const char *path, kerf_brush_desc *brush);

/* STOCK_SHAPES for a primitive, a group, or a model from a file. */
stock_shape editor_stock_shape_of(const editor *ed, const kerf_brush_desc *brush);

/* The name of its file, or of its shape. */
const char *editor_model_name(const editor *ed, const kerf_model *model);

#endif
