#include "likeness.h"

#include "base/vector.h"
#include "support/support.h"

#include <string.h>

enum { RAYS = 60, IMAGE_SIZE = 64 };

/* In units. Floats are good to 0.002 at the edge of the largest level. */
#define NEAR 0.01

static const kerf_mesh *mesh_of(const kerf_entity *entity, int contents)
{
    static const kerf_mesh empty = {0};
    if (!entity->worlds[contents]) {
        return &empty;
    }
    assert_ok(kerf_world_update(entity->worlds[contents], NULL, NULL));
    return kerf_world_mesh(entity->worlds[contents]);
}

void assert_same_solids(kerf_level *shown, kerf_level *loaded)
{
    const kerf_entity *twin = kerf_document_world(&loaded->document);
    assert_int_equal(kerf_sequence_count(&loaded->document.entities),
                     kerf_sequence_count(&shown->document.entities));
    KERF_EACH_ENTITY(each, &shown->document)
    {
        for (int contents = 0; contents < KERF_CONTENTS_COUNT; contents++) {
            const kerf_mesh_measures a = kerf_mesh_measure(mesh_of(each, contents));
            const kerf_mesh_measures b = kerf_mesh_measure(mesh_of(twin, contents));
            assert_near(b.volume, a.volume, 30 + 1e-8 * a.volume);
            assert_near(b.area, a.area, 2);
        }
        twin = kerf_entity_next(twin);
    }
}

/* The triangle that a ray meets first, among those that face it. */
typedef struct meeting {
    double distance, uv[2];
    double clearance; /* from the triangle's edges, as a share of it */
    uint32_t material;
} meeting;

typedef struct ray {
    double from[3], direction[3], length;
    meeting first;
} ray;

/* Möller and Trumbore's test, which also gives each corner's weight. */
static void try_triangle(ray *r, const kerf_vertex *const corners[3], uint32_t material)
{
    double edges[2][3], offset[3], p[3], q[3];
    for (int k = 0; k < 3; k++) {
        edges[0][k] = (double)corners[1]->position[k] - corners[0]->position[k];
        edges[1][k] = (double)corners[2]->position[k] - corners[0]->position[k];
        offset[k] = r->from[k] - corners[0]->position[k];
    }
    cross3(p, r->direction, edges[1]);
    cross3(q, offset, edges[0]);
    double facing = dot3(edges[0], p);
    if (facing <= 0) {
        return;
    }
    double b = dot3(offset, p) / facing, c = dot3(r->direction, q) / facing, a = 1 - b - c;
    double distance = dot3(edges[1], q) / facing, clearance = fmin(a, fmin(b, c));
    if (clearance >= 0 && distance >= 0 && distance < r->first.distance) {
        /* At a glancing angle, the least shift of a face moves the point far along it. */
        cross3(p, edges[0], edges[1]);
        bool glances = facing < 0.1 * length3(p);
        r->first = (meeting){distance, .clearance = glances ? 0 : clearance, .material = material};
        for (int k = 0; k < 2; k++) {
            r->first.uv[k] =
                (a * corners[0]->uv[k] + b * corners[1]->uv[k] + c * corners[2]->uv[k]) *
                (material & KERF_MATERIAL_TEXELS ? 1 : IMAGE_SIZE);
        }
    }
}

static bool is_within(const kerf_vertex *const corners[3], const double centre[3], double reach)
{
    bool is_in = true;
    for (int k = 0; k < 3; k++) {
        float a = corners[0]->position[k], b = corners[1]->position[k], c = corners[2]->position[k];
        is_in &= KERF_MIN(a, KERF_MIN(b, c)) < centre[k] + reach &&
                 KERF_MAX(a, KERF_MAX(b, c)) > centre[k] - reach;
    }
    return is_in;
}

static void shoot(ray rays[RAYS], const kerf_mesh *mesh, const double centre[3], double reach)
{
    for (int i = 0; i < RAYS; i++) {
        rays[i].first = (meeting){.distance = rays[i].length, .clearance = 1};
    }
    for (size_t at = 0; at < mesh->triangle_count; at++) {
        const uint32_t *indices = &mesh->indices[3 * at];
        const kerf_vertex *const corners[3] = {
            &mesh->vertices[indices[0]], &mesh->vertices[indices[1]], &mesh->vertices[indices[2]]};
        bool is_near = is_within(corners, centre, reach);
        for (int i = 0; is_near && i < RAYS; i++) {
            try_triangle(&rays[i], corners, mesh->triangles[at].material);
        }
    }
}

static const char *name_of(const kerf_level *level, uint32_t material)
{
    const char *name = kerf_level_material(level, material).name;
    return strcmp(name, "__TB_empty") == 0 ? "" : name;
}

static void assert_same_meeting(kerf_level *const levels[2], const meeting *a, const meeting *b)
{
    assert_near(b->distance, a->distance, 10 * NEAR);
    assert_int_equal(b->material & KERF_MATERIAL_MEANING, a->material & KERF_MATERIAL_MEANING);
    if (!(a->material & KERF_MATERIAL_HIDDEN)) {
        assert_string_equal(name_of(levels[1], b->material), name_of(levels[0], a->material));
        assert_near(b->uv[0], a->uv[0], 10 * NEAR);
        assert_near(b->uv[1], a->uv[1], 10 * NEAR);
    }
}

static void aim(ray *made, const double centre[3], double reach, uint64_t *seed)
{
    for (int k = 0; k < 3; k++) {
        made->from[k] = centre[k] + random_between(seed, -reach, reach);
        made->direction[k] = centre[k] + random_between(seed, -reach, reach) / 2 - made->from[k];
    }
    made->length = length3(made->direction);
    for (int k = 0; k < 3; k++) {
        made->direction[k] /= made->length;
    }
}

uint32_t assert_same_look(kerf_level *shown, kerf_level *loaded, const double centre[3],
                          double reach, uint64_t *seed)
{
    return assert_same_look_of(UINT32_MAX, shown, loaded, centre, reach, seed);
}

uint32_t assert_same_look_of(uint32_t kinds, kerf_level *shown, kerf_level *loaded,
                             const double centre[3], double reach, uint64_t *seed)
{
    ray rays[2][RAYS];
    uint32_t met = 0;
    for (int i = 0; i < RAYS; i++) {
        aim(&rays[0][i], centre, reach, seed);
        rays[1][i] = rays[0][i];
    }
    const kerf_entity *twin = kerf_document_world(&loaded->document);
    KERF_EACH_ENTITY(each, &shown->document)
    {
        for (int contents = 0; contents < KERF_DRAWN_CONTENTS; contents++) {
            if (!(kinds >> contents & 1)) {
                continue;
            }
            shoot(rays[0], mesh_of(each, contents), centre, reach);
            shoot(rays[1], mesh_of(twin, contents), centre, reach);
            for (int i = 0; i < RAYS; i++) {
                const meeting *a = &rays[0][i].first, *b = &rays[1][i].first;
                if (fmin(a->clearance, b->clearance) > 1e-3) {
                    assert_same_meeting((kerf_level *const[2]){shown, loaded}, a, b);
                    met += a->distance < rays[0][i].length;
                }
            }
        }
        twin = kerf_entity_next(twin);
    }
    return met;
}
