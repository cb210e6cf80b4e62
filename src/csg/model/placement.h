/* A model as one brush places it: by an affine map with integer entries, from the model's steps to
 * the world's fine units.
 *
 * The map is rounded once, and the points are not rounded again. So flat faces stay flat, no
 * triangles come to cross, and all that preparation found out still holds. */
#ifndef KERF_CSG_MODEL_PLACEMENT_H
#define KERF_CSG_MODEL_PLACEMENT_H

#include "csg/exact/predicates.h"
#include "csg/model/model.h"

typedef struct kerf_placement {
    const kerf_model *model;
    const kerf_lattice *lattice;   /* that its fine points are in, or NULL for the world */
    int64_t axes[3][3], origin[3]; /* point p goes to origin + p[0] axes[0] + ... */
    bool is_mirrored;

    /* The same from the model's steps to the world's, and the rows of its inverse. Searches of the
     * hierarchy use these. */
    kerf_matrix forward;
    double inverse[3][3];
    /* In the model's steps, the most that kerf_to_model is off by, for a point in range that
     * is within the error bound of where it should be. */
    double slack;
} kerf_placement;

/* `matrix` is from the model's units to the steps of the lattice, or of the world. `box` gets a box
 * with the model strictly inside it. */
kerf_status kerf_place_model(kerf_placement *placement, const kerf_model *model,
                             const kerf_matrix *matrix, const kerf_lattice *lattice, kerf_box *box);

bool kerf_is_same_placement(const kerf_placement *a, const kerf_placement *b);

/* The terms may wrap around, but their sum is in range. */
static inline kerf_fine_point kerf_place_point(const kerf_placement *placement, uint32_t point)
{
    const int32_t *at = placement->model->points.items[point].at;
    kerf_fine_point fine;
    for (int k = 0; k < 3; k++) {
        uint64_t sum = (uint64_t)placement->origin[k];
        for (int j = 0; j < 3; j++) {
            sum += (uint64_t)placement->axes[j][k] * (uint64_t)(int64_t)at[j];
        }
        fine.at[k] = (int64_t)sum;
    }
    return fine;
}

/* Which of a triangle's corners comes at that place, anticlockwise from outside in the world. */
static inline int kerf_placed_corner(const kerf_placement *placement, int place)
{
    return placement->is_mirrored && place > 0 ? 3 - place : place;
}

static inline void kerf_place_corners(const kerf_placement *placement, uint32_t triangle,
                                      kerf_fine_point corners[3])
{
    const uint32_t *points = placement->model->triangles.items[triangle].points;
    for (int i = 0; i < 3; i++) {
        corners[i] = kerf_place_point(placement, points[kerf_placed_corner(placement, i)]);
    }
}

static inline void kerf_place_plane(const kerf_placement *placement, uint32_t triangle,
                                    kerf_derived_plane *plane)
{
    kerf_fine_point corners[3];
    kerf_place_corners(placement, triangle, corners);
    kerf_span_plane(plane, placement->lattice, &corners[0], &corners[1], &corners[2]);
}

/* The edges and corners of a triangle that is given by its plane. Edge i leaves corner i. */
void kerf_span_triangle(const kerf_derived_plane *face, kerf_derived_plane edges[3],
                        kerf_point corners[3]);

/* ---- Between the two frames, in doubles ---- */

static inline void kerf_to_model(const kerf_placement *placement, const double at[3], double out[3])
{
    const double *origin = placement->forward.origin;
    const double x = at[0] - origin[0], y = at[1] - origin[1], z = at[2] - origin[2];
    for (int j = 0; j < 3; j++) {
        const double *row = placement->inverse[j];
        out[j] = row[0] * x + row[1] * y + row[2] * z;
    }
}

/* A box in the model's steps, gathered in doubles. */
typedef struct kerf_bounds3 {
    double low[3], high[3];
} kerf_bounds3;

static inline kerf_bounds3 kerf_no_bounds(void)
{
    return (kerf_bounds3){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

static inline void kerf_bounds_include(kerf_bounds3 *bounds, const double at[3])
{
    for (int k = 0; k < 3; k++) {
        bounds->low[k] = KERF_MIN(bounds->low[k], at[k]);
        bounds->high[k] = KERF_MAX(bounds->high[k], at[k]);
    }
}

/* Holds the bounds with that much to spare, as far as they are in range. */
static inline kerf_box kerf_box_of_bounds(const kerf_bounds3 *bounds, double spare)
{
    kerf_box box = {{0}, {0}};
    for (int k = 0; k < 3; k++) {
        double low = bounds->low[k] - spare - 1, high = bounds->high[k] + spare + 1;
        box.low[k] = (int32_t)KERF_MIN(KERF_MAX(low, -KERF_RANGE), KERF_RANGE);
        box.high[k] = (int32_t)KERF_MIN(KERF_MAX(high, -KERF_RANGE), KERF_RANGE);
    }
    return box;
}

/* Each gives a box in the other frame that holds this one. */
kerf_box kerf_box_to_model(const kerf_placement *placement, const kerf_box *box);
kerf_box kerf_box_to_world(const kerf_placement *placement, const kerf_box *box);

/* True only if the first model's own box misses the second's. Long models that are turned alike are
 * told apart by this, though their boxes in the world overlap. */
bool kerf_are_models_apart(const kerf_placement *a, const kerf_placement *b);

/* A plane of the world in the model's steps. */
kerf_rough_plane kerf_plane_to_model(const kerf_placement *placement, const kerf_plane *plane);

static inline double kerf_model_height(const kerf_rough_plane *plane, const int32_t at[3])
{
    const double *n = plane->normal;
    return n[0] * at[0] + n[1] * at[1] + n[2] * at[2] - plane->offset;
}

#endif
