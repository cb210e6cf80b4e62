#include "model_mesh.h"

#include "text/lookup.h"

/* Puts it in a world of its own, within copies of the groups around it. */
static kerf_status insert_alone(const kerf_world *from, kerf_brush brush, kerf_world *to,
                                kerf_brush *copy)
{
    kerf_brush_desc desc;
    kerf_place place = {0};
    const kerf_brush parent = kerf_brush_parent(from, brush);
    kerf_status status = kerf_brush_describe(from, brush, &desc);
    if (status == KERF_OK && !kerf_brush_is_none(parent)) {
        status = insert_alone(from, parent, to, &place.parent);
    }
    desc.op = KERF_ADD;
    return status == KERF_OK ? kerf_brush_insert(to, &desc, &place, copy) : status;
}

static bool weld(const kerf_allocator *allocator, const kerf_mesh *from, bench_model_mesh *mesh)
{
    kerf_lookup seen = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < 3 * (size_t)from->triangle_count; i++) {
        if (kerf_brush_is_none(from->triangles[i / 3].brush)) {
            continue;
        }
        const float *at = from->vertices[from->indices[i]].position;
        bool added;
        kerf_lookup_entry *entry = kerf_lookup_add(allocator, &seen, at, 3 * sizeof *at, &added);
        if (entry && added) {
            entry->number = mesh->points.count;
        }
        ok =
            entry &&
            (!added || KERF_PUSH(allocator, &mesh->points, (bench_point){{at[0], at[1], at[2]}})) &&
            KERF_PUSH(allocator, &mesh->indices, entry->number);
    }
    kerf_lookup_release(allocator, &seen);
    return ok;
}

bool bench_find_model_mesh(kerf_context *context, const bench_subject *subject, kerf_brush brush,
                           bench_model_mesh *mesh)
{
    const kerf_world_options options = {*context->allocator, .grid = subject->grid,
                                        .is_all_solid = true};
    kerf_world *alone = NULL;
    *mesh = (bench_model_mesh){0};
    bool ok = kerf_succeeded(context, kerf_world_create(&options, &alone)) &&
              kerf_succeeded(context, insert_alone(subject->world, brush, alone, NULL)) &&
              kerf_succeeded(context, kerf_world_update(alone, NULL, NULL)) &&
              kerf_allocated(context, weld(context->allocator, kerf_world_mesh(alone), mesh));
    kerf_world_destroy(alone);
    return ok;
}

void bench_model_mesh_release(const kerf_allocator *allocator, bench_model_mesh *mesh)
{
    KERF_RELEASE(allocator, &mesh->points);
    KERF_RELEASE(allocator, &mesh->indices);
}
