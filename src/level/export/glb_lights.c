#include "level/export/glb_lights.h"

#include "base/vector.h"
#include "csg/shapes/frame.h"

#define EXTENSION "KHR_lights_punctual"
#define RADIANS_PER_DEGREE 0.017453292519943295

/* A light shines along its node's -z. This is the shortest turn from there to its direction, as its
 * parent sees that, with Y up. */
static void put_rotation(kerf_json_writer *json, const kerf_asset_node *parent,
                         const double world[3])
{
    const double *turn = parent->rotation;
    const kerf_frame back =
        kerf_frame_of(&(kerf_transform){.quaternion = {-turn[0], -turn[1], -turn[2], turn[3]}});
    double to[3];
    kerf_frame_point(&back, (const double[3]){world[0], world[2], -world[1]}, to);
    double q[4] = {to[1], -to[0], 0, 1 - to[2]};
    q[1] = q[3] < 0x1p-30 ? 1 : q[1]; /* any half turn will do for the opposite way */
    const double length = sqrt(dot3(q, q) + q[3] * q[3]);
    for (int k = 0; k < 4; k++) {
        q[k] = q[k] / length + 0.0;
    }
    kerf_json_put_numbers(json, "rotation", q, 4);
}

void kerf_glb_put_light_nodes(kerf_json_writer *json, const kerf_asset *asset)
{
    for (uint32_t i = 0; i < asset->lights.count; i++) {
        const kerf_asset_light *it = &asset->lights.items[i];
        kerf_json_open_object(json, NULL);
        kerf_json_put_string(json, "name", it->name);
        if (it->light.kind != KERF_POINT_LIGHT) {
            put_rotation(json, &asset->nodes.items[it->node], it->light.direction);
        }
        kerf_json_open_object(json, "extensions");
        kerf_json_open_object(json, EXTENSION);
        kerf_json_put_number(json, "light", i);
        kerf_json_close_object(json);
        kerf_json_close_object(json);
        kerf_json_close_object(json);
    }
}

static void put_light(kerf_json_writer *json, const kerf_entity_light *light, double scale)
{
    const bool is_sun = light->kind == KERF_SUN, is_spot = light->kind == KERF_SPOT_LIGHT;
    kerf_json_open_object(json, NULL);
    kerf_json_put_string(json, "type", is_sun ? "directional" : is_spot ? "spot" : "point");
    kerf_json_put_numbers(json, "color", light->colour, 3);
    kerf_json_put_number(json, "intensity", light->intensity * (is_sun ? 1 : scale * scale));
    if (!is_sun) {
        kerf_json_put_number(json, "range", light->range * scale);
    }
    if (is_spot) {
        kerf_json_open_object(json, "spot");
        kerf_json_put_number(json, "innerConeAngle", light->inner_degrees * RADIANS_PER_DEGREE);
        kerf_json_put_number(json, "outerConeAngle", light->outer_degrees * RADIANS_PER_DEGREE);
        kerf_json_close_object(json);
    }
    kerf_json_close_object(json);
}

void kerf_glb_put_lights(kerf_json_writer *json, const kerf_asset *asset)
{
    if (asset->lights.count == 0) {
        return;
    }
    kerf_json_open_array(json, "extensionsUsed");
    kerf_json_put_string(json, NULL, EXTENSION);
    kerf_json_close_array(json);
    kerf_json_open_object(json, "extensions");
    kerf_json_open_object(json, EXTENSION);
    kerf_json_open_array(json, "lights");
    for (uint32_t i = 0; i < asset->lights.count; i++) {
        put_light(json, &asset->lights.items[i].light, asset->soup.scale);
    }
    kerf_json_close_array(json);
    kerf_json_close_object(json);
    kerf_json_close_object(json);
}
