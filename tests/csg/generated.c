#include "generated.h"

#include <stdlib.h>

kerf_status generate(shape s, kerf_shape_builder *builder, kerf_model_desc *arrays)
{
    kerf_builder_start(builder, NULL);
    if (s.extrusion) {
        kerf_generate_extrusion(builder, s.extrusion);
    } else if (s.lathe) {
        kerf_generate_lathe(builder, s.lathe);
    } else if (s.torus) {
        kerf_generate_torus(builder, s.torus);
    } else {
        kerf_generate_heightfield(builder, s.heightfield);
    }
    return kerf_builder_finish(builder, arrays);
}

kerf_status create(const kerf_world_options *options, shape s, kerf_model **model)
{
    return s.extrusion ? kerf_model_create_extrusion(options, s.extrusion, model)
           : s.lathe   ? kerf_model_create_lathe(options, s.lathe, model)
           : s.torus   ? kerf_model_create_torus(options, s.torus, model)
                       : kerf_model_create_heightfield(options, s.heightfield, model);
}

kerf_status status_of(shape s)
{
    counting_heap heap = {0};
    kerf_model *model = NULL;
    kerf_status status =
        create(&(kerf_world_options){.allocator = counting_allocator(&heap)}, s, &model);
    assert_int_equal(model != NULL, status == KERF_OK);
    if (model) {
        kerf_model_destroy(model);
    }
    assert_int_equal(heap.bytes, 0);
    return status;
}

const double *corner_of(const kerf_model_desc *arrays, uint32_t triangle, uint32_t k)
{
    uint32_t vertex = arrays->indices[3 * triangle + k % 3];
    assert_true(vertex < arrays->vertex_count);
    return &arrays->precise_positions[3 * vertex];
}

static int compare_edges(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(double[2][3]));
}

bool check_closed(const kerf_model_desc *arrays)
{
    size_t count = 3 * (size_t)arrays->triangle_count;
    double(*edges)[2][3] = malloc(2 * count * sizeof *edges);
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t end = 0; end < 2; end++) {
            const double *corner = corner_of(arrays, i / 3, i % 3 + end);
            memcpy(edges[i][end], corner, sizeof(double[3]));
            memcpy(edges[count + i][1 - end], corner, sizeof(double[3]));
        }
    }
    qsort(edges, count, sizeof *edges, compare_edges);
    qsort(edges + count, count, sizeof *edges, compare_edges);
    assert_memory_equal(edges, edges + count, count * sizeof *edges);
    bool is_manifold = true;
    for (size_t i = 1; i < count; i++) {
        is_manifold &= compare_edges(edges[i - 1], edges[i]) != 0;
    }
    free(edges);
    return is_manifold;
}

static void measure_triangle(const kerf_model_desc *arrays, uint32_t triangle, measures *m)
{
    const uint32_t *vertices = &arrays->indices[3 * triangle], side = arrays->sides[triangle];
    double corners[3][3], face[3];
    for (uint32_t k = 0; k < 3; k++) {
        memcpy(corners[k], corner_of(arrays, triangle, k), sizeof corners[k]);
    }
    normal_of(corners, face);
    assert_true(length3(face) > 0);
    assert_true(side < 4);
    m->volume += dot3(corners[0], face) / 6;
    m->areas[side] += length3(face) / 2;
    for (uint32_t k = 0; k < 3; k++) {
        const float *given = &arrays->normals[3 * vertices[k]];
        const double normal[3] = {given[0], given[1], given[2]};
        double across[3];
        assert_near(length3(normal), 1, 1e-6);
        cross3(across, normal, face);
        double bend = atan2(length3(across), dot3(normal, face)) / KERF_DEGREE;
        m->bend[side] = fmax(m->bend[side], bend);
    }
    if (arrays->uvs) {
        const float *a = &arrays->uvs[2 * vertices[0]], *b = &arrays->uvs[2 * vertices[1]];
        const float *c = &arrays->uvs[2 * vertices[2]];
        /* v runs down the image, so a triangle that is not mirrored is clockwise in u and v. */
        double area = ((b[1] - a[1]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[1] - a[1])) / 2.0;
        m->uv_area += area;
        m->is_mirrored |= area <= 0;
    }
}

measures measure(shape s)
{
    kerf_shape_builder builder;
    kerf_model_desc arrays;
    assert_ok(generate(s, &builder, &arrays));
    assert_true(arrays.is_on_grid);
    measures m = {.triangles = arrays.triangle_count, .is_manifold = check_closed(&arrays)};
    for (uint32_t i = 0; i < arrays.triangle_count; i++) {
        measure_triangle(&arrays, i, &m);
    }
    kerf_builder_release(&builder);
    return m;
}

void assert_needs_no_repair(shape s)
{
    kerf_model *model;
    assert_ok(create(NULL, s, &model));
    const kerf_model_info info = kerf_model_describe(model);
    assert_true(info.has_normals);
    assert_int_equal(info.repairs.degenerate_triangles, 0);
    assert_int_equal(info.repairs.doubled_triangles, 0);
    assert_int_equal(info.repairs.crossing_triangles, 0);
    assert_int_equal(info.repairs.holes, 0);
    assert_int_equal(info.repairs.sheets, 0);
    assert_false(info.repairs.was_inside_out);
    kerf_model_destroy(model);
}

measures measure_clean(shape s)
{
    const measures m = measure(s);
    assert_true(m.is_manifold);
    assert_false(m.is_mirrored);
    assert_needs_no_repair(s);
    return m;
}

kerf_contour circle(double *points, uint32_t count, double x, double radius)
{
    for (uint32_t i = 0; i < count; i++) {
        points[2 * i] = x + radius * cos(2 * PI * i / count);
        points[2 * i + 1] = radius * sin(2 * PI * i / count);
    }
    return (kerf_contour){points, count};
}
