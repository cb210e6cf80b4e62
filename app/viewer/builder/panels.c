/* The layout, and the small panels. One that is hidden or folded is never called. */
#include "builder/state.h"

#define LEFT_WIDTH 236.0f
#define RIGHT_WIDTH 300.0f
#define PALETTE_HEIGHT 128.0f

enum { MOST_WARNING_ROWS = 8 };

static void menu_bar(builder *of)
{
    static const char *const tools[][2] = {
        {"Move##tool", "1: drag an arrow, or the selection itself"},
        {"Turn##tool", "2: drag a ring"},
        {"Resize##tool", "3: drag a square"},
        {"Face##tool", "4: drag a face of one brush"}};
    KERF_ZONE_AS(KERF_UI, "ui.menus");
    if (ui_menu_bar_begin()) {
        actions_menus(of);
        ui_menu_bar_end();
    }
    if (!ui_panel_begin("tools", 0, UI_BAR_HEIGHT, (float)of->points[0], UI_BAR_HEIGHT)) {
        return;
    }
    for (drag_kind each = 0; each < KERF_COUNT_OF(tools); each++) {
        of->tool = ui_button(tools[each][0], 0, of->tool == each) ? each : of->tool;
        ui_tip(tools[each][1]);
        ui_same_line();
    }
    ui_gap();
    ui_checkbox("Snap", &of->snaps);
    ui_same_line();
    ui_text(UI_FAINT, "to %g, or 15 degrees", of->grid);
    ui_tip("[ and ] change the grid");
    ui_panel_end();
}

static void status_bar(const builder *of)
{
    KERF_ZONE_AS(KERF_UI, "ui.status");
    const editor *edited = of->editor;
    if (!ui_panel_begin("status", 0, (float)of->points[1] - UI_BAR_HEIGHT, (float)of->points[0],
                        UI_BAR_HEIGHT)) {
        return;
    }
    ui_text(edited->has_refused ? UI_ALARM : UI_PLAIN, "%s", edited->notice);
    ui_tip(edited->notice);
    if (*edited->journal_trouble) {
        ui_gap();
        ui_text(UI_ALARM, "%s", edited->journal_trouble);
        ui_tip(edited->journal_trouble);
    }
    ui_panel_end();
}

static void warning_row(void *user, uint32_t index)
{
    builder *of = user;
    editor *edited = of->editor;
    const kerf_level_warning *found = &edited->warnings.items[index];
    char labels[2][LABEL_SIZE], text[2 * LABEL_SIZE + 8];
    bool is_selected = true, is_one = found->brushes[0].serial == found->brushes[1].serial;
    for (int i = 0; i < 2; i++) {
        const level_item brush = editor_item(edited, found->brushes[i].serial);
        is_selected &= brush.serial && edited->states.items[brush.serial].is_selected;
        snprintf(labels[i], LABEL_SIZE, "%s",
                 brush.serial ? item_label(edited, &brush, text) : "(gone)");
    }
    snprintf(text, sizeof text, "%s%s%s", labels[0], is_one ? "" : " and ",
             is_one ? "" : labels[1]);
    if (ui_row(&(ui_row_look){index, .text = text, .is_selected = is_selected}) == UI_CLICKED) {
        editor_select_none(edited);
        editor_select(edited, found->brushes[0].serial, true);
        editor_select(edited, found->brushes[1].serial, true);
        camera_look_at(of, found->position, 0);
    }
}

static void warnings_panel(builder *of)
{
    KERF_ZONE_AS(KERF_UI, "ui.warnings");
    bool is_fresh = editor_check(of->editor);
    uint32_t count = of->editor->warnings.count;
    if (count == 0) {
        ui_text(is_fresh ? UI_GOOD : UI_FAINT, is_fresh ? "None" : "Checking...");
        return;
    }
    ui_text(is_fresh ? UI_ALARM : UI_FAINT, "%u thin sheet%s", count, count == 1 ? "" : "s");
    ui_tip(
        "Solid thinner than two grid steps: most often a cut that was meant to be flush. Click one "
        "to go to its brushes.");
    of->counts[BUILDER_ROWS] +=
        ui_list("warnings", count, MOST_WARNING_ROWS, UI_NO_ROW, warning_row, of);
}

static void governor_panel(builder *of)
{
    KERF_ZONE_AS(KERF_UI, "ui.governor");
    const kerf_decision decision = kerf_governor_decision(of->played->governor);
    const target *picture = &of->played->renderer.picture;
    ui_caption("Quality");
    ui_text(UI_PLAIN, "%s, at %g FPS", decision.tier_name, decision.target_fps);
    ui_caption("Because");
    ui_text(UI_PLAIN, "%s", decision.reason);
    ui_caption("Picture");
    ui_text(UI_PLAIN, "%d x %d", picture->width, picture->height);
}

static void right_column(builder *of)
{
    static const struct {
        const char *label;
        void (*show)(builder *of);
    } sections[SECTIONS] = {{"Inspector", inspector_panel},
                            {"Warnings", warnings_panel},
                            {"Governor", governor_panel},
                            {"Telemetry", telemetry_panel}};
    for (section each = 0; each < SECTIONS; each++) {
        if (ui_section(sections[each].label, &of->is_open[each])) {
            sections[each].show(of);
        }
    }
}

void panels_work(builder *of)
{
    float top = 2 * UI_BAR_HEIGHT, height = (float)of->points[1] - 3 * UI_BAR_HEIGHT;
    menu_bar(of);
    if (of->shows_panels && ui_panel_begin("palette", 0, top, LEFT_WIDTH, PALETTE_HEIGHT)) {
        palette_panel(of);
        ui_panel_end();
    }
    if (of->shows_panels && of->shows_hierarchy &&
        ui_panel_begin("hierarchy", 0, top + PALETTE_HEIGHT, LEFT_WIDTH, height - PALETTE_HEIGHT)) {
        hierarchy_panel(of);
        ui_panel_end();
    }
    if (of->shows_panels &&
        ui_panel_begin("details", (float)of->points[0] - RIGHT_WIDTH, top, RIGHT_WIDTH, height)) {
        right_column(of);
        ui_panel_end();
    }
    if (!ui_is_busy()) {
        inspector_finish(of);
    }
    status_bar(of);
}
