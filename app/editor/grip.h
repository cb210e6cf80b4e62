/* A hold on the selection while it is dragged. Each amount counts from where the drag began, so
 * nothing drifts, and the whole drag is one step. */
#ifndef KERF_EDITOR_GRIP_H
#define KERF_EDITOR_GRIP_H

#include "editor/editor.h"

/* The box that handles stand on: one item's own, or else square to the world. */
typedef struct cage {
    affine frame; /* to the world */
    double low[3], high[3];
} cage;

/* False: the selection has no brush. */
bool cage_of_selection(editor *of, cage *made);
void cage_centre(const cage *of, double centre[3]);
/* Along one of its own axes, in the world's units. */
double cage_size(const cage *of, uint32_t axis);
/* In the world. A wall is -x, +x, -y, +y, -z or +z, and `outward` has unit length. */
void cage_wall(const cage *of, uint32_t wall, double centre[3], double outward[3]);

typedef enum grip_kind {
    GRIP_MOVE,   /* by an amount along each axis of the world */
    GRIP_TURN,   /* about the axis `part`, in degrees */
    GRIP_RESIZE, /* the cage's wall `part`, outward */
    GRIP_FACE    /* the side `part` of the one selected brush, outward */
} grip_kind;

typedef struct grip {
    editor *of; /* NULL: nothing is held */
    grip_kind kind;
    uint32_t part;
    cage cage;
    KERF_ARRAY(kerf_item *) originals;
    double amount[3]; /* the last that was accepted. Only a move has more than the first */
} grip;

bool grip_begin(grip *made, editor *of, grip_kind kind, uint32_t part);
/* False: it is refused, and the last amount stands. */
bool grip_drag(grip *held, const double amount[3]);
/* Keeps the step, or takes it back. */
bool grip_end(grip *held, bool keeps);

#endif
