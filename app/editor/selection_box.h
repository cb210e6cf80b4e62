/* The box that the selection's handles stand on: one item's own, or else aligned with the world. */
#ifndef KERF_EDITOR_SELECTION_BOX_H
#define KERF_EDITOR_SELECTION_BOX_H

#include "editor/editor.h"

#include <math.h>

typedef struct oriented_box {
    kerf_matrix frame; /* to the world */
    double low[3], high[3];
} oriented_box;

#define EMPTY_BOX                                                                                  \
    ((oriented_box){                                                                               \
        IDENTITY_MATRIX, {INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

/* Grows it to hold the corners, each rounded to the grid in the box's own frame. */
void box_enclose(oriented_box *box, const kerf_polyhedron *solid, double grid);

/* False: the selection has no brush and no marker. */
bool box_of_selection(editor *ed, oriented_box *box);

void box_centre(const oriented_box *box, double centre[3]);
/* Along one of its own axes, in the world's units. */
double box_size(const oriented_box *box, uint32_t axis);
/* In the world. A side is -x, +x, -y, +y, -z or +z, and `outward` has unit length. */
void box_side(const oriented_box *box, uint32_t side, double centre[3], double outward[3]);

#endif
