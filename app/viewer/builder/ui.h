/* Dear ImGui, as much of it as the panels need. There is one at a time. Lengths are in the window's
 * points, from its top left. A `label` is ImGui's, so only `text` may be the user's. */
#ifndef KERF_VIEWER_UI_H
#define KERF_VIEWER_UI_H

#include <kerf/pace.h>

#include <SDL.h>

#ifdef __cplusplus
extern "C" {
#endif

/* 0xAABBGGRR */
#define UI_PLAIN 0xFFEAE6E2u
#define UI_FAINT 0xFFA0968Eu
#define UI_ALARM 0xFF7080FFu
#define UI_GOOD 0xFF90D890u

#define UI_BAR_HEIGHT 25.0f /* of the menu bar, and of a panel of one line */
#define UI_NO_ROW UINT32_MAX

/* ---- Frames ---- */

void ui_create(void);
void ui_destroy(void);

/* It sees one state of each key and button in a frame. */
void ui_feed(const SDL_Event *event);
void ui_release_all(void);
void ui_begin_frame(const int points[2], const int pixels[2], double seconds);
void ui_end_frame(void);
void ui_draw(void);

bool ui_has_mouse(void);
bool ui_is_typing(void);
/* A field is being typed in or dragged, or a button held. */
bool ui_is_busy(void);
bool ui_has_popup(void);

/* ---- Containers: end one only if it began ---- */

bool ui_panel_begin(const char *label, float x, float y, float width, float height);
void ui_panel_end(void);
bool ui_menu_bar_begin(void);
void ui_menu_bar_end(void);
bool ui_menu_begin(const char *label);
void ui_menu_end(void);
/* A list that drops from an arrow. */
bool ui_picker_begin(const char *label);
void ui_picker_end(bool closes);
bool ui_dialog_begin(const char *title);
void ui_dialog_end(bool closes);
/* Whether the section is open. It needs no end. */
bool ui_section(const char *label, bool *is_open);

/* ---- Widgets: true if they were used ---- */

void ui_text(uint32_t colour, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* A name in the margin, for the widget that follows. */
void ui_caption(const char *text);
void ui_same_line(void);
void ui_gap(void);
void ui_separator(void);
/* For the last widget. */
void ui_tip(const char *text);

bool ui_menu_item(const char *label, const char *keys, bool is_checked, bool is_enabled);
/* `share` is of what is left of the line; 0 fits the label. */
bool ui_button(const char *label, float share, bool is_lit);
bool ui_checkbox(const char *label, bool *value);
bool ui_numbers(const char *label, double *values, int count, double speed);
/* True once an edit is finished. `margin` is left free to its right. */
bool ui_text_field(const char *label, const char *hint, char *text, size_t size, float margin);
void ui_focus_next(void);
void ui_plot(const char *text, const kerf_plot *plot);

/* ---- Lists ---- */

typedef enum ui_fold { UI_LEAF, UI_FOLDED, UI_UNFOLDED } ui_fold;

typedef struct ui_row_look {
    uint32_t id, depth;
    ui_fold fold;
    const char *mark, *text, *aside; /* the first and last may be NULL */
    uint32_t mark_colour;
    bool is_selected, may_drag, may_hold;
} ui_row_look;

typedef enum ui_row_event {
    UI_NOTHING,
    UI_CLICKED,
    UI_DOUBLE_CLICKED,
    UI_FOLD_CLICKED,
    UI_DRAGGED,
    UI_DROPPED_BEFORE,
    UI_DROPPED_INSIDE,
    UI_DROPPED_AFTER
} ui_row_event;

/* Lays out only the rows in sight, each by a call that makes one ui_row, and returns how many. With
 * a `most_rows` of 0 it fills the panel. It scrolls to `shown_row`, unless that is UI_NO_ROW. */
typedef void ui_row_maker(void *user, uint32_t index);
uint32_t ui_list(const char *label, uint32_t count, uint32_t most_rows, uint32_t shown_row,
                 ui_row_maker *make, void *user);
ui_row_event ui_row(const ui_row_look *look);

/* ---- ui_grids.cpp: tables of fields, and tiles ---- */

#define UI_SMALL_BUTTON_ROOM 22.0f
enum { UI_TILE_SIZE = 64 };

/* Widgets in different scopes are different, even if their labels are the same. */
void ui_scope_begin(uint32_t id);
void ui_scope_end(void);

/* As ui_list, for rows of fields. */
uint32_t ui_table(const char *label, uint32_t count, uint32_t most_rows, ui_row_maker *make,
                  void *user);
/* A negative `width` is what to leave free. The first is true as it loses the focus, and the
 * second cannot be edited. */
bool ui_text_cell(const char *label, const char *hint, char *text, size_t size, float width);
void ui_fixed_cell(const char *label, char *text, float width);
bool ui_number_cells(const char *caption, double *values, int count, double speed, float margin);
/* On the same line as the last widget. */
bool ui_small_button(const char *label, uint32_t id, const char *tip);

typedef struct ui_tile_look {
    uint32_t id;
    const char *text;
    uint32_t colour;               /* if it has no image */
    uint32_t image;                /* OpenGL's name for a texture, or 0 */
    float low[2], high[2], aspect; /* the part of that to show, and its width over its height */
    bool is_selected;
} ui_tile_look;

/* Fills the panel. It lays out only the tiles in sight, each by a call that makes one ui_tile, and
 * returns how many. */
uint32_t ui_tiles(const char *label, uint32_t count, ui_row_maker *make, void *user);
bool ui_tile(const ui_tile_look *look);

/* ---- Under the panels ---- */

void ui_stroke(const float (*points)[2], int count, uint32_t colour, float width);
void ui_fill(const float (*points)[2], int count, uint32_t colour);
void ui_dot(const float at[2], float radius, uint32_t colour, bool is_square);
void ui_tag(const float at[2], const char *text);

#ifdef __cplusplus
}
#endif

#endif
