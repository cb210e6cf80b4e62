/* The hierarchy panel. What a row asks for is done once the list is laid out. */
#include "builder/state.h"

typedef struct listing {
    builder *of;
    ui_row_event event;
    uint32_t index; /* of the row that it befell */
} listing;

static void make_row(void *user, uint32_t index)
{
    static const char *const marks[] = {"+", "-", "x"};
    static const uint32_t colours[] = {UI_FAINT, SUBTRACT_COLOUR, INTERSECT_COLOUR};
    listing *job = user;
    const editor *edited = job->of->editor;
    const row *each = &job->of->rows.list.items[index];
    const level_item shown = editor_item(edited, each->serial);
    const item_state *state = &edited->states.items[each->serial];
    kerf_op op = shown.desc.brush.op;
    char label[LABEL_SIZE], count[16];
    snprintf(count, sizeof count, "%u", shown.child_count);
    const ui_row_look look = {
        each->serial,
        each->depth,
        shown.child_count == 0                   ? UI_LEAF
        : state->is_unfolded || *job->of->filter ? UI_UNFOLDED
                                                 : UI_FOLDED,
        shown.parent ? marks[op] : NULL,
        item_label(edited, &shown, label),
        shown.child_count > 0 ? count : NULL,
        colours[op],
        state->is_selected || each->serial == job->of->inspection.entity,
        .may_drag = shown.parent != 0,
        .may_hold = is_group(&shown) &&
                    (shown.parent || shown.child_count > 0 || shown.serial == WORLD_ROOT)};
    ui_row_event event = ui_row(&look);
    if (event != UI_NOTHING && job->event < UI_DROPPED_BEFORE) {
        job->event = event;
        job->index = index;
    }
}

static void select_range(builder *of, uint32_t index)
{
    uint32_t clicked = of->rows.list.items[index].serial;
    uint32_t from = item_exists(of->editor->level, of->anchor)
                        ? rows_reveal(&of->rows, of->editor, of->anchor)
                        : UINT32_MAX;
    index = rows_reveal(&of->rows, of->editor, clicked); /* unfolding may have moved it */
    if (index == UINT32_MAX) {
        return;
    }
    from = from == UINT32_MAX ? index : from;
    editor_select_none(of->editor);
    /* From the end, so that a group takes the place of what it holds. */
    for (uint32_t i = KERF_MIN(KERF_MAX(from, index) + 1, of->rows.list.count);
         i-- > KERF_MIN(from, index);) {
        editor_select(of->editor, of->rows.list.items[i].serial, true);
    }
}

static void select_row(builder *of, const level_item *clicked, uint32_t index)
{
    editor *edited = of->editor;
    bool toggles = of->now.modifiers & KMOD_CTRL;
    if (!clicked->parent) {
        editor_select_none(edited);
        if (clicked->serial != WORLD_ROOT) {
            editor_select_children(edited, clicked->serial);
        }
        of->inspection.entity = clicked->serial;
        of->inspection.selections = edited->selections;
    } else if (of->now.modifiers & KMOD_SHIFT) {
        select_range(of, index);
    } else {
        bool is_wanted = !toggles || !edited->states.items[clicked->serial].is_selected;
        if (!toggles) {
            editor_select_none(edited);
        }
        editor_select(edited, clicked->serial, is_wanted);
        of->anchor = clicked->serial;
    }
    of->revealed_selections = edited->selections;
}

static void go_to(builder *of, const level_item *clicked)
{
    kerf_entity_info entity;
    if (of->editor->selection.count > 0) {
        camera_look_at_selection(of);
    } else if (!clicked->parent &&
               kerf_level_describe_entity(of->editor->level, clicked->entity, &entity) == KERF_OK &&
               entity.has_origin) {
        camera_look_at(of, entity.origin, 0);
    }
}

static void take_event(builder *of, ui_row_event event, uint32_t index)
{
    editor *edited = of->editor;
    const level_item clicked = editor_item(edited, of->rows.list.items[index].serial);
    const item_state *state = &edited->states.items[clicked.serial];
    if (event == UI_CLICKED || (event == UI_DRAGGED && !state->is_selected)) {
        select_row(of, &clicked, index);
    } else if (event == UI_DOUBLE_CLICKED) {
        go_to(of, &clicked);
    } else if (event == UI_FOLD_CLICKED) {
        rows_unfold(&of->rows, edited, clicked.serial, !state->is_unfolded);
    } else if (event == UI_DROPPED_INSIDE) {
        editor_reparent(edited, clicked.serial, clicked.child_count);
    } else if (event != UI_DRAGGED) {
        editor_reparent(edited, clicked.parent, clicked.index + (event == UI_DROPPED_AFTER));
    }
}

void hierarchy_panel(builder *of)
{
    KERF_ZONE_AS(KERF_UI, "ui.hierarchy");
    editor *edited = of->editor;
    listing job = {.of = of};
    uint32_t shown = UI_NO_ROW;
    ui_text_field("##filter", "Filter by name or material", of->filter, sizeof of->filter, 0);
    if (of->revealed_selections != edited->selections && edited->selection.count > 0) {
        shown =
            rows_reveal(&of->rows, edited, edited->selection.items[edited->selection.count - 1]);
    }
    of->revealed_selections = edited->selections;
    rows_refresh(&of->rows, edited, of->filter);
    of->counts[BUILDER_ROWS] += ui_list("rows", of->rows.list.count, 0, shown, make_row, &job);
    if (job.event != UI_NOTHING) {
        take_event(of, job.event, job.index);
    }
}
