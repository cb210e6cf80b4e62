#include "game/colliders.h"

#include "common/heap.h"

static void forget_shape(mesh_collider *mesh)
{
    if (mesh->shape) {
        dGeomDestroy(mesh->shape);
        dGeomTriMeshDataDestroy(mesh->data);
    }
    mesh->shape = NULL;
    mesh->points.count = mesh->indices.count = 0;
}

static void build_shape(mesh_collider *mesh, uint32_t vertex_count)
{
    mesh->data = dGeomTriMeshDataCreate();
    dGeomTriMeshDataBuildSingle(mesh->data, mesh->points.items, 3 * sizeof(float),
                                (int)vertex_count, mesh->indices.items, (int)mesh->indices.count,
                                3 * sizeof(dTriIndex));
    mesh->shape = dCreateTriMesh(NULL, mesh->data, NULL, NULL, NULL);
}

dGeomID collider_of_body(mesh_collider *mesh, const kerf_body *solid, float metre)
{
    const kerf_mesh *own = solid->mesh;
    forget_shape(mesh);
    if (!KERF_RESERVE(&heap, &mesh->points, 9 * (size_t)own->triangle_count) ||
        !KERF_RESERVE(&heap, &mesh->indices, 3 * (size_t)own->triangle_count)) {
        return NULL;
    }
    for (uint32_t i = 0; i < 3 * own->triangle_count; i++) {
        const kerf_triangle *triangle = &own->triangles[i / 3];
        if (kerf_brush_is_none(triangle->brush) || triangle->side & KERF_SHEET_SIDE) {
            continue;
        }
        const float *at = own->vertices[own->indices[i]].position;
        for (int k = 0; k < 3; k++) {
            mesh->points.items[mesh->points.count++] =
                (float)(at[k] - solid->mass.center[k]) / metre;
        }
        mesh->indices.items[mesh->indices.count] = mesh->indices.count;
        mesh->indices.count++;
    }
    build_shape(mesh, mesh->indices.count);
    return mesh->shape;
}

void collider_release(mesh_collider *mesh)
{
    forget_shape(mesh);
    KERF_RELEASE(&heap, &mesh->points);
    KERF_RELEASE(&heap, &mesh->indices);
}

static void make_shape(mesh_collider *mesh, const kerf_batch *batch, float metre)
{
    forget_shape(mesh);
    if (!KERF_RESERVE(&heap, &mesh->points, 3 * (size_t)batch->vertex_count) ||
        !KERF_RESERVE(&heap, &mesh->indices, batch->index_count)) {
        return;
    }
    for (uint32_t i = 0; i < 3 * batch->vertex_count; i++) {
        mesh->points.items[i] = batch->vertices[i / 3].position[i % 3] / metre;
    }
    for (uint32_t i = 0; i < batch->index_count; i++) {
        const uint16_t *triangle = &batch->indices[i - i % 3];
        mesh->indices.items[mesh->indices.count] = batch->indices[i];
        mesh->indices.count += triangle[0] != triangle[1];
    }
    build_shape(mesh, batch->vertex_count);
    mesh->revision = batch->revision;
}

dGeomID colliders_find(batch_colliders *meshes, const kerf_batch *batch, float metre)
{
    while (meshes->count <= batch->id) {
        if (!KERF_PUSH(&heap, meshes, (mesh_collider){0})) {
            return NULL;
        }
    }
    mesh_collider *mesh = &meshes->items[batch->id];
    if (!mesh->shape || mesh->revision != batch->revision) {
        make_shape(mesh, batch, metre);
    }
    return mesh->shape;
}

void colliders_release(batch_colliders *meshes)
{
    for (uint32_t i = 0; i < meshes->count; i++) {
        collider_release(&meshes->items[i]);
    }
    KERF_RELEASE(&heap, meshes);
}
