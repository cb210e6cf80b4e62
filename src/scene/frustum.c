/* View-frustum culling. A box is tested against each of the six planes by its corner that lies
 * furthest along the plane's normal. That test can keep a box that lies outside near an edge of
 * the frustum, so the box is also tested against the frustum's own bounding box. */
#include "scene/frustum.h"

#include "base/bits.h"
#include "base/vector.h"

/* A relative tolerance. A renderer works in floats, and may draw what exact arithmetic would
 * just cull. */
#define SLACK 1e-4

static bool normalise(double v[3])
{
    double length = length3(v);
    for (int k = 0; k < 3 && length > 0; k++) {
        v[k] /= length;
    }
    return length > 1e-9;
}

static void set_axes(kerf_frustum *view, const kerf_camera *camera)
{
    for (int k = 0; k < 3; k++) {
        view->eye[k] = camera->position[k];
        view->forward[k] = camera->forward[k];
        view->up[k] = camera->up[k];
    }
    view->forward[0] = normalise(view->forward) ? view->forward[0] : 1;
    view->up[2] = normalise(view->up) ? view->up[2] : 1;
    cross3(view->right, view->forward, view->up);
    if (!normalise(view->right)) {
        bool is_level = fabs(view->forward[2]) < 0.5;
        cross3(view->right, view->forward, (const double[3]){!is_level, 0, is_level});
        normalise(view->right);
    }
    cross3(view->up, view->right, view->forward);
}

/* Inside where `along` forward + `across` axis + `offset` is positive, counting from the eye. */
static void set_plane(const kerf_frustum *view, double plane[4], double along, double across,
                      const double axis[3], double offset)
{
    double length = hypot(along, across);
    for (int k = 0; k < 3; k++) {
        plane[k] = (along * view->forward[k] + across * axis[k]) / length;
    }
    plane[3] = offset - dot3(plane, view->eye);
}

static void set_bounds(kerf_frustum *view)
{
    view->bounds = kerf_bounds_empty();
    for (int end = 0; end < 2; end++) {
        double depth = end ? view->farthest : view->nearest,
               scale = view->has_perspective ? depth : 1;
        for (int k = 0; k < 3; k++) {
            double centre = view->eye[k] + depth * view->forward[k];
            double reach = scale * (view->half_width * fabs(view->right[k]) +
                                    view->half_height * fabs(view->up[k]));
            reach += SLACK * (fabs(centre) + reach + fabs(view->farthest));
            view->bounds.low[k] = fminf(view->bounds.low[k], (float)(centre - reach));
            view->bounds.high[k] = fmaxf(view->bounds.high[k], (float)(centre + reach));
        }
    }
}

kerf_frustum kerf_frustum_of(const kerf_camera *camera)
{
    kerf_frustum view = {.nearest = camera->nearest != 0 ? camera->nearest : 0.1,
                         .farthest = camera->farthest != 0 ? camera->farthest : 1000,
                         .has_perspective = camera->height == 0};
    double degrees = camera->degrees != 0 ? camera->degrees : 60;
    view.half_height = view.has_perspective ? tan(degrees / 2 * KERF_DEGREE) : camera->height / 2;
    view.half_width = view.half_height * (camera->aspect != 0 ? camera->aspect : 1);
    set_axes(&view, camera);
    for (int i = 0; i < 4; i++) {
        double half = i < 2 ? view.half_width : view.half_height;
        set_plane(&view, view.planes[i], view.has_perspective ? half : 0, i % 2 ? -1 : 1,
                  i < 2 ? view.right : view.up, view.has_perspective ? 0 : half);
    }
    set_plane(&view, view.planes[4], 1, 0, view.up, -view.nearest);
    set_plane(&view, view.planes[5], -1, 0, view.up, view.farthest);
    set_bounds(&view);
    return view;
}

void kerf_camera_matrix(const kerf_camera *camera, float matrix[16])
{
    const kerf_frustum view = kerf_frustum_of(camera);
    double depth = view.farthest - view.nearest, sum = view.farthest + view.nearest;
    const double *const axes[4] = {view.right, view.up, view.forward, view.forward};
    const double scales[4] = {1 / view.half_width, 1 / view.half_height,
                              (view.has_perspective ? sum : 2) / depth, view.has_perspective};
    const double offsets[4] = {
        0, 0, -(view.has_perspective ? 2 * view.farthest * view.nearest : sum) / depth,
        !view.has_perspective};
    for (int row = 0; row < 4; row++) {
        for (int k = 0; k < 3; k++) {
            matrix[4 * k + row] = (float)(scales[row] * axes[row][k]);
        }
        matrix[12 + row] = (float)(offsets[row] - scales[row] * dot3(axes[row], view.eye));
    }
}

bool kerf_frustum_meets(const kerf_frustum *view, const kerf_bounds *bounds)
{
    if (!kerf_bounds_meet(&view->bounds, bounds)) {
        return false;
    }
    for (int i = 0; i < 6; i++) {
        const double *plane = view->planes[i];
        double inside = plane[3], size = 0;
        for (int k = 0; k < 3; k++) {
            double corner = plane[k] > 0 ? bounds->high[k] : bounds->low[k];
            inside += plane[k] * corner;
            size += fabs(corner - view->eye[k]);
        }
        if (inside < -SLACK * size) {
            return false;
        }
    }
    return true;
}

/* A light fills a sector of a ball, which reaches furthest along the direction nearest a normal. */
bool kerf_frustum_is_lit(const kerf_frustum *view, const kerf_light *light)
{
    double at[3], axis[3], away[3];
    for (int k = 0; k < 3; k++) {
        at[k] = light->position[k];
        axis[k] = light->direction[k];
    }
    subtract3(away, at, view->eye);
    bool is_cone = light->degrees > 0 && normalise(axis);
    for (int i = 0; i < 6; i++) {
        const double *plane = view->planes[i];
        double gap =
            is_cone ? acos(fmax(fmin(dot3(plane, axis), 1), -1)) - light->degrees * KERF_DEGREE : 0;
        double reach = light->range * (gap > 0 ? fmax(cos(gap), 0) : 1);
        if (dot3(plane, at) + plane[3] + reach < -SLACK * (length3(away) + light->range)) {
            return false;
        }
    }
    return true;
}

kerf_bounds kerf_bounds_empty(void)
{
    return (kerf_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

bool kerf_bounds_join(kerf_bounds *bounds, const kerf_bounds *other)
{
    bool grows = false;
    for (int k = 0; k < 3; k++) {
        grows |= other->low[k] < bounds->low[k] || other->high[k] > bounds->high[k];
        bounds->low[k] = fminf(bounds->low[k], other->low[k]);
        bounds->high[k] = fmaxf(bounds->high[k], other->high[k]);
    }
    return grows;
}

uint32_t kerf_bounds_distance_key(const kerf_bounds *bounds, const double point[3])
{
    double gaps[3];
    for (int k = 0; k < 3; k++) {
        gaps[k] = fmax(fmax(bounds->low[k] - point[k], point[k] - bounds->high[k]), 0);
    }
    return kerf_float_bits((float)fmin(length3(gaps), 1e30));
}
