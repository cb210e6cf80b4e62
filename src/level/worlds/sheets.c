#include "level/worlds/sheets.h"

#include <string.h>

enum { FLOATS_PER_VERTEX = sizeof(kerf_vertex) / sizeof(float) };

static kerf_status make_sheet(const kerf_world_options *options, const kerf_curve *curve,
                              kerf_model **model)
{
    size_t count = curve->vertices.count, bytes = count * FLOATS_PER_VERTEX * sizeof(float);
    float *positions = kerf_alloc(&options->allocator, bytes);
    if (!positions) {
        return KERF_NO_MEMORY;
    }
    float *normals = positions + 3 * count, *uvs = normals + 3 * count;
    for (size_t i = 0; i < count; i++) {
        const kerf_vertex *vertex = &curve->vertices.items[i];
        memcpy(positions + 3 * i, vertex->position, sizeof vertex->position);
        memcpy(normals + 3 * i, vertex->normal, sizeof vertex->normal);
        memcpy(uvs + 2 * i, vertex->uv, sizeof vertex->uv);
    }
    const kerf_model_desc desc = {.positions = positions,
                                  .normals = normals,
                                  .uvs = uvs,
                                  .vertex_count = curve->vertices.count,
                                  .indices = curve->indices.items,
                                  .triangle_count = curve->indices.count / 3,
                                  .is_sheet = true};
    kerf_status status = kerf_model_create(options, &desc, model);
    kerf_free(&options->allocator, positions, bytes);
    return status;
}

bool kerf_insert_sheets(kerf_context *context, const kerf_entity *entity, kerf_world *world)
{
    const kerf_world_options options = {*context->allocator, .grid = kerf_world_grid(world)};
    kerf_status status = KERF_OK;
    for (uint32_t i = 0; status == KERF_OK && i < entity->curves.count; i++) {
        const kerf_curve *curve = &entity->curves.items[i];
        kerf_model *model = NULL;
        status = curve->indices.count > 0 ? make_sheet(&options, curve, &model) : KERF_EMPTY_BRUSH;
        if (status == KERF_OK) {
            const kerf_brush_desc desc = {
                .shape = KERF_MODEL, .material = curve->material, .user_data = i, .model = model};
            status = kerf_brush_insert(world, &desc, NULL, NULL);
            kerf_model_destroy(model);
        }
        status = status == KERF_EMPTY_BRUSH ? KERF_OK : status; /* it shows nothing anyway */
    }
    return kerf_succeeded(context, status);
}

static bool visit_cut_curves(const kerf_entity *entity, kerf_curve_visitor *visit, void *user)
{
    const kerf_world *world = entity->worlds[KERF_CURVE_WORLD];
    const kerf_mesh *mesh = kerf_world_mesh(world);
    bool ok = true;
    for (uint32_t i = 0; ok && i < mesh->triangle_count; i++) {
        kerf_brush_desc desc;
        if (mesh->triangles[i].side & KERF_SHEET_SIDE &&
            kerf_brush_describe(world, mesh->triangles[i].brush, &desc) == KERF_OK &&
            desc.user_data < entity->curves.count) {
            ok = visit(user, &entity->curves.items[desc.user_data], mesh->vertices,
                       &mesh->indices[3 * (size_t)i]);
        }
    }
    return ok;
}

bool kerf_visit_curves(const kerf_entity *entity, kerf_curve_visitor *visit, void *user)
{
    if (entity->worlds[KERF_CURVE_WORLD] && kerf_item_holds_a_cutter(&entity->root)) {
        return visit_cut_curves(entity, visit, user);
    }
    bool ok = true;
    for (uint32_t i = 0; i < entity->curves.count; i++) {
        const kerf_curve *curve = &entity->curves.items[i];
        for (uint32_t at = 0; ok && at < curve->indices.count; at += 3) {
            ok = visit(user, curve, curve->vertices.items, &curve->indices.items[at]);
        }
    }
    return ok;
}
