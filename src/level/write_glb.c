/* glTF 2.0 in its binary container. Part i has views 2i and 2i + 1, and accessors 4i to 4i + 3.
 * The images' views follow. */
#include "level/model.h"

#include "csg/frame.h"
#include "level/json.h"
#include "level/traits.h"

#include <math.h>
#include <string.h>

#define VOLUME_KEY "_kerf_volume"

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
    const kerf_model *model;
    kerf_json_writer json;
    kerf_buffer binary;
} glb_writer;

static void pad(kerf_buffer *buffer, const char filler[3])
{
    kerf_buffer_add(buffer, filler, (4 - buffer->bytes.count % 4) % 4);
}

static void put_bounds(glb_writer *w, const kerf_part *part)
{
    double low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (uint32_t i = 0; i < part->vertices.count; i++) {
        const float *position = w->model->vertices.items[part->vertices.first + i].position;
        for (int k = 0; k < 3; k++) {
            low[k] = KERF_MIN(low[k], position[k]);
            high[k] = KERF_MAX(high[k], position[k]);
        }
    }
    kerf_json_put_numbers(&w->json, "min", low, 3);
    kerf_json_put_numbers(&w->json, "max", high, 3);
}

/* ---- Nodes ---- */

static bool has_child(const kerf_model *model, uint32_t node)
{
    return node + 1 < model->nodes.count && !model->nodes.items[node + 1].entity;
}

/* As data, since importers draw any mesh that a node has. */
static void put_volume(glb_writer *w, const kerf_part *volume)
{
    kerf_json_writer *json = &w->json;
    kerf_json_open_object(json, VOLUME_KEY);
    put_bounds(w, volume);
    kerf_json_open_array(json, "positions");
    for (uint32_t i = 0; i < volume->vertices.count * 3; i++) {
        const kerf_vertex *vertex = &w->model->vertices.items[volume->vertices.first + i / 3];
        kerf_json_put_number(json, NULL, vertex->position[i % 3]);
    }
    kerf_json_close_array(json);
    kerf_json_open_array(json, "indices");
    for (uint32_t i = 0; i < volume->indices.count; i++) {
        kerf_json_put_number(json, NULL, w->model->indices.items[volume->indices.first + i]);
    }
    kerf_json_close_array(json);
    kerf_json_close_object(json);
}

static void put_extras(glb_writer *w, const kerf_node *node)
{
    kerf_json_open_object(&w->json, "extras");
    for (uint32_t i = 0; i < node->entity->keys.count; i++) {
        const kerf_key *key = &node->entity->keys.items[i];
        if (strcmp(key->name, VOLUME_KEY) != 0) {
            kerf_json_put_string(&w->json, key->name, key->value);
        }
    }
    if (node->volume.indices.count > 0) {
        put_volume(w, &node->volume);
    }
    kerf_json_close_object(&w->json);
}

/* "angle" turns a point entity. In one with brushes it is the way they move, and -1 and -2 are up
 * and down. */
static void put_heading(glb_writer *w, const kerf_entity *entity)
{
    double degrees, turn[4] = {0};
    if (!entity->root.children.top && entity->curves.count == 0 &&
        kerf_parse_numbers(kerf_entity_get(entity, "angle"), &degrees, 1) && degrees != 0 &&
        degrees != -1 && degrees != -2) {
        kerf_sin_cos(degrees / 2, &turn[1], &turn[3]);
        kerf_json_put_numbers(&w->json, "rotation", turn, 4);
    }
}

static void put_nodes(glb_writer *w)
{
    kerf_json_writer *json = &w->json;
    kerf_json_open_array(json, "nodes");
    for (uint32_t i = 0, mesh = 0; i < w->model->nodes.count; i++) {
        const kerf_node *node = &w->model->nodes.items[i];
        kerf_json_open_object(json, NULL);
        kerf_json_put_string(json, "name", node->name);
        if (node->parts.count > 0) {
            kerf_json_put_number(json, "mesh", mesh++);
        }
        if (node->origin[0] != 0 || node->origin[1] != 0 || node->origin[2] != 0) {
            kerf_json_put_numbers(json, "translation", node->origin, 3);
        }
        if (has_child(w->model, i)) {
            kerf_json_put_numbers(json, "children", &(double){i + 1}, 1);
        }
        if (node->entity) {
            put_heading(w, node->entity);
            put_extras(w, node);
        }
        kerf_json_close_object(json);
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
    for (uint32_t i = 0; i < w->model->nodes.count; i++) {
        if (w->model->nodes.items[i].entity) {
            kerf_json_put_number(json, NULL, i);
        }
    }
    kerf_json_close_array(json);
    kerf_json_close_object(json);
    kerf_json_close_array(json);
}

/* ---- Meshes ---- */

static void put_primitive(glb_writer *w, uint32_t part)
{
    kerf_json_writer *json = &w->json;
    kerf_json_open_object(json, NULL);
    kerf_json_open_object(json, "attributes");
    kerf_json_put_number(json, "POSITION", 4.0 * part);
    kerf_json_put_number(json, "NORMAL", 4.0 * part + 1);
    kerf_json_put_number(json, "TEXCOORD_0", 4.0 * part + 2);
    kerf_json_close_object(json);
    kerf_json_put_number(json, "indices", 4.0 * part + 3);
    kerf_json_put_number(json, "material", w->model->parts.items[part].finish);
    kerf_json_close_object(json);
}

static void put_meshes(glb_writer *w)
{
    kerf_json_writer *json = &w->json;
    kerf_json_open_array(json, "meshes");
    for (uint32_t i = 0; i < w->model->nodes.count; i++) {
        const kerf_node *node = &w->model->nodes.items[i];
        if (node->parts.count > 0) {
            kerf_json_open_object(json, NULL);
            kerf_json_put_string(json, "name", node->name);
            kerf_json_open_array(json, "primitives");
            for (uint32_t part = 0; part < node->parts.count; part++) {
                put_primitive(w, node->parts.first + part);
            }
            kerf_json_close_array(json);
            kerf_json_close_object(json);
        }
    }
    kerf_json_close_array(json);
}

static void put_accessors(glb_writer *w)
{
    static const struct {
        const char *type;
        uint32_t offset, is_index;
    } kinds[4] = {{"VEC3", offsetof(kerf_vertex, position), 0},
                  {"VEC3", offsetof(kerf_vertex, normal), 0},
                  {"VEC2", offsetof(kerf_vertex, uv), 0},
                  {"SCALAR", 0, 1}};
    kerf_json_writer *json = &w->json;
    kerf_json_open_array(json, "accessors");
    for (uint32_t i = 0; i < w->model->parts.count; i++) {
        const kerf_part *part = &w->model->parts.items[i];
        for (int kind = 0; kind < 4; kind++) {
            uint32_t is_index = kinds[kind].is_index;
            kerf_json_open_object(json, NULL);
            kerf_json_put_number(json, "bufferView", 2.0 * i + is_index);
            kerf_json_put_number(json, "byteOffset", kinds[kind].offset);
            kerf_json_put_number(json, "componentType", is_index ? GL_UNSIGNED_INT : GL_FLOAT);
            kerf_json_put_number(json, "count", (is_index ? part->indices : part->vertices).count);
            kerf_json_put_string(json, "type", kinds[kind].type);
            if (kind == 0) {
                put_bounds(w, part);
            }
            kerf_json_close_object(json);
        }
    }
    kerf_json_close_array(json);
}

/* Adds the data to the binary chunk too. An image has no target. */
static void put_view(glb_writer *w, const void *data, size_t size, uint32_t target)
{
    kerf_json_writer *json = &w->json;
    kerf_json_open_object(json, NULL);
    kerf_json_put_number(json, "buffer", 0);
    kerf_json_put_number(json, "byteOffset", w->binary.bytes.count);
    kerf_json_put_number(json, "byteLength", (double)size);
    if (target == GL_ARRAY_BUFFER) {
        kerf_json_put_number(json, "byteStride", sizeof(kerf_vertex));
    }
    if (target) {
        kerf_json_put_number(json, "target", target);
        kerf_buffer_add_words(&w->binary, data, size / 4);
    } else {
        kerf_buffer_add(&w->binary, data, size);
        pad(&w->binary, "\0\0");
    }
    kerf_json_close_object(json);
}

static void put_buffer(glb_writer *w)
{
    const kerf_model *model = w->model;
    kerf_json_writer *json = &w->json;
    kerf_json_open_array(json, "bufferViews");
    for (uint32_t i = 0; i < model->parts.count; i++) {
        const kerf_part *part = &model->parts.items[i];
        put_view(w, model->vertices.items + part->vertices.first,
                 part->vertices.count * sizeof(kerf_vertex), GL_ARRAY_BUFFER);
        put_view(w, model->indices.items + part->indices.first,
                 part->indices.count * sizeof(uint32_t), GL_ELEMENT_ARRAY_BUFFER);
    }
    for (uint32_t i = 0; i < model->finishes.count; i++) {
        const kerf_image *image = &model->finishes.items[i].image;
        if (image->path) {
            put_view(w, image->bytes.items, image->bytes.count, 0);
        }
    }
    kerf_json_close_array(json);
    kerf_json_open_array(json, "buffers");
    kerf_json_open_object(json, NULL);
    kerf_json_put_number(json, "byteLength", w->binary.bytes.count);
    kerf_json_close_object(json);
    kerf_json_close_array(json);
}

/* ---- Materials ---- */

/* A wall's image may use its alpha for something else, so the name has a say. */
static void put_alpha_mode(glb_writer *w, const kerf_finish *finish)
{
    uint32_t traits = finish->image.has_alpha ? kerf_traits_of_name(finish->name) : 0;
    if (traits & (KERF_TRAIT_CUT_OUT | KERF_TRAIT_BLENDED | KERF_TRAIT_LIQUID)) {
        kerf_json_put_string(&w->json, "alphaMode", traits & KERF_TRAIT_CUT_OUT ? "MASK" : "BLEND");
    }
}

/* Returns how many have images. */
static uint32_t put_materials(glb_writer *w)
{
    kerf_json_writer *json = &w->json;
    uint32_t images = 0;
    kerf_json_open_array(json, "materials");
    for (uint32_t i = 0; i < w->model->finishes.count; i++) {
        const kerf_finish *finish = &w->model->finishes.items[i];
        kerf_json_open_object(json, NULL);
        kerf_json_put_string(json, "name", finish->name);
        put_alpha_mode(w, finish);
        kerf_json_open_object(json, "pbrMetallicRoughness");
        kerf_json_put_number(json, "metallicFactor", 0);
        if (finish->image.path) {
            kerf_json_open_object(json, "baseColorTexture");
            kerf_json_put_number(json, "index", images++);
            kerf_json_close_object(json);
        } else {
            const double colour[4] = {finish->colour[0], finish->colour[1], finish->colour[2], 1};
            kerf_json_put_numbers(json, "baseColorFactor", colour, 4);
        }
        kerf_json_close_object(json);
        kerf_json_close_object(json);
    }
    kerf_json_close_array(json);
    return images;
}

static void put_images(glb_writer *w, uint32_t count)
{
    kerf_json_writer *json = &w->json;
    kerf_json_open_array(json, "textures");
    for (uint32_t i = 0; i < count; i++) {
        kerf_json_open_object(json, NULL);
        kerf_json_put_number(json, "source", i);
        kerf_json_close_object(json);
    }
    kerf_json_close_array(json);
    kerf_json_open_array(json, "images");
    for (uint32_t i = 0, view = 2 * w->model->parts.count; i < w->model->finishes.count; i++) {
        const kerf_finish *finish = &w->model->finishes.items[i];
        if (finish->image.path) {
            kerf_json_open_object(json, NULL);
            kerf_json_put_number(json, "bufferView", view++);
            kerf_json_put_string(json, "mimeType", finish->image.media_type);
            kerf_json_close_object(json);
        }
    }
    kerf_json_close_array(json);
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
    if (w->model->parts.count > 0) {
        put_meshes(w);
        put_accessors(w);
        put_buffer(w);
        uint32_t images = put_materials(w);
        if (images > 0) {
            put_images(w, images);
        }
    }
    kerf_json_close_object(json);
}

static void add_chunk(kerf_buffer *out, uint32_t type, const kerf_buffer *chunk)
{
    kerf_buffer_add_words(out, (const uint32_t[2]){chunk->bytes.count, type}, 2);
    kerf_buffer_add(out, chunk->bytes.items, chunk->bytes.count);
}

void kerf_write_glb(const kerf_model *model, kerf_buffer *out)
{
    glb_writer w = {.model = model, .binary = {.allocator = out->allocator}};
    kerf_buffer text = {.allocator = out->allocator};
    kerf_json_writer_begin(&w.json, &text);
    put_gltf(&w);
    kerf_json_writer_end(&w.json);
    pad(&text, "   ");

    uint32_t binary_bytes = w.binary.bytes.count;
    uint32_t total = HEADER_BYTES + CHUNK_HEADER_BYTES + text.bytes.count +
                     (binary_bytes > 0 ? CHUNK_HEADER_BYTES + binary_bytes : 0);
    out->failed |= text.failed || w.binary.failed;
    kerf_buffer_add_words(out, (const uint32_t[3]){GLB_MAGIC, 2, total}, 3);
    add_chunk(out, JSON_CHUNK, &text);
    if (binary_bytes > 0) {
        add_chunk(out, BINARY_CHUNK, &w.binary);
    }
    kerf_buffer_release(&text);
    kerf_buffer_release(&w.binary);
}
