#include "plain_scene.h"

#include "base/staged_file.h"
#include "level/document/document.h"
#include "model_mesh.h"
#include "text/json.h"

typedef struct scene_writer {
    kerf_context *context;
    const bench_subject *subject;
    kerf_json_writer json;
    bench_points corners;
} scene_writer;

static bool is_zero(const double vector[3])
{
    return vector[0] == 0 && vector[1] == 0 && vector[2] == 0;
}

static bool is_plain_box(const kerf_brush_desc *desc)
{
    const kerf_transform *transform = &desc->transform;
    return desc->shape == KERF_BOX && is_zero(transform->scale) && is_zero(transform->quaternion) &&
           transform->quaternion[3] == 0;
}

static void put_box(kerf_json_writer *json, const kerf_brush_desc *desc)
{
    kerf_json_put_numbers(json, "box", desc->size, 3);
    kerf_json_put_numbers(json, "position", desc->transform.position, 3);
    if (!is_zero(desc->transform.rotation)) {
        kerf_json_put_numbers(json, "rotation", desc->transform.rotation, 3);
    }
}

static bool put_hull(scene_writer *w, kerf_brush brush)
{
    if (!bench_find_corners(w->context, w->subject, brush, &w->corners)) {
        return false;
    }
    kerf_json_open_array(&w->json, "hull");
    for (uint32_t i = 0; i < w->corners.count; i++) {
        kerf_json_put_numbers(&w->json, NULL, w->corners.items[i].at, 3);
    }
    kerf_json_close_array(&w->json);
    return true;
}

static bool put_triangles(scene_writer *w, kerf_brush brush)
{
    bench_model_mesh mesh;
    bool ok = bench_find_model_mesh(w->context, w->subject, brush, &mesh);
    kerf_json_open_array(&w->json, "points");
    for (uint32_t i = 0; i < mesh.points.count; i++) {
        kerf_json_put_numbers(&w->json, NULL, mesh.points.items[i].at, 3);
    }
    kerf_json_close_array(&w->json);
    kerf_json_open_array(&w->json, "indices");
    for (uint32_t i = 0; i < mesh.indices.count; i++) {
        kerf_json_put_count(&w->json, NULL, mesh.indices.items[i]);
    }
    kerf_json_close_array(&w->json);
    bench_model_mesh_release(w->context->allocator, &mesh);
    return ok;
}

static bool put_children(scene_writer *w, const char *key, kerf_brush group)
{
    const kerf_world *world = w->subject->world;
    bool ok = true;
    kerf_json_open_array(&w->json, key);
    for (kerf_brush brush = kerf_brush_first(world, group); ok && !kerf_brush_is_none(brush);
         brush = kerf_brush_next(world, brush)) {
        kerf_brush_desc desc;
        kerf_brush_describe(world, brush, &desc);
        kerf_json_open_object(&w->json, NULL);
        kerf_json_put_string(&w->json, "op", kerf_op_names[desc.op]);
        if (kerf_brush_is_none(group) && is_plain_box(&desc)) {
            put_box(&w->json, &desc);
        } else if (desc.shape == KERF_MODEL) {
            ok = put_triangles(w, brush);
        } else {
            ok = desc.shape == KERF_GROUP ? put_children(w, "group", brush) : put_hull(w, brush);
        }
        kerf_json_close_object(&w->json);
    }
    kerf_json_close_array(&w->json);
    return ok;
}

bool bench_write_plain_scene(kerf_context *context, const bench_subject *subject, const char *path)
{
    scene_writer w = {.context = context, .subject = subject};
    kerf_buffer text = {.allocator = context->allocator};
    kerf_json_writer_begin(&w.json, &text);
    kerf_json_open_object(&w.json, NULL);
    kerf_json_put_count(&w.json, "kerf", 1);
    if (subject->grid != KERF_DEFAULT_GRID) {
        kerf_json_put_count(&w.json, "grid", subject->grid);
    }
    bool ok = put_children(&w, "brushes", (kerf_brush){0});
    kerf_json_close_object(&w.json);
    kerf_json_writer_end(&w.json);
    ok = ok && kerf_allocated(context, !text.failed) &&
         kerf_file_succeeded(context, kerf_file_replace(path, text.bytes.items, text.bytes.count),
                             path, "write it");
    kerf_buffer_release(&text);
    KERF_RELEASE(context->allocator, &w.corners);
    return ok;
}
