/* The handles on the selection: where they are, which the mouse is on, and how they look. */
#include "builder/state.h"

#include "base/vector.h"

#include <string.h>

/* In points on the screen. */
#define HANDLE_LENGTH 84.0
#define PICK_RADIUS 8.0f

enum { RING_POINTS = 49, MAX_FACE_CORNERS = 64 };

static const uint32_t axis_colours[3] = {0xFF5050F0u, 0xFF50D264u, 0xFFFF9646u};

/* ---- Placing ---- */

static void add_handle(builder *self, handle made, double distance)
{
    gizmo *set = &self->gizmo;
    double tip[3];
    for (int k = 0; k < 3; k++) {
        tip[k] = made.origin[k] + made.direction[k] * distance;
    }
    if (set->count < MAX_HANDLES && camera_project(self, tip, made.at)) {
        set->handles[set->count++] = made;
    }
}

static const wireframe *selected_wireframe(builder *self)
{
    const level_item only = editor_only_selected(self->editor);
    return only.serial && !is_group(&only) ? editor_wireframe(self->editor, only.serial) : NULL;
}

static handle handle_of_side(const wireframe *shape, uint32_t side)
{
    handle made = {.part = side};
    wireframe_side_centre(shape, side, made.origin);
    memcpy(made.direction, shape->solid->planes[side], sizeof made.direction);
    return made;
}

void gizmo_refresh_box(builder *self)
{
    gizmo *set = &self->gizmo;
    if (set->revision != self->editor->revision || set->selections != self->editor->selections) {
        set->revision = self->editor->revision;
        set->selections = self->editor->selections;
        set->has_box = box_of_selection(self->editor, &set->box);
    }
}

void gizmo_place(builder *self)
{
    gizmo *set = &self->gizmo;
    handle made = {0};
    gizmo_refresh_box(self);
    set->count = 0;
    if (!set->has_box) {
        return;
    }
    box_centre(&set->box, made.origin);
    set->reach = HANDLE_LENGTH * camera_scale(self, made.origin);
    bool is_ahead = camera_project(self, made.origin, set->centre);
    for (; is_ahead && self->tool <= TURN_TOOL && made.part < 3; made.part++) {
        memcpy(made.direction, IDENTITY_MATRIX.axes[made.part], sizeof made.direction);
        add_handle(self, made, set->reach);
    }
    for (; self->tool == RESIZE_TOOL && made.part < 6; made.part++) {
        box_side(&set->box, made.part, made.origin, made.direction);
        add_handle(self, made, 0);
    }
    const wireframe *shape = self->tool == FACE_TOOL ? selected_wireframe(self) : NULL;
    for (uint32_t side = 0;
         shape && shape->solid->side_count <= MAX_HANDLES && side < shape->solid->side_count;
         side++) {
        if (shape->solid->faces[side].count > 0) {
            add_handle(self, handle_of_side(shape, side), 0);
        }
    }
}

static void trace_ring(const builder *self, const handle *axis, float points[RING_POINTS][2])
{
    for (int i = 0; i < RING_POINTS; i++) {
        double at[3], angle = 360 * KERF_DEGREE * i / (RING_POINTS - 1);
        memcpy(at, axis->origin, sizeof at);
        at[(axis->part + 1) % 3] += self->gizmo.reach * cos(angle);
        at[(axis->part + 2) % 3] += self->gizmo.reach * sin(angle);
        camera_project(self, at, points[i]);
    }
}

/* ---- Finding ---- */

float distance_to_stroke(const float at[2], const float from[2], const float to[2])
{
    float x = to[0] - from[0], y = to[1] - from[1], dx = at[0] - from[0], dy = at[1] - from[1];
    float share = glm_clamp((dx * x + dy * y) / fmaxf(x * x + y * y, 1e-6f), 0, 1);
    return hypotf(dx - share * x, dy - share * y);
}

static float distance_to_handle(const builder *self, const handle *each)
{
    const float *mouse = self->now.mouse;
    if (self->tool != TURN_TOOL) {
        return distance_to_stroke(mouse, self->tool == MOVE_TOOL ? self->gizmo.centre : each->at,
                                  each->at);
    }
    float ring[RING_POINTS][2], least = INFINITY;
    trace_ring(self, each, ring);
    for (int i = 1; i < RING_POINTS; i++) {
        least = fminf(least, distance_to_stroke(mouse, ring[i - 1], ring[i]));
    }
    return least;
}

bool gizmo_find(builder *self, handle *found)
{
    float least = PICK_RADIUS;
    for (uint32_t i = 0; i < self->gizmo.count; i++) {
        float distance = distance_to_handle(self, &self->gizmo.handles[i]);
        *found = distance < least ? self->gizmo.handles[i] : *found;
        least = fminf(least, distance);
    }
    /* A face is its own handle, where it is turned to the camera. */
    const wireframe *shape =
        least == PICK_RADIUS && self->tool == FACE_TOOL ? selected_wireframe(self) : NULL;
    double along[3];
    uint32_t side = 0;
    camera_ray(self, self->now.mouse, along);
    double entry = shape ? wireframe_entry(shape, self->view.eye, along, &side) : INFINITY;
    if (shape && isfinite(entry)) {
        *found = handle_of_side(shape, side);
        for (int k = 0; k < 3; k++) {
            found->origin[k] = self->view.eye[k] + along[k] * entry;
        }
    }
    return least < PICK_RADIUS || isfinite(entry);
}

/* ---- Drawing ---- */

static void draw_arrow(const float from[2], const float to[2], uint32_t colour)
{
    float x = to[0] - from[0], y = to[1] - from[1], length = fmaxf(hypotf(x, y), 1) / 6;
    x /= length;
    y /= length;
    const float shaft[2][2] = {{from[0], from[1]}, {to[0], to[1]}};
    const float head[3][2] = {{to[0] + 2 * x, to[1] + 2 * y},
                              {to[0] - x - y, to[1] - y + x},
                              {to[0] - x + y, to[1] - y - x}};
    ui_stroke(shaft, 2, colour, 3);
    ui_fill(head, 3, colour);
}

static void light_face(builder *self, uint32_t side)
{
    const wireframe *shape = selected_wireframe(self);
    const kerf_range loop =
        shape && side < shape->solid->side_count ? shape->solid->faces[side] : (kerf_range){0};
    float points[MAX_FACE_CORNERS][2];
    uint32_t count = KERF_MIN(loop.count, MAX_FACE_CORNERS);
    bool is_ahead = count > 0;
    for (uint32_t i = 0; i < count; i++) {
        is_ahead &= camera_project(
            self, shape->solid->corners[shape->solid->loops[loop.first + i * loop.count / count]],
            points[i]);
    }
    if (is_ahead) {
        ui_fill((const float(*)[2])points, (int)count, SELECTION_COLOUR & 0x48FFFFFFu);
    }
}

void gizmo_draw(builder *self, const handle *lit)
{
    if (lit && self->tool == FACE_TOOL) {
        light_face(self, lit->part);
    }
    for (const handle *each = self->gizmo.handles; each < self->gizmo.handles + self->gizmo.count;
         each++) {
        uint32_t colour = lit && lit->part == each->part ? 0xFFFFFFFFu
                          : self->tool == FACE_TOOL      ? SELECTION_COLOUR
                          : self->tool == RESIZE_TOOL    ? axis_colours[each->part / 2]
                                                         : axis_colours[each->part];
        float ring[RING_POINTS][2];
        if (self->tool == MOVE_TOOL) {
            draw_arrow(self->gizmo.centre, each->at, colour);
        } else if (self->tool == TURN_TOOL) {
            trace_ring(self, each, ring);
            ui_stroke((const float(*)[2])ring, RING_POINTS, colour, 2.5f);
        } else {
            double sight[3];
            subtract3(sight, each->origin, self->view.eye);
            bool is_turned_away = dot3(sight, each->direction) > 0;
            ui_dot(each->at, is_turned_away ? 3 : 5.5f, colour, self->tool == RESIZE_TOOL);
        }
    }
}
