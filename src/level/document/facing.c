#include "level/document/facing.h"

#include "base/vector.h"
#include "csg/shapes/frame.h"
#include "level/document/classes.h"
#include "text/text.h"

#include <string.h>

/* Editors write a rotation with about six digits. Within this, its axes count as being of unit
 * length and at right angles. */
#define MATRIX_NOISE 1e-3

enum { PITCH, YAW, ROLL };
enum { YAW_FOR_UP = -1, YAW_FOR_DOWN = -2 };

static bool read_key(const kerf_entity *entity, const char *key, double *values, uint32_t count)
{
    return kerf_parse_numbers(kerf_entity_get(entity, key), values, count);
}

/* ---- Matrices ---- */

/* Shepperd's method, without its division: the largest of the four parts is found from the
 * diagonal, and the others from sums and differences across it. A turn by right angles comes out
 * exact. `axes[i]` is where axis i goes. */
static void quaternion_of(double axes[3][3], double q[4])
{
    double trace = axes[0][0] + axes[1][1] + axes[2][2];
    int i = axes[1][1] > axes[0][0];
    i = axes[2][2] > axes[i][i] ? 2 : i;
    int j = (i + 1) % 3, k = (i + 2) % 3;
    if (trace >= axes[i][i]) {
        q[i] = axes[j][k] - axes[k][j];
        q[j] = axes[k][i] - axes[i][k];
        q[k] = axes[i][j] - axes[j][i];
        q[3] = 1 + trace;
    } else {
        q[i] = 1 + axes[i][i] - axes[j][j] - axes[k][k];
        q[j] = axes[i][j] + axes[j][i];
        q[k] = axes[i][k] + axes[k][i];
        q[3] = axes[j][k] - axes[k][j];
    }
}

static void normalize_quaternion(const double q[4], double unit[4])
{
    double length = sqrt(dot3(q, q) + q[3] * q[3]);
    for (int k = 0; k < 4; k++) {
        unit[k] = q[k] / length;
    }
}

/* Doom 3's nine numbers are where the x, y and z axes go. Designers also scale and mirror with
 * them. False: they are sheared or flat, which no transform can be. */
static bool decompose(const double matrix[9], kerf_transform *transform)
{
    double axes[3][3], across[3];
    for (size_t i = 0; i < 3; i++) {
        double length = length3(&matrix[3 * i]);
        if (!(length > MATRIX_NOISE && length < 1 / MATRIX_NOISE)) {
            return false;
        }
        transform->scale[i] = fabs(length - 1) < MATRIX_NOISE ? 1 : length;
        for (size_t k = 0; k < 3; k++) {
            axes[i][k] = matrix[3 * i + k] / length;
        }
    }
    cross3(across, axes[0], axes[1]);
    double handedness = dot3(across, axes[2]) < 0 ? -1 : 1;
    transform->scale[2] *= handedness;
    bool is_square = true;
    for (int k = 0; k < 3; k++) {
        axes[2][k] *= handedness;
    }
    for (int i = 0; i < 3; i++) {
        is_square &= fabs(dot3(axes[i], axes[(i + 1) % 3])) < MATRIX_NOISE;
    }
    quaternion_of(axes, transform->quaternion);
    return is_square;
}

/* ---- Angles ---- */

/* Roll about x, then pitch about y, then yaw about z. A positive pitch looks down. */
static void quaternion_of_angles(const double degrees[3], double q[4])
{
    double s[3], c[3];
    for (int i = 0; i < 3; i++) {
        kerf_sin_cos(degrees[i] / 2, &s[i], &c[i]);
    }
    q[0] = c[YAW] * c[PITCH] * s[ROLL] - s[YAW] * s[PITCH] * c[ROLL];
    q[1] = c[YAW] * s[PITCH] * c[ROLL] + s[YAW] * c[PITCH] * s[ROLL];
    q[2] = s[YAW] * c[PITCH] * c[ROLL] - c[YAW] * s[PITCH] * s[ROLL];
    q[3] = c[YAW] * c[PITCH] * c[ROLL] + s[YAW] * s[PITCH] * s[ROLL];
}

/* A light compiler reads a light's keys, and has ways of its own: its pitch is positive upwards. */
static bool read_light_angles(const kerf_entity *entity, double angles[3])
{
    double given[3] = {0}, pitch;
    if (read_key(entity, "mangle", given, 3)) {
        memcpy(angles, (const double[3]){-given[1], given[0], given[2]}, sizeof given);
        return true;
    }
    if (!kerf_entity_is(entity, "light_spot") && !kerf_entity_is(entity, "light_environment")) {
        return false;
    }
    /* These are Half-Life's, whose "angle" and "pitch" stand in for those of its "angles". */
    if (!read_key(entity, "angles", angles, 3)) {
        memset(angles, 0, sizeof given);
    }
    angles[YAW] = read_key(entity, "angle", given, 1) && given[0] != 0 ? given[0] : angles[YAW];
    angles[PITCH] = read_key(entity, "pitch", &pitch, 1) && pitch != 0 ? -pitch : -angles[PITCH];
    return true;
}

static bool read_angles(const kerf_entity *entity, double angles[3])
{
    bool is_light = kerf_entity_is(entity, "light%");
    if ((is_light && read_light_angles(entity, angles)) || read_key(entity, "angles", angles, 3) ||
        read_key(entity, "mangle", angles, 3)) {
        return true;
    }
    angles[PITCH] = angles[ROLL] = 0;
    /* Of a Quake spotlight with a target, "angle" is the width of its cone. */
    return !(is_light && *kerf_entity_get(entity, "target")) &&
           read_key(entity, "angle", &angles[YAW], 1);
}

/* ---- Entities ---- */

bool kerf_light_aim(const kerf_entity *light, const kerf_entity *target, double turn[4])
{
    double from[3], to[3], axes[3][3], *x = axes[0], *y = axes[1];
    if (!target || !kerf_entity_is(light, "light%") || !kerf_entity_origin(target, to)) {
        return false;
    }
    kerf_entity_origin(light, from);
    subtract3(x, to, from);
    double length = length3(x), level = sqrt(x[0] * x[0] + x[1] * x[1]), q[4];
    if (length == 0) {
        return false;
    }
    y[0] = level > 0 ? -x[1] / level : 0;
    y[1] = level > 0 ? x[0] / level : 1;
    y[2] = 0;
    for (int k = 0; k < 3; k++) {
        x[k] /= length;
    }
    cross3(axes[2], x, y);
    quaternion_of(axes, q);
    normalize_quaternion(q, turn);
    return true;
}

bool kerf_entity_facing(const kerf_entity *entity, double turn[4])
{
    kerf_transform given = {0};
    double matrix[9], angles[3];
    if ((read_key(entity, "light_rotation", matrix, 9) ||
         read_key(entity, "rotation", matrix, 9)) &&
        decompose(matrix, &given)) {
        normalize_quaternion(given.quaternion, turn);
    } else if (read_angles(entity, angles)) {
        bool is_level = angles[PITCH] == 0 && angles[ROLL] == 0;
        if (is_level && (angles[YAW] == YAW_FOR_UP || angles[YAW] == YAW_FOR_DOWN)) {
            angles[PITCH] = angles[YAW] == YAW_FOR_UP ? -90 : 90;
            angles[YAW] = 0;
        }
        quaternion_of_angles(angles, turn);
    } else {
        memcpy(turn, (const double[4]){0, 0, 0, 1}, 4 * sizeof *turn);
    }
    return turn[0] != 0 || turn[1] != 0 || turn[2] != 0;
}

/* Doom 3 turns every entity by its "angle", but for a door with no "movedir", which slides that
 * way. */
static bool angle_turns_brushes(const kerf_entity *entity)
{
    return !kerf_entity_is(entity, "func_door") || *kerf_entity_get(entity, "movedir");
}

bool kerf_entity_placement(const kerf_entity *entity, kerf_game game, kerf_transform *placement)
{
    kerf_transform turn = {0};
    double matrix[9], origin[3], moved[3];
    *placement = turn;
    if (game != KERF_DOOM_3 || kerf_class_is_static(entity)) {
        return true;
    }
    if (read_key(entity, "rotation", matrix, 9)) {
        if (!decompose(matrix, &turn)) {
            return false;
        }
    } else if (!angle_turns_brushes(entity) || !read_key(entity, "angle", &turn.rotation[2], 1)) {
        return true;
    }
    if (kerf_transform_is_identity(&turn)) {
        return true;
    }
    const kerf_frame frame = kerf_frame_of(&turn);
    kerf_entity_origin(entity, origin);
    kerf_frame_point(&frame, origin, moved);
    subtract3(turn.position, origin, moved);
    *placement = turn;
    return true;
}
