/* The model's triangles are clipped to the piece, and a BSP tree is built of them. A leaf is solid
 * or empty as the triangle that split it last says, or else as a ray finds. */
#include "csg/volume/partition.h"

#include "csg/model/hierarchy.h"
#include "csg/model/winding.h"
#include "csg/volume/bsp.h"

/* Their boxes are the whole range, so that none is fenced in. */
#define ALL_OVER                                                                                   \
    {                                                                                              \
        {-KERF_RANGE, -KERF_RANGE, -KERF_RANGE},                                                   \
        {                                                                                          \
            KERF_RANGE, KERF_RANGE, KERF_RANGE                                                     \
        }                                                                                          \
    }
static const kerf_face_set crossed_set = {ALL_OVER, {KERF_UNKNOWN_FILL, KERF_UNKNOWN_FILL}};
/* By whether it is solid behind, and in front. */
static const kerf_face_set plain_sets[2][2] = {
    {{ALL_OVER, {KERF_EMPTY, KERF_EMPTY}}, {ALL_OVER, {KERF_EMPTY, KERF_SOLID}}},
    {{ALL_OVER, {KERF_SOLID, KERF_EMPTY}}, {ALL_OVER, {KERF_SOLID, KERF_SOLID}}}};

/* Lists in `cuts` the planes of a piece, and returns a box around it in the model's steps. */
static kerf_box survey_piece(kerf_splitter *s, const kerf_placement *placement, uint32_t index)
{
    const kerf_volume_piece *piece = &s->pieces.items[index];
    kerf_bounds3 bounds = kerf_no_bounds();
    s->cuts.count = 0;
    for (uint32_t i = 0; i < piece->vertex_count; i++) {
        const kerf_point *point = &piece->vertices[i].point;
        double at[3];
        kerf_to_model(placement, point->at, at);
        kerf_bounds_include(&bounds, at);
        for (int k = 0; k < 3; k++) {
            uint32_t seen = 0;
            while (seen < s->cuts.count && s->cuts.items[seen].pointer != point->planes[k]) {
                seen++;
            }
            s->failed |= seen == s->cuts.count &&
                         !KERF_PUSH(s->pool.allocator, &s->cuts,
                                    (kerf_keyed){.pointer = (void *)point->planes[k]});
        }
    }
    return kerf_box_of_bounds(&bounds, placement->slack);
}

/* Adds the part of a triangle that is strictly inside the planes in `cuts`. */
static void add_triangle(kerf_splitter *s, const kerf_placement *placement, uint32_t triangle)
{
    const kerf_model *model = placement->model;
    const kerf_face_set *set = kerf_triangle_is_crossed(model, triangle)
                                   ? &crossed_set
                                   : &plain_sets[kerf_is_solid_beside(model, triangle, false)]
                                                [kerf_is_solid_beside(model, triangle, true)];
    kerf_derived_plane *planes = kerf_splitter_take(s, 4 * sizeof *planes);
    kerf_polygon *left = planes ? kerf_polygon_create(s, &planes->plane, set, 3) : NULL;
    if (!left) {
        return;
    }
    kerf_point corners[3];
    kerf_place_plane(placement, triangle, planes);
    kerf_span_triangle(planes, planes + 1, corners);
    for (; left->count < 3; left->count++) {
        left->corners[left->count] =
            (kerf_polygon_corner){corners[left->count], corners[left->count].planes[2], 0};
    }
    for (uint32_t i = 0; left && i < s->cuts.count; i++) {
        left = kerf_polygon_clip(s, left, s->cuts.items[i].pointer);
    }
    kerf_bsp_add(s, left);
    if (!left) {
        kerf_pool_give(&s->pool, planes, 4 * sizeof *planes);
    }
}

void kerf_partition(kerf_splitter *s, const kerf_placement *placement, uint32_t piece,
                    uint32_t *inside, uint32_t *outside)
{
    const kerf_box box = survey_piece(s, placement, piece);
    kerf_model_search search;
    kerf_search_start(&search, placement->model, &box, KERF_TRIANGLE_LEVEL);
    for (uint32_t triangle; !s->failed && (triangle = kerf_search_next(&search)) != KERF_NONE;) {
        if (kerf_triangle_is_solid(placement->model, triangle)) {
            add_triangle(s, placement, triangle);
        }
    }
    for (kerf_bsp_start(s, piece); !kerf_is_bsp_done(s);) {
        kerf_fill fill;
        const uint32_t leaf = kerf_bsp_step(s, outside != NULL, &fill);
        if (leaf != KERF_NONE) {
            const kerf_probe probe = kerf_probe_of(&s->pieces.items[leaf]);
            const bool is_solid = fill == KERF_UNKNOWN_FILL
                                      ? kerf_winding_within(placement, &probe) > 0
                                      : fill == KERF_SOLID;
            kerf_splitter_put(s, leaf, is_solid ? inside : outside);
        }
    }
}
