#include "editor/affine.h"

#include "base/vector.h"
#include "csg/shapes/frame.h"

#include <string.h>

#define NOISE 1e-11
#define MOST_SHEAR 1e-8

double tidy(double value)
{
    double rounded = round(value * 1e7) / 1e7 + 0.0;
    return fabs(rounded - value) < NOISE * fmax(1, fabs(value) / 100) ? rounded : value;
}

affine affine_of(const kerf_transform *transform)
{
    const kerf_frame frame = kerf_frame_of(transform);
    affine map;
    for (int i = 0; i < 9; i++) {
        map.axes[i / 3][i % 3] = frame.turn[i % 3][i / 3] * frame.scale[i / 3];
    }
    memcpy(map.origin, frame.position, sizeof map.origin);
    return map;
}

affine affine_of_item(const kerf_item *item)
{
    return item->parent
               ? affine_after(affine_of_item(item->parent), affine_of(&item->desc.transform))
               : AFFINE_IDENTITY;
}

affine affine_shift(const double by[3])
{
    affine map = AFFINE_IDENTITY;
    memcpy(map.origin, by, sizeof map.origin);
    return map;
}

affine affine_turn(int axis, double degrees, const double pivot[3])
{
    kerf_transform turn = {.position = {pivot[0], pivot[1], pivot[2]}};
    turn.rotation[axis] = degrees;
    return affine_after(affine_of(&turn), affine_inverse(affine_shift(pivot)));
}

affine affine_stretch(int axis, double factor, double fixed)
{
    affine map = AFFINE_IDENTITY;
    map.axes[axis][axis] = factor;
    map.origin[axis] = fixed - factor * fixed;
    return map;
}

static void carry_direction(const affine *map, double direction[3])
{
    const double x = direction[0], y = direction[1], z = direction[2];
    for (int k = 0; k < 3; k++) {
        direction[k] = x * map->axes[0][k] + y * map->axes[1][k] + z * map->axes[2][k];
    }
}

void affine_point(const affine *map, double point[3])
{
    carry_direction(map, point);
    for (int k = 0; k < 3; k++) {
        point[k] += map->origin[k];
    }
}

affine affine_after(affine outer, affine inner)
{
    for (int k = 0; k < 3; k++) {
        carry_direction(&outer, inner.axes[k]);
    }
    affine_point(&outer, inner.origin);
    return inner;
}

affine affine_inverse(affine map)
{
    affine inverse;
    for (int row = 0; row < 3; row++) {
        double across[3];
        cross3(across, map.axes[(row + 1) % 3], map.axes[(row + 2) % 3]);
        double volume = dot3(across, map.axes[row]);
        for (int k = 0; k < 3; k++) {
            inverse.axes[k][row] = across[k] / volume;
        }
        inverse.origin[row] = -dot3(across, map.origin) / volume;
    }
    return inverse;
}

void affine_plane(const affine *map, double plane[4])
{
    const affine back = affine_inverse(*map);
    const double carried[4] = {dot3(plane, back.axes[0]), dot3(plane, back.axes[1]),
                               dot3(plane, back.axes[2]), plane[3] - dot3(plane, back.origin)};
    for (int k = 0; k < 4; k++) {
        plane[k] = carried[k] / length3(carried);
    }
}

/* ---- Back to a transform ---- */

/* Leaves the map's axes a right-handed rotation. */
static bool take_scale(affine *map, double scale[3])
{
    double across[3], shear = 0;
    for (int k = 0; k < 3; k++) {
        scale[k] = copysign(length3(map->axes[k]), scale[k]);
    }
    cross3(across, map->axes[0], map->axes[1]);
    scale[0] *= dot3(across, map->axes[2]) * scale[0] * scale[1] * scale[2] < 0 ? -1 : 1;
    for (int i = 0; i < 9; i++) {
        map->axes[i / 3][i % 3] /= scale[i / 3];
    }
    for (int k = 0; k < 3; k++) {
        shear += fabs(dot3(map->axes[k], map->axes[(k + 1) % 3]));
        scale[k] = tidy(scale[k]);
    }
    if (scale[0] == 1 && scale[1] == 1 && scale[2] == 1) {
        scale[0] = scale[1] = scale[2] = 0;
    }
    return shear < MOST_SHEAR;
}

static bool turns_alike(const affine *map, kerf_transform transform)
{
    memset(transform.scale, 0, sizeof transform.scale);
    const affine turn = affine_of(&transform);
    double difference = 0;
    for (int i = 0; i < 9; i++) {
        difference += fabs(turn.axes[i / 3][i % 3] - map->axes[i / 3][i % 3]);
    }
    return difference < NOISE;
}

static void take_angles(const affine *map, double degrees[3])
{
    const double *x = map->axes[0], *y = map->axes[1], *z = map->axes[2];
    double level = hypot(x[0], x[1]);
    bool is_upright = level < MOST_SHEAR; /* the first and last turns are then about one line */
    degrees[0] = is_upright ? 0 : atan2(y[2], z[2]);
    degrees[1] = atan2(-x[2], level);
    degrees[2] = is_upright ? atan2(-y[0], y[1]) : atan2(x[1], x[0]);
    for (int k = 0; k < 3; k++) {
        degrees[k] = tidy(degrees[k] / KERF_DEGREE);
    }
}

bool affine_to_transform(affine map, kerf_transform *transform)
{
    if (!take_scale(&map, transform->scale)) {
        return false;
    }
    if (!turns_alike(&map, *transform)) {
        memset(transform->quaternion, 0, sizeof transform->quaternion);
        take_angles(&map, transform->rotation);
    }
    for (int k = 0; k < 3; k++) {
        transform->position[k] = tidy(map.origin[k]);
    }
    return true;
}
