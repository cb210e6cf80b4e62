/* Each game's compiler has its own law for how light fades, and engines have the inverse square. So
 * a light is given the intensity at which the two agree at one typical distance. Lengths here are
 * in a .map's units, and a brightness of 1 shows a texture at its own colour. */
#include "level/document/lights.h"

#include "base/vector.h"
#include "csg/shapes/frame.h"
#include "level/document/classes.h"
#include "level/document/facing.h"
#include "text/text.h"

#define FULL 256.0        /* the value of "light" that gives a brightness of 1 */
#define FAINTEST 0x1p-5   /* the brightness at which a light that never ends is cut off */
#define QUAKE_SCALE 128.0 /* the distance at which Quake's inverse laws give the light's value */
#define QUAKE_3_SCALE 7500.0
#define LARGEST_NUMBER 1e6

enum { USUAL_VALUE = 300 };
enum { LINEAR, INVERSE, INVERSE_SQUARE, CONSTANT, LOCAL_MINIMUM, SOFT_SQUARE }; /* "delay" */

/* Leaves `values` alone unless the key has that many numbers. */
static bool read_key(const kerf_entity *entity, const char *key, double *values, uint32_t count)
{
    double read[4];
    const bool is_read = kerf_parse_numbers(kerf_entity_get(entity, key), read, count);
    for (uint32_t i = 0; is_read && i < count; i++) {
        values[i] = fmin(fmax(read[i], -LARGEST_NUMBER), LARGEST_NUMBER);
    }
    return is_read;
}

static double positive_or(const kerf_entity *entity, const char *key, double otherwise)
{
    double value = 0;
    return read_key(entity, key, &value, 1) && value > 0 ? fmax(value, 1 / LARGEST_NUMBER)
                                                         : otherwise;
}

/* The colour is from 0 to 1 or to 255, and was chosen on a screen. Its square is near enough to
 * linear. Returns the largest part. */
static double set_colour(kerf_entity_light *light, const double colour[3])
{
    const double largest = fmax(fmax(colour[0], colour[1]), colour[2]);
    for (int k = 0; k < 3; k++) {
        const double share = largest > 0 ? fmax(colour[k], 0) / largest : 1;
        light->colour[k] = share * share;
    }
    return largest;
}

static void turn_by(const double quaternion[4], const double vector[3], double turned[3])
{
    kerf_transform turn = {0};
    memcpy(turn.quaternion, quaternion, sizeof turn.quaternion);
    const kerf_frame frame = kerf_frame_of(&turn);
    kerf_frame_point(&frame, vector, turned);
}

/* ---- Fading ---- */

static void match_at(kerf_entity_light *light, double distance, double brightness)
{
    light->intensity = brightness * distance * distance;
    light->range = sqrt(light->intensity / FAINTEST);
}

static void fade_linearly(kerf_entity_light *light, double brightness, double range)
{
    match_at(light, range / 3, brightness * 2 / 3);
    light->range = range;
}

static void fade_as_in_quake(kerf_entity_light *light, const kerf_entity *entity, double value)
{
    const bool has_laws = entity->game != KERF_HALF_LIFE;
    const double rate = has_laws ? positive_or(entity, "wait", 1) : 1, scale = QUAKE_SCALE / rate;
    switch (has_laws ? (int)positive_or(entity, "delay", LINEAR) : LINEAR) {
    case INVERSE: match_at(light, 2 * scale, value / FULL / 2); break;
    case INVERSE_SQUARE: match_at(light, scale, value / FULL); break;
    case SOFT_SQUARE: match_at(light, scale, value / FULL / 4); break;
    case CONSTANT:
    case LOCAL_MINIMUM: match_at(light, 2 * QUAKE_SCALE, value / FULL); break;
    default: fade_linearly(light, value / FULL, positive_or(entity, "_falloff", value / rate));
    }
}

static void fade(kerf_entity_light *light, const kerf_entity *entity, double value)
{
    if (entity->game != KERF_QUAKE_3) {
        fade_as_in_quake(light, entity, value);
    } else if ((uint32_t)positive_or(entity, "spawnflags", 0) & 1) {
        fade_linearly(light, value / FULL, value / positive_or(entity, "fade", 1));
    } else {
        match_at(light, 1, value * QUAKE_3_SCALE / FULL);
    }
}

/* ---- Cones ---- */

/* The angle whose tangent this is, to a third of a degree. The C library's differs between
 * platforms in its last bits. */
static double degrees_of_slope(double slope)
{
    const double x = fmin(slope, 1 / slope), degrees = x * (45 + 15.66 * (1 - x));
    return slope > 1 ? 90 - degrees : degrees;
}

static void set_cone(kerf_entity_light *light, const kerf_entity *entity, const kerf_entity *target)
{
    double outer, inner, to[3], away[3];
    if (entity->game == KERF_QUAKE_3 && target && kerf_entity_origin(target, to)) {
        subtract3(away, to, light->position);
        const double radius = positive_or(entity, "radius", 64);
        outer = degrees_of_slope((radius + 16) / fmax(length3(away), 1));
        inner = outer * fmax(radius - 16, 0) / (radius + 16);
    } else if (entity->game == KERF_QUAKE_2 || kerf_entity_is(entity, "light_spot")) {
        inner = positive_or(entity, "_cone", 10);
        outer = fmax(positive_or(entity, "_cone2", inner), inner);
    } else {
        outer = positive_or(entity, "angle", 40) / 2;
        inner = positive_or(entity, "_softangle", 2 * outer) / 2;
    }
    light->kind = KERF_SPOT_LIGHT;
    light->outer_degrees = fmin(fmax(outer, 1), 89);
    light->inner_degrees = fmin(inner, 0.9 * light->outer_degrees);
}

/* ---- Kinds of entity ---- */

static void read_sun_of_world(kerf_entity_light *light, const kerf_entity *world)
{
    double colour[3] = {1, 1, 1}, angles[3] = {0, -90, 0}, sines[2], cosines[2];
    read_key(world, "_sunlight_color", colour, 3);
    if (!read_key(world, "_sunlight_mangle", angles, 3)) {
        read_key(world, "_sun_mangle", angles, 3);
    }
    for (int i = 0; i < 2; i++) {
        kerf_sin_cos(angles[i], &sines[i], &cosines[i]);
    }
    *light = (kerf_entity_light){
        KERF_SUN, .direction = {cosines[0] * cosines[1], sines[0] * cosines[1], sines[1]},
        .intensity = positive_or(world, "_sunlight", 0) / FULL};
    set_colour(light, colour);
}

/* Its colour is its brightness too, and its box or its pyramid says how far it reaches. */
static void read_doom_light(kerf_entity_light *light, const kerf_entity *entity,
                            const double turn[4], double unit)
{
    double colour[3] = {1, 1, 1}, radii[3], ahead[3], side[3] = {0}, centre[3] = {0, 0, 1};
    read_key(entity, "_color", colour, 3);
    const double brightness = fmax(set_colour(light, colour), 0);
    double range = read_key(entity, "light_radius", radii, 3)
                       ? (fabs(radii[0]) + fabs(radii[1]) + fabs(radii[2])) / 3
                       : positive_or(entity, "light", USUAL_VALUE * unit);
    if (kerf_entity_has_set(entity, "parallel")) {
        read_key(entity, "light_center", centre, 3);
        subtract3(light->direction, (const double[3]){0, 0, length3(centre) > 0 ? 0 : -1}, centre);
        light->kind = KERF_SUN;
        light->intensity = brightness;
        return;
    }
    if (read_key(entity, "light_target", ahead, 3) && length3(ahead) > 0) {
        read_key(entity, "light_right", side, 3);
        turn_by(turn, ahead, light->direction);
        range = length3(ahead);
        light->kind = KERF_SPOT_LIGHT;
        light->outer_degrees = fmin(fmax(degrees_of_slope(length3(side) / range), 1), 89);
        light->inner_degrees = light->outer_degrees / 2;
    }
    fade_linearly(light, brightness, range / unit);
}

static void read_quake_light(kerf_entity_light *light, const kerf_entity *entity,
                             const kerf_entity *target, bool is_aimed)
{
    double given[4] = {1, 1, 1, USUAL_VALUE};
    if (!read_key(entity, "_light", given, 4) && !read_key(entity, "_light", given + 3, 1) &&
        read_key(entity, "_light", given, 3)) {
        given[3] = fmax(fmax(given[0], given[1]), given[2]);
    }
    read_key(entity, "_color", given, 3);
    read_key(entity, "light", given + 3, 1);
    set_colour(light, given);
    const double value = given[3] == 0 ? USUAL_VALUE : fmax(given[3], 0);
    if (kerf_entity_is(entity, "light_environment") || kerf_entity_has_set(entity, "_sun")) {
        light->kind = KERF_SUN;
        light->intensity = value / FULL;
        return;
    }
    fade(light, entity, value);
    if (is_aimed || kerf_entity_is(entity, "light_spot") || *kerf_entity_get(entity, "mangle")) {
        set_cone(light, entity, target);
    }
}

kerf_entity_light kerf_light_of(const kerf_entity *entity, const kerf_entity *target,
                                double units_per_metre)
{
    const double unit = units_per_metre / KERF_MAP_UNITS_PER_METRE;
    kerf_entity_light light = {KERF_POINT_LIGHT, .intensity = 0};
    if (kerf_entity_is(entity, "worldspawn")) {
        read_sun_of_world(&light, entity);
    } else if (kerf_entity_is(entity, "light") || kerf_entity_is(entity, "light_%") ||
               kerf_entity_is(entity, "lightjunior")) {
        double turn[4];
        const bool is_aimed = kerf_light_aim(entity, target, turn);
        if (!is_aimed) {
            kerf_entity_facing(entity, turn);
        }
        kerf_entity_origin(entity, light.position);
        turn_by(turn, (const double[3]){1, 0, 0}, light.direction);
        if (entity->game == KERF_DOOM_3 || *kerf_entity_get(entity, "light_radius")) {
            read_doom_light(&light, entity, turn, unit);
        } else {
            read_quake_light(&light, entity, target, is_aimed);
        }
    }
    if (!(light.intensity > 0)) {
        return (kerf_entity_light){KERF_NO_LIGHT, .intensity = 0};
    }
    const double length = length3(light.direction);
    for (int k = 0; k < 3; k++) {
        light.direction[k] = length > 0 ? light.direction[k] / length + 0.0 : k == 0;
    }
    light.range *= unit;
    light.intensity *= light.kind == KERF_SUN ? 1 : unit * unit;
    return light;
}
