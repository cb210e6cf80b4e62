/* What Builder's parts share. */
#ifndef KERF_VIEWER_BUILDER_STATE_H
#define KERF_VIEWER_BUILDER_STATE_H

#include "builder/counters.h"
#include "builder/outlines.h"
#include "builder/thumbnails.h"
#include "builder/ui.h"
#include "editor/alignment.h"
#include "editor/drag.h"
#include "editor/entities.h"
#include "editor/markers.h"
#include "editor/rows.h"
#include "editor/shape_form.h"
#include "session/session.h"

enum { MAX_QUEUED_EVENTS = 1024, MAX_HANDLES = 160, KEY_FIELD_SIZE = 4096 };

#define SNAP_DEGREES 15.0

#define SUBTRACT_COLOUR 0xFF5A6EFFu
#define INTERSECT_COLOUR 0xFFFFB45Au
#define SELECTION_COLOUR 0xFF3CE1FFu

typedef enum builder_tool {
    MOVE_TOOL = DRAG_MOVE,
    TURN_TOOL = DRAG_TURN,
    RESIZE_TOOL = DRAG_RESIZE,
    FACE_TOOL = DRAG_FACE,
    TEXTURE_TOOL, /* which drags nothing */
    BUILDER_TOOLS
} builder_tool;

/* What the user did for this frame. Buttons are SDL's masks. */
typedef struct frame_input {
    float mouse[2], moved[2], wheel;
    uint32_t held, pressed, released;
    uint16_t modifiers;
    SDL_Keysym key; /* that went down, if any */
    bool is_repeat;
} frame_input;

typedef struct event_queue {
    SDL_Event events[MAX_QUEUED_EVENTS];
    uint32_t first, count;
    uint64_t span;  /* from the oldest that is not yet on the screen; 0 if there is none */
    bool had_popup; /* as the last frame began */
} event_queue;

typedef struct handle {
    uint32_t part;
    double origin[3], direction[3];
    float at[2]; /* where to take hold of it */
} handle;

typedef struct gizmo {
    oriented_box box;
    bool has_box;
    uint64_t revision, selections; /* that the box is of */
    handle handles[MAX_HANDLES];
    uint32_t count;
    float centre[2];
    double reach; /* of an arrow or a ring, in the world */
} gizmo;

typedef struct mouse_drag {
    drag drag;
    handle by;
    bool is_free;    /* in the plane that `by` gives, and not along its line */
    bool is_pending; /* the button is down on no handle, and has not yet moved far */
    pick under;      /* the button */
    float start[2];
    double from[3], angle, last_angle;
} mouse_drag;

typedef enum section { INSPECTOR, WARNINGS, GOVERNOR, TELEMETRY, SECTIONS } section;

typedef enum dialog {
    NO_DIALOG,
    RECOVER_DIALOG,
    CLOSE_DIALOG,
    SAVE_DIALOG,
    EXPORT_DIALOG,
    OVERWRITE_DIALOG,
    KEYS_DIALOG,
    MODEL_DIALOG,
    POINT_ENTITY_DIALOG,
    BRUSH_ENTITY_DIALOG
} dialog;

typedef struct inspection {
    uint64_t revision, selections; /* that the fields were filled for */
    struct {
        char id[KERF_MAX_NAME_BYTES + 1], material[KERF_MAX_NAME_BYTES + 1];
    } typed, filled;
    int side;          /* that the face or texture tool last chose, or KERF_ALL_SIDES */
    bool shows_world;  /* its row was clicked, and nothing has been selected since */
    alignment texture; /* of that side */
    shape_form shape;
    uint64_t shape_revision; /* one more than the editor's when the form was read, or 0 */
    bool is_shape_folded[STOCK_SHAPES];
} inspection;

/* What has been typed in an entity's keys, and is not yet a step. */
typedef struct key_typing {
    uint32_t root;  /* whose keys are shown, or 0 */
    uint32_t field; /* that `text` is of: twice its row, plus 1 for a value */
    bool has_text;
    char text[KEY_FIELD_SIZE], new_name[KEY_FIELD_SIZE], new_value[KEY_FIELD_SIZE];
} key_typing;

typedef struct browser {
    material_list list;
    thumbnails thumbnails;
    char filter[FILTER_SIZE];
    bool shows_own; /* only the level's materials */
} browser;

typedef struct builder {
    session *session;
    editor *editor;
    event_queue event_queue;
    frame_input now;
    uint64_t last_frame_ns, shown_revision, shown_entity_revision, counts[BUILDER_COUNTERS];
    uint32_t settling_frames; /* for the panels to settle */
    bool has_edit;            /* in this frame */

    int points[2]; /* of the window */
    kerf_frustum view;
    target canvas;
    outlines outlines;
    markers markers;
    gizmo gizmo;
    mouse_drag mouse_drag;
    double grid;
    builder_tool tool;
    bool snaps;
    char
        material[KERF_MAX_NAME_BYTES + 1]; /* the current one: for new brushes, and to paint with */

    bool shows_panels, shows_hierarchy, shows_cutters, shows_grid, shows_markers, shows_browser;
    bool is_open[SECTIONS];
    rows rows;
    char filter[FILTER_SIZE];
    uint32_t anchor; /* the row's serial that a range is selected from */
    uint64_t revealed_selections;
    inspection inspection;
    key_typing key_typing;
    browser browser;
    struct telemetry *telemetry;

    dialog dialog;
    uint32_t dialog_frames;
    char dialog_path[KERF_PATH_SIZE], dialog_class[KERF_MAX_NAME_BYTES + 1], title[256];
    bool exports, closes_once_saved, discards;
} builder;

/* ---- event_queue.c ---- */

void event_queue_add(builder *self, const SDL_Event *event);
/* Forgets what is waiting and what is held, since View has had the releases. */
void event_queue_clear(builder *self);
/* Takes as many events as one frame can tell apart. */
void event_queue_take(builder *self);

/* ---- camera.c ---- */

void camera_steer(builder *self);
/* Keeps the direction, and stands where a ball around `centre` fills the view. */
void camera_look_at(builder *self, const double centre[3], double radius);
void camera_look_at_selection(builder *self);
void camera_ray(const builder *self, const float at[2], double direction[3]);
/* False: it is behind the camera. */
bool camera_project(const builder *self, const double point[3], float at[2]);
/* How long a point on the screen is there, in the world. */
double camera_scale(const builder *self, const double point[3]);

/* As far as cutters are outlined. */
kerf_frustum camera_cutter_view(const builder *self);

/* ---- picking.c ---- */

pick pick_surface(builder *self, const double direction[3], double reach);
/* Markers count too, and so do a cutter's outline and its opening. */
pick pick_at_mouse(builder *self);
void pick_select(builder *self, uint32_t brush);

/* ---- gizmo.c ---- */

/* Brings the box up to date, and leaves the handles. */
void gizmo_refresh_box(builder *self);
/* Puts the tool's handles on the selection. */
void gizmo_place(builder *self);
/* False: the mouse is on none. */
bool gizmo_find(builder *self, handle *found);
/* `lit` may be NULL. */
void gizmo_draw(builder *self, const handle *lit);
/* From a point on the screen to a line between two. */
float distance_to_stroke(const float at[2], const float from[2], const float to[2]);

/* ---- viewport.c ---- */

void viewport_update(builder *self);
/* Takes back a drag. False: there is none. */
bool viewport_cancel_drag(builder *self);
void viewport_nudge(builder *self, int right, int ahead, int up);
/* To a whole number of `unit`, if snapping is on. */
double snapped(const builder *self, double value, double unit);

/* ---- texture_tool.c ---- */

void texture_tool_click(builder *self);
/* Outlines the face that the inspector shows. */
void texture_tool_draw(builder *self);
/* In the inspector, for that side of the one selected brush. */
void texture_fields(builder *self, uint32_t brush, uint32_t side);

/* ---- overlay.c ---- */

void overlay_draw(builder *self);

/* ---- actions.c ---- */

void actions_take_key(builder *self);
void actions_menus(builder *self);
void actions_toolbar(builder *self);
void actions_list_keys(void);

/* ---- dialogs.c ---- */

void dialog_open(builder *self, dialog which);
/* Its field cannot take text yet, so input must wait. */
bool dialog_is_opening(const builder *self);
void dialog_update(builder *self);
void dialog_save(builder *self);
/* Ends the session, or first asks about unsaved work. */
void dialog_close(builder *self);

/* ---- The panels ---- */

void panels_update(builder *self);
void palette_panel(builder *self);
/* Each places something in the middle of the view. */
void palette_place_model(builder *self, const char *path);
void palette_place_shape(builder *self, stock_shape shape);
void palette_place_stock_entity(builder *self, stock_entity kind);
void palette_place_entity(builder *self, const char *class_name);
void hierarchy_panel(builder *self);
void browser_panel(builder *self);
/* So that it searches again when it is next shown. */
void browser_forget(builder *self);
void telemetry_panel(builder *owner);
void telemetry_destroy(struct telemetry *self);

/* ---- inspector.c, and its parts ---- */

void inspector_panel(builder *self);
/* Makes a step of whatever is in the fields. */
void inspector_finish(builder *self);
/* Shows a side of the one selected brush; the static world's keys, with nothing selected. */
void inspector_show_side(builder *self, uint32_t side);
void inspector_show_world(builder *self);
/* The side that it shows, or KERF_ALL_SIDES. */
int inspector_side(const builder *self);
/* Paints that side, or else the selection, and makes the material the current one. */
void inspector_paint(builder *self, const char *material);

/* A caption and its numbers. True: one has changed. */
bool number_field(const char *name, double *values, int count, double speed);
/* All that numbers do, until they are let go of, is one step. The second opens it if need be. */
bool number_step_is_open(const builder *self);
void number_step_begin(builder *self);
/* Tells the user how a change within it went. */
void number_step_report(builder *self, bool ok);

void key_fields(builder *self, uint32_t root);
void key_fields_finish(builder *self);
/* Those of a shape that is given by lists of numbers. Any other has none. */
void shape_fields(builder *self, const level_item *only);

/* ---- scenarios.c ---- */

/* Works the mouse, in the scenarios that are Builder's. */
void scenario_post_events(builder *self);

#endif
