/* A face that the level hides is drawn too, since a piece that tumbles is seen from every side. */
#include "game/piece.h"

#include "base/sort.h"
#include "common/heap.h"

static bool add_triangle(piece *self, const kerf_mesh *mesh, uint32_t triangle, uint32_t material)
{
    if ((self->runs.count == 0 || self->runs.items[self->runs.count - 1].material != material) &&
        !KERF_PUSH(&heap, &self->runs, (piece_run){material, {self->vertices.count, 0}})) {
        return false;
    }
    for (size_t corner = 0; corner < 3; corner++) {
        self->vertices.items[self->vertices.count++] =
            mesh->vertices[mesh->indices[3 * (size_t)triangle + corner]];
    }
    self->runs.items[self->runs.count - 1].vertices.count += 3;
    return true;
}

bool piece_shape(piece *self, const kerf_body *solid, uint32_t material)
{
    const kerf_mesh *mesh = solid->mesh;
    kerf_keyed_array order = {0};
    self->vertices.count = self->runs.count = 0;
    for (int k = 0; k < 3; k++) {
        self->centre[k] = (float)solid->mass.center[k];
    }
    bool ok = KERF_RESERVE(&heap, &order, mesh->triangle_count) &&
              KERF_RESERVE(&heap, &self->vertices, 3 * (size_t)mesh->triangle_count);
    for (uint32_t i = 0; ok && i < mesh->triangle_count; i++) {
        order.items[order.count] = (kerf_keyed){mesh->triangles[i].material | material, .index = i};
        order.count += !kerf_brush_is_none(mesh->triangles[i].brush);
    }
    ok = ok && kerf_sort(&heap, &order);
    for (uint32_t i = 0; ok && i < order.count; i++) {
        ok = add_triangle(self, mesh, order.items[i].index, (uint32_t)order.items[i].key);
    }
    KERF_RELEASE(&heap, &order);
    return ok;
}

void piece_release(piece *self)
{
    KERF_RELEASE(&heap, &self->vertices);
    KERF_RELEASE(&heap, &self->runs);
}

void piece_matrix(const piece *self, const kerf_placement *placed, float matrix[16])
{
    memcpy(matrix, placed->world, sizeof placed->world);
    for (int i = 0; i < 9; i++) {
        matrix[12 + i % 3] -= placed->world[i / 3 * 4 + i % 3] * self->centre[i / 3];
    }
}
