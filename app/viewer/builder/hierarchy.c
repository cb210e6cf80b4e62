/* The hierarchy panel. What a row asks for is done once the list is laid out. */
#include "builder/state.h"

typedef struct listing {
    builder *self;
    ui_row_event event;
    uint32_t index; /* of the row that it befell */
} listing;

static void make_row(void *user, uint32_t index)
{
    static const char *const marks[] = {"+", "-", "x"};
    static const uint32_t colours[] = {UI_FAINT, SUBTRACT_COLOUR, INTERSECT_COLOUR};
    listing *job = user;
    const editor *ed = job->self->editor;
    const row *each = &job->self->rows.list.items[index];
    const level_item shown = editor_item(ed, each->serial);
    const item_state *state = &ed->states.items[each->serial];
    kerf_op op = shown.desc.brush.op;
    char label[LABEL_SIZE], count[16];
    snprintf(count, sizeof count, "%u", shown.child_count);
    const ui_row_look look = {
        each->serial,
        each->depth,
        shown.child_count == 0                     ? UI_LEAF
        : state->is_unfolded || *job->self->filter ? UI_UNFOLDED
                                                   : UI_FOLDED,
        shown.parent ? marks[op] : NULL,
        item_label(ed, &shown, label),
        shown.child_count > 0 ? count : NULL,
        colours[op],
        state->is_selected || (each->serial == WORLD_ROOT && job->self->inspection.shows_world),
        .may_drag = shown.parent != 0,
        .may_hold = is_group(&shown) &&
                    (shown.parent || shown.child_count > 0 || shown.serial == WORLD_ROOT)};
    ui_row_event event = ui_row(&look);
    if (event != UI_NOTHING && job->event < UI_DROPPED_BEFORE) {
        job->event = event;
        job->index = index;
    }
}

static void select_range(builder *self, uint32_t index)
{
    uint32_t clicked = self->rows.list.items[index].serial;
    uint32_t from = item_exists(self->editor->level, self->anchor)
                        ? rows_reveal(&self->rows, self->editor, self->anchor)
                        : UINT32_MAX;
    index = rows_reveal(&self->rows, self->editor, clicked); /* unfolding may have moved it */
    if (index == UINT32_MAX) {
        return;
    }
    from = from == UINT32_MAX ? index : from;
    editor_select_none(self->editor);
    /* From the end, so that a group takes the place of what it holds. */
    for (uint32_t i = KERF_MIN(KERF_MAX(from, index) + 1, self->rows.list.count);
         i-- > KERF_MIN(from, index);) {
        editor_select(self->editor, self->rows.list.items[i].serial, true);
    }
}

static void select_row(builder *self, const level_item *clicked, uint32_t index)
{
    editor *ed = self->editor;
    bool toggles = self->now.modifiers & KMOD_CTRL;
    if (clicked->serial == WORLD_ROOT) {
        inspector_show_world(self);
    } else if (self->now.modifiers & KMOD_SHIFT) {
        select_range(self, index);
    } else {
        bool is_wanted = !toggles || !ed->states.items[clicked->serial].is_selected;
        if (!toggles) {
            editor_select_none(ed);
        }
        editor_select(ed, clicked->serial, is_wanted);
        self->anchor = clicked->serial;
    }
    self->revealed_selections = ed->selections;
}

static void take_event(builder *self, ui_row_event event, uint32_t index)
{
    editor *ed = self->editor;
    const level_item clicked = editor_item(ed, self->rows.list.items[index].serial);
    const item_state *state = &ed->states.items[clicked.serial];
    if (event == UI_CLICKED || (event == UI_DRAGGED && !state->is_selected)) {
        select_row(self, &clicked, index);
    } else if (event == UI_DOUBLE_CLICKED) {
        camera_look_at_selection(self);
    } else if (event == UI_FOLD_CLICKED) {
        rows_unfold(&self->rows, ed, clicked.serial, !state->is_unfolded);
    } else if (event == UI_DROPPED_INSIDE) {
        editor_reparent(ed, clicked.serial, clicked.child_count);
    } else if (event != UI_DRAGGED) {
        editor_reparent(ed, clicked.parent, clicked.index + (event == UI_DROPPED_AFTER));
    }
}

void hierarchy_panel(builder *self)
{
    KERF_ZONE_AS(KERF_UI, "ui.hierarchy");
    editor *ed = self->editor;
    listing job = {.self = self};
    uint32_t shown = UI_NO_ROW;
    ui_text_field("##filter", "Filter by name or material", self->filter, sizeof self->filter, 0);
    if (self->revealed_selections != ed->selections && ed->selection.count > 0) {
        shown = rows_reveal(&self->rows, ed, ed->selection.items[ed->selection.count - 1]);
    }
    self->revealed_selections = ed->selections;
    rows_refresh(&self->rows, ed, self->filter);
    self->counts[BUILDER_ROWS] += ui_list("rows", self->rows.list.count, 0, shown, make_row, &job);
    if (job.event != UI_NOTHING) {
        take_event(self, job.event, job.index);
    }
}
