#include "checks.h"

#include <stdlib.h>
#include <string.h>

kerf_world *new_world(void)
{
    kerf_world *world = NULL;
    assert_ok(kerf_world_create(NULL, &world));
    return world;
}

kerf_brush put_in(kerf_world *world, kerf_brush group, kerf_brush_desc desc)
{
    kerf_brush brush = {0, 0};
    assert_ok(kerf_brush_insert(world, &desc, &(kerf_place){.parent = group}, &brush));
    return brush;
}

kerf_brush put(kerf_world *world, kerf_brush_desc desc)
{
    return put_in(world, (kerf_brush){0, 0}, desc);
}

kerf_brush_desc span(kerf_op op, double x0, double y0, double z0, double x1, double y1, double z1)
{
    return (kerf_brush_desc){.op = op,
                             .size = {x1 - x0, y1 - y0, z1 - z0},
                             .transform.position = {(x0 + x1) / 2, (y0 + y1) / 2, (z0 + z1) / 2}};
}

kerf_update_report update(kerf_world *world)
{
    kerf_update_report report;
    assert_ok(kerf_world_update(world, NULL, &report));
    assert_false(report.is_unfinished);
    assert_int_equal(report.wrong_decisions, 0);
    return report;
}

kerf_mesh_measures solid_of(kerf_world *world)
{
    update(world);
    assert_closed(kerf_world_mesh(world));
    return kerf_mesh_measure(kerf_world_mesh(world));
}

typedef struct edge {
    uint32_t ends[2][3]; /* bits, the lower end first */
    int direction;
} edge;

static int compare_edges(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(uint32_t[2][3]));
}

static edge edge_of(const kerf_mesh *mesh, uint32_t triangle, uint32_t corner)
{
    uint32_t ends[2][3];
    for (uint32_t i = 0; i < 2; i++) {
        uint32_t vertex = mesh->indices[3 * triangle + (corner + i) % 3];
        assert_true(vertex < mesh->vertex_count);
        memcpy(ends[i], mesh->vertices[vertex].position, sizeof ends[i]);
    }
    int order = memcmp(ends[0], ends[1], sizeof ends[0]);
    assert_int_not_equal(order, 0);
    edge e = {.direction = order < 0 ? 1 : -1};
    memcpy(e.ends[order > 0], ends[0], sizeof ends[0]);
    memcpy(e.ends[order < 0], ends[1], sizeof ends[1]);
    return e;
}

void assert_closed(const kerf_mesh *mesh)
{
    edge *edges = malloc((3 * (size_t)mesh->triangle_count + 1) * sizeof *edges);
    size_t count = 0;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *indices = &mesh->indices[3 * i];
        if (kerf_brush_is_none(mesh->triangles[i].brush)) {
            assert_int_equal(indices[0] | indices[1] | indices[2], 0);
            continue;
        }
        for (uint32_t corner = 0; corner < 3; corner++) {
            edges[count++] = edge_of(mesh, i, corner);
        }
    }
    qsort(edges, count, sizeof *edges, compare_edges);
    int balance = 0, open = 0;
    for (size_t i = 0; i < count; i++) {
        balance += edges[i].direction;
        if (i + 1 == count || compare_edges(&edges[i], &edges[i + 1]) != 0) {
            open += balance != 0;
            balance = 0;
        }
    }
    free(edges);
    assert_int_equal(open, 0);
    assert_int_equal(count / 3, mesh->triangle_count - mesh->vacant_count);
}

void triangle_corners(const kerf_mesh *mesh, uint32_t triangle, double corners[3][3])
{
    for (uint32_t i = 0; i < 9; i++) {
        corners[i / 3][i % 3] = mesh->vertices[mesh->indices[3 * triangle + i / 3]].position[i % 3];
    }
}

void normal_of(double c[3][3], double normal[3])
{
    for (int k = 0; k < 3; k++) {
        int i = (k + 1) % 3, j = (k + 2) % 3;
        normal[k] =
            (c[1][i] - c[0][i]) * (c[2][j] - c[0][j]) - (c[1][j] - c[0][j]) * (c[2][i] - c[0][i]);
    }
}

/* Counts the crossings of a ray straight up, which random points keep clear of edges. */
bool mesh_holds(const kerf_mesh *mesh, const double point[3])
{
    int winding = 0;
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        double c[3][3], height = 0;
        int sides = 0;
        triangle_corners(mesh, t, c);
        for (int i = 0; i < 3; i++) {
            const double *a = c[(i + 1) % 3], *b = c[(i + 2) % 3];
            double weight =
                (a[0] - point[0]) * (b[1] - point[1]) - (a[1] - point[1]) * (b[0] - point[0]);
            sides += (weight > 0) - (weight < 0);
            height += fabs(weight) * (c[i][2] - point[2]);
        }
        winding += abs(sides) == 3 && height > 0 ? sides / 3 : 0;
    }
    assert_in_range(winding, 0, 1);
    return winding == 1;
}

double volume_of(const kerf_fragment *const *fragments, uint32_t count)
{
    double volume = 0;
    for (uint32_t i = 0; i < count; i++) {
        volume += fragments[i]->volume;
    }
    return volume;
}

static uint64_t hash_number(uint64_t hash, double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    hash += bits;
    return random_bits(&hash);
}

uint64_t hash_of_fragments(kerf_fragments fragments)
{
    uint64_t sum = 0;
    for (uint32_t i = 0; i < fragments.count; i++) {
        const kerf_fragment *it = fragments.list[i];
        uint64_t hash = hash_number(1, it->volume);
        for (uint32_t j = 0; j < 3; j++) {
            hash = hash_number(hash, it->center[j]);
        }
        for (uint32_t j = 0; j < 3 * it->point_count; j++) {
            hash = hash_number(hash, it->points[j]);
        }
        for (uint32_t j = 0; j < 3 * it->triangle_count; j++) {
            hash = hash_number(hash, it->indices[j]);
        }
        sum += hash;
    }
    return sum;
}

static void *resized(void *block, size_t bytes)
{
    block = realloc(block, bytes + 1);
    assert_non_null(block);
    return block;
}

static void assert_in_order(const kerf_range *ranges, uint32_t count, uint32_t limit)
{
    for (uint32_t i = 0; i < count; i++) {
        uint32_t end = ranges[i].first + ranges[i].count;
        assert_true(i + 1 < count ? end < ranges[i + 1].first : end <= limit);
    }
}

void mirror_follow(mirror *copy, const kerf_mesh *mesh, const kerf_update_report *report)
{
    copy->vertices = resized(copy->vertices, mesh->vertex_count * sizeof(kerf_vertex));
    copy->indices = resized(copy->indices, mesh->triangle_count * sizeof(uint32_t[3]));
    copy->triangles = resized(copy->triangles, mesh->triangle_count * sizeof(kerf_triangle));
    assert_in_order(report->vertex_ranges, report->vertex_range_count, mesh->vertex_count);
    assert_in_order(report->index_ranges, report->index_range_count, 3 * mesh->triangle_count);
    for (uint32_t i = 0; i < report->vertex_range_count; i++) {
        kerf_range r = report->vertex_ranges[i];
        memcpy(copy->vertices + r.first, mesh->vertices + r.first, r.count * sizeof(kerf_vertex));
    }
    for (uint32_t i = 0; i < report->index_range_count; i++) {
        kerf_range r = report->index_ranges[i];
        memcpy(copy->indices + r.first, mesh->indices + r.first, r.count * sizeof(uint32_t));
        memcpy(copy->triangles + r.first / 3, mesh->triangles + r.first / 3,
               r.count / 3 * sizeof(kerf_triangle));
    }
    for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++) {
        uint32_t vertex = mesh->indices[i];
        assert_int_equal(copy->indices[i], vertex);
        assert_memory_equal(&copy->triangles[i / 3], &mesh->triangles[i / 3],
                            sizeof(kerf_triangle));
        assert_memory_equal(&copy->vertices[vertex], &mesh->vertices[vertex], sizeof(kerf_vertex));
    }
}

void mirror_release(mirror *copy)
{
    free(copy->vertices);
    free(copy->indices);
    free(copy->triangles);
}

void chunk_mirror_follow(chunk_mirror *copy, kerf_world *world, const kerf_update_report *report)
{
    const uint32_t count = kerf_world_chunk_count(world);
    uint64_t *hashes = realloc(copy->hashes, (count + 1) * sizeof *hashes), sum = 0;
    assert_non_null(hashes);
    assert_true(count >= copy->count);
    memset(hashes + copy->count, 0, (count - copy->count) * sizeof *hashes);
    *copy = (chunk_mirror){hashes, count};
    for (uint32_t i = 0; i < report->changed_chunk_count; i++) {
        kerf_chunk chunk;
        assert_ok(kerf_world_chunk(world, report->changed_chunks[i], &chunk));
        const kerf_mesh_measures measures = kerf_mesh_measure(&chunk.mesh);
        assert_int_equal(measures.triangles, chunk.mesh.triangle_count);
        hashes[report->changed_chunks[i]] = measures.hash;
    }
    for (uint32_t i = 0; i < count; i++) {
        sum += hashes[i];
    }
    assert_int_equal(sum, kerf_mesh_measure(kerf_world_mesh(world)).hash);
}

void chunk_mirror_release(chunk_mirror *copy)
{
    free(copy->hashes);
}
