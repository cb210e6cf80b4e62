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
    const kerf_item *item = editor_item(edited, each->serial);
    const node *kept = &edited->nodes.items[each->serial];
    char label[LABEL_SIZE], count[16];
    snprintf(count, sizeof count, "%u", kerf_sequence_count(&item->children));
    const ui_row_look look = {each->serial,
                              each->depth,
                              !item->children.top                     ? UI_LEAF
                              : kept->is_unfolded || *job->of->filter ? UI_UNFOLDED
                                                                      : UI_FOLDED,
                              item->parent ? marks[item->desc.op] : NULL,
                              item_label(item, label),
                              item->children.top ? count : NULL,
                              colours[item->desc.op],
                              kept->is_selected || each->serial == job->of->inspection.entity,
                              .may_drag = item->parent != NULL,
                              .may_hold = is_group(item) && (item->parent || item->children.top ||
                                                             item == editor_world(edited))};
    ui_row_event event = ui_row(&look);
    if (event != UI_NOTHING && job->event < UI_DROPPED_BEFORE) {
        job->event = event;
        job->index = index;
    }
}

static void select_range(builder *of, uint32_t index)
{
    uint32_t clicked = of->rows.list.items[index].serial;
    uint32_t from = editor_item(of->editor, of->anchor)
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

static void select_row(builder *of, const kerf_item *item, uint32_t index)
{
    editor *edited = of->editor;
    bool toggles = of->now.modifiers & KMOD_CTRL;
    if (!item->parent) {
        editor_select_none(edited);
        if (item != editor_world(edited)) {
            editor_select_children(edited, item);
        }
        of->inspection.entity = item->serial;
        of->inspection.selections = edited->selections;
    } else if (of->now.modifiers & KMOD_SHIFT) {
        select_range(of, index);
    } else {
        bool is_wanted = !toggles || !edited->nodes.items[item->serial].is_selected;
        if (!toggles) {
            editor_select_none(edited);
        }
        editor_select(edited, item->serial, is_wanted);
        of->anchor = item->serial;
    }
    of->revealed_selections = edited->selections;
}

static void go_to(builder *of, const kerf_item *item)
{
    double origin[3];
    if (of->editor->selection.count > 0) {
        camera_look_at_selection(of);
    } else if (!item->parent && kerf_entity_origin((const kerf_entity *)item, origin)) {
        camera_look_at(of, origin, 0);
    }
}

static void take_event(builder *of, ui_row_event event, uint32_t index)
{
    editor *edited = of->editor;
    const kerf_item *item = editor_item(edited, of->rows.list.items[index].serial);
    const node *kept = &edited->nodes.items[item->serial];
    if (event == UI_CLICKED || (event == UI_DRAGGED && !kept->is_selected)) {
        select_row(of, item, index);
    } else if (event == UI_DOUBLE_CLICKED) {
        go_to(of, item);
    } else if (event == UI_FOLD_CLICKED) {
        rows_unfold(&of->rows, edited, item->serial, !kept->is_unfolded);
    } else if (event == UI_DROPPED_INSIDE) {
        editor_reparent(edited, item->serial, kerf_sequence_count(&item->children));
    } else if (event != UI_DRAGGED) {
        editor_reparent(edited, item->parent->serial,
                        kerf_link_index(&item->link) + (event == UI_DROPPED_AFTER));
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
