/* What is drawn over the world: outlines, markers, handles, and a drag's amount. */
#include "builder/state.h"

static void outline_selected(void *lines, uint32_t serial, const wireframe *shape)
{
    (void)serial;
    outlines_add_wireframe(lines, shape, SELECTION_COLOUR, LINE_SELECTED);
}

static void outline_cutter(void *user, uint32_t serial, const wireframe *shape)
{
    builder *self = user;
    bool subtracts = self->editor->states.items[serial].cuts == KERF_SUBTRACT;
    if (!editor_covers(self->editor, serial)) {
        outlines_add_wireframe(&self->outlines, shape,
                               subtracts ? SUBTRACT_COLOUR : INTERSECT_COLOUR, LINE_CUTTER);
    }
}

static void outline_markers(builder *self, const kerf_frustum *near)
{
    markers_refresh(&self->markers, self->editor);
    for (uint32_t i = 0; i < self->markers.list.count; i++) {
        const marker *each = &self->markers.list.items[i];
        bool is_selected = self->editor->states.items[each->root].is_selected, holds_eye = true;
        kerf_bounds bounds;
        for (int k = 0; k < 3; k++) {
            bounds.low[k] = (float)each->low[k];
            bounds.high[k] = (float)each->high[k];
            holds_eye &= each->low[k] <= near->eye[k] && near->eye[k] <= each->high[k];
        }
        if (is_selected) {
            outlines_add_marker(&self->outlines, each, SELECTION_COLOUR, LINE_SELECTED);
        } else if (self->shows_markers && !holds_eye && kerf_frustum_meets(near, &bounds)) {
            outlines_add_marker(&self->outlines, each, each->colour, LINE_MARKER);
        }
    }
}

static void gather_outlines(builder *self)
{
    KERF_ZONE_AS(KERF_UI, "ui.outlines");
    editor *ed = self->editor;
    self->outlines.count = 0;
    if (self->shows_grid) {
        outlines_add_ground(&self->outlines, self->view.eye, self->session->stage.metre);
    }
    for (uint32_t i = 0; i < ed->selection.count && self->outlines.count < MAX_LINES; i++) {
        editor_visit_wireframes(ed, ed->selection.items[i], outline_selected, &self->outlines);
    }
    const kerf_frustum near = camera_cutter_view(self);
    outline_markers(self, &near);
    if (self->shows_cutters) {
        editor_visit_cutters(ed, &near, outline_cutter, self);
    }
}

static void show_amount(const builder *self)
{
    const drag *held = &self->mouse_drag.drag;
    const double *amount = held->amount;
    char text[96];
    if (held->kind == DRAG_MOVE) {
        snprintf(text, sizeof text, "%+g %+g %+g", amount[0], amount[1], amount[2]);
    } else if (held->kind == DRAG_RESIZE) {
        snprintf(text, sizeof text, "%g (%+g)", box_size(&self->gizmo.box, held->part / 2),
                 amount[0]);
    } else {
        snprintf(text, sizeof text, "%+g%s", amount[0], held->kind == DRAG_TURN ? " degrees" : "");
    }
    ui_tag(self->now.mouse, text);
}

void overlay_draw(builder *self)
{
    KERF_ZONE_AS(KERF_UI, "ui.viewport");
    handle lit = self->mouse_drag.by;
    gather_outlines(self);
    texture_tool_draw(self);
    gizmo_place(self);
    bool is_held = self->mouse_drag.drag.editor;
    bool is_lit = is_held ? !self->mouse_drag.is_free : !ui_has_mouse() && gizmo_find(self, &lit);
    gizmo_draw(self, is_lit ? &lit : NULL);
    if (is_held) {
        show_amount(self);
    }
}
