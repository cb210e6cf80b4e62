#include "editor/selection_box.h"

#include "base/vector.h"
#include "editor/markers.h"

void box_enclose(oriented_box *box, const kerf_polyhedron *solid, double grid)
{
    const kerf_matrix from_world = matrix_inverse(box->frame);
    for (uint32_t i = 0; i < solid->corner_count; i++) {
        double at[3] = {solid->corners[i][0], solid->corners[i][1], solid->corners[i][2]};
        transform_point(&from_world, at);
        for (int k = 0; k < 3; k++) {
            at[k] = round(at[k] * grid) / grid;
            box->low[k] = fmin(box->low[k], at[k]);
            box->high[k] = fmax(box->high[k], at[k]);
        }
    }
}

typedef struct growing_box {
    oriented_box *box;
    double grid;
} growing_box;

static void enclose_brush(void *user, uint32_t serial, const wireframe *shape)
{
    const growing_box *growing = user;
    (void)serial;
    box_enclose(growing->box, shape->solid, growing->grid);
}

bool box_of_selection(editor *ed, oriented_box *box)
{
    const level_item only = editor_only_selected(ed);
    const kerf_brush_desc *desc = &only.desc.brush;
    const kerf_shape_info shape = kerf_shape_describe(desc->shape);
    *box = EMPTY_BOX;
    box->frame = item_to_world(ed->level, only.serial);
    /* A primitive's own sizes are exact, where its turned corners are not. */
    if (only.serial && kerf_shape_is_primitive(desc->shape)) {
        for (int k = 0; k < 3; k++) {
            bool is_height = k == 2 && shape.has_height;
            box->high[k] = shape.has_size ? desc->size[k] / 2
                           : is_height    ? desc->height / 2
                                          : desc->radius;
            box->low[k] = -box->high[k];
        }
        return true;
    }
    growing_box growing = {box, editor_grid(ed)};
    for (uint32_t i = 0; i < ed->selection.count; i++) {
        editor_visit_wireframes(ed, ed->selection.items[i], enclose_brush, &growing);
        const marker point = marker_of(ed, ed->selection.items[i]);
        for (int k = 0; point.root && k < 3; k++) {
            /* Alone, it turns about its origin. */
            double reach = point.frame.origin[k] - point.low[k];
            box->low[k] = fmin(box->low[k], point.low[k]);
            box->high[k] = fmax(box->high[k], point.frame.origin[k] + reach);
        }
    }
    return box->low[0] <= box->high[0];
}

void box_centre(const oriented_box *box, double centre[3])
{
    for (int k = 0; k < 3; k++) {
        centre[k] = (box->low[k] + box->high[k]) / 2;
    }
    transform_point(&box->frame, centre);
}

double box_size(const oriented_box *box, uint32_t axis)
{
    return (box->high[axis] - box->low[axis]) * length3(box->frame.axes[axis]);
}

void box_side(const oriented_box *box, uint32_t side, double centre[3], double outward[3])
{
    const double *axis = box->frame.axes[side / 2];
    double reach = box_size(box, side / 2) / 2;
    box_centre(box, centre);
    for (int k = 0; k < 3; k++) {
        outward[k] = (side % 2 ? axis[k] : -axis[k]) / length3(axis);
        centre[k] += outward[k] * reach;
    }
}
