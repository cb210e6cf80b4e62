/* Tests each pair of solid triangles whose boxes overlap, exactly, in the model's own integers.
 *
 * Most pairs are neighbours on a smooth surface, and an edge of one separates them when they are
 * seen along an axis. For the rest, two closed triangles meet if an edge of one meets the other.
 * Where they share a point, they meet beyond it only if the edge opposite that point does. */
#include "csg/model/crossings.h"

#include "csg/exact/wide.h"
#include "csg/model/hierarchy.h"

#include <stdlib.h>

typedef struct triangle {
    const int32_t *at[3];
    const uint32_t *points;
    int64_t normal[3];
    kerf_axes axes; /* in which it runs anticlockwise */
} triangle;

static void load(triangle *t, const kerf_model *model, uint32_t index)
{
    t->points = model->triangles.items[index].points;
    for (int i = 0; i < 3; i++) {
        t->at[i] = kerf_model_corner(model, index, i);
    }
    kerf_exact_normal(t->at[0], t->at[1], t->at[2], t->normal);
    int axis = llabs(t->normal[1]) > llabs(t->normal[0]);
    axis = llabs(t->normal[2]) > llabs(t->normal[axis]) ? 2 : axis;
    int next = (axis + 1) % 3, last = (axis + 2) % 3;
    t->axes = t->normal[axis] > 0 ? (kerf_axes){next, last} : (kerf_axes){last, next};
}

/* Positive if `c` is to the left of the line from `a` to `b`. */
static int64_t turn(const int32_t *a, const int32_t *b, const int32_t *c, kerf_axes axes)
{
    return ((int64_t)b[axes.u] - a[axes.u]) * ((int64_t)c[axes.v] - a[axes.v]) -
           ((int64_t)b[axes.v] - a[axes.v]) * ((int64_t)c[axes.u] - a[axes.u]);
}

static int side_of(const int64_t normal[3], const int32_t *origin, const int32_t *point)
{
    const int64_t away[3] = {(int64_t)point[0] - origin[0], (int64_t)point[1] - origin[1],
                             (int64_t)point[2] - origin[2]};
    return kerf_i128_sign(kerf_i128_dot(normal, away));
}

/* Whether, in a's axes, each corner of `b` is strictly outside one edge of `a`, or is an end of
 * that edge. Then they meet in nothing but those ends and what lies between them. */
static bool has_separating_edge(const triangle *a, const triangle *b)
{
    for (int i = 0, j = 2; i < 3; j = i++) {
        bool separates = true;
        for (int k = 0; k < 3; k++) {
            separates &= (turn(a->at[j], a->at[i], b->at[k], a->axes) < 0) |
                         (b->points[k] == a->points[i]) | (b->points[k] == a->points[j]);
        }
        if (separates) {
            return true;
        }
    }
    return false;
}

/* By the separating axis theorem, for a segment in the triangle's plane. */
static bool meets_in_plane(const triangle *t, const int32_t *p, const int32_t *q)
{
    int left = 0, right = 0;
    for (int i = 0, j = 2; i < 3; j = i++) {
        if (turn(t->at[j], t->at[i], p, t->axes) < 0 && turn(t->at[j], t->at[i], q, t->axes) < 0) {
            return false;
        }
        left += turn(p, q, t->at[i], t->axes) > 0;
        right += turn(p, q, t->at[i], t->axes) < 0;
    }
    return left < 3 && right < 3;
}

/* A line passes through a triangle if it does not pass its edges on different sides. */
static bool meets_segment(const triangle *t, const int32_t *p, const int32_t *q)
{
    const int from = side_of(t->normal, t->at[0], p), to = side_of(t->normal, t->at[0], q);
    if (from == to) {
        return from == 0 && meets_in_plane(t, p, q);
    }
    bool left = false, right = false;
    for (int i = 0, j = 2; i < 3; j = i++) {
        int64_t normal[3];
        kerf_exact_normal(p, q, t->at[j], normal);
        const int side = side_of(normal, p, t->at[i]);
        left |= side > 0;
        right |= side < 0;
    }
    return !(left && right);
}

/* A bit for each corner of `a` that `b` has too. */
static uint32_t shared_corners(const triangle *a, const triangle *b)
{
    uint32_t shared = 0;
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t point = a->points[i];
        shared |=
            (uint32_t)(point == b->points[0] || point == b->points[1] || point == b->points[2])
            << i;
    }
    return shared;
}

/* Whether an edge of `a` that has no shared end meets `b`. */
static bool has_edge_through(const triangle *a, const triangle *b)
{
    const uint32_t shared = shared_corners(a, b);
    for (uint32_t i = 0, j = 2; i < 3; j = i++) {
        if (!((shared >> i | shared >> j) & 1) && meets_segment(b, a->at[j], a->at[i])) {
            return true;
        }
    }
    return false;
}

static bool cross(const triangle *a, const triangle *b)
{
    if (has_separating_edge(a, b) || has_separating_edge(b, a)) {
        return false;
    }
    const uint32_t own = shared_corners(b, a) ^ 7;
    if ((own & (own - 1)) ==
        0) { /* they share an edge: one is folded flat onto the other, or not */
        return own == 0 || side_of(a->normal, a->at[0], b->at[kerf_lowest_bit(own)]) == 0;
    }
    return has_edge_through(a, b) || has_edge_through(b, a);
}

static bool is_double_of(const triangle *a, const triangle *b)
{
    return shared_corners(a, b) == 7 && memcmp(a->normal, b->normal, sizeof a->normal) == 0;
}

/* A bit for each solid triangle of a batch. */
static uint32_t solid_in(const kerf_model *model, uint32_t batch)
{
    const uint32_t first = batch * KERF_SIMD_WIDTH;
    return kerf_cluster_of(model, first)->solid >> first % KERF_CLUSTER_SIZE & 0xFF;
}

typedef struct loaded_batch {
    uint32_t first, solid;
    uint32_t doubled; /* a bit for each that a later triangle repeats */
    triangle triangles[KERF_SIMD_WIDTH];
} loaded_batch;

/* Tests the later triangles of another batch, or of the same. */
static void test_batch(kerf_model *model, loaded_batch *own, uint32_t batch)
{
    const kerf_box_batch *boxes =
        kerf_model_batch(model, KERF_TRIANGLE_LEVEL, own->first / KERF_SIMD_WIDTH);
    for (uint32_t others = solid_in(model, batch); others; others &= others - 1) {
        const uint32_t second = batch * KERF_SIMD_WIDTH + kerf_lowest_bit(others);
        const kerf_box box = kerf_model_box(model, KERF_TRIANGLE_LEVEL, second);
        uint32_t near = model->simd->overlap(boxes, &box) & own->solid;
        near &= (1u << KERF_MIN(second - own->first, KERF_SIMD_WIDTH)) - 1;
        triangle other;
        if (near) {
            load(&other, model, second);
        }
        for (; near; near &= near - 1) {
            const uint32_t i = kerf_lowest_bit(near), first = own->first + i;
            if (cross(&own->triangles[i], &other)) {
                kerf_cluster_of(model, first)->crossed |= kerf_triangle_bit(first);
                kerf_cluster_of(model, second)->crossed |= kerf_triangle_bit(second);
                own->doubled |= (uint32_t)is_double_of(&own->triangles[i], &other) << i;
            }
        }
    }
}

void kerf_mark_crossings(kerf_model *model)
{
    for (uint32_t batch = 0; batch * KERF_SIMD_WIDTH < model->triangles.count; batch++) {
        loaded_batch own;
        own.first = batch * KERF_SIMD_WIDTH;
        own.solid = solid_in(model, batch);
        own.doubled = 0;
        for (uint32_t bits = own.solid; bits; bits &= bits - 1) {
            load(&own.triangles[kerf_lowest_bit(bits)], model, own.first + kerf_lowest_bit(bits));
        }
        const kerf_box box = kerf_model_box(model, KERF_BATCH_LEVEL, batch);
        kerf_model_search search;
        kerf_search_start(&search, model, &box, KERF_BATCH_LEVEL);
        for (uint32_t other; own.solid && (other = kerf_search_next(&search)) != KERF_NONE;) {
            if (other >= batch) {
                test_batch(model, &own, other);
            }
        }
        model->info.repairs.doubled_triangles += kerf_count_bits(own.doubled);
    }
    for (uint32_t i = 0; i < model->clusters.count; i++) {
        const kerf_model_cluster *cluster = &model->clusters.items[i];
        model->info.repairs.crossing_triangles +=
            kerf_count_bits(cluster->crossed & ~cluster->caps);
    }
}
