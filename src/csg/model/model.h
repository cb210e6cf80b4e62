/* A prepared model: a triangle mesh in a grid of its own, welded, capped, put in order and indexed.
 * It knows nothing of brushes, and never changes. prepare.c lists the steps that make one. */
#ifndef KERF_CSG_MODEL_MODEL_H
#define KERF_CSG_MODEL_MODEL_H

#include "csg/exact/simd.h"

#include <kerf/model.h>

#include <stdatomic.h>

/* A position, in the model's own steps. Each coordinate is below KERF_RANGE. */
typedef struct kerf_model_point {
    int32_t at[3];
} kerf_model_point;

typedef struct kerf_model_triangle {
    uint32_t points[3];   /* anticlockwise from outside, and all different */
    uint32_t vertices[3]; /* the caller's, for their normals and texture coordinates */
    uint32_t rank; /* of those that overlap in one plane, the highest shows. Caps are lowest */
    uint16_t side;
    /* Its points and vertices again, as numbers that count from 0 within its cluster. */
    uint8_t local_points[3], local_vertices[3];
} kerf_model_triangle;

#define KERF_FIRST_GIVEN_RANK 0x80000000u

/* A cluster is so many consecutive triangles, which lie close together. */
enum { KERF_CLUSTER_SIZE = 64, KERF_CLUSTER_CORNERS = 3 * KERF_CLUSTER_SIZE };

/* A bit for each triangle of a cluster. One that is neither solid nor of a sheet has no area. */
typedef struct kerf_model_cluster {
    uint64_t solid; /* it counts towards the winding number */
    uint64_t sheet;
    uint64_t caps;
    /* Solid, and another solid triangle meets it elsewhere than in the points that they share. If
     * none does, the winding number is the same all over its front, and one more behind it. */
    uint64_t crossed;
    uint64_t solid_in_front, solid_behind; /* of those that are not crossed */
    /* Solid, but some of it may have no solid on either side, as a fin does, or ground that dips
     * below its cap. That part shows as a sheet. If it is not crossed, that is all of it. */
    uint64_t stray;
} kerf_model_cluster;

/* A model that is convex, as the faces of a convex solid. They are in a plane tree's order. */
typedef struct kerf_convex_model {
    KERF_ARRAY(uint32_t) points;      /* of its corners */
    KERF_ARRAY(kerf_range) faces;     /* each one's edges. There are none if it is not convex */
    KERF_ARRAY(kerf_ring_edge) edges; /* anticlockwise from outside */
    KERF_ARRAY(uint16_t) sides;       /* of each face */
} kerf_convex_model;

enum { KERF_MODEL_LEVELS = 9 }; /* enough for the most triangles, and three caps for each */

struct kerf_model {
    kerf_allocator allocator;
    atomic_uint shares;
    kerf_model_info info;
    uint64_t hash; /* of the arrays and the grid that it was made from */
    double steps;  /* in a unit */
    kerf_box box;
    KERF_ARRAY(kerf_model_point) points;
    KERF_ARRAY(kerf_model_triangle) triangles;
    KERF_ARRAY(kerf_model_cluster) clusters;
    KERF_ARRAY(float) normals, uvs; /* either may be empty */
    kerf_convex_model convex;

    /* The bounding volume hierarchy: see hierarchy.h. */
    const kerf_simd *simd;
    KERF_ARRAY(kerf_box_batch) batches;
    uint32_t level_starts[KERF_MODEL_LEVELS], level_count;
};

/* The model is freed with its last share. Both take NULL. */
void kerf_model_share(const kerf_model *model);
void kerf_model_unshare(const kerf_model *shared);

static inline uint64_t kerf_triangle_bit(uint32_t triangle)
{
    return (uint64_t)1 << triangle % KERF_CLUSTER_SIZE;
}

static inline kerf_model_cluster *kerf_cluster_of(const kerf_model *model, uint32_t triangle)
{
    return &model->clusters.items[triangle / KERF_CLUSTER_SIZE];
}

static inline bool kerf_triangle_is_solid(const kerf_model *model, uint32_t triangle)
{
    return kerf_cluster_of(model, triangle)->solid & kerf_triangle_bit(triangle);
}

static inline bool kerf_triangle_is_crossed(const kerf_model *model, uint32_t triangle)
{
    return kerf_cluster_of(model, triangle)->crossed & kerf_triangle_bit(triangle);
}

/* The triangles that show as sheets or not at all. */
static inline uint64_t kerf_whole_sheets(const kerf_model_cluster *cluster)
{
    return cluster->sheet | (cluster->stray & ~cluster->crossed);
}

/* Whether the model is solid just in front of a triangle that is not crossed, or just behind it. */
static inline bool kerf_is_solid_beside(const kerf_model *model, uint32_t triangle, bool in_front)
{
    const kerf_model_cluster *cluster = kerf_cluster_of(model, triangle);
    return (in_front ? cluster->solid_in_front : cluster->solid_behind) &
           kerf_triangle_bit(triangle);
}

static inline const int32_t *kerf_model_corner(const kerf_model *model, uint32_t triangle,
                                               int corner)
{
    return model->points.items[model->triangles.items[triangle].points[corner]].at;
}

static inline kerf_box kerf_triangle_box(const kerf_model *model, uint32_t triangle)
{
    const int32_t *a = kerf_model_corner(model, triangle, 0),
                  *b = kerf_model_corner(model, triangle, 1),
                  *c = kerf_model_corner(model, triangle, 2);
    kerf_box box = {{0}, {0}};
    for (int k = 0; k < 3; k++) {
        box.low[k] = KERF_MIN(KERF_MIN(a[k], b[k]), c[k]);
        box.high[k] = KERF_MAX(KERF_MAX(a[k], b[k]), c[k]);
    }
    return box;
}

/* Twice the area vector. Differences are under 2^31, so it fits. */
static inline void kerf_exact_normal(const int32_t a[3], const int32_t b[3], const int32_t c[3],
                                     int64_t normal[3])
{
    for (int k = 0; k < 3; k++) {
        int i = (k + 1) % 3, j = (k + 2) % 3;
        normal[k] = ((int64_t)b[i] - a[i]) * ((int64_t)c[j] - a[j]) -
                    ((int64_t)b[j] - a[j]) * ((int64_t)c[i] - a[i]);
    }
}

static inline void kerf_model_normal(const kerf_model *model, uint32_t triangle, double normal[3])
{
    int64_t exact[3];
    kerf_exact_normal(kerf_model_corner(model, triangle, 0), kerf_model_corner(model, triangle, 1),
                      kerf_model_corner(model, triangle, 2), exact);
    for (int k = 0; k < 3; k++) {
        normal[k] = (double)exact[k];
    }
}

#endif
