#include "program.h"

#include <kerf/csg.h>

enum { BRICK = 1, WOOD };

static const kerf_brush none;

static bool is_same(kerf_brush a, kerf_brush b)
{
    return a.slot == b.slot && a.serial == b.serial;
}

static kerf_mesh_measures measure(kerf_world *world)
{
    OK(kerf_world_update(world, NULL, NULL));
    return kerf_mesh_measure(kerf_world_mesh(world));
}

static void run_here(void *user, kerf_task *task, void *data, uint32_t task_count)
{
    (void)user;
    for (uint32_t i = 0; i < task_count; i++) {
        task(data, i);
    }
}

static void use_shapes(kerf_world *world)
{
    static const double points[] = {0, 0, 0, 3, 0, 0, 0, 2, 0, 0, 0, 1};
    static const double planes[] = {-1, 0, 0, 0, 0, -1, 0, 0, 0, 0, -1, 0, 1, 1, 1, 3};
    static const double faces[] = {0, 0, 0, 0, 1, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1,
                                   0, 0, 0, 0, 0, 1, 0, 1, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1};
    static const struct {
        kerf_brush_desc desc;
        double volume;
    } shapes[] = {
        {{.shape = KERF_WEDGE, .size = {2, 3, 4}, .transform.rotation = {0, 0, 90}}, 12},
        {{.shape = KERF_CYLINDER, .radius = 1, .height = 2, .count = 4}, 4},
        {{.shape = KERF_CONE, .radius = 1, .height = 3, .count = 4}, 2},
        {{.shape = KERF_SPHERE, .radius = 1, .count = 4, .transform.scale = {1, -1, 3}}, 4},
        {{.shape = KERF_HULL, .values = points, .count = 4, .transform.quaternion = {0, 0, 1}}, 1},
        {{.shape = KERF_PLANES, .values = planes, .count = 4}, 4.5},
        {{.shape = KERF_FACES, .values = faces, .count = 4}, 1 / 6.0}};
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        kerf_brush brush;
        OK(kerf_brush_insert(world, &shapes[i].desc, NULL, &brush));
        NEAR(measure(world).volume, shapes[i].volume);
        OK(kerf_brush_remove(world, brush));
        CHECK(kerf_brush_remove(world, brush) == KERF_STALE_ID);
    }
    CHECK(kerf_brush_insert(world, &(kerf_brush_desc){.size = {1, 1, 1e9}}, NULL, NULL) ==
          KERF_OUT_OF_RANGE);
    CHECK(kerf_world_generation(world) == 14);
}

static void use_edits(kerf_world *world, kerf_brush wall, kerf_brush door)
{
    kerf_brush group;
    kerf_brush_desc desc;
    OK(kerf_brush_set_op(world, door, KERF_INTERSECT));
    NEAR(measure(world).volume, 2);
    OK(kerf_brush_describe(world, door, &desc));
    CHECK(desc.op == KERF_INTERSECT && desc.size[2] == 2 && desc.user_data == 7);
    desc.op = KERF_SUBTRACT;
    OK(kerf_brush_replace(world, door, &desc));
    OK(kerf_brush_move(world, door, &(kerf_place){.before = wall}));
    NEAR(measure(world).volume, 18);
    CHECK(is_same(kerf_brush_first(world, none), door) &&
          is_same(kerf_brush_next(world, door), wall));
    desc = (kerf_brush_desc){.op = KERF_SUBTRACT, .shape = KERF_GROUP};
    OK(kerf_brush_insert(world, &desc, NULL, &group));
    OK(kerf_brush_move(world, door, &(kerf_place){.parent = group}));
    CHECK(is_same(kerf_brush_parent(world, door), group));
    OK(kerf_brush_move(world, door, NULL));
    OK(kerf_brush_remove(world, group));
    OK(kerf_brush_set_transform(world, door, &(kerf_transform){.position = {1, 0, 0}}));
    OK(kerf_brush_set_material(world, door, WOOD));
}

static void use_updates(kerf_world *world)
{
    kerf_update_report report;
    do {
        OK(kerf_world_update(world, &(kerf_update_budget){.max_patches = 1}, &report));
    } while (report.is_unfinished);
    const kerf_mesh *mesh = kerf_world_mesh(world);
    CHECK(report.vertex_range_count > 0 && report.index_range_count > 0);
    CHECK(report.index_ranges[0].first + report.index_ranges[0].count <= 3 * mesh->triangle_count);
    CHECK(mesh->generation == kerf_world_generation(world));
    kerf_mesh_measures before = kerf_mesh_measure(mesh);
    CHECK(before.triangles == 32 && mesh->triangle_count - mesh->vacant_count == 32);
    NEAR(before.area, 56);
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        const kerf_triangle *triangle = &mesh->triangles[i];
        const kerf_vertex *corner = &mesh->vertices[mesh->indices[3 * i]];
        if (!kerf_brush_is_none(triangle->brush) && triangle->material == BRICK &&
            triangle->side == 0) {
            CHECK(corner->position[0] == -3 && corner->normal[0] == -1 && corner->uv[0] == 5);
        }
    }
    OK(kerf_world_update(world, NULL, &report));
    CHECK(report.vertex_range_count == 0 && report.patches_rebuilt == 0);
    OK(kerf_world_rebuild(world, &report));
    CHECK(report.is_full_rebuild && kerf_mesh_measure(mesh).hash == before.hash);
}

static void use_queries(kerf_world *world, kerf_brush wall)
{
    const double middle[3] = {1, 0, 0}, beyond[3] = {5, 0, 0}, front[3] = {-1, -2, 0},
                 behind[3] = {-1, 2, 0};
    kerf_hit hit;
    bool is_solid;
    const kerf_brush *brushes;
    uint32_t count;
    OK(kerf_world_cast_ray(world, middle, beyond, &hit));
    CHECK(hit.material == WOOD && hit.normal[0] == -1);
    NEAR(hit.point[0], 1.5);
    OK(kerf_world_sweep_sphere(world, front, behind, 0.5, &hit));
    CHECK(is_same(hit.brush, wall) && hit.side == 2);
    NEAR(hit.fraction, 0.25);
    OK(kerf_world_contains(world, middle, &is_solid));
    CHECK(!is_solid);
    OK(kerf_world_brushes_in(world, front, (const double[]){0, 2, 1}, &brushes, &count));
    CHECK(count == 1 && is_same(brushes[0], wall));
}

static double volume_of(const kerf_fragments *fragments)
{
    double volume = 0;
    for (uint32_t i = 0; i < fragments->count; i++) {
        const kerf_fragment *fragment = fragments->list[i];
        CHECK(fragment->point_count >= 4 && fragment->indices[0] < fragment->point_count);
        volume += fragment->volume;
    }
    return volume;
}

static void use_destruction(kerf_world *world, kerf_brush door)
{
    kerf_fragments fragments;
    const kerf_part *parts;
    const kerf_warning *warnings;
    kerf_brush saw;
    uint32_t count;
    OK(kerf_world_fragments(world, &fragments));
    NEAR(volume_of(&fragments), 16);
    CHECK(fragments.added_count == fragments.count && fragments.removed_count == 0);
    OK(kerf_world_rebuild_fragments(world, &fragments));
    NEAR(volume_of(&fragments), 16);
    OK(kerf_brush_debris(world, door, &fragments));
    NEAR(volume_of(&fragments), 2);

    kerf_brush_desc cut = {.op = KERF_SUBTRACT, .size = {1, 2, 4}, .transform.position = {-1.5}};
    OK(kerf_brush_insert(world, &cut, NULL, &saw));
    OK(kerf_brush_loose_parts(world, saw, none, &parts, &count));
    CHECK(count == 1 && parts[0].cutters[0].op == KERF_SUBTRACT);
    NEAR(parts[0].volume, 3);
    NEAR(parts[0].center[0], -2.5);
    OK(kerf_brush_insert(world, &cut, NULL, NULL));
    OK(kerf_world_retire_cutters(world, none, &count));
    CHECK(count == 1);

    cut.transform.position[0] = -2.5 + 1.0 / KERF_DEFAULT_GRID;
    OK(kerf_brush_insert(world, &cut, NULL, NULL));
    OK(kerf_world_warnings(world, &warnings, &count));
    CHECK(count == 1 && warnings[0].kind == KERF_THIN_SHEET);
    NEAR(warnings[0].position[0], -3);
}

void use_csg(void)
{
    PINNED(KERF_ADD, KERF_SUBTRACT, KERF_INTERSECT);
    PINNED(KERF_BOX, KERF_WEDGE, KERF_CYLINDER, KERF_CONE, KERF_SPHERE, KERF_HULL, KERF_PLANES,
           KERF_FACES, KERF_GROUP);
    PINNED(KERF_THIN_SHEET);
    kerf_world *world;
    kerf_brush wall, door;
    const kerf_side end = {.u = {0, 0, 0, 5}, .v = {0, 0, 1, 0}};
    const kerf_brush_desc solid = {
        .size = {6, 1, 3}, .material = BRICK, .sides = &end, .side_count = 1};
    const kerf_brush_desc hole = {.op = KERF_SUBTRACT, .size = {1, 2, 2}, .user_data = 7};
    const kerf_world_options options = {.allocator = heap,
                                        .threads = {.count = 2, .run = run_here}};
    OK(kerf_world_create(&options, &world));
    use_shapes(world);
    OK(kerf_brush_insert(world, &solid, NULL, &wall));
    OK(kerf_brush_insert(world, &hole, NULL, &door));
    use_edits(world, wall, door);
    use_updates(world);
    use_queries(world, wall);
    use_destruction(world, door);
    kerf_world_destroy(world);
}
