/* glTF 2.0 in its binary container. Part i has views 2i and 2i + 1, and accessors 4i to 4i + 3.
 * Each collider's two views and two accessors follow, and then the images' views. The colliders'
 * nodes and meshes come after all the others. */
#include "level/export/writers.h"

#include "level/document/facing.h"
#include "level/export/glb_materials.h"
#include "level/export/primitive.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#define VOLUME_KEY "_kerf_volume"
/* Godot makes such a node a static body, with a convex shape or a triangle mesh, and does not draw
 * it. */
#define CONVEX_SUFFIX "-convcolonly"
#define TRIANGLES_SUFFIX "-colonly"

enum {
    GLB_MAGIC = 0x46546c67,
    JSON_CHUNK = 0x4e4f534a,
    BINARY_CHUNK = 0x004e4942,
    HEADER_BYTES = 12,
    CHUNK_HEADER_BYTES = 8,
    GL_UNSIGNED_INT = 5125,
    GL_FLOAT = 5126,
    GL_ARRAY_BUFFER = 34962,
    GL_ELEMENT_ARRAY_BUFFER = 34963
};

typedef struct glb_writer {
    const kerf_asset *asset;
    kerf_json_writer json;
    kerf_sink *out;
    uint64_t binary_bytes; /* of the views so far */
    uint32_t vertex_bytes; /* of the primitive that is being written */
} glb_writer;

static void pad(kerf_sink *out, const char filler[3])
{
    kerf_buffer_add(&out->buffer, filler, (size_t)(4 - kerf_sink_size(out) % 4) % 4);
}

static void weld(glb_writer *w, const kerf_primitive *primitive, kerf_corner_visitor *visit)
{
    if (!w->out->buffer.failed && !kerf_primitive_weld(w->asset, primitive, visit, w)) {
        w->out->buffer.failed = true;
    }
}

static void put_bounds(glb_writer *w, const kerf_primitive *primitive)
{
    const float *low = primitive->low, *high = primitive->high;
    kerf_json_put_numbers(&w->json, "min", (const double[3]){low[0], low[1], low[2]}, 3);
    kerf_json_put_numbers(&w->json, "max", (const double[3]){high[0], high[1], high[2]}, 3);
}

/* For an object of which there may be very many. */
static void close_and_drain(glb_writer *w)
{
    kerf_json_close_object(&w->json);
    kerf_sink_drain(w->out);
}

/* ---- Nodes ---- */

/* Those with its curves, and with the primitives that its own mesh has no room for. */
static uint32_t count_mesh_children(const kerf_asset *asset, uint32_t node)
{
    uint32_t end = node + 1;
    while (end < asset->nodes.count && !asset->nodes.items[end].entity) {
        end++;
    }
    return end - node - 1;
}

static void put_position(void *writer, const kerf_vertex *vertex, uint32_t index, bool is_new)
{
    glb_writer *w = writer;
    (void)index;
    for (int k = 0; is_new && k < 3; k++) {
        kerf_json_put_number(&w->json, NULL, vertex->position[k]);
    }
    kerf_sink_drain(w->out);
}

static void put_index(void *writer, const kerf_vertex *vertex, uint32_t index, bool is_new)
{
    glb_writer *w = writer;
    (void)vertex;
    (void)is_new;
    kerf_json_put_number(&w->json, NULL, index);
    kerf_sink_drain(w->out);
}

/* As data, since importers draw any mesh that a node has. */
static void put_volume(glb_writer *w, const kerf_primitive *volume)
{
    kerf_json_writer *json = &w->json;
    kerf_json_open_object(json, VOLUME_KEY);
    put_bounds(w, volume);
    kerf_json_open_array(json, "positions");
    weld(w, volume, put_position);
    kerf_json_close_array(json);
    kerf_json_open_array(json, "indices");
    weld(w, volume, put_index);
    kerf_json_close_array(json);
    kerf_json_close_object(json);
}

static void put_extras(glb_writer *w, const kerf_asset_node *node)
{
    kerf_json_open_object(&w->json, "extras");
    for (uint32_t i = 0; i < node->entity->keys.count; i++) {
        const kerf_key *key = &node->entity->keys.items[i];
        if (strcmp(key->name, VOLUME_KEY) != 0) {
            kerf_json_put_string(&w->json, key->name, key->value);
        }
    }
    if (node->volume.triangles.count > 0) {
        put_volume(w, &node->volume);
    }
    kerf_json_close_object(&w->json);
}

/* An entity with brushes or curves has them in place already, and its angles say how it moves. */
static void put_facing(glb_writer *w, const kerf_asset_node *node)
{
    const kerf_entity *entity = node->entity;
    double turn[4];
    if (!entity->root.children.top && entity->curves.count == 0 &&
        !kerf_entity_is(entity, "worldspawn") &&
        (kerf_light_aim(entity, node->target, turn) || kerf_entity_facing(entity, turn))) {
        /* Adding zero turns -0 into 0. */
        const double y_up[4] = {turn[0] + 0.0, turn[2] + 0.0, 0.0 - turn[1], turn[3] + 0.0};
        kerf_json_put_numbers(&w->json, "rotation", y_up, 4);
    }
}

static void put_children(glb_writer *w, uint32_t node)
{
    const kerf_range colliders = w->asset->nodes.items[node].colliders;
    uint32_t meshes = count_mesh_children(w->asset, node);
    if (meshes == 0 && colliders.count == 0) {
        return;
    }
    kerf_json_open_array(&w->json, "children");
    for (uint32_t i = 0; i < meshes; i++) {
        kerf_json_put_number(&w->json, NULL, node + 1 + i);
    }
    for (uint32_t i = 0; i < colliders.count; i++) {
        kerf_json_put_number(&w->json, NULL, w->asset->nodes.count + colliders.first + i);
    }
    kerf_json_close_array(&w->json);
}

static void put_collider_nodes(glb_writer *w, const kerf_asset_node *owner, uint32_t first_mesh)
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
        kerf_json_open_object(&w->json, NULL);
        kerf_json_put_string(&w->json, "name", name);
        kerf_json_put_number(&w->json, "mesh", first_mesh + owner->colliders.first + i);
        close_and_drain(w);
    }
}

static void put_nodes(glb_writer *w)
{
    kerf_json_writer *json = &w->json;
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
            put_facing(w, node);
            put_extras(w, node);
        }
        close_and_drain(w);
    }
    for (uint32_t i = 0; i < w->asset->nodes.count; i++) {
        put_collider_nodes(w, &w->asset->nodes.items[i], mesh);
    }
    kerf_json_close_array(json);
}

static void put_scene(glb_writer *w)
{
    kerf_json_writer *json = &w->json;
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

/* ---- Meshes ---- */

static void put_primitive(glb_writer *w, uint32_t primitive)
{
    kerf_json_writer *json = &w->json;
    kerf_json_open_object(json, NULL);
    kerf_json_open_object(json, "attributes");
    kerf_json_put_number(json, "POSITION", 4.0 * primitive);
    kerf_json_put_number(json, "NORMAL", 4.0 * primitive + 1);
    kerf_json_put_number(json, "TEXCOORD_0", 4.0 * primitive + 2);
    kerf_json_close_object(json);
    kerf_json_put_number(json, "indices", 4.0 * primitive + 3);
    kerf_json_put_number(json, "material", w->asset->primitives.items[primitive].asset_material);
    kerf_json_close_object(json);
}

static void put_collider_mesh(glb_writer *w, uint32_t collider)
{
    kerf_json_writer *json = &w->json;
    double accessor = 4.0 * w->asset->primitives.count + 2.0 * collider;
    kerf_json_open_object(json, NULL);
    kerf_json_open_array(json, "primitives");
    kerf_json_open_object(json, NULL);
    kerf_json_open_object(json, "attributes");
    kerf_json_put_number(json, "POSITION", accessor);
    kerf_json_close_object(json);
    kerf_json_put_number(json, "indices", accessor + 1);
    kerf_json_close_object(json);
    kerf_json_close_array(json);
    close_and_drain(w);
}

static void put_meshes(glb_writer *w)
{
    kerf_json_writer *json = &w->json;
    kerf_json_open_array(json, "meshes");
    for (uint32_t i = 0; i < w->asset->nodes.count; i++) {
        const kerf_asset_node *node = &w->asset->nodes.items[i];
        if (node->primitives.count > 0) {
            kerf_json_open_object(json, NULL);
            kerf_json_put_string(json, "name", node->name);
            kerf_json_open_array(json, "primitives");
            for (uint32_t primitive = 0; primitive < node->primitives.count; primitive++) {
                put_primitive(w, node->primitives.first + primitive);
            }
            kerf_json_close_array(json);
            kerf_json_close_object(json);
        }
    }
    for (uint32_t i = 0; i < w->asset->colliders.count; i++) {
        put_collider_mesh(w, i);
    }
    kerf_json_close_array(json);
}

typedef enum accessor_kind { POSITIONS, NORMALS, TEXTURE_COORDINATES, INDICES } accessor_kind;

/* `place` counts the primitives and then the colliders. */
static void put_accessor(glb_writer *w, const kerf_primitive *primitive, uint32_t place,
                         accessor_kind kind)
{
    static const char *const types[] = {"VEC3", "VEC3", "VEC2", "SCALAR"};
    static const uint32_t offsets[] = {offsetof(kerf_vertex, position),
                                       offsetof(kerf_vertex, normal), offsetof(kerf_vertex, uv), 0};
    kerf_json_writer *json = &w->json;
    bool is_index = kind == INDICES;
    kerf_json_open_object(json, NULL);
    kerf_json_put_number(json, "bufferView", 2.0 * place + is_index);
    kerf_json_put_number(json, "byteOffset", offsets[kind]);
    kerf_json_put_number(json, "componentType", is_index ? GL_UNSIGNED_INT : GL_FLOAT);
    kerf_json_put_number(json, "count",
                         is_index ? 3.0 * primitive->triangles.count : primitive->vertex_count);
    kerf_json_put_string(json, "type", types[kind]);
    if (kind == POSITIONS) {
        put_bounds(w, primitive);
    }
    close_and_drain(w);
}

static void put_accessors(glb_writer *w)
{
    const kerf_asset *asset = w->asset;
    kerf_json_open_array(&w->json, "accessors");
    for (uint32_t i = 0; i < asset->primitives.count; i++) {
        for (accessor_kind kind = POSITIONS; kind <= INDICES; kind++) {
            put_accessor(w, &asset->primitives.items[i], i, kind);
        }
    }
    for (uint32_t i = 0; i < asset->colliders.count; i++) {
        put_accessor(w, &asset->colliders.items[i], asset->primitives.count + i, POSITIONS);
        put_accessor(w, &asset->colliders.items[i], asset->primitives.count + i, INDICES);
    }
    kerf_json_close_array(&w->json);
}

/* Over the next bytes of the binary chunk. An image has no target or stride. */
static void put_view(glb_writer *w, uint64_t bytes, uint32_t target, uint32_t stride)
{
    kerf_json_writer *json = &w->json;
    kerf_json_open_object(json, NULL);
    kerf_json_put_number(json, "buffer", 0);
    kerf_json_put_number(json, "byteOffset", (double)w->binary_bytes);
    kerf_json_put_number(json, "byteLength", (double)bytes);
    w->binary_bytes += (bytes + 3) / 4 * 4;
    if (stride) {
        kerf_json_put_number(json, "byteStride", stride);
    }
    if (target) {
        kerf_json_put_number(json, "target", target);
    }
    close_and_drain(w);
}

/* A collider keeps only the start of each vertex. */
static uint32_t stride_of(const kerf_primitive *primitive)
{
    return primitive->has_material ? sizeof(kerf_vertex) : offsetof(kerf_vertex, normal);
}

static void put_part_views(glb_writer *w, const kerf_primitive *primitive)
{
    const uint32_t stride = stride_of(primitive);
    put_view(w, (uint64_t)primitive->vertex_count * stride, GL_ARRAY_BUFFER, stride);
    put_view(w, (uint64_t)primitive->triangles.count * 3 * sizeof(uint32_t),
             GL_ELEMENT_ARRAY_BUFFER, 0);
}

static void put_buffer(glb_writer *w)
{
    const kerf_asset *asset = w->asset;
    kerf_json_writer *json = &w->json;
    kerf_json_open_array(json, "bufferViews");
    for (uint32_t i = 0; i < asset->primitives.count; i++) {
        put_part_views(w, &asset->primitives.items[i]);
    }
    for (uint32_t i = 0; i < asset->colliders.count; i++) {
        put_part_views(w, &asset->colliders.items[i]);
    }
    for (uint32_t i = 0; i < asset->images.count; i++) {
        put_view(w, asset->images.items[i]->bytes.count, 0, 0);
    }
    kerf_json_close_array(json);
    kerf_json_open_array(json, "buffers");
    kerf_json_open_object(json, NULL);
    kerf_json_put_number(json, "byteLength", (double)w->binary_bytes);
    kerf_json_close_object(json);
    kerf_json_close_array(json);
}

/* ---- The binary chunk, in the order of the views ---- */

static void add_vertex(void *writer, const kerf_vertex *vertex, uint32_t index, bool is_new)
{
    glb_writer *w = writer;
    (void)index;
    if (is_new) {
        kerf_buffer_add_words(&w->out->buffer, vertex, w->vertex_bytes / 4);
        kerf_sink_drain(w->out);
    }
}

static void add_index(void *writer, const kerf_vertex *vertex, uint32_t index, bool is_new)
{
    glb_writer *w = writer;
    (void)vertex;
    (void)is_new;
    kerf_buffer_add_words(&w->out->buffer, &index, 1);
    kerf_sink_drain(w->out);
}

/* Welding twice spares holding the indices until the vertices have been written. */
static void add_part(glb_writer *w, const kerf_primitive *primitive)
{
    w->vertex_bytes = stride_of(primitive);
    weld(w, primitive, add_vertex);
    weld(w, primitive, add_index);
}

static void add_binary_chunk(glb_writer *w)
{
    const kerf_asset *asset = w->asset;
    kerf_buffer_add_words(&w->out->buffer,
                          (const uint32_t[2]){(uint32_t)w->binary_bytes, BINARY_CHUNK}, 2);
    for (uint32_t i = 0; i < asset->primitives.count; i++) {
        add_part(w, &asset->primitives.items[i]);
    }
    for (uint32_t i = 0; i < asset->colliders.count; i++) {
        add_part(w, &asset->colliders.items[i]);
    }
    for (uint32_t i = 0; i < asset->images.count; i++) {
        const kerf_bytes *bytes = &asset->images.items[i]->bytes;
        kerf_sink_write(w->out, bytes->items, bytes->count);
        pad(w->out, "\0\0");
    }
}

/* ---- The file ---- */

static void put_gltf(glb_writer *w)
{
    kerf_json_writer *json = &w->json;
    kerf_json_open_object(json, NULL);
    kerf_json_open_object(json, "asset");
    kerf_json_put_string(json, "version", "2.0");
    kerf_json_put_string(json, "generator", "Kerf " KERF_VERSION);
    kerf_json_close_object(json);
    put_scene(w);
    put_nodes(w);
    /* glTF allows no empty list. */
    if (w->asset->primitives.count > 0 || w->asset->colliders.count > 0) {
        put_meshes(w);
        put_accessors(w);
        put_buffer(w);
    }
    if (w->asset->primitives.count > 0) {
        kerf_glb_put_materials(json, w->asset,
                               2 * (w->asset->primitives.count + w->asset->colliders.count));
    }
    kerf_json_close_object(json);
}

/* The file's header, and that of its JSON chunk. */
static void add_headers(kerf_sink *out, uint32_t total, uint32_t json_bytes)
{
    kerf_buffer_add_words(&out->buffer,
                          (const uint32_t[5]){GLB_MAGIC, 2, total, json_bytes, JSON_CHUNK}, 5);
}

void kerf_write_glb(const kerf_asset *asset, kerf_sink *out)
{
    glb_writer w = {.asset = asset, .out = out};
    add_headers(out, 0, 0);
    kerf_json_writer_begin(&w.json, &out->buffer);
    put_gltf(&w);
    kerf_json_writer_end(&w.json);
    pad(out, "   ");

    const uint64_t json_end = kerf_sink_size(out);
    const uint64_t total =
        json_end + (w.binary_bytes > 0 ? CHUNK_HEADER_BYTES + w.binary_bytes : 0);
    if (total > UINT32_MAX) {
        out->error = EFBIG;
        return;
    }
    if (w.binary_bytes > 0) {
        add_binary_chunk(&w);
    }
    KERF_ASSERT(out->buffer.failed || kerf_sink_size(out) == total);
    kerf_sink_rewind(out);
    add_headers(out, (uint32_t)total, (uint32_t)json_end - HEADER_BYTES - CHUNK_HEADER_BYTES);
}
