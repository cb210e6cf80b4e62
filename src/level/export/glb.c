/* glTF 2.0 in its binary container. Primitive i has views 2i and 2i + 1, and an accessor for each
 * of its attributes and for its indices. The colliders' views, accessors and meshes follow those of
 * the drawn primitives, and the images' views come last. */
#include "level/export/writers.h"

#include "level/export/glb_lights.h"
#include "level/export/glb_materials.h"
#include "level/export/glb_nodes.h"
#include "level/export/primitive.h"

#include <errno.h>
#include <string.h>

enum {
    GLB_MAGIC = 0x46546c67,
    JSON_CHUNK = 0x4e4f534a,
    BINARY_CHUNK = 0x004e4942,
    ORDERED_AT_A_TIME = 8192, /* triangles */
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
    uint32_t accessors;    /* that meshes have named so far */
} glb_writer;

static void pad(kerf_sink *out, const char filler[3])
{
    kerf_buffer_add(&out->buffer, filler, (size_t)(4 - kerf_sink_size(out) % 4) % 4);
}

/* For an object of which there may be very many. */
static void close_and_drain(glb_writer *w)
{
    kerf_json_close_object(&w->json);
    kerf_sink_drain(w->out);
}

/* ---- Meshes ---- */

static void put_primitive(glb_writer *w, const kerf_primitive *primitive)
{
    static const char *const names[KERF_ATTRIBUTE_COUNT] = {"POSITION", "NORMAL", "TEXCOORD_0",
                                                            "TEXCOORD_1", "TANGENT"};
    const kerf_vertex_layout layout = kerf_primitive_layout(w->asset, primitive);
    kerf_json_writer *json = &w->json;
    kerf_json_open_object(json, NULL);
    kerf_json_open_object(json, "attributes");
    for (int i = 0; i < KERF_ATTRIBUTE_COUNT; i++) {
        if (layout.sizes[i] > 0) {
            kerf_json_put_number(json, names[i], w->accessors++);
        }
    }
    kerf_json_close_object(json);
    kerf_json_put_number(json, "indices", w->accessors++);
    if (primitive->has_material) {
        kerf_json_put_number(json, "material", primitive->asset_material);
    }
    kerf_json_close_object(json);
}

static void put_collider_mesh(glb_writer *w, const kerf_primitive *collider)
{
    kerf_json_open_object(&w->json, NULL);
    kerf_json_open_array(&w->json, "primitives");
    put_primitive(w, collider);
    kerf_json_close_array(&w->json);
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
                put_primitive(w, &w->asset->primitives.items[node->primitives.first + primitive]);
            }
            kerf_json_close_array(json);
            close_and_drain(w);
        }
    }
    for (uint32_t i = 0; i < w->asset->colliders.count; i++) {
        put_collider_mesh(w, &w->asset->colliders.items[i]);
    }
    kerf_json_close_array(json);
}

static void open_accessor(glb_writer *w, double view, uint32_t offset, uint32_t component,
                          double count, uint32_t size)
{
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    kerf_json_writer *json = &w->json;
    kerf_json_open_object(json, NULL);
    kerf_json_put_number(json, "bufferView", view);
    kerf_json_put_number(json, "byteOffset", offset);
    kerf_json_put_number(json, "componentType", component);
    kerf_json_put_number(json, "count", count);
    kerf_json_put_string(json, "type", types[size - 1]);
}

/* `place` counts the primitives and then the colliders. */
static void put_accessors_of(glb_writer *w, const kerf_primitive *primitive, uint32_t place)
{
    const kerf_vertex_layout layout = kerf_primitive_layout(w->asset, primitive);
    for (uint32_t i = 0, offset = 0; i < KERF_ATTRIBUTE_COUNT; offset += 4 * layout.sizes[i++]) {
        if (layout.sizes[i] > 0) {
            open_accessor(w, 2.0 * place, offset, GL_FLOAT, primitive->vertex_count,
                          layout.sizes[i]);
            if (i == KERF_POSITION) {
                kerf_glb_put_bounds(&w->json, primitive);
            }
            close_and_drain(w);
        }
    }
    open_accessor(w, 2.0 * place + 1, 0, GL_UNSIGNED_INT, 3.0 * primitive->triangles.count, 1);
    close_and_drain(w);
}

static void put_accessors(glb_writer *w)
{
    const kerf_asset *asset = w->asset;
    kerf_json_open_array(&w->json, "accessors");
    for (uint32_t i = 0; i < asset->primitives.count; i++) {
        put_accessors_of(w, &asset->primitives.items[i], i);
    }
    for (uint32_t i = 0; i < asset->colliders.count; i++) {
        put_accessors_of(w, &asset->colliders.items[i], asset->primitives.count + i);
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

static void put_part_views(glb_writer *w, const kerf_primitive *primitive)
{
    const uint32_t stride = 4 * kerf_primitive_layout(w->asset, primitive).total;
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

typedef struct part_writer {
    glb_writer *glb;
    const kerf_primitive *primitive;
    uint32_t vertex_floats;
    KERF_ARRAY(unsigned) indices; /* that wait to be ordered */
} part_writer;

static void add_vertex(void *user, const float *vertex, uint32_t index, bool is_new)
{
    const part_writer *p = user;
    (void)index;
    if (is_new) {
        kerf_buffer_add_words(&p->glb->out->buffer, vertex, p->vertex_floats);
        kerf_sink_drain(p->glb->out);
    }
}

static void flush_indices(part_writer *p)
{
    if (p->primitive->has_material && p->indices.count > 0) {
        kerf_order_for_vertex_cache(&p->glb->asset->meshopt, p->indices.items, p->indices.count);
    }
    kerf_buffer_add_words(&p->glb->out->buffer, p->indices.items, p->indices.count);
    kerf_sink_drain(p->glb->out);
    p->indices.count = 0;
}

static void add_index(void *user, const float *vertex, uint32_t index, bool is_new)
{
    part_writer *p = user;
    (void)vertex;
    (void)is_new;
    p->indices.items[p->indices.count++] = index;
    if (p->indices.count == 3 * ORDERED_AT_A_TIME) {
        flush_indices(p);
    }
}

/* Welding twice spares holding the indices until the vertices have been written. The triangles come
 * sorted along x, so each batch that is ordered for the GPU is one slab of the mesh. */
static void add_part(glb_writer *w, const kerf_primitive *primitive)
{
    const kerf_allocator *allocator = w->asset->soup.allocator;
    part_writer p = {w, primitive,
                     .vertex_floats = kerf_primitive_layout(w->asset, primitive).total};
    const size_t batch = KERF_MIN(primitive->triangles.count, ORDERED_AT_A_TIME);
    if (!w->out->buffer.failed && KERF_RESERVE(allocator, &p.indices, 3 * batch) &&
        kerf_primitive_weld(w->asset, primitive, add_vertex, &p) &&
        kerf_primitive_weld(w->asset, primitive, add_index, &p)) {
        flush_indices(&p);
    } else {
        w->out->buffer.failed = true;
    }
    KERF_RELEASE(allocator, &p.indices);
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
    kerf_glb_put_nodes(json, w->asset, w->out);
    kerf_glb_put_lights(json, w->asset);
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
