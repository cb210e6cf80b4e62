/* Wavefront OBJ and MTL. */
#include "level/export/writers.h"

#include "level/export/numbering.h"
#include "level/export/primitive.h"
#include "level/export/sliver.h"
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
    kerf_sink *sink;
    kerf_buffer *out;
    kerf_numbering numbers[LIST_COUNT];
    uint32_t counts[LIST_COUNT]; /* of the objects before this one */
    kerf_numbering sliver_corners;
} obj_writer;

typedef void triangle_writer(obj_writer *w, const kerf_vertex corners[3], int list);

static void visit(obj_writer *w, const kerf_primitive *primitive, triangle_writer *add, int list)
{
    for (uint32_t i = 0; i < primitive->triangles.count && !w->out->failed; i++) {
        kerf_vertex corners[3];
        kerf_primitive_corners(w->asset, primitive, i, corners);
        add(w, corners, list);
        kerf_sink_drain(w->sink);
    }
}

static const float *value_of(const kerf_vertex *vertex, int list)
{
    return list == POSITION ? vertex->position : list == TEXTURE ? vertex->uv : vertex->normal;
}

/* The shortest digits that read back as a float are up to half a spacing from it. To a reader that
 * keeps doubles, that could flatten or flip a sliver. So its corners get all of their digits. */
static void note_sliver(obj_writer *w, const kerf_vertex corners[3], int list)
{
    const kerf_triangle_shape shape =
        kerf_shape_of_triangle(corners[0].position, corners[1].position, corners[2].position, 0);
    for (int i = 0; i < 3 && !w->out->failed && kerf_is_sliver(&shape); i++) {
        bool is_new;
        w->out->failed = kerf_numbering_add(&w->sliver_corners, value_of(&corners[i], list),
                                            &is_new) == KERF_NO_NUMBER;
    }
}

static void add_value(obj_writer *w, const float *value, int list)
{
    if (list == TEXTURE) {
        /* Here v grows upward. */
        add_numbers(w->out, "vt", (const float[2]){value[0], 1 - value[1]}, 2);
    } else if (list == NORMAL || kerf_numbering_find(&w->sliver_corners, value) == KERF_NO_NUMBER) {
        add_numbers(w->out, list == NORMAL ? "vn" : "v", value, 3);
    } else {
        char digits[3][KERF_NUMBER_SIZE], text[4 * KERF_NUMBER_SIZE];
        snprintf(text, sizeof text, "v %s %s %s\n", kerf_format_double(digits[0], value[0]),
                 kerf_format_double(digits[1], value[1]), kerf_format_double(digits[2], value[2]));
        kerf_buffer_add_text(w->out, text);
    }
}

static void add_new_values(obj_writer *w, const kerf_vertex corners[3], int list)
{
    for (int i = 0; i < 3 && !w->out->failed; i++) {
        bool is_new;
        const float *value = value_of(&corners[i], list);
        w->out->failed = kerf_numbering_add(&w->numbers[list], value, &is_new) == KERF_NO_NUMBER;
        if (is_new) {
            add_value(w, value, list);
        }
    }
}

static void add_face(obj_writer *w, const kerf_vertex corners[3], int list_count)
{
    for (int i = 0; i < 3; i++) {
        uint32_t numbers[LIST_COUNT] = {0};
        for (int list = 0; list < list_count; list++) {
            numbers[list] = w->counts[list] + 1 +
                            kerf_numbering_find(&w->numbers[list], value_of(&corners[i], list));
        }
        char text[48];
        snprintf(text, sizeof text, "%s %u/%u/%u%s", i == 0 ? "f" : "", numbers[POSITION],
                 numbers[TEXTURE], numbers[NORMAL], i == 2 ? "\n" : "");
        kerf_buffer_add_text(w->out, text);
    }
}

static void add_object(obj_writer *w, const kerf_asset_node *node)
{
    const kerf_primitive *primitives = w->asset->primitives.items + node->primitives.first;
    add_name(w->out, "o ", node->name);
    for (uint32_t i = 0; i < node->primitives.count; i++) {
        visit(w, &primitives[i], note_sliver, POSITION);
    }
    for (int list = 0; list < LIST_COUNT; list++) {
        w->numbers[list] =
            (kerf_numbering){w->out->allocator, .key_words = list == TEXTURE ? 2 : 3};
        for (uint32_t i = 0; i < node->primitives.count; i++) {
            visit(w, &primitives[i], add_new_values, list);
        }
    }
    for (uint32_t i = 0; i < node->primitives.count; i++) {
        add_name(w->out, "usemtl ", w->asset->materials.items[primitives[i].asset_material].name);
        visit(w, &primitives[i], add_face, LIST_COUNT);
    }
    for (int list = 0; list < LIST_COUNT; list++) {
        w->counts[list] += w->numbers[list].count;
        kerf_numbering_release(&w->numbers[list]);
    }
    kerf_numbering_release(&w->sliver_corners);
}

void kerf_write_obj(const kerf_asset *asset, const char *mtl_name, kerf_sink *out)
{
    obj_writer w = {asset, out, &out->buffer,
                    .sliver_corners = {out->buffer.allocator, .key_words = 3}};
    kerf_buffer_add_text(w.out, "# Kerf " KERF_VERSION ". Z is up.\n");
    add_statement(w.out, "mtllib ", mtl_name);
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
