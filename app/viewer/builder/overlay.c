/* What is drawn over the world: outlines, handles, and a drag's amount. */
#include "builder/state.h"

static void outline_selected(void *lines, uint32_t serial, const wireframe *shape)
{
    (void)serial;
    outlines_add_wireframe(lines, shape, SELECTION_COLOUR, LINE_SELECTED);
}

static void outline_cutter(void *user, uint32_t serial, const wireframe *shape)
{
    builder *of = user;
    bool subtracts = of->editor->states.items[serial].cuts == KERF_SUBTRACT;
    if (!editor_covers(of->editor, serial)) {
        outlines_add_wireframe(&of->outlines, shape, subtracts ? SUBTRACT_COLOUR : INTERSECT_COLOUR,
                               LINE_CUTTER);
    }
}

static void gather_outlines(builder *of)
{
    KERF_ZONE_AS(KERF_UI, "ui.outlines");
    editor *edited = of->editor;
    of->outlines.count = 0;
    if (of->shows_grid) {
        outlines_add_ground(&of->outlines, of->view.eye, of->played->stage.metre);
    }
    for (uint32_t i = 0; i < edited->selection.count && of->outlines.count < MAX_LINES; i++) {
        editor_visit_wireframes(edited, edited->selection.items[i], outline_selected,
                                &of->outlines);
    }
    if (of->shows_cutters) {
        const kerf_frustum near = camera_cutter_view(of);
        editor_visit_cutters(edited, &near, outline_cutter, of);
    }
}

static void show_amount(const builder *of)
{
    const drag *held = &of->mouse_drag.drag;
    const double *amount = held->amount;
    char text[96];
    if (held->kind == DRAG_MOVE) {
        snprintf(text, sizeof text, "%+g %+g %+g", amount[0], amount[1], amount[2]);
    } else if (held->kind == DRAG_RESIZE) {
        snprintf(text, sizeof text, "%g (%+g)", box_size(&of->gizmo.box, held->part / 2),
                 amount[0]);
    } else {
        snprintf(text, sizeof text, "%+g%s", amount[0], held->kind == DRAG_TURN ? " degrees" : "");
    }
    ui_tag(of->now.mouse, text);
}

void overlay_draw(builder *of)
{
    KERF_ZONE_AS(KERF_UI, "ui.viewport");
    handle lit = of->mouse_drag.by;
    gather_outlines(of);
    gizmo_place(of);
    bool is_held = of->mouse_drag.drag.editor;
    bool is_lit = is_held ? !of->mouse_drag.is_free : !ui_has_mouse() && gizmo_find(of, &lit);
    gizmo_draw(of, is_lit ? &lit : NULL);
    if (is_held) {
        show_amount(of);
    }
}
