/* The layout, and the small panels. One that is hidden or folded is never called. */
#include "builder/state.h"

#define LEFT_WIDTH 236.0f
#define RIGHT_WIDTH 300.0f
#define PALETTE_HEIGHT 128.0f
#define BROWSER_SHARE 0.3f /* of the height between the bars */

enum { MAX_WARNING_ROWS = 8 };

static void menu_bar(builder *self)
{
    KERF_ZONE_AS(KERF_UI, "ui.menus");
    if (ui_menu_bar_begin()) {
        actions_menus(self);
        ui_menu_bar_end();
    }
    if (!ui_panel_begin("tools", 0, UI_BAR_HEIGHT, (float)self->points[0], UI_BAR_HEIGHT)) {
        return;
    }
    actions_toolbar(self);
    ui_gap();
    ui_checkbox("Snap", &self->snaps);
    ui_same_line();
    ui_text(UI_FAINT, "to %g, or 15 degrees", self->grid);
    ui_tip("[ and ] change the grid");
    ui_panel_end();
}

static void status_bar(const builder *self)
{
    KERF_ZONE_AS(KERF_UI, "ui.status");
    const editor *ed = self->editor;
    if (!ui_panel_begin("status", 0, (float)self->points[1] - UI_BAR_HEIGHT, (float)self->points[0],
                        UI_BAR_HEIGHT)) {
        return;
    }
    ui_text(ed->has_refused ? UI_ALARM : UI_PLAIN, "%s", ed->notice);
    ui_tip(ed->notice);
    if (*ed->journal_trouble) {
        ui_gap();
        ui_text(UI_ALARM, "%s", ed->journal_trouble);
        ui_tip(ed->journal_trouble);
    }
    ui_panel_end();
}

static void warning_row(void *user, uint32_t index)
{
    builder *self = user;
    editor *ed = self->editor;
    const kerf_level_warning *found = &ed->warnings.items[index];
    char labels[2][LABEL_SIZE], text[2 * LABEL_SIZE + 8];
    bool is_selected = true, is_one = found->brushes[0].serial == found->brushes[1].serial;
    for (int i = 0; i < 2; i++) {
        const level_item brush = editor_item(ed, found->brushes[i].serial);
        is_selected &= brush.serial && ed->states.items[brush.serial].is_selected;
        snprintf(labels[i], LABEL_SIZE, "%s",
                 brush.serial ? item_label(ed, &brush, text) : "(gone)");
    }
    snprintf(text, sizeof text, "%s%s%s", labels[0], is_one ? "" : " and ",
             is_one ? "" : labels[1]);
    if (ui_row(&(ui_row_look){index, .text = text, .is_selected = is_selected}) == UI_CLICKED) {
        editor_select_none(ed);
        editor_select(ed, found->brushes[0].serial, true);
        editor_select(ed, found->brushes[1].serial, true);
        camera_look_at(self, found->position, 0);
    }
}

static void warnings_panel(builder *self)
{
    KERF_ZONE_AS(KERF_UI, "ui.warnings");
    bool is_fresh = editor_check(self->editor);
    uint32_t count = self->editor->warnings.count;
    if (count == 0) {
        ui_text(is_fresh ? UI_GOOD : UI_FAINT, is_fresh ? "None" : "Checking...");
        return;
    }
    ui_text(is_fresh ? UI_ALARM : UI_FAINT, "%u thin sheet%s", count, count == 1 ? "" : "s");
    ui_tip(
        "Solid thinner than two grid steps: most often a cut that was meant to be flush. Click one "
        "to go to its brushes.");
    self->counts[BUILDER_ROWS] +=
        ui_list("warnings", count, MAX_WARNING_ROWS, UI_NO_ROW, warning_row, self);
}

static void governor_panel(builder *self)
{
    KERF_ZONE_AS(KERF_UI, "ui.governor");
    const kerf_decision decision = kerf_governor_decision(self->session->governor);
    const target *picture = &self->session->renderer.picture;
    ui_caption("Quality");
    ui_text(UI_PLAIN, "%s, at %g FPS", decision.tier_name, decision.target_fps);
    ui_caption("Because");
    ui_text(UI_PLAIN, "%s", decision.reason);
    ui_caption("Picture");
    ui_text(UI_PLAIN, "%d x %d", picture->width, picture->height);
}

static void right_column(builder *self)
{
    static const struct {
        const char *label;
        void (*show)(builder *self);
    } sections[SECTIONS] = {{"Inspector", inspector_panel},
                            {"Warnings", warnings_panel},
                            {"Governor", governor_panel},
                            {"Telemetry", telemetry_panel}};
    for (section each = 0; each < SECTIONS; each++) {
        if (ui_section(sections[each].label, &self->is_open[each])) {
            sections[each].show(self);
        }
    }
}

/* Along the bottom of the view, between the side panels. */
static void bottom_row(builder *self, float top, float height)
{
    float left = self->shows_panels ? LEFT_WIDTH : 0, right = self->shows_panels ? RIGHT_WIDTH : 0;
    float own = roundf(BROWSER_SHARE * height);
    if (ui_panel_begin("browser", left, top + height - own, (float)self->points[0] - left - right,
                       own)) {
        browser_panel(self);
        ui_panel_end();
    }
}

void panels_update(builder *self)
{
    float top = 2 * UI_BAR_HEIGHT, height = (float)self->points[1] - 3 * UI_BAR_HEIGHT;
    menu_bar(self);
    if (self->shows_panels && ui_panel_begin("palette", 0, top, LEFT_WIDTH, PALETTE_HEIGHT)) {
        palette_panel(self);
        ui_panel_end();
    }
    if (self->shows_panels && self->shows_hierarchy &&
        ui_panel_begin("hierarchy", 0, top + PALETTE_HEIGHT, LEFT_WIDTH, height - PALETTE_HEIGHT)) {
        hierarchy_panel(self);
        ui_panel_end();
    }
    if (self->shows_panels &&
        ui_panel_begin("details", (float)self->points[0] - RIGHT_WIDTH, top, RIGHT_WIDTH, height)) {
        right_column(self);
        ui_panel_end();
    }
    if (self->shows_browser) {
        bottom_row(self, top, height);
    } else {
        browser_forget(self);
    }
    if (!ui_is_busy()) {
        inspector_finish(self);
    }
    status_bar(self);
}
