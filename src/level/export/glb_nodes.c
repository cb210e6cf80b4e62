#include "level/export/glb_nodes.h"

#include "level/export/glb_lights.h"
#include "level/export/primitive.h"

#include <stdio.h>
#include <string.h>

#define VOLUME_KEY "_kerf_volume"
/* Godot makes such a node a static body, with a convex shape or a triangle mesh, and does not draw
 * it. */
#define CONVEX_SUFFIX "-convcolonly"
#define TRIANGLES_SUFFIX "-colonly"

typedef struct node_writer {
    const kerf_asset *asset;
    kerf_json_writer *json;
    kerf_sink *out;
    uint32_t lights; /* that have been named as children so far */
} node_writer;

void kerf_glb_put_bounds(kerf_json_writer *json, const kerf_primitive *primitive)
{
    const float *low = primitive->low, *high = primitive->high;
    kerf_json_put_numbers(json, "min", (const double[3]){low[0], low[1], low[2]}, 3);
    kerf_json_put_numbers(json, "max", (const double[3]){high[0], high[1], high[2]}, 3);
}

static void weld(node_writer *w, const kerf_primitive *primitive, kerf_corner_visitor *visit)
{
    if (!w->out->buffer.failed && !kerf_primitive_weld(w->asset, primitive, visit, w)) {
        w->out->buffer.failed = true;
    }
}

/* Those with its chunks, its sky and its curves, and with the primitives that its own mesh has no
 * room for. */
static uint32_t count_mesh_children(const kerf_asset *asset, uint32_t node)
{
    uint32_t end = node + 1;
    while (end < asset->nodes.count && !asset->nodes.items[end].entity) {
        end++;
    }
    return end - node - 1;
}

static void put_position(void *writer, const float *vertex, uint32_t index, bool is_new)
{
    node_writer *w = writer;
    (void)index;
    for (int k = 0; is_new && k < 3; k++) {
        kerf_json_put_number(w->json, NULL, vertex[k]);
    }
    kerf_sink_drain(w->out);
}

static void put_index(void *writer, const float *vertex, uint32_t index, bool is_new)
{
    node_writer *w = writer;
    (void)vertex;
    (void)is_new;
    kerf_json_put_number(w->json, NULL, index);
    kerf_sink_drain(w->out);
}

/* As data, since importers draw any mesh that a node has. */
static void put_volume(node_writer *w, const kerf_primitive *volume)
{
    kerf_json_writer *json = w->json;
    kerf_json_open_object(json, VOLUME_KEY);
    kerf_glb_put_bounds(json, volume);
    kerf_json_open_array(json, "positions");
    weld(w, volume, put_position);
    kerf_json_close_array(json);
    kerf_json_open_array(json, "indices");
    weld(w, volume, put_index);
    kerf_json_close_array(json);
    kerf_json_close_object(json);
}

static void put_extras(node_writer *w, const kerf_asset_node *node)
{
    kerf_json_open_object(w->json, "extras");
    for (uint32_t i = 0; i < node->entity->keys.count; i++) {
        const kerf_key *key = &node->entity->keys.items[i];
        if (strcmp(key->name, VOLUME_KEY) != 0) {
            kerf_json_put_string(w->json, key->name, key->value);
        }
    }
    if (node->volume.triangles.count > 0) {
        put_volume(w, &node->volume);
    }
    kerf_json_close_object(w->json);
}

static void put_children(node_writer *w, uint32_t node)
{
    const kerf_range colliders = w->asset->nodes.items[node].colliders;
    uint32_t meshes = count_mesh_children(w->asset, node);
    const bool has_light =
        w->lights < w->asset->lights.count && w->asset->lights.items[w->lights].node == node;
    if (meshes == 0 && colliders.count == 0 && !has_light) {
        return;
    }
    kerf_json_open_array(w->json, "children");
    for (uint32_t i = 0; i < meshes; i++) {
        kerf_json_put_number(w->json, NULL, node + 1 + i);
    }
    if (has_light) {
        kerf_json_put_number(w->json, NULL, w->asset->nodes.count + w->lights++);
    }
    for (uint32_t i = 0; i < colliders.count; i++) {
        kerf_json_put_number(w->json, NULL,
                             w->asset->nodes.count + w->asset->lights.count + colliders.first + i);
    }
    kerf_json_close_array(w->json);
}

static void put_collider_nodes(node_writer *w, const kerf_asset_node *owner, uint32_t first_mesh)
{
    for (uint32_t i = 0; i < owner->colliders.count; i++) {
        char name[256];
        if (owner->has_curve_collider && i + 1 == owner->colliders.count) {
            snprintf(name, sizeof name, "%.200s_curve_collider" TRIANGLES_SUFFIX, owner->name);
        } else if (owner->has_model_collider &&
                   i + 1 + owner->has_curve_collider == owner->colliders.count) {
            snprintf(name, sizeof name, "%.200s_collider" TRIANGLES_SUFFIX, owner->name);
        } else {
            snprintf(name, sizeof name, "%.200s_%u" CONVEX_SUFFIX, owner->name, i + 1);
        }
        kerf_json_open_object(w->json, NULL);
        kerf_json_put_string(w->json, "name", name);
        kerf_json_put_number(w->json, "mesh", first_mesh + owner->colliders.first + i);
        kerf_json_close_object(w->json);
        kerf_sink_drain(w->out);
    }
}

static void put_nodes(node_writer *w)
{
    kerf_json_writer *json = w->json;
    kerf_json_open_array(json, "nodes");
    uint32_t mesh = 0;
    for (uint32_t i = 0; i < w->asset->nodes.count; i++) {
        const kerf_asset_node *node = &w->asset->nodes.items[i];
        kerf_json_open_object(json, NULL);
        kerf_json_put_string(json, "name", node->name);
        if (node->primitives.count > 0) {
            kerf_json_put_number(json, "mesh", mesh++);
        }
        if (node->origin[0] != 0 || node->origin[1] != 0 || node->origin[2] != 0) {
            kerf_json_put_numbers(json, "translation", node->origin, 3);
        }
        if (node->entity) {
            put_children(w, i);
            if (node->is_turned) {
                kerf_json_put_numbers(json, "rotation", node->rotation, 4);
            }
            put_extras(w, node);
        }
        kerf_json_close_object(w->json);
        kerf_sink_drain(w->out);
    }
    kerf_glb_put_light_nodes(json, w->asset);
    for (uint32_t i = 0; i < w->asset->nodes.count; i++) {
        put_collider_nodes(w, &w->asset->nodes.items[i], mesh);
    }
    kerf_json_close_array(json);
}

static void put_scene(node_writer *w)
{
    kerf_json_writer *json = w->json;
    kerf_json_put_number(json, "scene", 0);
    kerf_json_open_array(json, "scenes");
    kerf_json_open_object(json, NULL);
    kerf_json_open_array(json, "nodes");
    for (uint32_t i = 0; i < w->asset->nodes.count; i++) {
        if (w->asset->nodes.items[i].entity) {
            kerf_json_put_number(json, NULL, i);
        }
    }
    kerf_json_close_array(json);
    kerf_json_close_object(json);
    kerf_json_close_array(json);
}

void kerf_glb_put_nodes(kerf_json_writer *json, const kerf_asset *asset, kerf_sink *out)
{
    node_writer w = {asset, json, out, .lights = 0};
    put_scene(&w);
    put_nodes(&w);
}
