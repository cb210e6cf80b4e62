/* KerfSolid's rays and sweeps. One that meets nothing gives an empty Dictionary. */
#include "solid.h"

#include "axes.h"

#include <kerf/query.h>

#include <math.h>
#include <string.h>

static void report_hit(const solid *s, const kerf_hit *hit, void *result)
{
    kerf_brush_desc desc;
    if (kerf_brush_describe(s->world, hit->brush, &desc) != KERF_OK) {
        return;
    }
    set_vector(gd_entry(result, "position"), hit->point, s->unit);
    set_vector(gd_entry(result, "normal"), hit->normal, 1);
    gd_set_float(gd_entry(result, "fraction"), hit->fraction);
    gd_set_int(gd_entry(result, "material"), hit->material);
    gd_set_int(gd_entry(result, "brush"), (int64_t)desc.user_data);
}

void solid_cast(void *self, gd_arguments arguments, void *result)
{
    solid *s = self;
    double from[3], to[3];
    kerf_hit hit;
    if (s->world) {
        to_kerf(arguments[0], s->unit, from);
        to_kerf(arguments[1], s->unit, to);
        if (solid_check(s, kerf_world_cast_ray(s->world, from, to, &hit))) {
            report_hit(s, &hit, result);
        }
    }
}

/* `size` is a box's, or has a radius in x and half the length of a capsule's axis in y. */
void solid_sweep(void *self, gd_arguments arguments, void *result)
{
    solid *s = self;
    const uint64_t kind = (uint64_t)gd_int(arguments[0]);
    kerf_transform transform;
    const char *fault = s->world ? transform_to_kerf(arguments[2], s->unit, 1, &transform) : NULL;
    s->error = fault ? fault : s->error;
    if (!s->world || fault || kind > KERF_QUERY_BOX) {
        return;
    }
    const kerf_matrix matrix = kerf_transform_to_matrix(&transform);
    kerf_query_shape shape = {.kind = (kerf_query_kind)kind};
    double size[3], to[3];
    to_kerf(arguments[1], s->unit, size);
    to_kerf(arguments[3], s->unit, to);
    for (int k = 0; k < 3; k++) {
        const double scale = transform.scale[k] == 0 ? 1 : fabs(transform.scale[k]);
        shape.position[k] = transform.position[k];
        shape.size[k] = fabs(size[k]) * scale;
        shape.ends[0][k] = matrix.axes[2][k] * size[2];
        shape.ends[1][k] = -shape.ends[0][k];
        to[k] += transform.position[k];
    }
    shape.radius = shape.size[0];
    memcpy(shape.rotation, transform.rotation, sizeof shape.rotation);
    memcpy(shape.quaternion, transform.quaternion, sizeof shape.quaternion);
    kerf_hit hit;
    if (solid_check(s, kerf_world_sweep(s->world, &shape, to, &hit))) {
        report_hit(s, &hit, result);
    }
}

void solid_contains(void *self, gd_arguments arguments, void *result)
{
    const solid *s = self;
    double point[3];
    bool is_solid = false;
    if (s->world) {
        to_kerf(arguments[0], s->unit, point);
        kerf_world_contains(s->world, point, &is_solid);
    }
    *(GDExtensionBool *)result = is_solid;
}

/* That of the nearest surface within reach, or -1. */
void solid_nearest_material(void *self, gd_arguments arguments, void *result)
{
    const solid *s = self;
    double point[3];
    kerf_nearest_point nearest = {0};
    if (s->world) {
        to_kerf(arguments[0], s->unit, point);
        kerf_world_nearest(s->world, point, gd_float(arguments[1]) / s->unit, &nearest);
    }
    *(int64_t *)result = kerf_brush_is_none(nearest.brush) ? -1 : (int64_t)nearest.material;
}
