/* Models, by cases that can be worked out by hand. The random scenes have them too. */
#include "base/vector.h"
#include "checks.h"
#include "meshes.h"

#include <stdlib.h>
#include <string.h>

enum { CAP = 1 << 8 };

static void add_box(soup *mesh, double low, double high, uint32_t open_sides)
{
    soup_add_box(mesh, (const double[3]){low, low, low}, (const double[3]){high, high, high}, 1,
                 open_sides);
}

/* A square in the plane z = `z`, facing up. */
static void add_square(soup *mesh, double size, double z, int cuts)
{
    soup_add_box(mesh, (const double[3]){0, 0, z - 1}, (const double[3]){size, size, z}, cuts,
                 0x1F);
}

/* Places the mesh, and releases it. */
static kerf_brush place(kerf_world *world, soup *mesh, kerf_brush_desc desc)
{
    kerf_model *model = model_of(mesh);
    desc.shape = KERF_MODEL;
    desc.model = model;
    const kerf_brush brush = put(world, desc);
    kerf_model_destroy(model);
    soup_release(mesh);
    return brush;
}

static kerf_model_repairs repairs_of(const soup *mesh)
{
    kerf_model *model = model_of(mesh);
    const kerf_model_repairs repairs = kerf_model_describe(model).repairs;
    kerf_model_destroy(model);
    return repairs;
}

static kerf_mesh_measures measure(kerf_world *world)
{
    update(world);
    return kerf_mesh_measure(kerf_world_mesh(world));
}

/* Releases the mesh. */
static void assert_alone(soup *mesh, kerf_world_options options, double volume, double area)
{
    kerf_world *world;
    assert_ok(kerf_world_create(&options, &world));
    place(world, mesh, (kerf_brush_desc){0});
    const kerf_mesh_measures measures = options.is_all_solid ? solid_of(world) : measure(world);
    assert_near(measures.volume, volume, 1e-5);
    assert_near(measures.area, area, 1e-5);
    kerf_world_destroy(world);
}

static const kerf_world_options all_solid = {.is_all_solid = true}, usual = {.grid = 0};

/* ---- What a mesh means ---- */

static void bad_arrays_are_refused(void **state)
{
    (void)state;
    float at[9] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    const float in_line[9] = {0, 0, 0, 1, 0, 0, 2, 0, 0}, far[9] = {0, 0, 0, 1e6f, 0, 0, 0, 1, 0};
    const float bad[9] = {0, 0, NAN, 1, 0, 0, 0, INFINITY, 0};
    const uint32_t past[3] = {0, 1, 3}, side = KERF_MAX_SIDES;
    const struct {
        kerf_model_desc desc;
        kerf_status status;
    } cases[] = {
        {{bad, .vertex_count = 3, .triangle_count = 1}, KERF_NOT_FINITE},
        {{at, .normals = bad, .vertex_count = 3, .triangle_count = 1}, KERF_NOT_FINITE},
        {{at, .uvs = bad, .vertex_count = 3, .triangle_count = 1}, KERF_NOT_FINITE},
        {{at, .vertex_count = 3, past, .triangle_count = 1}, KERF_BAD_INDEX},
        {{at, .vertex_count = 3, .triangle_count = 2}, KERF_BAD_INDEX},
        {{at, .vertex_count = 3, .sides = &side, 1}, KERF_TOO_LARGE},
        {{at, .vertex_count = 3, .triangle_count = KERF_MAX_MODEL_TRIANGLES + 1}, KERF_TOO_LARGE},
        {{at, .vertex_count = 3}, KERF_EMPTY_BRUSH},
        {{in_line, .vertex_count = 3, .triangle_count = 1}, KERF_EMPTY_BRUSH},
        {{far, .vertex_count = 3, .triangle_count = 1, .is_on_grid = true}, KERF_OUT_OF_RANGE},
        {{.vertex_count = 3, .triangle_count = 1}, KERF_BAD_ARGUMENT}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        kerf_model *model = NULL;
        assert_int_equal(kerf_model_create(NULL, &cases[i].desc, &model), cases[i].status);
        assert_null(model);
    }
}

static void a_bad_placing_leaves_the_world_as_it_was(void **state)
{
    (void)state;
    soup mesh = {0};
    add_box(&mesh, 0, 1, 0);
    kerf_model *model = model_of(&mesh);
    const kerf_side sides[2] = {{.material = 1}};
    const struct {
        kerf_brush_desc desc;
        kerf_status status;
    } cases[] = {
        {{.shape = KERF_MODEL}, KERF_BAD_ARGUMENT},
        {{.shape = KERF_MODEL, .sides = sides, 2, .model = model}, KERF_BAD_ARGUMENT},
        {{.shape = KERF_MODEL, .model = model, .smooth = NAN}, KERF_NOT_FINITE},
        {{.shape = KERF_MODEL, .transform.position = {67108.5}, .model = model}, KERF_OUT_OF_RANGE},
        {{.shape = KERF_MODEL, .transform.scale = {1e300, 1, 1}, .model = model},
         KERF_OUT_OF_RANGE},
        {{.shape = KERF_MODEL, .transform.scale = {1e-30, 1, 1}, .model = model},
         KERF_EMPTY_BRUSH}};
    kerf_world *world = new_world();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_int_equal(kerf_brush_insert(world, &cases[i].desc, NULL, NULL), cases[i].status);
    }
    assert_int_equal(kerf_world_generation(world), 0);
    kerf_world_destroy(world);
    kerf_model_destroy(model);
    soup_release(&mesh);
}

static void a_cap_is_solid_and_shows_only_when_asked_for(void **state)
{
    (void)state;
    soup mesh = {0};
    add_box(&mesh, 0, 2, 1 << 5);
    assert_int_equal(repairs_of(&mesh).holes, 1);
    assert_alone(&mesh, all_solid, 8, 24);
    for (uint32_t bits = 0; bits <= CAP; bits += CAP) {
        kerf_world *world;
        kerf_hit hit;
        assert_ok(kerf_world_create(&(kerf_world_options){.cap_bits = bits}, &world));
        add_box(&mesh, 0, 2, 1 << 5);
        place(world, &mesh, (kerf_brush_desc){.material = 3});
        assert_near(measure(world).area, bits ? 24 : 20, 1e-6);
        const kerf_mesh *made = kerf_world_mesh(world);
        for (uint32_t i = 0; i < made->triangle_count; i++) {
            const bool is_top = made->vertices[made->indices[3 * i]].normal[2] == 1;
            assert_int_equal(made->triangles[i].material, is_top ? 3 | CAP : 3);
        }
        assert_ok(kerf_world_cast_ray(world, (const double[3]){1, 1, 4}, (const double[3]){1, 1, 0},
                                      &hit));
        assert_near(hit.fraction, 0.5, 1e-9);
        kerf_world_destroy(world);
    }
}

static void the_cap_of_a_cutter_shows(void **state)
{
    (void)state;
    kerf_world *world = new_world();
    soup mesh = {0};
    put(world, span(KERF_ADD, -2, -2, -2, 2, 2, 0.5));
    add_box(&mesh, 0, 1, 1 << 4);
    place(world, &mesh, (kerf_brush_desc){.op = KERF_SUBTRACT});
    assert_near(solid_of(world).volume, 40 - 0.5, 1e-6);
    kerf_world_destroy(world);
}

static void dirty_solids_are_repaired_and_reported(void **state)
{
    (void)state;
    soup mesh = {0};
    add_box(&mesh, 0, 2, 0);
    const kerf_model_repairs clean = repairs_of(&mesh);
    assert_int_equal(
        clean.crossing_triangles + clean.degenerate_triangles + clean.holes + clean.sheets, 0);
    soup_turn_over(&mesh, 0);
    assert_true(repairs_of(&mesh).was_inside_out);
    assert_alone(&mesh, all_solid, 8, 24);

    add_box(&mesh, 0, 2, 0);
    for (uint32_t i = 0; i < 12; i++) {
        double copy[3][3];
        memcpy(copy, mesh.triangles[i], sizeof copy);
        soup_add(&mesh, copy[1], copy[2], copy[0]);
    }
    soup_add(&mesh, (const double[3]){0}, (const double[3]){0}, (const double[3]){1});
    soup_add(&mesh, (const double[3]){5}, (const double[3]){6}, (const double[3]){7});
    assert_int_equal(repairs_of(&mesh).doubled_triangles, 12);
    assert_int_equal(repairs_of(&mesh).degenerate_triangles, 2);
    assert_alone(&mesh, all_solid, 8, 24);

    add_box(&mesh, 0, 2, 0);
    add_box(&mesh, 1, 3, 0);
    assert_true(repairs_of(&mesh).crossing_triangles >= 6);
    assert_alone(&mesh, all_solid, 15, 42);
}

static void an_inside_out_shell_is_a_cavity_only_within_a_solid(void **state)
{
    (void)state;
    for (int is_within = 0; is_within < 2; is_within++) {
        soup mesh = {0};
        add_box(&mesh, 0, 3, 0);
        add_box(&mesh, is_within ? 1 : 4, is_within ? 2 : 5, 0);
        soup_turn_over(&mesh, 12);
        assert_int_equal(repairs_of(&mesh).sheets, !is_within);
        assert_alone(&mesh, usual, 27 - is_within, 60);
    }
}

static void a_wavy_banner_is_a_sheet(void **state)
{
    (void)state;
    soup mesh = {0};
    add_square(&mesh, 4, 0, 8);
    for (uint32_t i = 0; i < 3 * mesh.count; i++) {
        double *at = mesh.triangles[i / 3][i % 3];
        at[2] = 0.2 * sin(3 * at[0]) * at[1] / 4;
    }
    assert_int_equal(repairs_of(&mesh).sheets, 1);
    assert_int_equal(repairs_of(&mesh).holes, 0);
    assert_alone(&mesh, all_solid, 0, 0);
}

static void what_a_cap_would_hide_shows_as_a_sheet(void **state)
{
    (void)state;
    for (int rise = -1; rise <= 1; rise += 2) {
        kerf_world *world = new_world();
        soup mesh = {0};
        double area = 0, normal[3];
        add_square(&mesh, 6, 0, 6);
        for (uint32_t i = 0; i < mesh.count; i++) {
            for (int j = 0; j < 3; j++) {
                double *at = mesh.triangles[i][j];
                at[2] = at[0] == 2 && at[1] == 2 ? rise : 0;
            }
            normal_of(mesh.triangles[i], normal);
            area += length3(normal) / 2;
        }
        assert_false(repairs_of(&mesh).was_inside_out);
        place(world, &mesh, (kerf_brush_desc){0});
        assert_near(measure(world).area, area, 1e-5);
        put(world, span(KERF_SUBTRACT, 4.5, 4.5, -1, 7, 7, 1));
        assert_near(measure(world).area, area - 2.25, 1e-5);
        kerf_world_destroy(world);
    }
}

static void a_fin_on_a_solid_shows(void **state)
{
    (void)state;
    const double edge[2][3] = {{0, 0, 2}, {2, 0, 2}}, tip[3] = {1, 0, 5};
    for (int faces = 1; faces <= 2; faces++) {
        for (int is_all_solid = 0; is_all_solid < 2; is_all_solid++) {
            soup mesh = {0};
            add_box(&mesh, 0, 2, 0);
            for (int i = 0; i < faces; i++) {
                soup_add(&mesh, edge[i], edge[!i], tip);
            }
            assert_alone(&mesh, is_all_solid ? all_solid : usual, 8,
                         24 + 3 * faces * !is_all_solid);
        }
    }
}

/* A tetrahedron has an edge on a diagonal of a box's open top, and is half in the box. One of the
 * two diagonals is also an edge of the cap. */
static void a_cap_may_pass_between_two_neighbours(void **state)
{
    (void)state;
    for (int x = 0; x <= 2; x += 2) {
        const double ends[2][3] = {{x, 0, 2}, {2 - x, 2, 2}};
        const double above[3] = {1.5 - x / 2.0, 0.5, 3}, below[3] = {above[0], 0.5, 1};
        const double *a = ends[x == 0], *b = ends[x != 0];
        soup mesh = {0};
        add_box(&mesh, 0, 2, 1 << 5);
        soup_add(&mesh, a, b, above);
        soup_add(&mesh, b, a, below);
        soup_add(&mesh, a, above, below);
        soup_add(&mesh, b, below, above);
        assert_alone(&mesh, all_solid, 8 + 1.0 / 3, 23 + sqrt(3) + sqrt(2.5));
    }
}

static void a_small_box_far_from_its_origin_is_solid(void **state)
{
    (void)state;
    soup mesh = {0};
    add_box(&mesh, 50000, 50000.25, 0);
    assert_alone(&mesh, all_solid, 1.0 / 64, 6.0 / 16);
}

static void a_sheet_is_cut_by_later_cutters_and_hides_nothing(void **state)
{
    (void)state;
    kerf_world *world = new_world();
    soup mesh = {0};
    put(world, span(KERF_SUBTRACT, 3, 3, -1, 5, 5, 1));
    add_square(&mesh, 4, 0, 3);
    place(world, &mesh, (kerf_brush_desc){0});
    put(world, span(KERF_ADD, 2, 2, -1, 3, 3, 0));
    assert_near(measure(world).area, 16 + 6, 1e-5);
    assert_near(measure(world).volume, 1, 1e-5);
    const kerf_brush cutter = put(world, span(KERF_SUBTRACT, 0.5, 0.5, -1, 1.5, 2, 1));
    assert_near(measure(world).area, 16 + 6 - 1.5, 1e-5);
    uint32_t retired;
    assert_ok(kerf_world_retire_cutters(world, (kerf_brush){0}, &retired));
    assert_int_equal(retired, 0);
    assert_ok(kerf_brush_set_op(world, cutter, KERF_INTERSECT));
    assert_near(measure(world).area, 1.5, 1e-5);
    kerf_world_destroy(world);
}

static void a_sheet_keeps_its_own_t_junctions_whatever_touches_it(void **state)
{
    (void)state;
    kerf_world *world = new_world();
    soup mesh = {0};
    soup_add(&mesh, (const double[3]){0}, (const double[3]){4}, (const double[3]){0, 4});
    soup_add(&mesh, (const double[3]){2}, (const double[3]){0, -4}, (const double[3]){4, -4});
    place(world, &mesh, (kerf_brush_desc){0});
    put(world, span(KERF_ADD, 0, 3, -1, 1, 4, 1));
    put(world, span(KERF_ADD, 0, -4, -1, 1, -3, 1));
    assert_int_equal(measure(world).triangles, 2 + 2 * 12);
    kerf_world_destroy(world);
}

static void typed_floats_are_flush_with_a_convex_brush(void **state)
{
    (void)state;
    soup mesh = {0};
    add_box(&mesh, 0.1f, 0.7f, 0);
    kerf_world *world = new_world();
    put(world, span(KERF_ADD, 0.31, 0.01, 0.01, 0.37, 0.07, 0.07));
    place(world, &mesh,
          (kerf_brush_desc){KERF_SUBTRACT, .transform = {{0.3}, .scale = {0.1, 0.1, 0.1}}});
    assert_int_equal(solid_of(world).triangles, 0);
    kerf_world_destroy(world);
}

/* ---- What comes through ---- */

/* Normals point away from the centre, and (u, v) is (x + z, y), so both can be checked anywhere. */
static kerf_model *textured_ball(void)
{
    soup mesh = {0};
    soup_add_ball(&mesh, 24, 0);
    float *normals = calloc(15 * (size_t)mesh.count, sizeof *normals),
          *uvs = normals + 9 * (size_t)mesh.count;
    uint32_t *sides = calloc(mesh.count, sizeof *sides);
    assert_non_null(normals);
    assert_non_null(sides);
    for (size_t i = 0; i < 3 * (size_t)mesh.count; i++) {
        const double *at = mesh.triangles[i / 3][i % 3];
        for (size_t k = 0; k < 3; k++) {
            normals[3 * i + k] = (float)at[k];
        }
        uvs[2 * i] = (float)(at[0] + at[2]);
        uvs[2 * i + 1] = (float)at[1];
        sides[i / 3] = i / 3 >= mesh.count / 2;
    }
    kerf_model_desc desc = soup_desc(&mesh);
    desc.normals = normals;
    desc.uvs = uvs;
    desc.sides = sides;
    kerf_model *model;
    assert_ok(kerf_model_create(NULL, &desc, &model));
    free(normals);
    free(sides);
    soup_release(&mesh);
    return model;
}

static void assert_ball_vertex(const kerf_vertex *vertex, int outward)
{
    const float *at = vertex->position; /* the ball is mirrored and doubled along x */
    const double normal[3] = {at[0] / 4, at[1], at[2]};
    assert_near(vertex->uv[0], at[0] / -2 + at[2], 1e-5);
    assert_near(vertex->uv[1], at[1], 1e-5);
    for (int k = 0; k < 3; k++) {
        assert_near(vertex->normal[k], outward * normal[k] / length3(normal), 1e-2);
    }
}

static void normals_uvs_and_materials_come_through(void **state)
{
    (void)state;
    kerf_model *model = textured_ball();
    const kerf_side sides[2] = {{.material = 0}, {.material = 7}};
    for (int i = 0; i < 4; i++) {
        const kerf_op op = i % 2 ? KERF_SUBTRACT : KERF_ADD;
        kerf_world *world = new_world();
        put(world, span(op == KERF_ADD ? KERF_SUBTRACT : KERF_ADD, -3, -3, -3, 3, 0.33, 3));
        const kerf_brush ball = put(
            world, (kerf_brush_desc){op, KERF_MODEL, .transform.scale = {-2, 1, 1}, .material = 5,
                                     sides, 2, .model = model, .smooth = i < 2 ? 0 : 60});
        put(world, (kerf_brush_desc){KERF_SUBTRACT, .size = {0.7, 5, 0.7},
                                     .transform.rotation = {10, 20, 0}});
        assert_true(solid_of(world).triangles > 1000);
        const kerf_mesh *mesh = kerf_world_mesh(world);
        for (uint32_t j = 0; j < 3 * mesh->triangle_count; j++) {
            const kerf_triangle *triangle = &mesh->triangles[j / 3];
            const kerf_vertex *vertex = &mesh->vertices[mesh->indices[j]];
            if (triangle->brush.serial == ball.serial) {
                assert_int_equal(triangle->material, triangle->side ? 7 : 5);
                assert_true(vertex->position[2] * (triangle->side ? -1 : 1) > -1e-6);
                assert_ball_vertex(vertex, op == KERF_ADD ? 1 : -1);
            }
        }
        kerf_world_destroy(world);
    }
    kerf_model_destroy(model);
}

/* ---- Costs ---- */

static void a_cut_costs_what_it_touches(void **state)
{
    (void)state;
    for (int rings = 40; rings <= 120; rings *= 3) {
        kerf_world *world = new_world();
        soup mesh = {0};
        soup_add_ball(&mesh, rings, 0);
        place(world, &mesh, (kerf_brush_desc){.transform.rotation = {0, 0, 33}});
        update(world);
        const double size = 12.0 / rings;
        put(world, (kerf_brush_desc){KERF_SUBTRACT, .size = {size, size, size},
                                     .transform.position = {0.6, 0.8, 0}});
        const kerf_update_report report = update(world);
        uint32_t indices = 0;
        for (uint32_t i = 0; i < report.index_range_count; i++) {
            indices += report.index_ranges[i].count;
        }
        assert_in_range(report.patches_rebuilt, 30, 120);
        assert_in_range(indices / 3, 50, 1000);
        kerf_world_destroy(world);
    }
}

static void a_large_triangle_is_tiled(void **state)
{
    (void)state;
    kerf_world *world = new_world();
    soup mesh = {0};
    soup_add_box(&mesh, (const double[3]){0}, (const double[3]){32, 32, 1}, 1, 0);
    place(world, &mesh, (kerf_brush_desc){0});
    kerf_update_report report;
    for (int i = 0; i < 225; i++) {
        const int x = 1 + i % 15 * 2, y = 1 + i / 15 * 2;
        put(world, span(KERF_SUBTRACT, x, y, 0.5, x + 1, y + 1, 2));
        report = update(world);
    }
    assert_in_range(report.candidate_pairs, 1, 80);
    assert_near(solid_of(world).volume, 1024 - 112.5, 1e-4);
    kerf_world_destroy(world);
}

static uint32_t triangles_of(const kerf_world *world, kerf_brush brush, uint32_t first,
                             uint32_t count)
{
    uint32_t found = 0;
    for (uint32_t i = first; i < first + count; i++) {
        found += kerf_world_mesh(world)->triangles[i].brush.serial == brush.serial;
    }
    return found;
}

static void a_cut_beside_a_statue_leaves_most_of_its_floor_alone(void **state)
{
    (void)state;
    kerf_world *world = new_world();
    soup mesh = {0};
    soup_add_ball(&mesh, 200, 0);
    const kerf_brush floor = put(world, span(KERF_ADD, -3, -3, -3, 3, 3, 0.01));
    update(world);
    const kerf_brush statue =
        place(world, &mesh, (kerf_brush_desc){.transform.rotation = {40, 0, 0}});
    update(world);
    put(world, span(KERF_SUBTRACT, 0.6, 0.7, -0.1, 0.75, 0.8, 0.1));
    const kerf_update_report report = update(world);
    uint32_t written = 0;
    for (uint32_t i = 0; i < report.index_range_count; i++) {
        written += triangles_of(world, floor, report.index_ranges[i].first / 3,
                                report.index_ranges[i].count / 3);
    }
    assert_in_range(written, 1,
                    triangles_of(world, floor, 0, kerf_world_mesh(world)->triangle_count) / 3);
    const uint64_t hash = solid_of(world).hash;
    assert_ok(kerf_world_rebuild(world, NULL));
    assert_int_equal(solid_of(world).hash, hash);
    assert_ok(kerf_brush_remove(world, statue));
    assert_int_equal(solid_of(world).triangles, 28);
    kerf_world_destroy(world);
}

static void placings_share_the_preparation(void **state)
{
    (void)state;
    counting_heap heap = {0};
    soup mesh = {0};
    soup_add_ball(&mesh, 50, 0.1);
    kerf_model *model = model_of(&mesh);
    kerf_world *world;
    assert_in_range(kerf_model_describe(model).bytes / mesh.count, 60, 75);
    assert_ok(
        kerf_world_create(&(kerf_world_options){.allocator = counting_allocator(&heap)}, &world));
    for (int i = 0; i < 1000; i++) {
        put(world, (kerf_brush_desc){
                       .shape = KERF_MODEL, .transform.position = {3.0 * i}, .model = model});
    }
    assert_in_range(heap.bytes / 1000, 1, 2000);
    kerf_model_destroy(model);
    kerf_world_destroy(world);
    soup_release(&mesh);
}

/* ---- Volumes ---- */

static void a_sawn_model_gives_debris_and_a_loose_part(void **state)
{
    (void)state;
    kerf_world *world = new_world();
    soup mesh = {0};
    soup_add_ball(&mesh, 20, 0.2);
    const kerf_brush ball =
        place(world, &mesh, (kerf_brush_desc){.transform.rotation = {20, 30, 0}});
    const double whole = solid_of(world).volume;
    const kerf_brush saw = put(world, span(KERF_SUBTRACT, -2, -2, 0.4, 2, 2, 0.5));
    const double sawn = solid_of(world).volume;
    kerf_fragments debris;
    assert_ok(kerf_brush_debris(world, saw, &debris));
    assert_near(volume_of(debris.list, debris.count), whole - sawn, 1e-5);

    const kerf_part *parts;
    const kerf_brush *found;
    uint32_t count;
    assert_ok(kerf_world_brushes_in(world, (const double[3]){0.95, 0.95, 0.6},
                                    (const double[3]){1, 1, 0.7}, &found, &count));
    assert_int_equal(count, 0);
    assert_ok(kerf_world_brushes_in(world, (const double[3]){0}, (const double[3]){2, 2, 0.1},
                                    &found, &count));
    assert_int_equal(count, 1);
    assert_int_equal(found[0].serial, ball.serial);
    assert_ok(kerf_brush_loose_parts(world, saw, (kerf_brush){0}, &parts, &count));
    assert_int_equal(count, 1);
    const double severed = parts->volume;
    put(world, span(KERF_SUBTRACT, -2, -2, 0.45, 2, 2, 2));
    assert_near(severed, sawn - solid_of(world).volume, 1e-5);
    kerf_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_arrays_are_refused),
        cmocka_unit_test(a_bad_placing_leaves_the_world_as_it_was),
        cmocka_unit_test(a_cap_is_solid_and_shows_only_when_asked_for),
        cmocka_unit_test(the_cap_of_a_cutter_shows),
        cmocka_unit_test(dirty_solids_are_repaired_and_reported),
        cmocka_unit_test(an_inside_out_shell_is_a_cavity_only_within_a_solid),
        cmocka_unit_test(a_wavy_banner_is_a_sheet),
        cmocka_unit_test(what_a_cap_would_hide_shows_as_a_sheet),
        cmocka_unit_test(a_fin_on_a_solid_shows),
        cmocka_unit_test(a_cap_may_pass_between_two_neighbours),
        cmocka_unit_test(a_small_box_far_from_its_origin_is_solid),
        cmocka_unit_test(a_sheet_is_cut_by_later_cutters_and_hides_nothing),
        cmocka_unit_test(a_sheet_keeps_its_own_t_junctions_whatever_touches_it),
        cmocka_unit_test(typed_floats_are_flush_with_a_convex_brush),
        cmocka_unit_test(normals_uvs_and_materials_come_through),
        cmocka_unit_test(a_cut_costs_what_it_touches),
        cmocka_unit_test(a_large_triangle_is_tiled),
        cmocka_unit_test(a_cut_beside_a_statue_leaves_most_of_its_floor_alone),
        cmocka_unit_test(placings_share_the_preparation),
        cmocka_unit_test(a_sawn_model_gives_debris_and_a_loose_part)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
