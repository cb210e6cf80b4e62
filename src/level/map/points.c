/* Three points for each face, from which a reader will snap the very plane that the level has. Only
 * then do faces that are flush stay so, and no crack or thin sheet appears.
 *
 * Points that a person would choose come first: the brush's own, and then its corners. Each set is
 * snapped as a reader would snap it. If neither gives the plane, the points are put on the plane
 * itself, in full precision. That gives back every plane whose normal the kernel rounded. Any
 * other, such as one through a cone's tip, moves by half a step at most, and all its faces move
 * alike. */
#include "level/map/saved_brush.h"

#include "base/vector.h"
#include "csg/shapes/shapes.h"
#include "level/map/map.h"

#include <string.h>

/* In units: what a transform's arithmetic adds to a point that was on the grid. */
#define ROUNDING_NOISE 1e-11

/* In steps. Distinct planes with one normal lie at least five times as far apart. */
#define SAME_DISTANCE 1e-4

/* In units. Points this far apart fix a normal to more bits than the kernel keeps. */
#define SPREAD 64

static bool is_mirror(const kerf_frame *frame)
{
    double across[3];
    cross3(across, frame->turn[0], frame->turn[1]);
    return dot3(across, frame->turn[2]) < 0;
}

/* ---- Candidates, in the world and in the file's units ---- */

static bool own_points(const kerf_map_writer *writer, const kerf_saved_brush *brush, uint32_t side,
                       double points[3][3])
{
    const kerf_brush_desc *desc = &brush->item->desc;
    if (desc->shape != KERF_FACES) {
        return false;
    }
    memcpy(points, &desc->values[9 * (size_t)side], sizeof(double[3][3]));
    for (const kerf_item *item = brush->item; item->parent; item = item->parent) {
        const kerf_frame frame = kerf_frame_of(&item->desc.transform);
        for (int i = 0; i < 3; i++) {
            const double given[3] = {points[i][0], points[i][1], points[i][2]};
            kerf_frame_point(&frame, given, points[i]);
        }
    }
    bool is_near = true;
    for (int i = 0; i < 9; i++) {
        points[i / 3][i % 3] *= writer->scale;
        is_near &= fabs(points[i / 3][i % 3]) <= KERF_FARTHEST_MAP_POINT;
    }
    return is_near;
}

/* Of a corner around the face, rounded to the file's grid. */
static void corner_of(const kerf_map_writer *writer, const kerf_saved_brush *brush, uint32_t side,
                      uint32_t number, double point[3])
{
    const kerf_skeleton *skeleton = &brush->solid->details->skeleton;
    const double *at =
        skeleton->corners[skeleton->edges[skeleton->faces[side].first + number].corner].at;
    double steps = writer->scale * brush->grid / writer->document->grid;
    for (int k = 0; k < 3; k++) {
        point[k] = round(at[k] * steps) / brush->grid;
    }
}

/* A third of the way round from each other, so that they are far from lying in a line. */
static bool corner_points(const kerf_map_writer *writer, const kerf_saved_brush *brush,
                          uint32_t side, double points[3][3])
{
    for (uint32_t i = 0; i < 3; i++) {
        corner_of(writer, brush, side, i * brush->solid->details->skeleton.faces[side].count / 3,
                  points[i]);
    }
    return true;
}

/* Two coordinates of each are whole numbers near the face, and the plane gives the third. */
static bool points_on_plane(const kerf_map_writer *writer, const kerf_saved_brush *brush,
                            uint32_t side, double points[3][3])
{
    const kerf_plane *plane = &brush->solid->planes[side];
    int w = plane->axis, u = (w + 1) % 3, v = (w + 2) % 3;
    double near[3], offset = (double)plane->offset * writer->scale / writer->document->grid;
    corner_of(writer, brush, side, 0, near);
    for (int i = 0; i < 3; i++) {
        double *point = points[i];
        point[u] = round(near[u]) + (i == 1 ? SPREAD : 0);
        point[v] = round(near[v]) + (i == 2 ? SPREAD : 0);
        point[w] =
            (offset - plane->normal[u] * point[u] - plane->normal[v] * point[v]) / plane->normal[w];
    }
    return true;
}

/* ---- Choosing ---- */

static void normal_of(const double a[3], const double b[3], const double c[3], double normal[3])
{
    double along[3], across[3];
    subtract3(along, b, a);
    subtract3(across, c, a);
    cross3(normal, along, across);
}

static void undo_placement(const kerf_frame *frame, const double point[3], double undone[3])
{
    double moved[3];
    subtract3(moved, point, frame->position);
    for (int k = 0; k < 3; k++) {
        const double axis[3] = {frame->turn[0][k], frame->turn[1][k], frame->turn[2][k]};
        undone[k] = dot3(axis, moved) / frame->scale[k];
    }
}

/* Takes the points to the file's frame, and puts them anticlockwise there. */
static void give_to_face(const kerf_saved_brush *brush, double points[3][3], kerf_saved_face *face)
{
    const kerf_frame frame = kerf_frame_of(&brush->placement);
    const int32_t *n = brush->solid->planes[face->side].normal;
    double normal[3];
    normal_of(points[0], points[1], points[2], normal);
    bool is_reversed = (dot3(normal, (const double[3]){n[0], n[1], n[2]}) < 0) != is_mirror(&frame);
    for (int i = 0; i < 3; i++) {
        double *point = face->points[i];
        undo_placement(&frame, points[is_reversed ? 2 - i : i], point);
        for (int k = 0; k < 3; k++) {
            double rounded = round(point[k] * brush->grid) / brush->grid;
            point[k] = fabs(rounded - point[k]) <= ROUNDING_NOISE ? rounded : point[k];
        }
    }
    normal_of(face->points[0], face->points[1], face->points[2], face->normal);
    double length = length3(face->normal);
    for (int k = 0; k < 3 && length > 0; k++) {
        face->normal[k] /= length;
    }
}

/* `snapped` has room for one plane, so this cannot run out of memory. */
static bool gives_its_plane(const kerf_map_writer *writer, const kerf_saved_brush *brush,
                            const kerf_saved_face *face, kerf_plane_array *snapped)
{
    const kerf_brush_desc desc = {.shape = KERF_FACES,
                                  .values = &face->points[0][0],
                                  .count = 1,
                                  .transform = brush->placement};
    if (kerf_shape_planes(writer->context->allocator, &desc, brush->grid, snapped) != KERF_OK) {
        return false;
    }
    const kerf_plane *wanted = &brush->solid->planes[face->side], *found = snapped->items;
    double steps = writer->scale * brush->grid / writer->document->grid;
    bool is_parallel = true;
    for (int k = 0; k < 3; k++) {
        is_parallel &= (int64_t)found->normal[k] * wanted->normal[wanted->axis] ==
                       (int64_t)wanted->normal[k] * found->normal[wanted->axis];
    }
    const double ratio = (double)found->normal[wanted->axis] / wanted->normal[wanted->axis];
    return is_parallel && ratio > 0 &&
           fabs((double)found->offset / ratio - (double)wanted->offset * steps) <=
               SAME_DISTANCE * kerf_plane_length(wanted);
}

bool kerf_map_choose_points(const kerf_map_writer *writer, const kerf_saved_brush *brush,
                            kerf_saved_face *face)
{
    static bool (*const candidates[])(const kerf_map_writer *, const kerf_saved_brush *, uint32_t,
                                      double[3][3]) = {own_points, corner_points, points_on_plane};
    kerf_plane_array snapped = {0};
    if (!KERF_RESERVE(writer->context->allocator, &snapped, 1)) {
        return kerf_allocated(writer->context, false);
    }
    bool is_exact = false;
    for (size_t i = 0; !is_exact && i < KERF_COUNT_OF(candidates); i++) {
        double points[3][3];
        if (candidates[i](writer, brush, face->side, points)) {
            give_to_face(brush, points, face);
            is_exact = gives_its_plane(writer, brush, face, &snapped);
        }
    }
    KERF_RELEASE(writer->context->allocator, &snapped);
    return true;
}
