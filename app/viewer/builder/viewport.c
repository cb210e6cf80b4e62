/* What the left button does in the world: picking and dragging. And where new brushes go. */
#include "builder/state.h"

#include "base/vector.h"

#include <string.h>

/* In points on the screen. */
#define OUTLINE_GRASP 5.0f
#define CLICK_SLOP 4.0f

#define SNAP_DEGREES 15.0
#define SPAWN_METRES 2.0
#define FARTHEST_SPAWN_METRES 60.0

static double snapped(const builder *of, double value, double unit)
{
    /* Even with no grid, a number that a person could have typed. */
    unit = of->snaps ? unit : 0.001;
    return tidy(round(value / unit) * unit);
}

static kerf_frustum cutter_view(const builder *of)
{
    kerf_camera camera = session_camera(of->played, 0);
    camera.farthest = OUTLINE_METRES * of->played->stage.metre;
    return kerf_frustum_of(&camera);
}

/* ---- Picking ---- */

static bool is_sky(void *on, uint32_t material)
{
    return stage_is_sky(on, material);
}

static pick pick_surface(builder *of, const double direction[3], double reach)
{
    of->counts[BUILDER_KERNEL_CASTS]++;
    return editor_pick(of->editor, of->view.eye, direction, reach, is_sky, &of->played->stage);
}

typedef struct search {
    builder *of;
    double along[3];
    pick best;
    double surface; /* how far the solid is */
    float least;
    uint32_t serial;
} search;

static void take_if_nearer(search *job, double distance)
{
    job->best.serial = job->serial;
    job->best.distance = distance;
    for (int k = 0; k < 3; k++) {
        job->best.point[k] = job->of->view.eye[k] + job->along[k] * distance;
    }
}

static void try_edge(void *user, const double from[3], const double to[3])
{
    search *job = user;
    float ends[2][2];
    double edge[3], sight[3];
    if (!camera_project(job->of, from, ends[0]) || !camera_project(job->of, to, ends[1])) {
        return;
    }
    float gap = distance_to_stroke(job->of->now.mouse, ends[0], ends[1]);
    subtract3(edge, to, from);
    subtract3(sight, from, job->of->view.eye);
    double lean = dot3(edge, job->along), square = dot3(edge, edge) - lean * lean;
    double share = (lean * dot3(sight, job->along) - dot3(sight, edge)) / fmax(square, 1e-18);
    double distance = dot3(sight, job->along) + lean * fmin(fmax(share, 0), 1);
    if (gap < job->least && distance < 1.03 * job->surface) {
        job->least = gap;
        take_if_nearer(job, distance);
    }
}

static void try_outline(void *user, uint32_t serial, const form *shape)
{
    ((search *)user)->serial = serial;
    form_visit_edges(shape, try_edge, user);
}

/* A click through a doorway means the door, and not what shows beyond. */
static void try_opening(void *user, uint32_t serial, const form *shape)
{
    search *job = user;
    uint32_t side;
    double entry = form_entry(shape, job->of->view.eye, job->along, &side);
    float size = glm_vec3_distance((float *)shape->bounds.low, (float *)shape->bounds.high);
    job->serial = serial;
    if (entry < job->best.distance && entry + size < job->surface) {
        take_if_nearer(job, entry);
    }
}

static pick pick_at_mouse(builder *of)
{
    search job = {of, .least = OUTLINE_GRASP};
    const kerf_frustum near = cutter_view(of);
    camera_ray(of, of->now.mouse, job.along);
    job.best = pick_surface(of, job.along, of->view.farthest);
    job.surface = job.best.distance;
    if (of->shows_cutters) {
        editor_visit_cutters(of->editor, &near, try_opening, &job);
        editor_visit_cutters(of->editor, &near, try_outline, &job);
    }
    return job.best;
}

static bool is_in_selection(const editor *edited, uint32_t serial)
{
    const kerf_item *item = editor_item(edited, serial);
    while (item && !edited->nodes.items[item->serial].is_selected) {
        item = item->parent;
    }
    return item != NULL;
}

static void click(builder *of, uint32_t brush)
{
    editor *edited = of->editor;
    uint32_t serial = editor_resolve_click(edited, brush);
    bool adds = of->now.modifiers & (KMOD_CTRL | KMOD_SHIFT);
    /* With a key held, a second click takes out what the first put in. */
    for (const kerf_item *item = editor_item(edited, brush); adds && item; item = item->parent) {
        serial = edited->nodes.items[item->serial].is_selected ? item->serial : serial;
    }
    bool is_wanted = !adds || !edited->nodes.items[serial].is_selected;
    if (!adds) {
        editor_select_none(edited);
    }
    editor_select(edited, serial, is_wanted);
}

/* ---- Dragging ---- */

/* Where the mouse is on the handle's line or plane. False: that runs too nearly to the camera. */
static bool track(const builder *of, const float mouse[2], double at[3])
{
    const handle *by = &of->drag.by;
    double along[3], sight[3];
    camera_ray(of, mouse, along);
    subtract3(sight, by->origin, of->view.eye);
    double lean = dot3(along, by->direction), height = dot3(sight, by->direction);
    if (of->drag.is_free) {
        for (int k = 0; k < 3; k++) {
            at[k] = of->view.eye[k] + along[k] * height / lean;
        }
        return fabs(lean) > 0.02 && height / lean > 0;
    }
    at[0] = (lean * dot3(sight, along) - height) / (1 - lean * lean);
    at[1] = at[2] = 0;
    return 1 - lean * lean > 1e-3 && dot3(sight, along) + lean * at[0] > 0;
}

static double angle_of_mouse(const builder *of)
{
    float centre[2];
    camera_project(of, of->drag.by.origin, centre);
    return atan2f(centre[1] - of->now.mouse[1], of->now.mouse[0] - centre[0]) / KERF_DEGREE;
}

static void take_hold(builder *of, handle by, bool is_free)
{
    drag *made = &of->drag;
    made->by = by;
    made->is_free = is_free;
    made->is_pending = false;
    made->angle = 0;
    made->last_angle = angle_of_mouse(of);
    if (track(of, made->start, made->from) || of->tool == GRIP_TURN) {
        inspector_finish(of);
        grip_begin(&made->grip, of->editor, of->tool, by.part);
    }
    if (of->tool == GRIP_FACE) {
        of->inspection.side = (int)by.part;
        of->inspection.revision--; /* so that its fields are filled again */
    }
}

/* Over the ground, unless that is seen edge on. */
static handle plane_to_drag_in(const builder *of)
{
    handle plane = {0};
    double sight[3];
    memcpy(plane.origin, of->drag.under.point, sizeof plane.origin);
    subtract3(sight, plane.origin, of->view.eye);
    plane.part = fabs(sight[2]) > 0.15 * length3(sight) ? 2 : fabs(sight[1]) > fabs(sight[0]);
    plane.direction[plane.part] = 1;
    return plane;
}

static void follow_mouse(builder *of)
{
    drag *held = &of->drag;
    double at[3], amount[3] = {0};
    if (held->grip.kind == GRIP_TURN) {
        double angle = angle_of_mouse(of);
        bool faces_camera = of->view.eye[held->by.part] > held->by.origin[held->by.part];
        held->angle += remainder(angle - held->last_angle, 360) * (faces_camera ? 1 : -1);
        held->last_angle = angle;
        amount[0] = snapped(of, held->angle, SNAP_DEGREES);
    } else if (!track(of, of->now.mouse, at)) {
        return;
    } else if (held->is_free) {
        for (int k = 0; k < 3; k++) {
            amount[k] = snapped(of, at[k] - held->from[k], of->grid);
        }
    } else {
        amount[held->grip.kind == GRIP_MOVE ? held->by.part : 0] =
            snapped(of, at[0] - held->from[0], of->grid);
    }
    grip_drag(&held->grip, amount);
}

static void press(builder *of)
{
    handle found = {0};
    memcpy(of->drag.start, of->now.mouse, sizeof of->drag.start);
    if (!(of->now.modifiers & (KMOD_CTRL | KMOD_SHIFT)) && gizmo_find(of, &found)) {
        take_hold(of, found, false);
    } else {
        of->drag.under = pick_at_mouse(of);
        of->drag.is_pending = true;
    }
}

void viewport_work(builder *of)
{
    KERF_ZONE_AS(KERF_UI, "ui.viewport");
    const gesture *now = &of->now;
    drag *held = &of->drag;
    if (now->pressed & SDL_BUTTON_LMASK && !ui_has_mouse()) {
        gizmo_place(of);
        press(of);
    }
    if (held->is_pending && distance_to_stroke(now->mouse, held->start, held->start) > CLICK_SLOP) {
        held->is_pending = false; /* a missed handle must not lose the selection */
        if (of->tool == GRIP_MOVE && is_in_selection(of->editor, held->under.serial)) {
            take_hold(of, plane_to_drag_in(of), true);
        }
    }
    if (held->grip.of) {
        follow_mouse(of);
    }
    if (!(now->held & SDL_BUTTON_LMASK)) {
        if (held->grip.of) {
            grip_end(&held->grip, true);
        } else if (held->is_pending) {
            click(of, held->under.serial);
        }
        held->is_pending = false;
    }
}

bool viewport_let_go(builder *of)
{
    bool is_held = of->drag.grip.of;
    if (is_held) {
        grip_end(&of->drag.grip, false);
    }
    of->drag.is_pending = false;
    return is_held;
}

/* ---- Without the mouse ---- */

void viewport_nudge(builder *of, int right, int ahead, int up)
{
    const double *across = of->view.right;
    int axis = fabs(across[1]) > fabs(across[0]);
    double amount[3] = {0, 0, up * of->grid}, sign = across[axis] > 0 ? of->grid : -of->grid;
    grip held;
    amount[axis] = right * sign;
    amount[1 - axis] = ahead * (axis == 0 ? sign : -sign);
    if (grip_begin(&held, of->editor, GRIP_MOVE, 0)) {
        grip_drag(&held, amount);
        grip_end(&held, true);
    }
}

/* In the middle of the view: on the surface there, or the ground, or else in the air. */
static pick place_to_spawn(builder *of)
{
    const kerf_frustum *view = &of->view;
    double reach = FARTHEST_SPAWN_METRES * of->played->stage.metre;
    double to_ground = -view->eye[2] / view->forward[2];
    pick at = pick_surface(of, view->forward, reach);
    if (at.serial == 0) {
        bool is_on_ground = to_ground > 0 && to_ground < reach;
        for (int k = 0; k < 3; k++) {
            at.point[k] = view->eye[k] + view->forward[k] * (is_on_ground ? to_ground : reach / 6);
            at.normal[k] = k == 2 && is_on_ground;
        }
    }
    return at;
}

void viewport_spawn(builder *of, kerf_shape shape, kerf_op op)
{
    double size = SPAWN_METRES * of->played->stage.metre / (op == KERF_ADD ? 1 : 2);
    const pick at = place_to_spawn(of);
    kerf_brush_desc desc = {op, .shape = shape};
    for (int k = 0; k < 3; k++) {
        /* It rests flush on a square face. A cutter sinks halfway in. */
        bool is_flush = fabs(at.normal[k]) > 0.999 && op == KERF_ADD;
        double grid = of->played->level->document.grid;
        double position = at.point[k] + (op == KERF_ADD ? at.normal[k] * size / 2 : 0);
        desc.transform.position[k] =
            is_flush ? tidy(round(position * grid) / grid) : snapped(of, position, of->grid);
        desc.size[k] = shape <= KERF_WEDGE ? size : 0;
    }
    desc.radius = shape > KERF_WEDGE ? size / 2 : 0;
    desc.height = shape == KERF_CYLINDER || shape == KERF_CONE ? size : 0;
    editor_spawn(of->editor, &desc, of->material);
}

/* ---- Showing ---- */

static void outline_selected(void *lines, uint32_t serial, const form *shape)
{
    (void)serial;
    outlines_add_form(lines, shape, SELECTION_COLOUR, LINE_SELECTED);
}

static void outline_cutter(void *user, uint32_t serial, const form *shape)
{
    builder *of = user;
    bool subtracts = of->editor->nodes.items[serial].cuts == KERF_SUBTRACT;
    if (!is_in_selection(of->editor, serial)) {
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
    for (uint32_t i = 0; i < edited->selection.count && of->outlines.count < MOST_LINES; i++) {
        editor_visit_forms(edited, editor_item(edited, edited->selection.items[i]),
                           outline_selected, &of->outlines);
    }
    if (of->shows_cutters) {
        const kerf_frustum near = cutter_view(of);
        editor_visit_cutters(edited, &near, outline_cutter, of);
    }
}

static void show_amount(const builder *of)
{
    const grip *held = &of->drag.grip;
    const cage *box = &of->gizmo.cage;
    const double *amount = held->amount;
    uint32_t axis = held->part / 2 % 3;
    char text[96];
    if (held->kind == GRIP_MOVE) {
        snprintf(text, sizeof text, "%+g %+g %+g", amount[0], amount[1], amount[2]);
    } else if (held->kind == GRIP_RESIZE) {
        snprintf(text, sizeof text, "%g (%+g)",
                 (box->high[axis] - box->low[axis]) * length3(box->frame.axes[axis]), amount[0]);
    } else {
        snprintf(text, sizeof text, "%+g%s", amount[0], held->kind == GRIP_TURN ? " degrees" : "");
    }
    ui_tag(of->now.mouse, text);
}

void viewport_draw(builder *of)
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
