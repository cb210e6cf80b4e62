/* Measures a mesh. The volume is a sum of signed tetrahedra, by the divergence theorem. The hash is
 * a sum over the triangles, so it does not depend on their order. */
#include "base/bits.h"
#include "base/float_mode.h"
#include "base/system.h"
#include "base/vector.h"

#include <kerf/csg.h>

/* A sum over the directed edges, and so the same whichever corner comes first. */
static uint64_t hash_triangle(const float *const corners[3], const kerf_triangle *triangle)
{
    uint64_t hashes[3] = {kerf_hash_position(corners[0]), kerf_hash_position(corners[1]),
                          kerf_hash_position(corners[2])};
    uint64_t sum = (uint64_t)triangle->side << 32 | triangle->material;
    for (int i = 0; i < 3; i++) {
        sum += kerf_mix(hashes[i] + 3 * hashes[(i + 1) % 3]);
    }
    return kerf_mix(sum);
}

static void add_triangle(kerf_mesh_measures *measures, const float *const corners[3],
                         const float *origin, bool is_sheet)
{
    double normal[3];
    triangle_normal(normal, corners[0], corners[1], corners[2]);
    for (int k = 0; k < 3 && !is_sheet; k++) {
        measures->volume += normal[k] * ((double)corners[0][k] - origin[k]) / 6;
    }
    measures->area += length3(normal) / 2;
}

static KERF_NOT_INLINED kerf_mesh_measures measure(const kerf_mesh *mesh)
{
    kerf_mesh_measures measures = {0};
    const float *origin = NULL; /* on the mesh, so that little cancels however far out that lies */
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        if (kerf_brush_is_none(mesh->triangles[i].brush)) {
            continue;
        }
        const uint32_t *indices = &mesh->indices[3 * i];
        const float *const corners[3] = {mesh->vertices[indices[0]].position,
                                         mesh->vertices[indices[1]].position,
                                         mesh->vertices[indices[2]].position};
        origin = origin ? origin : corners[0];
        add_triangle(&measures, corners, origin, mesh->triangles[i].side & KERF_SHEET_SIDE);
        measures.hash += hash_triangle(corners, &mesh->triangles[i]);
        measures.triangles++;
    }
    return measures;
}

kerf_mesh_measures kerf_mesh_measure(const kerf_mesh *mesh)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_mesh_measures, measure(mesh));
}
