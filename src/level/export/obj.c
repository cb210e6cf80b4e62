/* Wavefront OBJ and MTL. */
#include "level/export/asset.h"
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
    const kerf_model *model;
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

static void add_faces(obj_writer *w, const kerf_model_part *part)
{
    add_name(w->out, "usemtl ", w->model->finishes.items[part->finish].name);
    for (uint32_t i = 0; i < part->indices.count && !w->out->failed; i++) {
        const kerf_vertex *corner = kerf_part_corner(w->model, part, i);
        char text[48];
        snprintf(text, sizeof text, "%s %u/%u/%u%s", i % 3 == 0 ? "f" : "",
                 number_of(w, corner, POSITION), number_of(w, corner, TEXTURE),
                 number_of(w, corner, NORMAL), i % 3 == 2 ? "\n" : "");
        kerf_buffer_add_text(w->out, text);
    }
}

static void add_object(obj_writer *w, const kerf_node *node)
{
    const kerf_model_part *parts = w->model->parts.items + node->parts.first;
    const kerf_range last = parts[node->parts.count - 1].vertices;
    add_name(w->out, "o ", node->name);
    for (int list = 0; list < LIST_COUNT; list++) {
        for (uint32_t i = parts[0].vertices.first; i < last.first + last.count; i++) {
            number_of(w, &w->model->vertices.items[i], list);
        }
    }
    for (uint32_t i = 0; i < node->parts.count; i++) {
        add_faces(w, &parts[i]);
    }
    for (int list = 0; list < LIST_COUNT; list++) {
        kerf_lookup_release(w->out->allocator, &w->numbers[list]);
    }
}

void kerf_write_obj(const kerf_model *model, const char *mtl_name, kerf_buffer *out)
{
    obj_writer w = {.model = model, .out = out};
    kerf_buffer_add_text(out, "# Kerf " KERF_VERSION ". Z is up.\n");
    add_statement(out, "mtllib ", mtl_name);
    for (uint32_t i = 0; i < model->nodes.count; i++) {
        if (model->nodes.items[i].parts.count > 0) {
            add_object(&w, &model->nodes.items[i]);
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

void kerf_write_mtl(const kerf_model *model, const char *folder, kerf_buffer *out)
{
    static const float white[3] = {1, 1, 1};
    kerf_buffer_add_text(out, "# Kerf " KERF_VERSION "\n");
    for (uint32_t i = 0; i < model->finishes.count; i++) {
        const kerf_finish *finish = &model->finishes.items[i];
        add_name(out, "\nnewmtl ", finish->name);
        const kerf_image *image = &finish->source->image;
        add_numbers(out, "Kd", image->path ? white : finish->colour, 3);
        if (image->path) {
            add_image_path(out, "map_Kd ", folder, image->path);
        }
        if (finish->look.opacity < 1) {
            add_numbers(out, "d", &finish->look.opacity, 1);
        }
        if (image->path && finish->look.mode != KERF_OPAQUE && image->alpha >= KERF_HOLES &&
            !image->has_key_colour) {
            add_image_path(out, "map_d ", folder, image->path);
        }
    }
}
