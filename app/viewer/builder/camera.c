/* Builder's camera: steering it with the mouse, and going between the screen and the world. */
#include "builder/state.h"

#include "base/vector.h"

#define DEGREES_PER_POINT 0.22f
#define METRES_PER_NOTCH 1.0

static void stand_at(builder *self, const double eye[3])
{
    player *body = &self->session->game.player;
    for (int k = 0; k < 3; k++) {
        body->eye[k] = body->previous_eye[k] = (float)eye[k];
    }
}

static void stand_before(builder *self, const double point[3], double distance)
{
    const input *look = &self->session->input.wanted;
    vec3 forward;
    direction_of(look->yaw, look->pitch, forward);
    stand_at(self,
             (const double[3]){point[0] - forward[0] * distance, point[1] - forward[1] * distance,
                               point[2] - forward[2] * distance});
}

void camera_look_at(builder *self, const double centre[3], double radius)
{
    stand_before(self, centre, fmax(2.6 * radius, 3 * self->session->stage.metre));
}

void camera_look_at_selection(builder *self)
{
    oriented_box box;
    double centre[3], radius = 0;
    if (box_of_selection(self->editor, &box)) {
        for (uint32_t k = 0; k < 3; k++) {
            radius = hypot(radius, box_size(&box, k) / 2);
        }
        box_centre(&box, centre);
        camera_look_at(self, centre, radius);
    }
}

/* How deep the selection is, which is what a designer is moving about. */
static double depth_of_interest(const builder *self)
{
    double centre[3], depth = 0;
    if (self->gizmo.has_box) {
        box_centre(&self->gizmo.box, centre);
        subtract3(centre, centre, self->view.eye);
        depth = dot3(centre, self->view.forward);
    }
    return depth > 0 ? depth : 10 * self->session->stage.metre;
}

static void move_by(builder *self, const double direction[3], double distance)
{
    const float *eye = self->session->game.player.eye;
    stand_at(self,
             (const double[3]){eye[0] + direction[0] * distance, eye[1] + direction[1] * distance,
                               eye[2] + direction[2] * distance});
}

void camera_steer(builder *self)
{
    const frame_input *now = &self->now;
    const kerf_frustum *view = &self->view;
    double depth = depth_of_interest(self), pivot[3], along[3];
    bool drags = !now->pressed && (now->moved[0] != 0 || now->moved[1] != 0);
    if (ui_has_mouse()) {
        return;
    }
    if (drags && now->held & SDL_BUTTON_RMASK) {
        for (int k = 0; k < 3; k++) {
            pivot[k] = view->eye[k] + view->forward[k] * depth;
        }
        player_input_turn(&self->session->input, DEGREES_PER_POINT * now->moved[0],
                          -DEGREES_PER_POINT * now->moved[1]);
        if (now->modifiers & KMOD_ALT) {
            stand_before(self, pivot, depth);
        }
    } else if (drags && now->held & SDL_BUTTON_MMASK) {
        double scale = 2 * depth * view->half_height / self->points[1];
        move_by(self, view->right, -now->moved[0] * scale);
        move_by(self, view->up, now->moved[1] * scale);
    }
    if (now->wheel != 0) {
        camera_ray(self, now->mouse, along);
        move_by(self, along,
                now->wheel * fmax(METRES_PER_NOTCH * self->session->stage.metre, depth / 10));
    }
}

void camera_ray(const builder *self, const float at[2], double direction[3])
{
    const kerf_frustum *view = &self->view;
    double x = (2.0 * at[0] / self->points[0] - 1) * view->half_width;
    double y = (1 - 2.0 * at[1] / self->points[1]) * view->half_height;
    for (int k = 0; k < 3; k++) {
        direction[k] =
            (view->forward[k] + x * view->right[k] + y * view->up[k]) / sqrt(1 + x * x + y * y);
    }
}

bool camera_project(const builder *self, const double point[3], float at[2])
{
    const kerf_frustum *view = &self->view;
    double sight[3];
    subtract3(sight, point, view->eye);
    double depth = fmax(dot3(sight, view->forward), view->nearest);
    at[0] =
        (float)((1 + dot3(sight, view->right) / depth / view->half_width) * self->points[0] / 2);
    at[1] = (float)((1 - dot3(sight, view->up) / depth / view->half_height) * self->points[1] / 2);
    return depth > view->nearest;
}

double camera_scale(const builder *self, const double point[3])
{
    double sight[3];
    subtract3(sight, point, self->view.eye);
    return 2 * dot3(sight, self->view.forward) * self->view.half_height / self->points[1];
}

kerf_frustum camera_cutter_view(const builder *self)
{
    kerf_camera camera = session_camera(self->session, 0);
    camera.farthest = OUTLINE_METRES * self->session->stage.metre;
    return kerf_frustum_of(&camera);
}
