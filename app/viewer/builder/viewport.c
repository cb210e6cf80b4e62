/* What the left button does in the world, and the keys that stand in for it. */
#include "builder/state.h"

#include "base/vector.h"

#include <string.h>

#define CLICK_SLOP 4.0f /* in points on the screen */

double snapped(const builder *self, double value, double unit)
{
    /* Even with no grid, a number that a person could have typed. */
    unit = self->snaps ? unit : 0.001;
    return round_off(round(value / unit) * unit);
}

/* Where the mouse is on the handle's line or plane. False: that runs too nearly to the camera. */
static bool track(const builder *self, const float mouse[2], double at[3])
{
    const handle *by = &self->mouse_drag.by;
    double along[3], sight[3];
    camera_ray(self, mouse, along);
    subtract3(sight, by->origin, self->view.eye);
    double lean = dot3(along, by->direction), height = dot3(sight, by->direction);
    if (self->mouse_drag.is_free) {
        for (int k = 0; k < 3; k++) {
            at[k] = self->view.eye[k] + along[k] * height / lean;
        }
        return fabs(lean) > 0.02 && height / lean > 0;
    }
    at[0] = (lean * dot3(sight, along) - height) / (1 - lean * lean);
    at[1] = at[2] = 0;
    return 1 - lean * lean > 1e-3 && dot3(sight, along) + lean * at[0] > 0;
}

static double angle_of_mouse(const builder *self)
{
    float centre[2];
    camera_project(self, self->mouse_drag.by.origin, centre);
    return atan2f(centre[1] - self->now.mouse[1], self->now.mouse[0] - centre[0]) / KERF_DEGREE;
}

static void begin_drag(builder *self, handle by, bool is_free)
{
    mouse_drag *made = &self->mouse_drag;
    made->by = by;
    made->is_free = is_free;
    made->is_pending = false;
    made->angle = 0;
    made->last_angle = angle_of_mouse(self);
    if (track(self, made->start, made->from) || self->tool == TURN_TOOL) {
        inspector_finish(self);
        drag_begin(&made->drag, self->editor, (drag_kind)self->tool, by.part);
    }
    if (self->tool == FACE_TOOL) {
        inspector_show_side(self, by.part);
    }
}

/* Over the ground, unless that is seen edge on. */
static handle plane_to_drag_in(const builder *self)
{
    handle plane = {0};
    double sight[3];
    memcpy(plane.origin, self->mouse_drag.under.point, sizeof plane.origin);
    subtract3(sight, plane.origin, self->view.eye);
    plane.part = fabs(sight[2]) > 0.15 * length3(sight) ? 2 : fabs(sight[1]) > fabs(sight[0]);
    plane.direction[plane.part] = 1;
    return plane;
}

static void follow_mouse(builder *self)
{
    mouse_drag *held = &self->mouse_drag;
    double at[3], amount[3] = {0};
    if (held->drag.kind == DRAG_TURN) {
        double angle = angle_of_mouse(self);
        bool faces_camera = self->view.eye[held->by.part] > held->by.origin[held->by.part];
        held->angle += remainder(angle - held->last_angle, 360) * (faces_camera ? 1 : -1);
        held->last_angle = angle;
        amount[0] = snapped(self, held->angle, SNAP_DEGREES);
    } else if (!track(self, self->now.mouse, at)) {
        return;
    } else if (held->is_free) {
        for (int k = 0; k < 3; k++) {
            amount[k] = snapped(self, at[k] - held->from[k], self->grid);
        }
    } else {
        amount[held->drag.kind == DRAG_MOVE ? held->by.part : 0] =
            snapped(self, at[0] - held->from[0], self->grid);
    }
    drag_to(&held->drag, amount);
}

static void press(builder *self)
{
    handle found = {0};
    memcpy(self->mouse_drag.start, self->now.mouse, sizeof self->mouse_drag.start);
    if (self->tool == TEXTURE_TOOL) {
        texture_tool_click(self);
    } else if (!(self->now.modifiers & (KMOD_CTRL | KMOD_SHIFT)) && gizmo_find(self, &found)) {
        begin_drag(self, found, false);
    } else {
        self->mouse_drag.under = pick_at_mouse(self);
        self->mouse_drag.is_pending = true;
    }
}

void viewport_update(builder *self)
{
    KERF_ZONE_AS(KERF_UI, "ui.viewport");
    const frame_input *now = &self->now;
    mouse_drag *held = &self->mouse_drag;
    if (now->pressed & SDL_BUTTON_LMASK && !ui_has_mouse()) {
        gizmo_place(self);
        press(self);
    }
    if (held->is_pending && distance_to_stroke(now->mouse, held->start, held->start) > CLICK_SLOP) {
        held->is_pending = false; /* a missed handle must not lose the selection */
        if (self->tool == MOVE_TOOL && editor_covers(self->editor, held->under.serial)) {
            begin_drag(self, plane_to_drag_in(self), true);
        }
    }
    if (held->drag.editor) {
        follow_mouse(self);
    }
    if (!(now->held & SDL_BUTTON_LMASK)) {
        if (held->drag.editor) {
            drag_end(&held->drag, true);
        } else if (held->is_pending) {
            pick_select(self, held->under.serial);
        }
        held->is_pending = false;
    }
}

bool viewport_cancel_drag(builder *self)
{
    bool is_held = self->mouse_drag.drag.editor;
    if (is_held) {
        drag_end(&self->mouse_drag.drag, false);
    }
    self->mouse_drag.is_pending = false;
    return is_held;
}

void viewport_nudge(builder *self, int right, int ahead, int up)
{
    const double *across = self->view.right;
    int axis = fabs(across[1]) > fabs(across[0]);
    double amount[3] = {0, 0, up * self->grid}, sign = across[axis] > 0 ? self->grid : -self->grid;
    drag held;
    amount[axis] = right * sign;
    amount[1 - axis] = ahead * (axis == 0 ? sign : -sign);
    if (drag_begin(&held, self->editor, DRAG_MOVE, 0)) {
        drag_to(&held, amount);
        drag_end(&held, true);
    }
}
