/* The candidates are the edges of the triangles that differ from the largest. One that such a
 * triangle shares with a triangle like the largest is a true seam, and comes first. Among equals,
 * the choice is a decision tree's: the least Gini impurity of the two sides, by area. */
#include "level/baking/seams.h"

#include "base/vector.h"

#include <float.h>

enum { TRIED_TRIANGLES = 16 };

/* In texels or images: far less than shows, and more than a fit to a model's floats is off by. */
#define LEAST_SHIFT 1e-4

/* The cosine above which a plane is too nearly flush with a face to draw a line on it. */
#define FLUSH_COSINE 0.99

/* ---- Looks ---- */

const kerf_overlap_part *kerf_largest_part(const kerf_face_cover *cover)
{
    const kerf_overlap_part *largest = NULL;
    for (uint32_t i = 0; i < cover->parts.count; i++) {
        const kerf_overlap_part *part = &cover->parts.items[i];
        largest = !largest || part->area > largest->area ? part : largest;
    }
    return largest;
}

static bool agree_at(const kerf_face_cover *cover, const double a[4], const double b[4],
                     const double at[3])
{
    const double value = dot3(a, at) + a[3];
    return fabs(dot3(b, at) + b[3] - value) <= LEAST_SHIFT +
                                                   (length3(a) + length3(b)) * cover->tolerance +
                                                   4 * FLT_EPSILON * fabs(value);
}

bool kerf_looks_alike(const kerf_face_cover *cover, const kerf_overlap_part *part,
                      const kerf_side *side)
{
    if (part->side.material & side->material & KERF_MATERIAL_HIDDEN) {
        return true;
    }
    bool is_alike = part->side.material == side->material;
    for (uint32_t i = 0; is_alike && i < part->polygon.count; i++) {
        const double *at = cover->points.items[part->polygon.first + i].at;
        is_alike = agree_at(cover, part->side.u, side->u, at) &&
                   agree_at(cover, part->side.v, side->v, at);
    }
    return is_alike;
}

/* ---- Candidates ---- */

/* A wide part like the largest whose triangle has the edge too. The mesh has no T-junctions. */
static const kerf_overlap_part *part_across(const kerf_face_cover *cover, const kerf_side *usual,
                                            const double from[3], const double to[3])
{
    for (uint32_t i = 0; i < cover->parts.count; i++) {
        const kerf_overlap_part *part = &cover->parts.items[i];
        int shared = 0;
        for (int j = 0; j < 3; j++) {
            const double *at = part->corners.at[j];
            shared += (at[0] == from[0] && at[1] == from[1] && at[2] == from[2]) ||
                      (at[0] == to[0] && at[1] == to[1] && at[2] == to[2]);
        }
        if (shared == 2 && part->is_wide && kerf_looks_alike(cover, part, usual)) {
            return part;
        }
    }
    return NULL;
}

/* A plane of that brush which runs along the edge. It is exact, where the edge is rounded. */
static bool find_brush_plane(const kerf_bake_tree *tree, const kerf_face_cover *cover,
                             uint32_t owner, const double *const ends[2], kerf_plane *found)
{
    const kerf_world_brush *brush = &tree->nodes.items[owner].planes;
    for (uint32_t side = 0; side < brush->planes.count; side++) {
        const kerf_coefficients c =
            kerf_unit_plane(&brush->planes.items[side], tree->document->grid);
        if (fabs(dot3(c.normal, cover->plane.normal)) < FLUSH_COSINE &&
            fabs(dot3(c.normal, ends[0]) - c.offset) <= cover->tolerance &&
            fabs(dot3(c.normal, ends[1]) - c.offset) <= cover->tolerance) {
            *found = brush->planes.items[side];
            return true;
        }
    }
    return false;
}

static bool find_upright_plane(const kerf_face_cover *cover, const double *const ends[2],
                               uint32_t grid, kerf_plane *found)
{
    double along[3], plane[4];
    subtract3(along, ends[1], ends[0]);
    cross3(plane, along, cover->plane.normal);
    plane[3] = dot3(plane, ends[0]);
    return kerf_snap_plane(plane, grid, found) == KERF_OK;
}

/* From 0 to 1/2, or INFINITY if all the wide parts lie on one side. A part that the plane crosses
 * counts for half on each. */
static double impurity_of(const kerf_face_cover *cover, const kerf_side *usual,
                          const kerf_coefficients *plane)
{
    double areas[2][2] = {{0}}, impurity = 0, total = 0;
    for (uint32_t i = 0; i < cover->parts.count; i++) {
        const kerf_overlap_part *part = &cover->parts.items[i];
        bool reaches[2] = {false, false};
        for (uint32_t j = 0; part->is_wide && j < part->polygon.count; j++) {
            const double *at = cover->points.items[part->polygon.first + j].at;
            const double height = dot3(plane->normal, at) - plane->offset;
            reaches[height > 0] |= fabs(height) > 2 * cover->tolerance;
        }
        const bool is_usual = kerf_looks_alike(cover, part, usual);
        for (int side = 0; side < 2; side++) {
            areas[side][is_usual] += reaches[side] ? part->area / (1 + reaches[!side]) : 0;
        }
    }
    for (int side = 0; side < 2; side++) {
        const double sum = areas[side][0] + areas[side][1];
        if (sum == 0) {
            return INFINITY;
        }
        impurity += 2 * areas[side][0] * areas[side][1] / sum;
        total += sum;
    }
    return impurity / total;
}

bool kerf_find_seam(const kerf_bake_tree *tree, const kerf_face_cover *cover, kerf_plane *seam)
{
    const kerf_overlap_part *largest = kerf_largest_part(cover);
    const uint32_t grid = tree->document->grid;
    double least = INFINITY;
    for (uint32_t i = 0, tried = 0; i < cover->parts.count && tried < TRIED_TRIANGLES; i++) {
        const kerf_overlap_part *part = &cover->parts.items[i];
        if (!part->is_wide || kerf_looks_alike(cover, part, &largest->side)) {
            continue;
        }
        tried += least < INFINITY;
        for (int edge = 0; edge < 3; edge++) {
            const double *const ends[2] = {part->corners.at[edge],
                                           part->corners.at[(edge + 1) % 3]};
            const kerf_overlap_part *across = part_across(cover, &largest->side, ends[0], ends[1]);
            kerf_plane plane;
            if (find_brush_plane(tree, cover, part->owner, ends, &plane) ||
                (across && find_brush_plane(tree, cover, across->owner, ends, &plane)) ||
                find_upright_plane(cover, ends, grid, &plane)) {
                const kerf_coefficients unit = kerf_unit_plane(&plane, grid);
                const double cost = impurity_of(cover, &largest->side, &unit) + (across ? 0 : 1);
                *seam = cost < least ? plane : *seam;
                least = fmin(least, cost);
            }
        }
    }
    return least < INFINITY;
}
