/* Snaps the vertices to the model's grid, and welds those that fall together, by a hash table.
 *
 * The model's grid is the world's, divided by a power of two until the coordinates have 26 bits.
 * That keeps all that a float can hold of the model's shape, at whatever scale it is placed, and
 * every point of the world's grid is still on it. */
#include "csg/model/weld.h"

#include "base/bits.h"

#define WANTED_REACH 0x1p26
#define FURTHEST_REACH (KERF_RANGE - 16.0)

/* A number that was typed as 0.1 comes as the nearest float, or from some readers as the next. */
#define FLOAT_NOISE 0x1p-23

static double coordinate(const kerf_model_desc *desc, size_t index)
{
    return desc->precise_positions ? desc->precise_positions[index] : desc->positions[index];
}

static bool are_finite(const float *values, size_t count)
{
    bool finite = true;
    for (size_t i = 0; values && i < count; i++) {
        finite &= isfinite(values[i]) != 0;
    }
    return finite;
}

kerf_status kerf_model_desc_check(const kerf_model_desc *desc)
{
    if (desc->triangle_count > KERF_MAX_MODEL_TRIANGLES ||
        desc->vertex_count > KERF_MAX_MODEL_VERTICES) {
        return KERF_TOO_LARGE;
    }
    if (desc->triangle_count == 0) {
        return KERF_EMPTY_BRUSH;
    }
    if (!desc->positions && !desc->precise_positions) {
        return KERF_BAD_ARGUMENT;
    }
    for (uint32_t i = 0; i < 3 * desc->triangle_count; i++) {
        if ((desc->indices ? desc->indices[i] : i) >= desc->vertex_count) {
            return KERF_BAD_INDEX;
        }
    }
    for (uint32_t i = 0; desc->sides && i < desc->triangle_count; i++) {
        if (desc->sides[i] >= KERF_MAX_SIDES) {
            return KERF_TOO_LARGE;
        }
    }
    const size_t count = desc->vertex_count;
    bool finite = are_finite(desc->normals, 3 * count) && are_finite(desc->uvs, 2 * count);
    for (size_t i = 0; i < 3 * count; i++) {
        finite &= isfinite(coordinate(desc, i)) != 0;
    }
    return finite ? KERF_OK : KERF_NOT_FINITE;
}

/* How many of the model's steps make one of the world's. 0: it is out of range. */
static double choose_refinement(const kerf_model_desc *desc, uint32_t grid)
{
    double reach = 0, refinement = 1;
    for (size_t i = 0; i < 3 * (size_t)desc->vertex_count; i++) {
        reach = KERF_MAX(reach, fabs(coordinate(desc, i)));
    }
    reach *= grid;
    if (desc->is_on_grid || reach == 0 || reach > 0x1p200) {
        return reach <= FURTHEST_REACH;
    }
    while (2 * refinement * reach <= WANTED_REACH && refinement < 0x1p200) {
        refinement *= 2;
    }
    while (refinement * reach > FURTHEST_REACH) {
        refinement /= 2;
    }
    return refinement;
}

/* What is within a float's noise of the world's grid goes to that, and so is flush with a convex
 * brush at the same coordinate. */
static int32_t snap(double steps, double refinement)
{
    double whole = (double)kerf_nearest(KERF_MAX(KERF_MIN(steps, 0x1p60), -0x1p60));
    bool is_whole = refinement > 1 && fabs(steps - whole) <= fabs(steps) * FLOAT_NOISE;
    return (int32_t)kerf_nearest((is_whole ? whole : steps) * refinement);
}

static uint32_t hash_point(const kerf_model_point *point)
{
    uint64_t xy = (uint64_t)(uint32_t)point->at[0] << 32 | (uint32_t)point->at[1];
    return (uint32_t)kerf_mix(kerf_mix(xy) + (uint32_t)point->at[2]);
}

/* Gives each vertex the number of its point. `table` has `mask` + 1 zeros. */
static void number_points(kerf_model *model, const kerf_model_desc *desc, uint32_t grid,
                          uint32_t *table, uint32_t mask, uint32_t *numbers)
{
    kerf_model_point *points = model->points.items;
    const double refinement = model->steps / grid;
    for (uint32_t i = 0; i < desc->vertex_count; i++) {
        kerf_model_point point;
        for (uint32_t k = 0; k < 3; k++) {
            point.at[k] = snap(coordinate(desc, 3 * (size_t)i + k) * grid, refinement);
        }
        uint32_t slot = hash_point(&point) & mask;
        while (table[slot] && memcmp(&points[table[slot] - 1], &point, sizeof point) != 0) {
            slot = (slot + 1) & mask;
        }
        if (!table[slot]) {
            points[model->points.count] = point;
            table[slot] = ++model->points.count;
        }
        numbers[i] = table[slot] - 1;
    }
}

static void list_triangles(kerf_model *model, const kerf_model_desc *desc, const uint32_t *numbers)
{
    for (uint32_t i = 0; i < desc->triangle_count; i++) {
        kerf_model_triangle triangle = {.rank = KERF_FIRST_GIVEN_RANK + i,
                                        .side = (uint16_t)(desc->sides ? desc->sides[i] : 0)};
        const uint32_t *p = triangle.points;
        for (uint32_t j = 0; j < 3; j++) {
            triangle.vertices[j] = desc->indices ? desc->indices[3 * i + j] : 3 * i + j;
            triangle.points[j] = numbers[triangle.vertices[j]];
        }
        model->info.side_count = KERF_MAX(model->info.side_count, triangle.side + 1u);
        if (p[0] == p[1] || p[1] == p[2] || p[2] == p[0]) {
            model->info.repairs.degenerate_triangles++;
        } else {
            model->triangles.items[model->triangles.count++] = triangle;
        }
    }
}

static bool copy_attributes(kerf_model *model, const kerf_model_desc *desc)
{
    const size_t normals = desc->normals ? 3 * (size_t)desc->vertex_count : 0;
    const size_t uvs = desc->uvs ? 2 * (size_t)desc->vertex_count : 0;
    if (!KERF_RESERVE(&model->allocator, &model->normals, normals) ||
        !KERF_RESERVE(&model->allocator, &model->uvs, uvs)) {
        return false;
    }
    if (desc->normals) {
        memcpy(model->normals.items, desc->normals, normals * sizeof(float));
    }
    if (desc->uvs) {
        memcpy(model->uvs.items, desc->uvs, uvs * sizeof(float));
    }
    model->normals.count = (uint32_t)normals;
    model->uvs.count = (uint32_t)uvs;
    model->info.has_normals = desc->normals;
    model->info.has_uvs = desc->uvs;
    return true;
}

kerf_status kerf_weld(kerf_model *model, const kerf_model_desc *desc, uint32_t grid)
{
    const kerf_allocator *allocator = &model->allocator;
    model->steps = choose_refinement(desc, grid) * grid;
    model->info.triangle_count = desc->triangle_count;
    if (model->steps == 0) {
        return KERF_OUT_OF_RANGE;
    }
    const uint32_t slots = 2u << kerf_highest_bit(desc->vertex_count + desc->vertex_count / 2);
    const size_t bytes = ((size_t)slots + desc->vertex_count) * sizeof(uint32_t);
    uint32_t *table = kerf_alloc_zeroed(allocator, bytes);
    bool ok = table && KERF_RESERVE(allocator, &model->points, desc->vertex_count) &&
              KERF_RESERVE(allocator, &model->triangles, desc->triangle_count) &&
              copy_attributes(model, desc);
    if (ok) {
        number_points(model, desc, grid, table, slots - 1, table + slots);
        list_triangles(model, desc, table + slots);
        KERF_FIT(allocator, &model->points);
    }
    kerf_free(allocator, table, bytes);
    return !ok ? KERF_NO_MEMORY : model->triangles.count > 0 ? KERF_OK : KERF_EMPTY_BRUSH;
}
