#include "level/baking/frames.h"

#include "base/vector.h"
#include "csg/shapes/frame.h"
#include "level/document/item_solid.h"

/* The slope that rounding a normal twice can give a plane that was axial. */
#define NORMAL_NOISE 1e-8

static void carry_point_back(const kerf_item *group, double at[3])
{
    if (!group->parent) {
        return;
    }
    carry_point_back(group->parent, at);
    const kerf_frame frame = kerf_frame_of(&group->desc.transform);
    double moved[3];
    subtract3(moved, at, frame.position);
    for (int k = 0; k < 3; k++) {
        KERF_ASSERT(frame.scale[k] == 1);
        at[k] =
            dot3((const double[3]){frame.turn[0][k], frame.turn[1][k], frame.turn[2][k]}, moved);
    }
}

/* A plane that comes out axial but for noise, as a model's face may, is made so. */
static void carry_points_back(const kerf_item *group, uint32_t grid, kerf_plane_points *points)
{
    double along[3], across[3], normal[3];
    for (int i = 0; i < 3; i++) {
        carry_point_back(group, points->at[i]);
    }
    subtract3(along, points->at[1], points->at[0]);
    subtract3(across, points->at[2], points->at[0]);
    cross3(normal, along, across);
    for (int k = 0; k < 3; k++) {
        if (fabs(normal[(k + 1) % 3]) + fabs(normal[(k + 2) % 3]) <
            NORMAL_NOISE * fabs(normal[k])) {
            points->at[0][k] = points->at[1][k] = points->at[2][k] =
                (double)kerf_nearest(points->at[0][k] * grid) / grid;
        }
    }
}

/* In the group's frame, as the kernel takes it, and in the world's, as a save does. */
static bool check_volume(const kerf_bake_tree *tree, const kerf_item *group,
                         const kerf_points_array *points, bool *has_volume)
{
    const kerf_allocator *allocator = tree->context->allocator;
    const kerf_brush_desc desc = kerf_points_desc(points);
    kerf_status status = KERF_OK;
    for (int i = 0; i < 2 && status == KERF_OK; i++) {
        kerf_solid *solid;
        status =
            kerf_solid_in_world(allocator, tree->document->grid, &desc, i ? group : NULL, &solid);
        kerf_solid_unshare(allocator, solid);
        status = i == 0 && status == KERF_OUT_OF_RANGE ? KERF_OK : status;
    }
    *has_volume = status == KERF_OK;
    return kerf_allocated(tree->context, status != KERF_NO_MEMORY);
}

bool kerf_carry_piece_into(const kerf_bake_tree *tree, const kerf_item *group,
                           const kerf_solid *solid, kerf_points_array *points, kerf_side *sides,
                           bool *has_volume)
{
    const kerf_item *frame = kerf_frame_around(group);
    const kerf_brush_desc desc = kerf_points_desc(points);
    *has_volume = true;
    for (uint32_t i = 0; frame && i < points->count; i++) {
        if (!kerf_plane_table_find(&tree->table, frame, &solid->planes[i], &points->items[i])) {
            carry_points_back(group, tree->document->grid, &points->items[i]);
        }
        kerf_mapping_from_world(&desc, group, &sides[i]);
    }
    return !frame || check_volume(tree, group, points, has_volume);
}
