#include "level/worlds/sheets.h"

#include "base/bits.h"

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

/* Its index. It is past the last for a vacant triangle, or one of a brush that the caller has put
 * in the world. */
static uint32_t curve_of(const kerf_entity *entity, const kerf_world *world,
                         const kerf_triangle *triangle)
{
    kerf_brush_desc desc;
    bool is_curve = triangle->side & KERF_SHEET_SIDE &&
                    kerf_brush_describe(world, triangle->brush, &desc) == KERF_OK &&
                    desc.user_data < entity->curves.count;
    return is_curve ? (uint32_t)desc.user_data : entity->curves.count;
}

/* Each is a sum, and so the same in any order of the triangles and their corners. */
static void note_hashes(const kerf_entity *entity, const kerf_world *world)
{
    const kerf_mesh *mesh = kerf_world_mesh(world);
    for (uint32_t i = 0; i < entity->curves.count; i++) {
        entity->curves.items[i].hash = 0;
    }
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        uint32_t index = curve_of(entity, world, &mesh->triangles[i]);
        for (size_t k = 0; index < entity->curves.count && k < 3; k++) {
            entity->curves.items[index].hash +=
                kerf_hash_position(mesh->vertices[mesh->indices[3 * i + k]].position);
        }
    }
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
    if (!kerf_succeeded(context,
                        status == KERF_OK ? kerf_world_update(world, NULL, NULL) : status)) {
        return false;
    }
    note_hashes(entity, world);
    for (uint32_t i = 0; i < entity->curves.count; i++) {
        entity->curves.items[i].whole_hash = entity->curves.items[i].hash;
    }
    return true;
}

bool kerf_visit_curves(const kerf_entity *entity, kerf_curve_visitor *visit, void *user)
{
    const kerf_world *world = entity->worlds[KERF_CURVE_WORLD];
    const kerf_mesh *mesh = world ? kerf_world_mesh(world) : NULL;
    bool ok = true;
    if (world) {
        note_hashes(entity, world);
    }
    for (uint32_t i = 0; ok && mesh && i < mesh->triangle_count; i++) {
        uint32_t index = curve_of(entity, world, &mesh->triangles[i]);
        if (index < entity->curves.count) {
            const kerf_curve *curve = &entity->curves.items[index];
            ok = curve->hash == curve->whole_hash ||
                 visit(user, curve, mesh->vertices, &mesh->indices[3 * (size_t)i]);
        }
    }
    /* A sheet's corners are snapped, so a curve that is whole keeps its own. */
    for (uint32_t i = 0; i < entity->curves.count; i++) {
        const kerf_curve *curve = &entity->curves.items[i];
        bool is_whole = !world || curve->hash == curve->whole_hash;
        for (uint32_t at = 0; ok && is_whole && at < curve->indices.count; at += 3) {
            ok = visit(user, curve, curve->vertices.items, &curve->indices.items[at]);
        }
    }
    return ok;
}
