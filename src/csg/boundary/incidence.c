/* Locates many points among many planes at once, by divide and conquer.
 *
 * The points are halved as in a k-d tree. Each half keeps only the planes that come near its box,
 * and drops a whole brush once the box is outside one of its planes. So the corners of a brush are
 * not each tested against all its sides: n corners of a round one take about n^1.5 tests.
 *
 * A box is tested with more room than any point in it. What is found for a point therefore does not
 * depend on which other points came with it. */
#include "csg/boundary/incidence.h"

typedef struct bounds {
    double low[3], high[3];
    kerf_box reach; /* holds all that is within the margin */
    double margin;
    int longest;
    bool is_point;
} bounds;

typedef struct search {
    kerf_incidence_finder *finder;
    kerf_incidence_visit *visit;
    void *user;
} search;

void kerf_incidence_finder_release(kerf_incidence_finder *f)
{
    KERF_RELEASE(f->brushes->allocator, &f->points);
    KERF_RELEASE(f->brushes->allocator, &f->sides);
    KERF_RELEASE(f->brushes->allocator, &f->normals);
    KERF_RELEASE(f->brushes->allocator, &f->found);
    KERF_RELEASE(f->brushes->allocator, &f->sorted);
}

static bounds bounds_of(const kerf_sought_point *points, uint32_t count)
{
    KERF_ASSERT(count > 0);
    bounds b = {.reach = kerf_box_empty()};
    for (int k = 0; k < 3; k++) {
        b.low[k] = b.high[k] = points[0].at[k];
        for (uint32_t i = 1; i < count; i++) {
            b.low[k] = KERF_MIN(b.low[k], points[i].at[k]);
            b.high[k] = KERF_MAX(b.high[k], points[i].at[k]);
        }
        b.longest = b.high[k] - b.low[k] > b.high[b.longest] - b.low[b.longest] ? k : b.longest;
    }
    b.is_point = b.low[b.longest] == b.high[b.longest];
    kerf_box_add_point(&b.reach, b.low, 0);
    kerf_box_add_point(&b.reach, b.high, 0);
    const int32_t margin = kerf_incidence_margin(&b.reach);
    b.reach = kerf_box_grown(b.reach, margin);
    b.margin = margin + !b.is_point;
    return b;
}

/* 1 if all of the box is beyond the margin outside the plane, -1 if inside, and otherwise 0. */
static int side_of(const bounds *b, const kerf_plane *plane)
{
    double middle[3], reach = plane->size * b->margin;
    for (int k = 0; k < 3; k++) {
        middle[k] = (b->low[k] + b->high[k]) / 2;
        reach += fabs(kerf_plane_coefficients(plane).normal[k] * (b->high[k] - middle[k]));
    }
    const double height = kerf_plane_height(plane, middle);
    return (height > reach) - (height < -reach);
}

/* Copies to the top of the list those sides from `first` on that matter in the box. */
static bool select_sides(kerf_incidence_finder *f, uint32_t first, const bounds *b)
{
    const uint32_t end = f->sides.count;
    if (!KERF_RESERVE(f->brushes->allocator, &f->sides, (size_t)end + (end - first))) {
        return false;
    }
    kerf_incident_side *sides = f->sides.items;
    for (uint32_t i = first; i < end;) {
        KERF_ASSERT(sides[i].side == KERF_NONE);
        const kerf_tree_node *brush = sides[i].brush;
        uint32_t top = f->sides.count;
        bool holds = kerf_box_overlaps(&brush->box, &b->reach);
        for (sides[top++] = sides[i++]; i < end && sides[i].brush == brush; i++) {
            const int side = holds ? side_of(b, kerf_solid_plane(brush->solid, sides[i].side)) : 1;
            sides[top] = sides[i];
            top += side == 0;
            holds = side <= 0;
        }
        f->sides.count = holds ? top : f->sides.count;
    }
    return true;
}

/* Moves to the front the points in the lower half of the box. Neither half is empty. */
static uint32_t halve_points(kerf_sought_point *points, uint32_t count, const bounds *b)
{
    const int axis = b->longest;
    const double middle = (b->low[axis] + b->high[axis]) / 2;
    uint32_t half = 0;
    for (uint32_t i = 0; i < count; i++) {
        const kerf_sought_point point = points[i];
        if (point.at[axis] < middle || point.at[axis] == b->low[axis]) {
            points[i] = points[half];
            points[half++] = point;
        }
    }
    KERF_ASSERT(half > 0 && half < count);
    return half;
}

static bool find_normals(kerf_incidence_finder *f, uint32_t first)
{
    if (!KERF_RESERVE(f->brushes->allocator, &f->normals,
                      3 * (size_t)(f->sides.count - first) + 1)) {
        return false;
    }
    double *normal = f->normals.items;
    for (const kerf_incident_side *side = f->sides.items + first;
         side < f->sides.items + f->sides.count; side++, normal += 3) {
        if (side->side != KERF_NONE) {
            const kerf_plane *plane = kerf_solid_plane(side->brush->solid, side->side);
            const double scale = plane->is_axial ? 1 : 1 / kerf_plane_length(plane);
            for (int k = 0; k < 3; k++) {
                normal[k] = kerf_plane_coefficients(plane).normal[k] * scale;
            }
        }
    }
    return true;
}

/* The sides are those from `first` on, and are as they were afterwards. */
static bool locate(const search *s, kerf_sought_point *points, uint32_t count, uint32_t first)
{
    kerf_incidence_finder *f = s->finder;
    const uint32_t end = f->sides.count;
    const bounds b = bounds_of(points, count);
    bool ok = select_sides(f, first, &b);
    if (ok && b.is_point) {
        ok = find_normals(f, end) &&
             s->visit(s->user,
                      &(kerf_incidence){points, f->sides.items + end, count, f->sides.count - end,
                                        (const double(*)[3])f->normals.items});
    } else if (ok) {
        const uint32_t half = halve_points(points, count, &b);
        ok = locate(s, points, half, end) && locate(s, points + half, count - half, end);
    }
    f->sides.count = end;
    return ok;
}

/* Of many planes, the blocks that the box is well inside are left out. */
static bool list_sides_of(kerf_incidence_finder *f, const kerf_tree_node *brush,
                          const kerf_box *box)
{
    const kerf_allocator *allocator = f->brushes->allocator;
    const kerf_solid *solid = brush->solid;
    const kerf_plane_tree *tree = kerf_solid_tree(solid);
    const kerf_box reach = kerf_box_grown(*box, 1);
    bool ok = KERF_PUSH(allocator, &f->sides, (kerf_incident_side){brush, KERF_NONE});
    for (uint32_t block = tree ? kerf_next_block_reaching(tree, 0, &reach) : 0;
         ok && block != KERF_NONE;
         block = tree ? kerf_next_block_reaching(tree, block + 1, &reach) : KERF_NONE) {
        const uint32_t end = KERF_MIN((block + 1) * KERF_BLOCK_SIZE, solid->face_count);
        for (uint32_t side = block * KERF_BLOCK_SIZE; ok && side < end; side++) {
            ok = (solid->details && solid->details->skeleton.faces[side].count == 0) ||
                 KERF_PUSH(allocator, &f->sides, (kerf_incident_side){brush, side});
        }
    }
    return ok;
}

static bool list_sides(kerf_incidence_finder *f, const kerf_box *box, bool is_negative)
{
    const kerf_allocator *allocator = f->brushes->allocator;
    bool ok = kerf_find_of_sign(f->brushes, box, is_negative, &f->found);
    f->sorted.count = f->sides.count = 0;
    for (uint32_t i = 0; ok && i < f->found.count; i++) {
        kerf_tree_node *brush = f->found.items[i];
        ok = !kerf_is_convex_of_sign(brush, is_negative) ||
             KERF_PUSH(allocator, &f->sorted, (kerf_keyed){brush->order, .pointer = brush});
    }
    ok = ok && kerf_sort(allocator, &f->sorted);
    for (uint32_t i = 0; ok && i < f->sorted.count; i++) {
        const kerf_tree_node *brush = f->sorted.items[i].pointer;
        ok = list_sides_of(f, brush, box);
    }
    return ok;
}

bool kerf_find_incidence(kerf_incidence_finder *f, bool is_negative, kerf_incidence_visit *visit,
                         void *user)
{
    if (f->points.count == 0) {
        return true;
    }
    const bounds all = bounds_of(f->points.items, f->points.count);
    return list_sides(f, &all.reach, is_negative) &&
           locate(&(search){f, visit, user}, f->points.items, f->points.count, 0);
}
