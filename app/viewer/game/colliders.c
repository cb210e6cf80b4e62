#include "game/colliders.h"

#include "common/heap.h"

static void forget_shape(batch_collider *mesh)
{
    if (mesh->shape) {
        dGeomDestroy(mesh->shape);
        dGeomTriMeshDataDestroy(mesh->data);
    }
    mesh->shape = NULL;
    mesh->points.count = mesh->indices.count = 0;
}

static void make_shape(batch_collider *mesh, const kerf_batch *batch, float metre)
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
    mesh->data = dGeomTriMeshDataCreate();
    dGeomTriMeshDataBuildSingle(mesh->data, mesh->points.items, 3 * sizeof(float),
                                (int)batch->vertex_count, mesh->indices.items,
                                (int)mesh->indices.count, 3 * sizeof(dTriIndex));
    mesh->shape = dCreateTriMesh(NULL, mesh->data, NULL, NULL, NULL);
    mesh->revision = batch->revision;
}

dGeomID colliders_find(batch_colliders *meshes, const kerf_batch *batch, float metre)
{
    while (meshes->count <= batch->id) {
        if (!KERF_PUSH(&heap, meshes, (batch_collider){0})) {
            return NULL;
        }
    }
    batch_collider *mesh = &meshes->items[batch->id];
    if (!mesh->shape || mesh->revision != batch->revision) {
        make_shape(mesh, batch, metre);
    }
    return mesh->shape;
}

void colliders_release(batch_colliders *meshes)
{
    for (uint32_t i = 0; i < meshes->count; i++) {
        forget_shape(&meshes->items[i]);
        KERF_RELEASE(&heap, &meshes->items[i].points);
        KERF_RELEASE(&heap, &meshes->items[i].indices);
    }
    KERF_RELEASE(&heap, meshes);
}
