/* A face's two linear texture functions in each dialect's numbers: the inverse of texture.c. */
#include "level/map/saved_brush.h"

#include "base/vector.h"
#include "level/map/texture.h"

#define DEGREES_PER_RADIAN 57.29577951308232
#define SMALLEST_SCALE 1e-100

/* As a share of a scale. Less shear than this moves no texel of a face 10,000 texels wide by 1e-5.
 */
#define LEAST_SHEAR 1e-9

/* QuArK puts a face's second and third points this many texels from its first. */
#define QUARK_TEXELS 128

/* Takes off what arithmetic has added to a number that a person would type. */
static double tidy(double number)
{
    double rounded = round(number * 1e6) / 1e6;
    return fabs(rounded - number) < 1e-13 * fmax(1, fabs(number)) ? rounded : number;
}

static double inverse_of(double scale)
{
    return fabs(scale) > SMALLEST_SCALE ? tidy(1 / scale) : 1;
}

/* Finds the function that agrees with this one on the face, and does not change at right angles to
 * both axes of `basis`. It is given by its parts along those axes, and its offset. */
static void flatten(const kerf_saved_face *face, const double function[4], const kerf_side *basis,
                    double parts[3])
{
    double blind[3];
    cross3(blind, basis->u, basis->v);
    double share = dot3(function, blind) / dot3(face->normal, blind);
    parts[0] = dot3(function, basis->u) - share * dot3(face->normal, basis->u);
    parts[1] = dot3(function, basis->v) - share * dot3(face->normal, basis->v);
    parts[2] = function[3] + share * dot3(face->normal, face->points[0]);
}

static void flatten_to_quake_axes(const kerf_saved_face *face, double u[3], double v[3])
{
    kerf_side basis = {0};
    kerf_texture_standard(&basis, face->normal, (const double[5]){0, 0, 0, 1, 1});
    flatten(face, face->mapping.u, &basis, u);
    flatten(face, face->mapping.v, &basis, v);
}

/* It has no shear, so of a sheared texture the second axis is only the nearest. */
void kerf_map_write_standard(kerf_buffer *out, const kerf_saved_face *face)
{
    double u[3], v[3];
    flatten_to_quake_axes(face, u, v);
    /* A mirrored image is written with one negative scale, on the axis that needs the least turn.
     */
    double sign = u[0] * v[1] < u[1] * v[0] && u[0] < 0 ? -1 : 1;
    double angle = atan2(-sign * u[1], sign * u[0]);
    const double numbers[5] = {tidy(u[2]), tidy(v[2]), tidy(angle * DEGREES_PER_RADIAN),
                               inverse_of(sign * hypot(u[0], u[1])),
                               inverse_of(v[0] * sin(angle) + v[1] * cos(angle))};
    kerf_map_write_numbers(out, "", numbers, 5, "");
}

/* Within the face: how far to go for one more of `function`, with no change in `other`. */
static void find_step(const kerf_saved_face *face, const double function[4], const double other[4],
                      double step[3])
{
    cross3(step, other, face->normal);
    double gain = dot3(function, step);
    for (int k = 0; k < 3; k++) {
        step[k] /= gain;
    }
}

/* QuArK's first point is the image's top left corner, and the others lie to its right and above it.
 * The comment says which is which. ericw-tools reads it too, and other tools pass over it. */
const char *kerf_map_hold_shear(kerf_saved_face *face)
{
    const kerf_side *mapping = &face->mapping;
    double u[3], v[3], right[3], down[3], across[3];
    flatten_to_quake_axes(face, u, v);
    if (fabs(u[0] * v[0] + u[1] * v[1]) <= LEAST_SHEAR * hypot(u[0], u[1]) * hypot(v[0], v[1]) ||
        !kerf_texture_covers(mapping, face->normal)) {
        return "";
    }
    find_step(face, mapping->u, mapping->v, right);
    find_step(face, mapping->v, mapping->u, down);
    cross3(across, down, right);
    bool is_right_next = dot3(across, face->normal) > 0; /* going anticlockwise */
    double *corner = face->points[0];
    double to_left = dot3(mapping->u, corner) + mapping->u[3];
    double to_top = dot3(mapping->v, corner) + mapping->v[3];
    for (int k = 0; k < 3; k++) {
        corner[k] -= to_left * right[k] + to_top * down[k];
        face->points[is_right_next ? 1 : 2][k] = corner[k] + QUARK_TEXELS * right[k];
        face->points[is_right_next ? 2 : 1][k] = corner[k] - QUARK_TEXELS * down[k];
    }
    return is_right_next ? " //TX1" : " //TX2";
}

void kerf_map_write_valve(kerf_buffer *out, const kerf_saved_face *face)
{
    const double *const functions[2] = {face->mapping.u, face->mapping.v};
    double rotation_and_scales[3] = {0};
    for (int i = 0; i < 2; i++) {
        const double *f = functions[i], scale = inverse_of(length3(f));
        const double axis[4] = {tidy(f[0] * scale), tidy(f[1] * scale), tidy(f[2] * scale),
                                tidy(f[3])};
        kerf_map_write_numbers(out, " [", axis, 4, " ]");
        rotation_and_scales[i + 1] = scale;
    }
    kerf_map_write_numbers(out, "", rotation_and_scales, 3, "");
}

void kerf_map_write_matrix(kerf_buffer *out, const kerf_saved_face *face, const double origin[3])
{
    const double *const functions[2] = {face->mapping.u, face->mapping.v};
    kerf_side basis = {0};
    kerf_texture_matrix(&basis, face->normal, (const double[6]){1, 0, 0, 0, 1, 0});
    for (int i = 0; i < 2; i++) {
        double row[3];
        flatten(face, functions[i], &basis, row);
        row[2] -= row[0] * dot3(basis.u, origin) + row[1] * dot3(basis.v, origin);
        kerf_map_write_numbers(out, i == 0 ? " ( (" : " (", row, 3, i == 0 ? " )" : " ) )");
    }
}
