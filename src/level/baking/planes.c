#include "level/baking/planes.h"

#include "csg/exact/predicates.h"
#include "csg/shapes/frame.h"
#include "level/document/item_solid.h"
#include "level/map/saved_brush.h"

/* In units. Points this far apart fix a normal well even for a compiler that reads floats. */
#define SPREAD 128

/* ---- Points ---- */

kerf_plane_points kerf_points_reversed(kerf_plane_points points)
{
    kerf_plane_points reversed = points;
    memcpy(reversed.at[1], points.at[2], sizeof points.at[2]);
    memcpy(reversed.at[2], points.at[1], sizeof points.at[1]);
    return reversed;
}

/* Two coordinates of each are whole numbers, and the plane gives the third. */
kerf_plane_points kerf_points_on(const kerf_plane *plane, const kerf_box *near, uint32_t grid)
{
    KERF_ASSERT(!plane->is_wide);
    const int w = plane->axis, u = (w + 1) % 3, v = (w + 2) % 3;
    const double spread = fmin(SPREAD, (double)KERF_RANGE / grid / 4);
    kerf_plane_points points;
    for (int i = 0; i < 3; i++) {
        double *at = points.at[i];
        at[u] = round((double)kerf_box_middle(near, u) / grid) + (i == 1 ? spread : 0);
        at[v] = round((double)kerf_box_middle(near, v) / grid) + (i == 2 ? spread : 0);
        at[w] =
            ((double)plane->offset / grid - plane->normal[u] * at[u] - plane->normal[v] * at[v]) /
                plane->normal[w] +
            0.0;
    }
    return plane->normal[w] > 0 ? points : kerf_points_reversed(points);
}

kerf_coefficients kerf_unit_plane(const kerf_plane *plane, uint32_t grid)
{
    kerf_coefficients unit = kerf_plane_coefficients(plane);
    const double length = kerf_plane_length(plane);
    for (int k = 0; k < 3; k++) {
        unit.normal[k] /= length;
    }
    unit.offset /= length * grid;
    return unit;
}

bool kerf_solid_of_points(kerf_context *context, uint32_t grid, const kerf_points_array *points,
                          kerf_solid **solid)
{
    const kerf_brush_desc desc = kerf_points_desc(points);
    const kerf_status status = kerf_solid_in_world(context->allocator, grid, &desc, NULL, solid);
    return status == KERF_EMPTY_BRUSH || kerf_succeeded(context, status);
}

/* ---- A brush's planes ---- */

static kerf_named_plane name_of(const kerf_plane *plane, const kerf_item *frame)
{
    const int64_t sign = plane->normal[plane->axis] > 0 ? 1 : -1;
    const int32_t *n = plane->normal;
    return (kerf_named_plane){
        {sign * n[0], sign * n[1], sign * n[2], sign * plane->offset, frame ? frame->serial : 0},
        .is_reversed = sign < 0};
}

static bool choose_points(kerf_context *context, const kerf_document *document,
                          const kerf_saved_brush *brush, uint32_t side, kerf_plane_points *points)
{
    const kerf_box *box = &brush->solid->box;
    if (brush->solid->details->skeleton.faces[side].count == 0) {
        const kerf_plane beyond = kerf_plane_across(2, (int64_t)box->high[2] + document->grid);
        *points = kerf_points_on(&beyond, box, document->grid);
        return true;
    }
    const kerf_map_writer writer = {context, document, .scale = 1};
    kerf_saved_face face = {.side = side};
    bool ok = kerf_map_choose_points(&writer, brush, &face);
    memcpy(points->at, face.points, sizeof face.points);
    return ok;
}

static bool describe_sides(kerf_context *context, const kerf_document *document,
                           const kerf_item *item, const kerf_solid *solid, kerf_world_brush *brush)
{
    const kerf_allocator *allocator = context->allocator;
    const kerf_saved_brush saved = {item, .solid = solid, .grid = document->grid};
    bool ok = true;
    for (uint32_t side = 0; ok && side < solid->face_count; side++) {
        kerf_plane_points points;
        ok = choose_points(context, document, &saved, side, &points) &&
             kerf_allocated(context, KERF_PUSH(allocator, &brush->points, points) &&
                                         KERF_PUSH(allocator, &brush->sides,
                                                   kerf_side_in_world(&item->desc, item->parent,
                                                                      solid, side)) &&
                                         KERF_PUSH(allocator, &brush->has_face,
                                                   solid->details->skeleton.faces[side].count > 0));
    }
    return ok;
}

const kerf_item *kerf_frame_around(const kerf_item *group)
{
    while (group->parent && kerf_transform_is_identity(&group->desc.transform)) {
        group = group->parent;
    }
    return group->parent ? group : NULL;
}

/* Names each plane again, with the points that the brush has within its group. */
static bool name_in_frame(kerf_context *context, const kerf_document *document,
                          const kerf_item *item, const kerf_item *frame, kerf_world_brush *brush)
{
    kerf_item root = {.desc.shape = KERF_GROUP}, alone = {.desc = item->desc, .parent = &root};
    kerf_solid *solid;
    const kerf_status status =
        kerf_solid_in_world(context->allocator, document->grid, &item->desc, NULL, &solid);
    const kerf_saved_brush saved = {&alone, .solid = solid, .grid = document->grid};
    bool ok = kerf_allocated(context, status != KERF_NO_MEMORY);
    for (uint32_t side = 0; ok && solid && side < solid->face_count; side++) {
        kerf_named_plane name = name_of(&brush->planes.items[side], frame);
        ok = !brush->has_face.items[side] ||
             (choose_points(context, document, &saved, side, &name.points) &&
              kerf_allocated(context, KERF_PUSH(context->allocator, &brush->names, name)));
    }
    kerf_solid_unshare(context->allocator, solid);
    return ok;
}

bool kerf_world_brush_make(kerf_context *context, const kerf_document *document,
                           const kerf_item *item, kerf_world_brush *brush)
{
    const kerf_allocator *allocator = context->allocator;
    kerf_solid *solid;
    bool ok = kerf_succeeded(context, kerf_solid_in_world(allocator, document->grid, &item->desc,
                                                          item->parent, &solid)) &&
              describe_sides(context, document, item, solid, brush);
    kerf_solid_unshare(allocator, solid);
    const kerf_brush_desc desc = kerf_points_desc(&brush->points);
    ok = ok && kerf_succeeded(context,
                              kerf_shape_planes(allocator, &desc, document->grid, &brush->planes));
    for (uint32_t side = 0; ok && side < brush->points.count; side++) {
        kerf_named_plane name = name_of(&brush->planes.items[side], NULL);
        name.points = brush->points.items[side];
        ok = kerf_allocated(context, KERF_PUSH(allocator, &brush->names, name));
    }
    const kerf_item *frame = kerf_frame_around(item->parent);
    return ok && (!frame || name_in_frame(context, document, item, frame, brush));
}

void kerf_world_brush_release(const kerf_allocator *allocator, kerf_world_brush *brush)
{
    KERF_RELEASE(allocator, &brush->points);
    KERF_RELEASE(allocator, &brush->planes);
    KERF_RELEASE(allocator, &brush->sides);
    KERF_RELEASE(allocator, &brush->names);
    KERF_RELEASE(allocator, &brush->has_face);
}

uint32_t kerf_world_brush_side(const kerf_world_brush *brush, const kerf_plane *plane)
{
    for (uint32_t side = 0; side < brush->planes.count; side++) {
        if (brush->has_face.items[side] &&
            kerf_plane_match(&brush->planes.items[side], plane) > 0) {
            return side;
        }
    }
    return KERF_NONE;
}

/* ---- The table ---- */

bool kerf_plane_table_add(kerf_context *context, kerf_plane_table *table,
                          const kerf_world_brush *brush)
{
    for (uint32_t side = 0; side < brush->names.count; side++) {
        kerf_named_plane *name = &brush->names.items[side];
        bool added;
        kerf_lookup_entry *entry =
            kerf_lookup_add(context->allocator, table, name->terms, sizeof name->terms, &added);
        if (!kerf_allocated(context, entry)) {
            return false;
        }
        entry->pointer = added ? name : entry->pointer;
    }
    return true;
}

bool kerf_plane_table_find(const kerf_plane_table *table, const kerf_item *frame,
                           const kerf_plane *plane, kerf_plane_points *points)
{
    KERF_ASSERT(!plane->is_wide);
    const kerf_named_plane wanted = name_of(plane, frame);
    const kerf_lookup_entry *entry = kerf_lookup_find(table, wanted.terms, sizeof wanted.terms);
    if (entry) {
        const kerf_named_plane *found = entry->pointer;
        *points = found->is_reversed == wanted.is_reversed ? found->points
                                                           : kerf_points_reversed(found->points);
    }
    return entry != NULL;
}
