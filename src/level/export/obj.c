/* Wavefront OBJ and MTL. */
#include "level/export/writers.h"
#include "text/relative_path.h"

#include <stdio.h>
#include <string.h>

/* These formats have no quoting. What would end a line, join two or be trimmed is written %XX. */
static bool needs_escape(const char *name, const char *at)
{
    bool is_last = at[1] == '\0';
    return (unsigned char)*at < ' ' || *at == '\x7f' || (*at == '\\' && is_last) ||
           (*at == ' ' && (at == name || is_last));
}

static void add_statement(kerf_buffer *out, const char *keyword, const char *name)
{
    kerf_buffer_add_text(out, keyword);
    for (const char *at = name; *at; at++) {
        char escape[4];
        if (needs_escape(name, at)) {
            snprintf(escape, sizeof escape, "%%%02X", (unsigned char)*at);
            kerf_buffer_add_text(out, escape);
        } else {
            kerf_buffer_add(out, at, 1);
        }
    }
    kerf_buffer_add_text(out, "\n");
}

/* A name, unlike a path, is text, and importers read it as UTF-8. */
static void add_name(kerf_buffer *out, const char *keyword, const char *name)
{
    kerf_buffer text = {.allocator = out->allocator};
    kerf_buffer_add_utf8(&text, name);
    kerf_buffer_add(&text, "", 1);
    out->failed |= text.failed;
    add_statement(out, keyword, text.failed ? "" : text.bytes.items);
    kerf_buffer_release(&text);
}

static void add_numbers(kerf_buffer *out, const char *keyword, const float *values, size_t count)
{
    kerf_buffer_add_text(out, keyword);
    for (size_t i = 0; i < count; i++) {
        char digits[KERF_NUMBER_SIZE];
        kerf_buffer_add_text(out, " ");
        kerf_buffer_add_text(out, kerf_format_float(digits, values[i]));
    }
    kerf_buffer_add_text(out, "\n");
}

/* ---- OBJ ---- */

enum { POSITION, TEXTURE, NORMAL, LIST_COUNT };

/* Each list holds a value once in each object, so that faces which meet share their corners. */
typedef struct obj_writer {
    const kerf_asset *asset;
    kerf_buffer *out;
    kerf_lookup numbers[LIST_COUNT];
    uint32_t counts[LIST_COUNT];
} obj_writer;

/* The value's number, from 1. Writes it if it is new. */
static uint32_t number_of(obj_writer *w, const kerf_vertex *vertex, int list)
{
    static const char *const keywords[LIST_COUNT] = {"v", "vt", "vn"};
    const float *const keys[LIST_COUNT] = {vertex->position, vertex->uv, vertex->normal};
    size_t count = list == TEXTURE ? 2 : 3;
    bool added;
    kerf_lookup_entry *entry = kerf_lookup_add(w->out->allocator, &w->numbers[list], keys[list],
                                               count * sizeof(float), &added);
    if (!entry) {
        w->out->failed = true;
        return 0;
    }
    if (added) {
        /* Here v grows upward. */
        const float flipped[2] = {vertex->uv[0], 1 - vertex->uv[1]};
        add_numbers(w->out, keywords[list], list == TEXTURE ? flipped : keys[list], count);
        entry->number = ++w->counts[list];
    }
    return entry->number;
}

static void add_faces(obj_writer *w, const kerf_primitive *primitive)
{
    add_name(w->out, "usemtl ", w->asset->materials.items[primitive->asset_material].name);
    for (uint32_t i = 0; i < primitive->indices.count && !w->out->failed; i++) {
        const kerf_vertex *corner = kerf_primitive_corner(w->asset, primitive, i);
        char text[48];
        snprintf(text, sizeof text, "%s %u/%u/%u%s", i % 3 == 0 ? "f" : "",
                 number_of(w, corner, POSITION), number_of(w, corner, TEXTURE),
                 number_of(w, corner, NORMAL), i % 3 == 2 ? "\n" : "");
        kerf_buffer_add_text(w->out, text);
    }
}

static void add_object(obj_writer *w, const kerf_asset_node *node)
{
    const kerf_primitive *primitives = w->asset->primitives.items + node->primitives.first;
    const kerf_range last = primitives[node->primitives.count - 1].vertices;
    add_name(w->out, "o ", node->name);
    for (int list = 0; list < LIST_COUNT; list++) {
        for (uint32_t i = primitives[0].vertices.first; i < last.first + last.count; i++) {
            number_of(w, &w->asset->vertices.items[i], list);
        }
    }
    for (uint32_t i = 0; i < node->primitives.count; i++) {
        add_faces(w, &primitives[i]);
    }
    for (int list = 0; list < LIST_COUNT; list++) {
        kerf_lookup_release(w->out->allocator, &w->numbers[list]);
    }
}

void kerf_write_obj(const kerf_asset *asset, const char *mtl_name, kerf_buffer *out)
{
    obj_writer w = {.asset = asset, .out = out};
    kerf_buffer_add_text(out, "# Kerf " KERF_VERSION ". Z is up.\n");
    add_statement(out, "mtllib ", mtl_name);
    for (uint32_t i = 0; i < asset->nodes.count; i++) {
        if (asset->nodes.items[i].primitives.count > 0) {
            add_object(&w, &asset->nodes.items[i]);
        }
    }
}

/* ---- MTL ---- */

/* From the file's own folder, so that a project can move. It starts with a dot, never an option's
 * dash. */
static void add_image_path(kerf_buffer *out, const char *keyword, const char *folder,
                           const char *path)
{
    kerf_buffer way = {.allocator = out->allocator};
    kerf_add_relative_path(&way, folder, path);
    kerf_buffer_add(&way, "", 1);
    add_statement(out, keyword, way.failed ? "" : way.bytes.items);
    out->failed |= way.failed;
    kerf_buffer_release(&way);
}

void kerf_write_mtl(const kerf_asset *asset, const char *folder, kerf_buffer *out)
{
    kerf_buffer_add_text(out, "# Kerf " KERF_VERSION "\n");
    for (uint32_t i = 0; i < asset->materials.count; i++) {
        const kerf_asset_material *asset_material = &asset->materials.items[i];
        add_name(out, "\nnewmtl ", asset_material->name);
        const kerf_image *image = &asset_material->source->image;
        add_numbers(out, "Kd", asset_material->colour, 3);
        if (image->path) {
            add_image_path(out, "map_Kd ", folder, image->path);
        }
        if (asset_material->look.opacity < 1) {
            add_numbers(out, "d", &asset_material->look.opacity, 1);
        }
        if (image->path && asset_material->look.mode != KERF_OPAQUE && image->alpha >= KERF_HOLES &&
            !image->has_key_colour) {
            add_image_path(out, "map_d ", folder, image->path);
        }
    }
}
