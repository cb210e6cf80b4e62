/* What is drawn over the world: outlines, handles, and a drag's amount. */
#include "builder/state.h"

static void outline_selected(void *lines, uint32_t serial, const form *shape)
{
    (void)serial;
    outlines_add_form(lines, shape, SELECTION_COLOUR, LINE_SELECTED);
}

static void outline_cutter(void *user, uint32_t serial, const form *shape)
{
    builder *of = user;
    bool subtracts = of->editor->nodes.items[serial].cuts == KERF_SUBTRACT;
    if (!editor_covers(of->editor, serial)) {
        outlines_add_form(&of->outlines, shape, subtracts ? SUBTRACT_COLOUR : INTERSECT_COLOUR,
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
        editor_visit_forms(edited, editor_item(edited, edited->selection.items[i]),
                           outline_selected, &of->outlines);
    }
    if (of->shows_cutters) {
        const kerf_frustum near = camera_cutter_view(of);
        editor_visit_cutters(edited, &near, outline_cutter, of);
    }
}

static void show_amount(const builder *of)
{
    const grip *held = &of->drag.grip;
    const double *amount = held->amount;
    char text[96];
    if (held->kind == GRIP_MOVE) {
        snprintf(text, sizeof text, "%+g %+g %+g", amount[0], amount[1], amount[2]);
    } else if (held->kind == GRIP_RESIZE) {
        snprintf(text, sizeof text, "%g (%+g)", cage_size(&of->gizmo.cage, held->part / 2),
                 amount[0]);
    } else {
        snprintf(text, sizeof text, "%+g%s", amount[0], held->kind == GRIP_TURN ? " degrees" : "");
    }
    ui_tag(of->now.mouse, text);
}

void overlay_draw(builder *of)
{
    KERF_ZONE_AS(KERF_UI, "ui.viewport");
    handle lit = of->drag.by;
    gather_outlines(of);
    gizmo_place(of);
    bool is_held = of->drag.grip.of;
    bool is_lit = is_held ? !of->drag.is_free : !ui_has_mouse() && gizmo_find(of, &lit);
    gizmo_draw(of, is_lit ? &lit : NULL);
    if (is_held) {
        show_amount(of);
    }
}
