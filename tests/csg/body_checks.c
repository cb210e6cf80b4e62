#include "body_checks.h"

#include "choices.h"

#include <kerf/model.h>

#include <stdlib.h>

random_scene make_random_scene(uint64_t seed)
{
    uint8_t bytes[2048];
    const bool has_models = seed % 3 == 0;
    const kerf_world_options options = {.is_all_solid = seed % 2 == 0, .cap_bits = 4};
    for (size_t i = 0; i < sizeof bytes; i++) {
        bytes[i] = (uint8_t)random_bits(&seed);
    }
    choices from = {bytes, .end = bytes + sizeof bytes};
    random_scene scene = {0};
    kerf_brush groups[SCENE_NODES + 1] = {{0, 0}};
    uint32_t group_count = 1;
    assert_ok(kerf_world_create(&options, &scene.world));
    for (uint32_t left = 4 + choose(&from, SCENE_NODES - 3); left > 0; left--) {
        kerf_brush_desc desc = choose_brush(&from);
        const kerf_place place = {.parent = groups[choose(&from, group_count)]};
        kerf_model *model = NULL;
        if (has_models && desc.shape != KERF_GROUP && choose(&from, 4) == 0) {
            desc.model = model = choose_model(&from, KERF_DEFAULT_GRID);
            desc.shape = KERF_MODEL;
        }
        kerf_brush *made = &scene.nodes[scene.count];
        if (kerf_brush_insert(scene.world, &desc, &place, made) == KERF_OK) {
            groups[group_count] = *made;
            group_count += desc.shape == KERF_GROUP;
            scene.count++;
        }
        kerf_model_destroy(model);
    }
    return scene;
}

double volume_of_world(kerf_world *world)
{
    kerf_fragments all;
    assert_ok(kerf_world_fragments(world, &all));
    return volume_of(all.list, all.count);
}

void assert_closed_but_for_sheets(const kerf_mesh *mesh)
{
    uint32_t *indices = malloc((3 * (size_t)mesh->triangle_count + 1) * sizeof *indices);
    kerf_triangle *triangles = malloc((mesh->triangle_count + 1) * sizeof *triangles);
    kerf_mesh solid = {mesh->vertices, indices, triangles, .vertex_count = mesh->vertex_count};
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        const kerf_triangle *triangle = &mesh->triangles[i];
        if (!kerf_brush_is_none(triangle->brush) && !(triangle->side & KERF_SHEET_SIDE)) {
            for (uint32_t corner = 0; corner < 3; corner++) {
                indices[3 * solid.triangle_count + corner] = mesh->indices[3 * i + corner];
            }
            triangles[solid.triangle_count++] = *triangle;
        }
    }
    assert_closed(&solid);
    free(indices);
    free(triangles);
}

double checked_volume(const kerf_body *body)
{
    if (!body) {
        return 0;
    }
    const kerf_mesh_measures measures = kerf_mesh_measure(body->mesh);
    double farthest = 1;
    for (int k = 0; k < 3; k++) {
        farthest = fmax(farthest, fmaxf(fabsf(body->low[k]), fabsf(body->high[k])));
    }
    assert_true(body->collider_count > 0);
    assert_closed_but_for_sheets(body->mesh);
    assert_near(volume_of(body->colliders, body->collider_count), body->mass.volume, 1e-9);
    assert_near(measures.volume, body->mass.volume, 1e-9 + measures.area * farthest * 2e-7);
    return body->mass.volume;
}

/* The mean over the middles of a triangle's edges is exact for any quadratic. */
void add_look(look *to, const kerf_mesh *mesh)
{
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        double corners[3][3], normal[3];
        triangle_corners(mesh, t, corners);
        normal_of(corners, normal);
        const double weight = hypot(hypot(normal[0], normal[1]), normal[2]) / 6;
        for (uint32_t i = 0; i < 3 && weight > 0; i++) {
            assert_in_range(mesh->triangles[t].material, 0, LOOK_MATERIALS - 1);
            double *sums = to->sums[mesh->triangles[t].material];
            const float *a = mesh->vertices[mesh->indices[3 * t + i]].uv;
            const float *b = mesh->vertices[mesh->indices[3 * t + (i + 1) % 3]].uv;
            sums[0] += weight;
            for (uint32_t j = 0; j < 8; j++) {
                const uint32_t k = j / 2;
                const double factor = k < 3 ? (corners[i][k] + corners[(i + 1) % 3][k]) / 2 : 1;
                sums[1 + j] += weight * factor * ((double)a[j % 2] + b[j % 2]) / 2;
            }
        }
    }
}

void assert_same_look(const look *a, const look *b, uint32_t but, double tolerance)
{
    for (uint32_t material = 0; material < LOOK_MATERIALS; material++) {
        for (uint32_t i = 0; i < LOOK_TERMS && material != but; i++) {
            const double expected = b->sums[material][i];
            assert_near(a->sums[material][i], expected, tolerance * (1 + fabs(expected)));
        }
    }
}

static tree_size size_of_group(const kerf_world *world, kerf_brush group)
{
    tree_size size = {0, 0};
    for (kerf_brush child = kerf_brush_first(world, group); !kerf_brush_is_none(child);
         child = kerf_brush_next(world, child)) {
        const tree_size within = size_of_group(world, child);
        size.brushes += within.depth > 0 ? within.brushes : 1;
        size.depth = within.depth + 1 > size.depth ? within.depth + 1 : size.depth;
    }
    return size;
}

tree_size size_of_tree(const kerf_world *world)
{
    return size_of_group(world, (kerf_brush){0, 0});
}

bool holds(kerf_world *world, double x, double y, double z)
{
    bool is_solid = false;
    assert_ok(kerf_world_contains(world, (const double[3]){x, y, z}, &is_solid));
    return is_solid;
}

kerf_body *take_only_part(kerf_world *world, kerf_brush cutter, kerf_brush anchor)
{
    const kerf_part *parts = NULL;
    uint32_t count = 0;
    kerf_body *body = NULL;
    assert_ok(kerf_brush_loose_parts(world, cutter, anchor, &parts, &count));
    assert_int_equal(count, 1);
    assert_ok(kerf_part_take(world, &parts[0], NULL, &body));
    assert_non_null(body);
    return body;
}

void destroy_bodies(kerf_body **bodies, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        kerf_body_destroy(bodies[i]);
    }
}
