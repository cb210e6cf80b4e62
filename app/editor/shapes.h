/* The shapes that are not convex, as Builder first makes them. */
#ifndef KERF_EDITOR_SHAPES_H
#define KERF_EDITOR_SHAPES_H

#include "editor/editor.h"

typedef enum stock_shape {
    STOCK_TORUS,
    STOCK_LATHE,
    STOCK_EXTRUSION,
    STOCK_HEIGHTFIELD,
    STOCK_SHAPES
} stock_shape;

/* As a scene spells them. */
extern const char *const stock_shape_names[STOCK_SHAPES];

/* Both make `brush` place a model, for editor_spawn. The shape is `size` across. */
bool editor_make_shape(editor *ed, stock_shape shape, double size, kerf_brush_desc *brush);
/* The model is scaled from metres to the level's units. */
bool editor_read_model(editor *ed, const char *path, kerf_brush_desc *brush);

/* The name of its file, or of its shape. */
const char *editor_model_name(const editor *ed, const kerf_model *model);

#endif
