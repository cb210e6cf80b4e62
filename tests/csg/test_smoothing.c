/* The normals of convex brushes: round shapes by default, and smoothing by angle. */
#include "base/bits.h"
#include "base/memory.h"
#include "base/vector.h"
#include "checks.h"

enum { WEDGES = 12 };

/* Where the right normal is, given a vertex's position. It need not be of unit length. */
typedef void normal_field(const float at[3], double normal[3]);

static void from_axis(const float at[3], double normal[3])
{
    memcpy(normal, (const double[3]){at[0], at[1], 0}, sizeof(double[3]));
}

static void to_axis(const float at[3], double normal[3])
{
    memcpy(normal, (const double[3]){-at[0], -at[1], 0}, sizeof(double[3]));
}

static void from_centre(const float at[3], double normal[3])
{
    memcpy(normal, (const double[3]){at[0], at[1], at[2]}, sizeof(double[3]));
}

static void assert_direction(const float normal[3], const double wanted[3], double tolerance)
{
    for (int k = 0; k < 3; k++) {
        assert_near(normal[k], wanted[k] / length3(wanted), tolerance);
    }
}

static const kerf_vertex *corner_at(const kerf_mesh *mesh, uint32_t i)
{
    return kerf_brush_is_none(mesh->triangles[i / 3].brush) ? NULL
                                                            : &mesh->vertices[mesh->indices[i]];
}

/* Checks the sides from `first` to below `end` of the brushes of one material. With no field, they
 * must be flat. Returns how many corners it checked, which is not zero. */
static uint32_t assert_normals(kerf_world *world, uint32_t material, uint32_t first, uint32_t end,
                               normal_field *field, double tolerance)
{
    update(world);
    const kerf_mesh *mesh = kerf_world_mesh(world);
    uint32_t count = 0;
    for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++) {
        const kerf_vertex *vertex = corner_at(mesh, i);
        const kerf_triangle *source = &mesh->triangles[i / 3];
        if (!vertex || source->material != material || source->side < first ||
            source->side >= end) {
            continue;
        }
        double corners[3][3], wanted[3];
        triangle_corners(mesh, i / 3, corners);
        normal_of(corners, wanted);
        if (field) {
            field(vertex->position, wanted);
        }
        assert_direction(vertex->normal, wanted, tolerance);
        count++;
    }
    assert_true(count > 0);
    return count;
}

static kerf_brush_desc round_shape(kerf_shape shape, uint32_t count, double smooth)
{
    return (kerf_brush_desc){
        .shape = shape, .radius = 1, .height = 4, .count = count, .material = 1, .smooth = smooth};
}

/* ---- Round shapes ---- */

static void a_cylinder_is_round_with_flat_ends(void **state)
{
    (void)state;
    kerf_world *world = new_world();
    put(world, round_shape(KERF_CYLINDER, 8, 0));
    put(world, span(KERF_SUBTRACT, 0.2, 0.1, -1, 2, 2, 1));
    assert_normals(world, 1, 0, 8, from_axis, 1e-6);
    assert_normals(world, 1, 8, 10, NULL, 1e-6);
    assert_normals(world, 0, 0, 6, NULL, 1e-6);
    kerf_world_destroy(world);
}

static void a_hole_is_round_and_faces_inwards(void **state)
{
    (void)state;
    for (int smooth = 0; smooth <= 40; smooth += 40) {
        kerf_world *world = new_world();
        kerf_brush_desc drill = round_shape(KERF_CYLINDER, 16, smooth);
        drill.op = KERF_SUBTRACT;
        put(world, span(KERF_ADD, -2, -2, -1, 2, 2, 1));
        put(world, drill);
        assert_normals(world, 1, 0, 16, to_axis, 1e-3);
        kerf_world_destroy(world);
    }
}

static void prisms_and_flat_shapes_stay_flat(void **state)
{
    (void)state;
    const kerf_brush_desc descs[] = {round_shape(KERF_CYLINDER, 7, 0), round_shape(KERF_CONE, 4, 0),
                                     round_shape(KERF_SPHERE, 4, 0),
                                     round_shape(KERF_CYLINDER, 16, KERF_FLAT),
                                     round_shape(KERF_CYLINDER, 8, 45)};
    for (size_t i = 0; i < KERF_COUNT_OF(descs); i++) {
        kerf_world *world = new_world();
        put(world, descs[i]);
        assert_normals(world, 1, 0, 100, NULL, 1e-5);
        kerf_world_destroy(world);
    }
}

/* The gradient of (x - 5)^2 + (y / 2)^2 + (z / 3)^2. */
static void from_ellipsoid(const float at[3], double normal[3])
{
    memcpy(normal, (const double[3]){at[0] - 5.0, at[1] / 4.0, at[2] / 9.0}, sizeof(double[3]));
}

static void a_sphere_follows_scales_mirrors_and_groups(void **state)
{
    (void)state;
    kerf_world *world = new_world();
    const kerf_brush outer =
        put(world, (kerf_brush_desc){.shape = KERF_GROUP,
                                     .transform = {.position = {5, 0, 0}, .rotation = {0, 0, 90}}});
    const kerf_brush inner =
        put_in(world, outer, (kerf_brush_desc){.shape = KERF_GROUP, .transform.scale = {-2, 1, 3}});
    kerf_brush_desc ball = round_shape(KERF_SPHERE, 12, 0);
    ball.transform = (kerf_transform){.rotation = {10, 20, 30}};
    put_in(world, inner, ball);
    assert_normals(world, 1, 0, 72, from_ellipsoid, 1e-6);
    kerf_world_destroy(world);
}

/* The side rises 4 in 1, so its normal rises 1 in 4. At the tip that of a flat side is used, which
 * is steeper by cos(11.25 degrees). */
static void a_cone_keeps_its_slope_at_the_tip(void **state)
{
    (void)state;
    for (int smooth = 0; smooth <= 30; smooth += 30) {
        kerf_world *world = new_world();
        put(world, round_shape(KERF_CONE, 16, smooth));
        assert_normals(world, 1, 16, 17, NULL, 1e-6);
        const kerf_mesh *mesh = kerf_world_mesh(world);
        for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++) {
            const kerf_vertex *vertex = corner_at(mesh, i);
            if (vertex && mesh->triangles[i / 3].side < 16) {
                const float *at = vertex->position;
                assert_near(vertex->normal[2], 1 / sqrt(17), 0.01);
                if (at[2] < 0) {
                    assert_direction(vertex->normal, (const double[3]){at[0], at[1], 0.25}, 1e-3);
                }
            }
        }
        kerf_world_destroy(world);
    }
}

/* ---- By angle ---- */

/* A twelfth of a tube with radii 1 and 2, from `low` to `high`. Side 0 is outside, and 1 inside. */
static kerf_brush_desc wedge(int index, double low, double high, double planes[24])
{
    const double sine = sin(15 * KERF_DEGREE), cosine = cos(15 * KERF_DEGREE);
    const double sides[6][4] = {{1, 0, 0, 2 * cosine},  {-1, 0, 0, -cosine}, {-sine, cosine, 0, 0},
                                {-sine, -cosine, 0, 0}, {0, 0, -1, -low},    {0, 0, 1, high}};
    memcpy(planes, sides, sizeof sides);
    return (kerf_brush_desc){.shape = KERF_PLANES,
                             .values = planes,
                             .count = 6,
                             .material = 1,
                             .transform.rotation = {0, 0, 30 * index}};
}

static void put_tube(kerf_world *world, kerf_brush group, double even, double odd)
{
    for (int i = 0; i < WEDGES; i++) {
        double planes[24];
        kerf_brush_desc desc = wedge(i, -2, 2, planes);
        desc.smooth = i % 2 ? odd : even;
        put_in(world, group, desc);
    }
}

static kerf_brush put_group(kerf_world *world, double smooth)
{
    return put(world, (kerf_brush_desc){.shape = KERF_GROUP, .smooth = smooth});
}

/* The joints meet the outside at 75 degrees, which is within the angle, but they are buried. */
static void wedges_of_one_set_make_a_round_tube(void **state)
{
    (void)state;
    for (int by_group = 0; by_group < 2; by_group++) {
        kerf_world *world = new_world();
        const double own = by_group ? 0 : 80;
        put_tube(world, put_group(world, 80 - own), own, own);
        put(world, span(KERF_ADD, -3, -3, -3, 3, 3, -1));
        assert_normals(world, 1, 0, 1, from_axis, 1e-3);
        assert_normals(world, 1, 1, 2, to_axis, 1e-3);
        assert_normals(world, 1, 5, 6, NULL, 1e-6);
        kerf_world_destroy(world);
    }
}

static void wedges_of_different_sets_stay_flat(void **state)
{
    (void)state;
    const double angles[][3] = {{0, 40, 41}, {40, 0, 40}, {40, 0, KERF_FLAT}};
    for (size_t i = 0; i < KERF_COUNT_OF(angles); i++) {
        kerf_world *world = new_world();
        put_tube(world, put_group(world, angles[i][0]), angles[i][1], angles[i][2]);
        assert_normals(world, 1, 0, 2, NULL, 1e-5);
        kerf_world_destroy(world);
    }
}

/* Each face has a right angle at the corner, however many brushes make it. */
static void a_corner_does_not_depend_on_how_its_faces_are_divided(void **state)
{
    (void)state;
    kerf_world *world = new_world();
    const kerf_brush group = put_group(world, 100);
    for (int half = 0; half < 3; half++) {
        kerf_brush_desc desc = {.shape = KERF_WEDGE, .size = {2, 2, 2}, .material = 1};
        desc.transform.rotation[1] = 180 * half;
        put_in(world, group, desc);
    }
    assert_normals(world, 1, 0, 5, from_centre, 1e-3);
    kerf_world_destroy(world);
}

static void a_face_that_a_wall_buries_bends_nothing(void **state)
{
    (void)state;
    kerf_world *world = new_world();
    kerf_brush_desc box = span(KERF_ADD, 0, 0, 0, 1, 1, 1);
    box.material = 1;
    box.smooth = 100;
    put(world, box);
    put(world, span(KERF_ADD, -1, -1, -1, 2, 2, 0));
    update(world);
    const kerf_mesh *mesh = kerf_world_mesh(world);
    for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++) {
        const kerf_vertex *vertex = corner_at(mesh, i);
        if (vertex && mesh->triangles[i / 3].material == 1) {
            const float *at = vertex->position;
            assert_direction(vertex->normal, (const double[3]){2 * at[0] - 1, 2 * at[1] - 1, at[2]},
                             1e-3);
        }
    }
    kerf_world_destroy(world);
}

static void put_bullet_holes(kerf_world *world, kerf_brush group, uint64_t *seed, int count)
{
    for (int i = 0; i < count; i++) {
        const double y = random_between(seed, -0.6, 0.6), z = random_between(seed, -1.9, 1.9);
        put_in(world, group, span(KERF_SUBTRACT, 1.7, y, z, 2.1, y + 0.05, z + 0.05));
    }
}

/* The cutters are in the smooth group too, and so many of them divide a side into tiles. */
static void cuts_and_tiles_change_no_normal(void **state)
{
    (void)state;
    kerf_world *world = new_world();
    const kerf_brush group = put_group(world, 80);
    uint64_t seed = 1;
    put_tube(world, group, 0, 0);
    put_bullet_holes(world, group, &seed, 60);
    kerf_brush_desc slice = span(KERF_SUBTRACT, -3, -3, -3, -1.2, 3, 3);
    slice.transform.rotation[1] = 20;
    put_in(world, group, slice);
    assert_true(assert_normals(world, 1, 0, 1, from_axis, 1e-3) > 600);
    assert_normals(world, 1, 1, 2, to_axis, 1e-3);
    kerf_world_destroy(world);
}

static void wedges_of_unequal_height_leave_no_seam(void **state)
{
    (void)state;
    kerf_world *world = new_world();
    const kerf_brush group = put_group(world, 40);
    uint64_t seed = 2;
    for (int i = 0; i < WEDGES; i++) {
        double planes[24];
        put_in(world, group, wedge(i, -2 + 0.3 * (i % 2), 2 - 0.4 * (i % 3), planes));
    }
    put_bullet_holes(world, (kerf_brush){0}, &seed, 40);
    update(world);
    const kerf_mesh *mesh = kerf_world_mesh(world);
    uint32_t shared = 0;
    for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++) {
        const kerf_triangle *a = &mesh->triangles[i / 3];
        for (uint32_t j = 0; j < i && a->material == 1 && a->side == 0; j++) {
            const kerf_triangle *b = &mesh->triangles[j / 3];
            const kerf_vertex *first = corner_at(mesh, i), *second = corner_at(mesh, j);
            if (b->material == 1 && b->side == 0 && same_point(first->position, second->position)) {
                assert_true(same_point(first->normal, second->normal));
                shared += a->brush.slot != b->brush.slot;
            }
        }
    }
    assert_true(shared >= 2 * WEDGES);
    kerf_world_destroy(world);
}

static void shapes_of_many_sides_are_smooth_by_angle(void **state)
{
    (void)state;
    const kerf_brush_desc descs[] = {round_shape(KERF_CYLINDER, 2000, 30),
                                     round_shape(KERF_SPHERE, 16, 25),
                                     round_shape(KERF_SPHERE, 80, 30)};
    for (size_t i = 0; i < KERF_COUNT_OF(descs); i++) {
        kerf_world *world = new_world();
        put(world, descs[i]);
        assert_normals(world, 1, 0, i == 0 ? 2000 : 3200, i == 0 ? from_axis : from_centre, 0.04);
        kerf_world_destroy(world);
    }
}

/* ---- Edits ---- */

static uint32_t vertices_rewritten(kerf_update_report report)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < report.vertex_range_count; i++) {
        count += report.vertex_ranges[i].count;
    }
    return count;
}

/* The two faces of the gap show, and the two neighbours' outsides and insides become flat there. */
static void removing_a_wedge_rewrites_only_its_neighbours(void **state)
{
    (void)state;
    kerf_world *world = new_world();
    const kerf_brush group = put_group(world, 40);
    put_tube(world, group, 0, 0);
    update(world);
    const uint32_t all = kerf_world_mesh(world)->vertex_count;
    assert_ok(kerf_brush_remove(world, kerf_brush_first(world, group)));
    const kerf_update_report report = update(world);
    assert_false(report.is_full_rebuild);
    assert_in_range(vertices_rewritten(report), 6 * 4, all / 4);
    kerf_world_destroy(world);
}

static uint64_t hash_of_normals(const kerf_mesh *mesh)
{
    uint64_t sum = kerf_mesh_measure(mesh).hash;
    for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++) {
        const kerf_vertex *v = corner_at(mesh, i);
        sum +=
            v ? kerf_mix(kerf_hash_position(v->position) + 3 * kerf_hash_position(v->normal)) : 0;
    }
    return sum;
}

static double any_smooth(uint64_t *seed)
{
    static const double angles[] = {0, 0, 0, 50, 50, 100, 100, KERF_FLAT};
    return angles[random_below(seed, KERF_COUNT_OF(angles))];
}

/* Wedges and brushes on a coarse grid, so that corners and edges often coincide. */
static kerf_brush_desc any_brush(uint64_t *seed, double planes[24])
{
    static const kerf_shape shapes[] = {KERF_BOX,      KERF_BOX,  KERF_WEDGE,
                                        KERF_CYLINDER, KERF_CONE, KERF_SPHERE};
    kerf_brush_desc desc = {.shape = shapes[random_below(seed, KERF_COUNT_OF(shapes))],
                            .radius = 1,
                            .height = 2,
                            .count = 8};
    for (int k = 0; k < 3; k++) {
        desc.size[k] = 1 + random_below(seed, 2);
        desc.transform.position[k] = random_below(seed, 5) / 2.0 - 1;
    }
    if (random_below(seed, 3) == 0) {
        const int index = (int)random_below(seed, 4);
        desc = wedge(index, -2, random_below(seed, 3), planes);
    }
    const uint32_t op = random_below(seed, 24);
    desc.op = op < 15 ? KERF_ADD : op < 23 ? KERF_SUBTRACT : KERF_INTERSECT;
    desc.smooth = any_smooth(seed);
    return desc;
}

enum { GROUPS = 3, BRUSHES = 12 };

typedef struct scene {
    kerf_world *world;
    kerf_brush groups[GROUPS + 1]; /* the last is the top level */
    kerf_brush brushes[BRUSHES];
} scene;

static void edit_at_random(scene *s, uint64_t seed)
{
    double planes[24];
    kerf_brush *brush = &s->brushes[random_below(&seed, BRUSHES)];
    const kerf_place place = {.parent = s->groups[random_below(&seed, GROUPS + 1)]};
    const kerf_brush group = s->groups[random_below(&seed, GROUPS)];
    kerf_brush_desc desc = any_brush(&seed, planes);
    const uint32_t kind = random_below(&seed, 7);
    if (kerf_brush_is_none(*brush)) {
        *brush = put_in(s->world, place.parent, desc);
    } else if (kind == 0) {
        assert_ok(kerf_brush_remove(s->world, *brush));
        *brush = (kerf_brush){0};
    } else if (kind == 1) {
        assert_ok(kerf_brush_move(s->world, *brush, &place));
    } else if (kind == 2) {
        assert_ok(kerf_brush_set_op(s->world, random_below(&seed, 3) ? *brush : group, desc.op));
    } else if (kind == 3) {
        assert_ok(kerf_brush_replace(s->world, *brush, &desc));
    } else if (kind == 4 && random_below(&seed, 4) == 0) {
        put_bullet_holes(s->world, place.parent, &seed, 8);
    } else {
        const kerf_brush changed = kind == 5 ? group : *brush;
        assert_ok(kerf_brush_describe(s->world, changed, &desc));
        desc.smooth = any_smooth(&seed);
        assert_ok(kerf_brush_replace(s->world, changed, &desc));
    }
}

static scene new_scene(const kerf_world_options *options)
{
    scene s = {0};
    assert_ok(kerf_world_create(options, &s.world));
    s.groups[0] = put_group(s.world, 50);
    s.groups[1] = put_in(s.world, s.groups[0], (kerf_brush_desc){.shape = KERF_GROUP});
    s.groups[2] = put_group(s.world, 100);
    return s;
}

static void edits_give_the_normals_of_a_fresh_build(void **state)
{
    (void)state;
    for (uint32_t round = 0; round < share_of(16, 3); round++) {
        uint64_t seed = round;
        scene edited = new_scene(&(kerf_world_options){.threads.count = 1 + round % 3});
        scene fresh = new_scene(NULL);
        mirror copy = {0};
        for (int step = 0; step < 80; step++) {
            const uint64_t edit = random_bits(&seed);
            edit_at_random(&edited, edit);
            edit_at_random(&fresh, edit);
            const kerf_update_budget budget = {random_below(&seed, 3) * random_below(&seed, 30), 0};
            kerf_update_report report;
            assert_ok(kerf_world_update(edited.world, &budget, &report));
            mirror_follow(&copy, kerf_world_mesh(edited.world), &report);
            if (!report.is_unfinished) {
                assert_ok(kerf_world_rebuild(fresh.world, NULL));
                assert_int_equal(hash_of_normals(kerf_world_mesh(edited.world)),
                                 hash_of_normals(kerf_world_mesh(fresh.world)));
            }
        }
        mirror_release(&copy);
        kerf_world_destroy(edited.world);
        kerf_world_destroy(fresh.world);
    }
}

static void a_failed_allocation_leaves_the_last_normals(void **state)
{
    (void)state;
    bool has_failed = true;
    for (size_t request = 1; has_failed; request++) {
        counting_heap heap = {0};
        kerf_world *world;
        assert_ok(kerf_world_create(&(kerf_world_options){.allocator = counting_allocator(&heap)},
                                    &world));
        const kerf_brush group = put_group(world, 0);
        put_tube(world, group, 0, 0);
        put(world, span(KERF_SUBTRACT, 0, -0.2, 0, 3, 0.9, 1));
        update(world);
        const uint64_t flat = hash_of_normals(kerf_world_mesh(world));
        assert_ok(kerf_brush_replace(world, group,
                                     &(kerf_brush_desc){.shape = KERF_GROUP, .smooth = 40}));
        heap.failing_request = heap.requests + request;
        if (kerf_world_update(world, NULL, NULL) != KERF_OK) {
            assert_int_equal(hash_of_normals(kerf_world_mesh(world)), flat);
        }
        has_failed = heap.requests >= heap.failing_request;
        heap.failing_request = 0;
        assert_normals(world, 1, 0, 1, from_axis, 1e-3);
        kerf_world_destroy(world);
        assert_int_equal(heap.bytes, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cylinder_is_round_with_flat_ends),
        cmocka_unit_test(a_hole_is_round_and_faces_inwards),
        cmocka_unit_test(prisms_and_flat_shapes_stay_flat),
        cmocka_unit_test(a_sphere_follows_scales_mirrors_and_groups),
        cmocka_unit_test(a_cone_keeps_its_slope_at_the_tip),
        cmocka_unit_test(wedges_of_one_set_make_a_round_tube),
        cmocka_unit_test(wedges_of_different_sets_stay_flat),
        cmocka_unit_test(a_corner_does_not_depend_on_how_its_faces_are_divided),
        cmocka_unit_test(a_face_that_a_wall_buries_bends_nothing),
        cmocka_unit_test(cuts_and_tiles_change_no_normal),
        cmocka_unit_test(wedges_of_unequal_height_leave_no_seam),
        cmocka_unit_test(shapes_of_many_sides_are_smooth_by_angle),
        cmocka_unit_test(removing_a_wedge_rewrites_only_its_neighbours),
        cmocka_unit_test(edits_give_the_normals_of_a_fresh_build),
        cmocka_unit_test(a_failed_allocation_leaves_the_last_normals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
