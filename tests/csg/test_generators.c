/* Extrusions, lathes, tori and heightfields: the arrays that they generate, and their models. */
#include "checks.h"
#include "host_modes.h"

#include "base/vector.h"
#include "csg/generators/generators.h"

#include <stdlib.h>

#define PI (180 * KERF_DEGREE)
#define CONTOUR(...)                                                                               \
    ((kerf_contour){(const double[]){__VA_ARGS__},                                                 \
                    sizeof((const double[]){__VA_ARGS__}) / (2 * sizeof(double))})
#define RECTANGLE(x0, y0, x1, y1) CONTOUR(x0, y0, x1, y0, x1, y1, x0, y1)

/* ---- Generating and measuring ---- */

/* Exactly one is set. */
typedef struct shape {
    const kerf_extrusion *extrusion;
    const kerf_lathe *lathe;
    const kerf_torus *torus;
    const kerf_heightfield *heightfield;
} shape;

#define EXTRUSION(...) ((shape){.extrusion = &(kerf_extrusion){__VA_ARGS__}})
#define LATHE(...) ((shape){.lathe = &(kerf_lathe){__VA_ARGS__}})
#define TORUS(...) ((shape){.torus = &(kerf_torus){__VA_ARGS__}})
#define HEIGHTFIELD(...) ((shape){.heightfield = &(kerf_heightfield){__VA_ARGS__}})

static kerf_status generate(shape s, kerf_shape_builder *builder, kerf_model_desc *arrays)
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

static kerf_status create(const kerf_world_options *options, shape s, kerf_model **model)
{
    return s.extrusion ? kerf_model_create_extrusion(options, s.extrusion, model)
           : s.lathe   ? kerf_model_create_lathe(options, s.lathe, model)
           : s.torus   ? kerf_model_create_torus(options, s.torus, model)
                       : kerf_model_create_heightfield(options, s.heightfield, model);
}

static kerf_status status_of(shape s)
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

static const double *corner_of(const kerf_model_desc *arrays, uint32_t triangle, uint32_t k)
{
    uint32_t vertex = arrays->indices[3 * triangle + k % 3];
    assert_true(vertex < arrays->vertex_count);
    return &arrays->precise_positions[3 * vertex];
}

static int compare_edges(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(double[2][3]));
}

/* The edges are the same list as their reverses, so there is no hole and no T-junction. Returns
 * whether each occurs only once, as on a manifold. */
static bool check_closed(const kerf_model_desc *arrays)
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

typedef struct measures {
    uint32_t triangles;
    bool is_manifold;
    double volume, areas[4];
    double bend[4];   /* of each side: the most degrees between a vertex's normal and its face's */
    double uv_area;   /* in repeats */
    bool is_mirrored; /* some triangle's image is */
} measures;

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

static measures measure(shape s)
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

static void assert_needs_no_repair(shape s)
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

static measures measure_clean(shape s)
{
    const measures m = measure(s);
    assert_true(m.is_manifold);
    assert_false(m.is_mirrored);
    assert_needs_no_repair(s);
    return m;
}

/* A regular polygon round (x, 0), with a corner towards +x. */
static kerf_contour circle(double *points, uint32_t count, double x, double radius)
{
    for (uint32_t i = 0; i < count; i++) {
        points[2 * i] = x + radius * cos(2 * PI * i / count);
        points[2 * i + 1] = radius * sin(2 * PI * i / count);
    }
    return (kerf_contour){points, count};
}

/* ---- Extrusions ---- */

static void an_extrusion_has_its_volume_and_sides_however_it_is_written(void **state)
{
    (void)state;
    const kerf_contour outlines[] = {
        CONTOUR(0, 0, 6, 0, 6, 3, 3, 3, 3, 6, 0, 6), CONTOUR(3, 3, 6, 3, 6, 0, 0, 0, 0, 6, 3, 6),
        /* With repeats, points in line, a spike, and a last point that is the first. */
        CONTOUR(2, 0, 2, 0, 6, 0, 6, 1, 9, 1, 6, 1, 6, 3, 3, 3, 3, 3, 3, 6, 0, 6, 0, 0, 1, 0, 2,
                0)};
    const kerf_contour holes[] = {RECTANGLE(1, 1, 2, 2), RECTANGLE(5, 1, 4, 2),
                                  CONTOUR(1, 4, 1.5, 4, 2, 4)};
    for (size_t i = 0; i < KERF_COUNT_OF(outlines); i++) {
        const measures m = measure_clean(EXTRUSION(outlines[i], holes, 3, 2));
        assert_near(m.volume, 25 * 2, 1e-9);
        assert_near(m.areas[0], 24 * 2, 1e-9);
        assert_near(m.areas[1], 8 * 2, 1e-9);
        assert_near(m.areas[2], 25, 1e-9);
        assert_near(m.areas[3], 25, 1e-9);
        assert_int_equal(m.triangles, 2 * 14 + 2 * 16);
        for (int side = 0; side < 4; side++) {
            assert_near(m.bend[side], 0, 1e-5);
        }
    }
}

static void an_extrusion_is_centred_with_its_bottom_before_its_top(void **state)
{
    (void)state;
    kerf_shape_builder builder;
    kerf_model_desc arrays;
    assert_ok(generate(EXTRUSION(RECTANGLE(0, 0, 1, 1), .height = 3), &builder, &arrays));
    assert_null(arrays.uvs);
    for (uint32_t i = 0; i < arrays.triangle_count; i++) {
        if (arrays.sides[i] >= 2) {
            assert_near(corner_of(&arrays, i, 0)[2], arrays.sides[i] == 2 ? -1.5 : 1.5, 0);
        }
    }
    kerf_builder_release(&builder);
}

static void a_wall_is_smooth_where_it_turns_by_less_than_35_degrees(void **state)
{
    (void)state;
    double outer[2 * 11], inner[2 * 10];
    const kerf_contour hole = circle(inner, 10, 0, 1);
    const measures m = measure_clean(EXTRUSION(circle(outer, 11, 0, 2), &hole, 1, 1));
    assert_near(m.bend[0], 180.0 / 11, 0.01);
    assert_near(m.bend[1], 0, 1e-4);
    assert_near(m.bend[2], 0, 0);
    assert_near(m.bend[3], 0, 0);
}

static void points_on_a_slanted_edge_are_left_out_though_they_would_snap_off_it(void **state)
{
    (void)state;
    const kerf_contour triangle = CONTOUR(1.0 / 3, 2.0 / 3, 0, 0, 2, 0, 1, 2, 5.0 / 7, 10.0 / 7);
    assert_int_equal(measure_clean(EXTRUSION(triangle, .height = 1)).triangles, 8);
    /* This point is off its edge only until it is snapped. */
    const kerf_contour dented = CONTOUR(0, 0, 1, 1e-5, 2, 0, 1, 2);
    assert_int_equal(measure_clean(EXTRUSION(dented, .height = 1)).triangles, 8);
}

static void a_grille_keeps_every_hole(void **state)
{
    (void)state;
    enum { ROWS = 12, HOLES = ROWS * ROWS };
    double points[HOLES][2 * 4];
    kerf_contour holes[HOLES];
    for (uint32_t i = 0; i < HOLES; i++) {
        uint32_t column = i % ROWS, row = i / ROWS;
        const kerf_contour hole = RECTANGLE(column + 0.5, row + 0.5, column + 1, row + 1);
        holes[i] = (kerf_contour){memcpy(points[i], hole.points, sizeof points[i]), hole.count};
    }
    const measures m = measure_clean(EXTRUSION(RECTANGLE(0, 0, 13, 13), holes, HOLES, 1));
    assert_near(m.volume, 13 * 13 - HOLES * 0.25, 1e-9);
    assert_near(m.areas[3], 13 * 13 - HOLES * 0.25, 1e-9);
    assert_near(m.areas[1], HOLES * 2, 1e-9);
}

static kerf_status status_with_holes(kerf_contour a, kerf_contour b)
{
    const kerf_contour holes[] = {a, b};
    return status_of(EXTRUSION(RECTANGLE(0, 0, 9, 9), holes, 2, 1));
}

static void contours_that_cross_touch_or_nest_wrongly_are_refused(void **state)
{
    (void)state;
    const kerf_contour outlines[] = {
        CONTOUR(0, 0, 2, 2, 2, 0, 0, 2),             /* a bow tie */
        CONTOUR(0, 0, 1, 1, 2, 0, 2, 2, 1, 1, 0, 2), /* pinched at a corner */
        CONTOUR(0, 0, 4, 0, 4, 2, 2, 0, 0, 2),       /* a corner on an edge */
        CONTOUR(0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1), /* twice round */
        CONTOUR(0, 3, 2, -3, -3, 1, 3, 1, -2, -3)};  /* a pentagram */
    for (size_t i = 0; i < KERF_COUNT_OF(outlines); i++) {
        assert_int_equal(status_of(EXTRUSION(outlines[i], .height = 1)), KERF_BAD_CONTOUR);
    }
    const kerf_contour hole = RECTANGLE(1, 1, 5, 5);
    assert_ok(status_with_holes(hole, RECTANGLE(6, 1, 8, 5)));
    assert_int_equal(status_with_holes(hole, hole), KERF_BAD_CONTOUR);
    assert_int_equal(status_with_holes(hole, RECTANGLE(4, 4, 6, 6)), KERF_BAD_CONTOUR);
    assert_int_equal(status_with_holes(hole, RECTANGLE(2, 2, 3, 3)), KERF_BAD_CONTOUR);
    assert_int_equal(status_with_holes(hole, RECTANGLE(5, 2, 6, 3)), KERF_BAD_CONTOUR);
    assert_int_equal(status_with_holes(hole, RECTANGLE(8, 1, 10, 2)), KERF_BAD_CONTOUR);
    assert_int_equal(status_with_holes(hole, RECTANGLE(10, 1, 11, 2)), KERF_BAD_CONTOUR);
    assert_int_equal(status_with_holes(hole, RECTANGLE(-1, -1, 10, 10)), KERF_BAD_CONTOUR);
}

/* ---- Random polygons, against tests of every pair of edges ---- */

enum { MOST_CONTOURS = 4, MOST_POINTS = 12 };

static const double *point_of(kerf_contour contour, uint32_t i)
{
    return &contour.points[2 * (i % contour.count)];
}

/* Exact, for small integers. */
static double turn(const double *a, const double *b, const double *c)
{
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

static bool segments_meet(const double *a, const double *b, const double *c, const double *d)
{
    for (int k = 0; k < 2; k++) {
        if (fmax(a[k], b[k]) < fmin(c[k], d[k]) || fmax(c[k], d[k]) < fmin(a[k], b[k])) {
            return false;
        }
    }
    return turn(a, b, c) * turn(a, b, d) <= 0 && turn(c, d, a) * turn(c, d, b) <= 0;
}

static bool contours_meet(kerf_contour a, kerf_contour b)
{
    bool meet = false;
    for (uint32_t i = 0; i < a.count; i++) {
        for (uint32_t j = 0; j < b.count; j++) {
            bool are_joined = a.points == b.points && (i + a.count - j + 1) % a.count <= 2;
            meet |= !are_joined && segments_meet(point_of(a, i), point_of(a, i + 1), point_of(b, j),
                                                 point_of(b, j + 1));
        }
    }
    return meet;
}

static bool encloses(kerf_contour contour, const double *point)
{
    bool is_inside = false;
    for (uint32_t i = 0; i < contour.count; i++) {
        const double *a = point_of(contour, i), *b = point_of(contour, i + 1);
        is_inside ^=
            (a[1] > point[1]) != (b[1] > point[1]) && (turn(a, b, point) > 0) == (b[1] > a[1]);
    }
    return is_inside;
}

/* The first is the outline. */
static bool is_simple(const kerf_contour *contours, uint32_t count)
{
    bool simple = true;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; j < count; j++) {
            simple &= !contours_meet(contours[i], contours[j]);
            simple &= i == j || encloses(contours[i], contours[j].points) == (i == 0);
        }
    }
    return simple;
}

static double shoelace_area(kerf_contour contour)
{
    double twice = 0;
    for (uint32_t i = 1; i < contour.count; i++) {
        twice += turn(contour.points, point_of(contour, i), point_of(contour, i + 1));
    }
    return fabs(twice) / 2;
}

/* A rough star on a coarse lattice, where edges often touch or line up. It turns at every point. */
static kerf_contour any_contour(uint64_t *seed, double *points, double reach, double radius)
{
    const kerf_contour contour = {points, 3 + random_below(seed, radius > 4 ? MOST_POINTS - 2 : 3)};
    for (bool is_straight = true; is_straight;) {
        double x = random_between(seed, -reach, reach), y = random_between(seed, -reach, reach);
        double step = (random_below(seed, 2) ? 2 : -2) * PI / contour.count;
        for (uint32_t i = 0; i < contour.count; i++) {
            double angle = step * (i + random_between(seed, -0.8, 0.8));
            double distance = radius * random_between(seed, 0.4, 1);
            points[2 * i] = round(x + distance * cos(angle));
            points[2 * i + 1] = round(y + distance * sin(angle));
        }
        is_straight = false;
        for (uint32_t i = 0; i < contour.count; i++) {
            is_straight |=
                turn(point_of(contour, i), point_of(contour, i + 1), point_of(contour, i + 2)) == 0;
        }
    }
    return contour;
}

static void random_polygons_are_filled_exactly_or_refused(void **state)
{
    (void)state;
    uint32_t trials = share_of(4000, 1000), refused = 0, with_holes = 0;
    for (uint64_t trial = 0, seed = 16; trial < trials; trial++) {
        double points[MOST_CONTOURS][2 * MOST_POINTS], area = 0;
        kerf_contour contours[MOST_CONTOURS];
        uint32_t count = 1 + random_below(&seed, MOST_CONTOURS), corners = 0;
        for (uint32_t i = 0; i < count; i++) {
            contours[i] = any_contour(&seed, points[i], i == 0 ? 0 : 5, i == 0 ? 14 : 2.5);
            area += (i == 0 ? 1 : -1) * shoelace_area(contours[i]);
            corners += contours[i].count;
        }
        const shape s = EXTRUSION(contours[0], contours + 1, count - 1, 1);
        if (!is_simple(contours, count)) {
            assert_int_equal(status_of(s), KERF_BAD_CONTOUR);
            refused++;
            continue;
        }
        const measures m = measure_clean(s);
        assert_near(m.volume, area, 1e-9);
        assert_near(m.areas[3], area, 1e-9);
        assert_near(m.bend[3], 0, 0);
        assert_int_equal(m.triangles, 2 * corners + 2 * (corners + 2 * count - 4));
        with_holes += count > 1;
    }
    assert_true(refused > trials / 10);
    assert_true(with_holes > trials / 20);
}

/* ---- Lathes and tori ---- */

/* Of a sector of a regular polygon whose radius is 1. */
static double fan_area(uint32_t steps, double degrees)
{
    return steps * sin(degrees / steps * KERF_DEGREE) / 2;
}

static void a_lathe_has_no_degenerate_triangles_on_its_axis(void **state)
{
    (void)state;
    measures m = measure_clean(LATHE(RECTANGLE(0, 0, 2, 3), .sides = 4));
    assert_int_equal(m.triangles, 16);
    assert_near(m.volume, 8 * 3, 1e-9);
    assert_near(m.areas[0], 2 * 8 + 4 * sqrt(8) * 3, 1e-9);
    assert_near(m.bend[0], 45, 1e-4);

    m = measure_clean(LATHE(CONTOUR(-1e-17, 3, 2, 0, 0, 0, 0, 1), .degrees = 360));
    assert_int_equal(m.triangles, 2 * KERF_DEFAULT_SIDES);
    assert_near(m.volume, 4 * fan_area(KERF_DEFAULT_SIDES, 360), 1e-3);

    /* This outline meets the axis twice, and so the solid is hollow. */
    m = measure_clean(LATHE(CONTOUR(0, 0, 2, 0, 2, 3, 0, 3, 0, 2, 1, 2, 1, 1, 0, 1), .sides = 4));
    assert_near(m.volume, 8 * 3 - 2, 1e-9);
}

static void part_of_a_turn_has_flat_ends(void **state)
{
    (void)state;
    /* Each has an area of 3. By Pappus's theorem, the volume follows from the integral of the
     * radius over that area. */
    const kerf_contour outlines[] = {CONTOUR(1, 0, 3, 0, 3, 1, 2, 1, 2, 2, 1, 2),
                                     CONTOUR(0, 0, 0, 2, 1, 2, 1, 1, 2, 1, 2, 0)};
    const double moments[] = {5.5, 2.5}, turns[] = {1, 37.3, 90, 180, 270, 359};
    for (size_t i = 0; i < 2 * KERF_COUNT_OF(turns); i++) {
        const measures m = measure_clean(LATHE(outlines[i % 2], 7, turns[i / 2]));
        assert_near(m.volume, 2 * moments[i % 2] * fan_area(7, turns[i / 2]), 2e-3);
        assert_near(m.areas[1], 3, 1e-9);
        assert_near(m.areas[2], 3, 1e-3);
        assert_near(m.bend[1], 0, 0);
        assert_near(m.bend[2], 0, 0.01);
    }
}

static void a_turned_half_circle_is_shaded_as_a_sphere(void **state)
{
    (void)state;
    double points[2 * 9];
    for (int i = 0; i < 9; i++) {
        points[2 * i] = sin(PI * i / 8);
        points[2 * i + 1] = cos(PI * i / 8);
    }
    const kerf_contour outline = {points, 9};
    kerf_shape_builder builder;
    kerf_model_desc arrays;
    assert_ok(generate(LATHE(outline, .sides = 12), &builder, &arrays));
    for (uint32_t i = 0; i < 3 * arrays.vertex_count; i++) {
        assert_near(arrays.normals[i], arrays.precise_positions[i], 1e-3);
    }
    kerf_builder_release(&builder);
    assert_int_equal(measure_clean(LATHE(outline, .sides = 12)).triangles, 2 * 7 * 12);
}

static void a_texture_is_upright_on_both_walls_of_a_tube(void **state)
{
    (void)state;
    const shape tube = LATHE(RECTANGLE(1, 0, 4, 2), .sides = 64);
    const measures m = measure_clean(tube);
    assert_near(m.uv_area, (25 + 6) * 2 + 2 * 15 * fan_area(64, 360), 1e-2);
    assert_near(m.bend[0], 180.0 / 64, 0.05);
    kerf_shape_builder builder;
    kerf_model_desc arrays;
    assert_ok(generate(tube, &builder, &arrays));
    for (uint32_t i = 0; i < arrays.triangle_count; i++) {
        uint32_t a = arrays.indices[3 * i], c = arrays.indices[3 * i + 2];
        double rise = corner_of(&arrays, i, 2)[2] - corner_of(&arrays, i, 0)[2];
        if (rise != 0) {
            assert_near(arrays.uvs[2 * c + 1] - arrays.uvs[2 * a + 1], -rise, 1e-6);
        }
    }
    kerf_builder_release(&builder);
}

static void a_torus_has_the_volume_of_its_polygons(void **state)
{
    (void)state;
    const uint32_t counts[][2] = {{3, 3}, {4, 4}, {16, 16}, {31, 7}};
    for (size_t i = 0; i < KERF_COUNT_OF(counts); i++) {
        uint32_t sides = counts[i][0], tube_sides = counts[i][1];
        const measures m = measure_clean(TORUS(3, 1, sides, tube_sides));
        assert_int_equal(m.triangles, 2 * sides * tube_sides);
        assert_near(m.volume, 2 * 3 * fan_area(sides, 360) * fan_area(tube_sides, 360), 5e-3);
        assert_near(m.areas[1] + m.areas[2] + m.areas[3], 0, 0);
    }
    assert_int_equal(measure(TORUS(3, 1, 0, 0)).triangles, 2 * 16 * 16);
}

static void a_torus_whose_corners_snap_together_is_still_closed(void **state)
{
    (void)state;
    const shape tiny = TORUS(0.001, 0.0003, 200, 100);
    kerf_shape_builder builder;
    kerf_model_desc arrays;
    assert_ok(generate(tiny, &builder, &arrays));
    check_closed(&arrays);
    kerf_builder_release(&builder);
    assert_ok(status_of(tiny));
}

static void a_torus_is_smooth_and_shows_no_seam(void **state)
{
    (void)state;
    kerf_shape_builder builder;
    kerf_model_desc arrays;
    assert_ok(generate(TORUS(3, 1, 12, 5), &builder, &arrays));
    assert_near(arrays.precise_positions[0], 4, 0);
    uint32_t seams = 0;
    for (uint32_t i = 0; i < arrays.vertex_count; i++) {
        const double *at = &arrays.precise_positions[3 * i];
        double outward = 1 - 3 / hypot(at[0], at[1]);
        for (uint32_t k = 0; k < 3; k++) {
            assert_near(arrays.normals[3 * i + k], k < 2 ? at[k] * outward : at[k], 1e-3);
        }
        for (uint32_t j = 0; j < i; j++) {
            double gap[3];
            subtract3(gap, at, &arrays.precise_positions[3 * j]);
            for (uint32_t k = 0; k < 2 && length3(gap) == 0; k++, seams++) {
                double jump = arrays.uvs[2 * i + k] - arrays.uvs[2 * j + k];
                assert_near(jump, round(jump), 1e-6);
            }
        }
    }
    assert_true(seams > 0);
    kerf_builder_release(&builder);
    assert_near(measure(TORUS(3, 1, 12, 5)).uv_area, 19 * 6, 1e-3);
}

/* ---- Heightfields ---- */

static void a_sloping_heightfield_has_its_volume_and_sides(void **state)
{
    (void)state;
    /* z = 1 + 0.75 x, over 6 by 4 units. */
    const double heights[] = {1, 2.5, 4, 5.5, 1, 2.5, 4, 5.5, 1, 2.5, 4, 5.5};
    const measures m = measure_clean(HEIGHTFIELD(heights, 4, 3, 2, -1));
    assert_near(m.volume, 24 * 4.25, 1e-9);
    assert_near(m.areas[0], 24 * 1.25, 1e-9);
    assert_near(m.areas[1], 20 * 4.25, 1e-9);
    assert_near(m.areas[2], 24, 1e-9);
    assert_int_equal(m.triangles, 12 + 20 + 8);
    for (int side = 0; side < 3; side++) {
        assert_near(m.bend[side], 0, 1e-5);
    }
}

static void a_hill_on_the_floor_is_smooth_and_has_no_walls(void **state)
{
    (void)state;
    const double heights[25] = {[12] = 1};
    const measures m = measure_clean(HEIGHTFIELD(heights, 5, 5, 1, 0));
    assert_int_equal(m.triangles, 12);
    assert_near(m.volume, 1, 1e-9);
    assert_near(m.areas[1], 0, 0);
    assert_near(m.areas[2], 3, 1e-9);
    assert_true(m.bend[0] > 45);
    assert_near(m.bend[2], 0, 0);
}

static void random_heightfields_that_touch_the_floor_are_closed(void **state)
{
    (void)state;
    for (uint64_t trial = 0, seed = 3; trial < share_of(300, 30); trial++) {
        double heights[8 * 8] = {0}, volume = 0, footprint = 0;
        uint32_t columns = 2 + random_below(&seed, 7), rows = 2 + random_below(&seed, 7);
        uint32_t grounded_tenths = random_below(&seed, 8);
        for (uint32_t i = 0; i < columns * rows; i++) {
            bool is_grounded = i > 0 && random_below(&seed, 10) < grounded_tenths;
            heights[i] = is_grounded ? 0 : 1 + random_below(&seed, 3);
        }
        for (uint32_t row = 0; row + 1 < rows; row++) {
            for (uint32_t half = 0; half < 2 * (columns - 1); half++) {
                const double *cell = &heights[row * columns + half / 2];
                double sum = cell[0] + cell[columns + 1] + cell[half % 2 ? columns : 1];
                volume += sum / 6;
                footprint += sum > 0 ? 0.5 : 0;
            }
        }
        const measures m = measure(HEIGHTFIELD(heights, columns, rows, 1, 0));
        assert_near(m.volume, volume, 1e-9);
        assert_near(m.areas[2], footprint, 1e-9);
        assert_near(m.bend[2], 0, 0);
        assert_needs_no_repair(HEIGHTFIELD(heights, columns, rows, 1, 0));
    }
}

/* ---- Errors ---- */

static void a_bad_extrusion_is_refused(void **state)
{
    (void)state;
    const kerf_contour square = RECTANGLE(0, 0, 1, 1), not_finite = RECTANGLE(0, 0, NAN, 1);
    const kerf_contour too_long = {square.points, KERF_MAX_SIDES - 3};
    assert_int_equal(status_of(EXTRUSION(.height = 1)), KERF_BAD_ARGUMENT);
    assert_int_equal(status_of(EXTRUSION(CONTOUR(0, 0, 1, 1), .height = 1)), KERF_BAD_ARGUMENT);
    assert_int_equal(status_of(EXTRUSION(square, NULL, 1, 1)), KERF_BAD_ARGUMENT);
    assert_int_equal(status_of(EXTRUSION(not_finite, .height = 1)), KERF_NOT_FINITE);
    assert_int_equal(status_of(EXTRUSION(square, &not_finite, 1, 1)), KERF_NOT_FINITE);
    assert_int_equal(status_of(EXTRUSION(square, .height = INFINITY)), KERF_NOT_FINITE);
    assert_int_equal(status_of(EXTRUSION(square, .height = -1)), KERF_EMPTY_BRUSH);
    assert_int_equal(status_of(EXTRUSION(square, .height = 1e-6)), KERF_EMPTY_BRUSH);
    assert_int_equal(status_of(EXTRUSION(RECTANGLE(0, 0, 1, 1e-6), .height = 1)), KERF_EMPTY_BRUSH);
    assert_int_equal(status_of(EXTRUSION(square, .height = 1e6)), KERF_OUT_OF_RANGE);
    assert_int_equal(status_of(EXTRUSION(RECTANGLE(0, 0, 1, 1e9), .height = 1)), KERF_OUT_OF_RANGE);
    assert_int_equal(status_of(EXTRUSION(square, &too_long, 1, 1)), KERF_TOO_LARGE);
    assert_ok(status_of(EXTRUSION(RECTANGLE(-67108, -67108, 67108, 67108), .height = 134216)));
}

static void a_bad_lathe_is_refused(void **state)
{
    (void)state;
    const kerf_contour square = RECTANGLE(1, 0, 2, 1);
    assert_int_equal(status_of(LATHE(.sides = 8)), KERF_BAD_ARGUMENT);
    assert_int_equal(status_of(LATHE(RECTANGLE(-0.001, 0, 1, 1), 8, 0)), KERF_BAD_ARGUMENT);
    assert_int_equal(status_of(LATHE(square, 8, -90)), KERF_BAD_ARGUMENT);
    assert_int_equal(status_of(LATHE(square, 8, 360.5)), KERF_BAD_ARGUMENT);
    assert_int_equal(status_of(LATHE(square, 2, 360)), KERF_BAD_ARGUMENT);
    assert_int_equal(status_of(LATHE(square, 1, 180)), KERF_BAD_ARGUMENT);
    assert_int_equal(status_of(LATHE(square, 8, NAN)), KERF_NOT_FINITE);
    assert_int_equal(status_of(LATHE(RECTANGLE(0, 0, 1, NAN), 8, 0)), KERF_NOT_FINITE);
    assert_int_equal(status_of(LATHE(square, 8, 1e-6)), KERF_EMPTY_BRUSH);
    assert_int_equal(status_of(LATHE(RECTANGLE(0, 0, 0, 1), 8, 0)), KERF_EMPTY_BRUSH);
    assert_int_equal(status_of(LATHE(RECTANGLE(0, 0, 1e6, 1), 8, 0)), KERF_OUT_OF_RANGE);
    assert_int_equal(status_of(LATHE(square, UINT32_MAX, 0)), KERF_TOO_LARGE);
    assert_int_equal(status_of(LATHE(CONTOUR(1, 0, 2, 1, 2, 0, 1, 1), 8, 0)), KERF_BAD_CONTOUR);
    assert_ok(status_of(LATHE(square, 1, 90)));
}

static void a_bad_torus_is_refused(void **state)
{
    (void)state;
    assert_int_equal(status_of(TORUS(1, 1, 0, 0)), KERF_BAD_ARGUMENT);
    assert_int_equal(status_of(TORUS(2, 1, 2, 0)), KERF_BAD_ARGUMENT);
    assert_int_equal(status_of(TORUS(2, 1, 0, 2)), KERF_BAD_ARGUMENT);
    assert_int_equal(status_of(TORUS(NAN, 1, 0, 0)), KERF_NOT_FINITE);
    assert_int_equal(status_of(TORUS(2, NAN, 0, 0)), KERF_NOT_FINITE);
    assert_int_equal(status_of(TORUS(2, -1, 0, 0)), KERF_EMPTY_BRUSH);
    assert_int_equal(status_of(TORUS(2, 1e-6, 0, 0)), KERF_EMPTY_BRUSH);
    assert_int_equal(status_of(TORUS(1.7e308, 1e308, 0, 0)), KERF_OUT_OF_RANGE);
    assert_int_equal(status_of(TORUS(2, 1, 4000, 2001)), KERF_TOO_LARGE);
    assert_int_equal(status_of(TORUS(2, 1, UINT32_MAX, UINT32_MAX)), KERF_TOO_LARGE);
}

static void a_bad_heightfield_is_refused(void **state)
{
    (void)state;
    const double level[] = {1, 1, 1, 1}, holed[] = {1, 1, 1, NAN}, tall[] = {1, 1, 1, 1e6};
    assert_int_equal(status_of(HEIGHTFIELD(NULL, 2, 2, 1, 0)), KERF_BAD_ARGUMENT);
    assert_int_equal(status_of(HEIGHTFIELD(level, 4, 1, 1, 0)), KERF_BAD_ARGUMENT);
    assert_int_equal(status_of(HEIGHTFIELD(level, 2, 2, 1, 2)), KERF_BAD_ARGUMENT);
    assert_int_equal(status_of(HEIGHTFIELD(holed, 2, 2, 1, 0)), KERF_NOT_FINITE);
    assert_int_equal(status_of(HEIGHTFIELD(level, 2, 2, NAN, 0)), KERF_NOT_FINITE);
    assert_int_equal(status_of(HEIGHTFIELD(level, 2, 2, 1, NAN)), KERF_NOT_FINITE);
    assert_int_equal(status_of(HEIGHTFIELD(level, 2, 2, 1, 1)), KERF_EMPTY_BRUSH);
    assert_int_equal(status_of(HEIGHTFIELD(level, 2, 2, -1, 0)), KERF_EMPTY_BRUSH);
    assert_int_equal(status_of(HEIGHTFIELD(level, 2, 2, 1e-6, 0)), KERF_EMPTY_BRUSH);
    assert_int_equal(status_of(HEIGHTFIELD(tall, 2, 2, 1, 0)), KERF_OUT_OF_RANGE);
    assert_int_equal(status_of(HEIGHTFIELD(level, 2, 2, 1e6, 0)), KERF_OUT_OF_RANGE);
    assert_int_equal(status_of(HEIGHTFIELD(level, 2900, 2900, 1, 0)), KERF_TOO_LARGE);
    assert_int_equal(status_of(HEIGHTFIELD(level, UINT32_MAX, UINT32_MAX, 1, 0)), KERF_TOO_LARGE);
}

/* ---- All four ---- */

static void for_each_shape(void (*check)(shape s))
{
    double points[2 * 20];
    const kerf_contour hole = RECTANGLE(2.7, -0.3, 3.3, 0.3), ring = circle(points, 20, 3, 1);
    const double heights[] = {1, 2.1, 1, 0.3, 3, 2, 1, 1.7, 1};
    check(EXTRUSION(ring, &hole, 1, 0.7));
    check(LATHE(ring, 5, 100));
    check(TORUS(2, 0.7, 7, 5));
    check(HEIGHTFIELD(heights, 3, 3, 0.7, 0.3));
}

static void check_missing_arguments(shape s)
{
    kerf_model *model;
    assert_int_equal(create(NULL, s, NULL), KERF_BAD_ARGUMENT);
    assert_int_equal(kerf_model_create_extrusion(NULL, NULL, &model), KERF_BAD_ARGUMENT);
    assert_int_equal(kerf_model_create_lathe(NULL, NULL, &model), KERF_BAD_ARGUMENT);
    assert_int_equal(kerf_model_create_torus(NULL, NULL, &model), KERF_BAD_ARGUMENT);
    assert_int_equal(kerf_model_create_heightfield(NULL, NULL, &model), KERF_BAD_ARGUMENT);
}

static void missing_arguments_are_refused(void **state)
{
    (void)state;
    for_each_shape(check_missing_arguments);
}

static void check_failed_allocations(shape s)
{
    counting_heap heap = {0};
    const kerf_world_options options = {.allocator = counting_allocator(&heap)};
    kerf_model *model = NULL;
    size_t request = 0;
    while (!model) {
        assert_int_equal(heap.bytes, 0);
        heap.failing_request = heap.requests + ++request;
        kerf_status status = create(&options, s, &model);
        assert_int_equal(status, model ? KERF_OK : KERF_NO_MEMORY);
    }
    assert_true(request > 10);
    kerf_model_destroy(model);
    assert_int_equal(heap.bytes, 0);
}

static void a_failed_allocation_leaks_nothing(void **state)
{
    (void)state;
    for_each_shape(check_failed_allocations);
}

static void the_options_give_the_grid(void **state)
{
    (void)state;
    kerf_model *model;
    const shape s = EXTRUSION(RECTANGLE(0, 0, 1.1, 2.2), .height = 1.1);
    assert_ok(create(&(kerf_world_options){.grid = 4}, s, &model));
    const kerf_model_info info = kerf_model_describe(model);
    assert_int_equal(info.side_count, 4);
    assert_near(info.high[0], 1, 0);
    assert_near(info.high[1], 2.25, 0);
    assert_near(info.high[2], 0.5, 0);
    kerf_model_destroy(model);
}

/* ---- In a world ---- */

static kerf_mesh_measures place(kerf_model *model)
{
    kerf_world *world = new_world();
    put(world, (kerf_brush_desc){.shape = KERF_MODEL, .model = model});
    kerf_model_destroy(model);
    const kerf_mesh_measures solid = solid_of(world);
    kerf_world_destroy(world);
    return solid;
}

static void check_in_every_host_mode(shape s)
{
    uint64_t hash = 0;
    for (host_mode mode = HOST_DEFAULT; mode < HOST_MODES; mode++) {
        kerf_model *model;
        host_mode_set(mode);
        kerf_status status = create(NULL, s, &model);
        host_mode_set(HOST_DEFAULT);
        assert_ok(status);
        const kerf_mesh_measures solid = place(model);
        assert_near(solid.volume, measure(s).volume, 1e-4);
        hash = mode == HOST_DEFAULT ? solid.hash : hash;
        assert_int_equal(solid.hash, hash);
    }
}

static void a_world_gets_the_same_solid_in_every_floating_point_mode(void **state)
{
    (void)state;
    for_each_shape(check_in_every_host_mode);
}

static void a_torus_cuts_and_is_cut(void **state)
{
    (void)state;
    /* It has four sides each way, and a volume of 24. */
    kerf_model *model;
    assert_ok(create(NULL, TORUS(3, 1, 4, 4), &model));
    kerf_world *world = new_world();
    kerf_brush torus = put(world, (kerf_brush_desc){.shape = KERF_MODEL, .model = model});
    kerf_model_destroy(model);
    kerf_brush box = put(world, span(KERF_SUBTRACT, -5, -5, 0, 5, 5, 2));
    assert_near(solid_of(world).volume, 12, 1e-6);
    assert_ok(kerf_brush_set_op(world, box, KERF_ADD));
    assert_ok(kerf_brush_set_op(world, torus, KERF_SUBTRACT));
    assert_ok(kerf_brush_move(world, torus, &(kerf_place){0}));
    assert_near(solid_of(world).volume, 200 - 12, 1e-6);
    kerf_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_extrusion_has_its_volume_and_sides_however_it_is_written),
        cmocka_unit_test(an_extrusion_is_centred_with_its_bottom_before_its_top),
        cmocka_unit_test(a_wall_is_smooth_where_it_turns_by_less_than_35_degrees),
        cmocka_unit_test(points_on_a_slanted_edge_are_left_out_though_they_would_snap_off_it),
        cmocka_unit_test(a_grille_keeps_every_hole),
        cmocka_unit_test(contours_that_cross_touch_or_nest_wrongly_are_refused),
        cmocka_unit_test(random_polygons_are_filled_exactly_or_refused),
        cmocka_unit_test(a_lathe_has_no_degenerate_triangles_on_its_axis),
        cmocka_unit_test(part_of_a_turn_has_flat_ends),
        cmocka_unit_test(a_turned_half_circle_is_shaded_as_a_sphere),
        cmocka_unit_test(a_texture_is_upright_on_both_walls_of_a_tube),
        cmocka_unit_test(a_torus_has_the_volume_of_its_polygons),
        cmocka_unit_test(a_torus_whose_corners_snap_together_is_still_closed),
        cmocka_unit_test(a_torus_is_smooth_and_shows_no_seam),
        cmocka_unit_test(a_sloping_heightfield_has_its_volume_and_sides),
        cmocka_unit_test(a_hill_on_the_floor_is_smooth_and_has_no_walls),
        cmocka_unit_test(random_heightfields_that_touch_the_floor_are_closed),
        cmocka_unit_test(a_bad_extrusion_is_refused),
        cmocka_unit_test(a_bad_lathe_is_refused),
        cmocka_unit_test(a_bad_torus_is_refused),
        cmocka_unit_test(a_bad_heightfield_is_refused),
        cmocka_unit_test(missing_arguments_are_refused),
        cmocka_unit_test(a_failed_allocation_leaks_nothing),
        cmocka_unit_test(the_options_give_the_grid),
        cmocka_unit_test(a_world_gets_the_same_solid_in_every_floating_point_mode),
        cmocka_unit_test(a_torus_cuts_and_is_cut)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
