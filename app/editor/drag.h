/* A drag of the selection. Each amount counts from where the drag began, so nothing drifts, and the
 * whole drag is one step. */
#ifndef KERF_EDITOR_DRAG_H
#define KERF_EDITOR_DRAG_H

#include "editor/entity_motion.h"
#include "editor/selection_box.h"

typedef enum drag_kind {
    DRAG_MOVE,   /* by an amount along each axis of the world */
    DRAG_TURN,   /* about the axis `part`, in degrees */
    DRAG_RESIZE, /* the side `part` of the selection's box, outward */
    DRAG_FACE    /* the side `part` of the one selected brush, outward */
} drag_kind;

/* A selected item, or a child of a selected entity, as it was when the drag began. */
typedef struct dragged_item {
    uint32_t serial;
    const kerf_level_brush_desc *desc; /* NULL for an entity, which has the other two */
    const kerf_entity_desc *keys;
    entity_pose pose;
} dragged_item;

typedef struct drag {
    editor *editor; /* NULL: nothing is being dragged */
    drag_kind kind;
    uint32_t part;
    oriented_box box;
    KERF_ARRAY(dragged_item) originals;
    double amount[3]; /* the last that was accepted. Only a move has more than the first */
} drag;

bool drag_begin(drag *held, editor *ed, drag_kind kind, uint32_t part);
/* False: it is refused, and the last amount stands. */
bool drag_to(drag *held, const double amount[3]);
/* Keeps the step, or takes it back. */
bool drag_end(drag *held, bool keeps);

#endif
