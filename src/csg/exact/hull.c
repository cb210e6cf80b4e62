/* The convex hull, by randomised incremental construction with conflict lists.
 *
 * The hull starts as a tetrahedron. Every other point waits in the list of one triangle that it is
 * outside of. Points are added in a shuffled order. Adding one removes the triangles that it can
 * see, joins it to their horizon with new triangles, and moves the waiting points to those. At the
 * end, triangles that share a plane are gathered into one face. Every test is exact, in 128
 * bits. */
#include "csg/exact/hull.h"

#include "base/bits.h"
#include "csg/exact/wide.h"

/* A point not yet added waits in the list of one facet that it is outside of. */
struct kerf_waiting_point {
    uint32_t facet, next;
    uint32_t facet_from_here; /* the new facet whose horizon edge starts at this point */
};

void kerf_hull_release(kerf_hull *h)
{
    KERF_RELEASE(h->allocator, &h->points);
    KERF_RELEASE(h->allocator, &h->facets);
    KERF_RELEASE(h->allocator, &h->faces);
    KERF_RELEASE(h->allocator, &h->waiting);
    KERF_RELEASE(h->allocator, &h->visited);
}

static int side_of(const kerf_hull *h, const kerf_facet *f, uint32_t point)
{
    const int64_t *p = h->points.items[point].at, *a = h->points.items[f->corners[0]].at;
    const int64_t from_corner[3] = {p[0] - a[0], p[1] - a[1], p[2] - a[2]};
    return kerf_i128_sign(kerf_i128_dot(f->normal, from_corner));
}

static kerf_facet make_facet(const kerf_hull *h, uint32_t a, uint32_t b, uint32_t c)
{
    kerf_facet f = {.corners = {a, b, c}, .face = KERF_NONE, .first_outside = KERF_NONE};
    kerf_triangle_normal(&h->points.items[a], &h->points.items[b], &h->points.items[c], f.normal);
    return f;
}

static void find_place_to_wait(kerf_hull *h, uint32_t point, uint32_t first_facet)
{
    h->waiting.items[point].facet = KERF_NONE;
    for (uint32_t i = first_facet; i < h->facets.count; i++) {
        kerf_facet *f = &h->facets.items[i];
        if (side_of(h, f, point) > 0) {
            h->waiting.items[point].facet = i;
            h->waiting.items[point].next = f->first_outside;
            f->first_outside = point;
            return;
        }
    }
}

/* Four points that span a volume, the first three clockwise from the fourth. */
static bool find_tetrahedron(const kerf_hull *h, uint32_t count, uint32_t corners[4])
{
    uint32_t found = 1;
    corners[0] = 0;
    for (uint32_t i = 1; i < count; i++) {
        const int64_t *p = h->points.items[i].at, *a = h->points.items[0].at;
        if (found == 1) {
            corners[1] = i;
            found += p[0] != a[0] || p[1] != a[1] || p[2] != a[2];
            continue;
        }
        corners[found] = i;
        kerf_facet base = make_facet(h, 0, corners[1], corners[2]);
        int side = side_of(h, &base, i);
        if (side != 0) {
            corners[1] = base.corners[side > 0 ? 2 : 1];
            corners[2] = base.corners[side > 0 ? 1 : 2];
            return true;
        }
        found = base.normal[0] || base.normal[1] || base.normal[2] ? 3 : 2;
    }
    return false;
}

static void start(kerf_hull *h, const uint32_t corners[4], uint32_t count)
{
    /* Facet i lacks corner i, and so its neighbour opposite corner j is facet j. */
    static const uint32_t layout[4][3] = {{1, 3, 2}, {0, 2, 3}, {0, 3, 1}, {0, 1, 2}};
    for (uint32_t i = 0; i < 4; i++) {
        const uint32_t *at = layout[i];
        h->facets.items[i] = make_facet(h, corners[at[0]], corners[at[1]], corners[at[2]]);
        for (int k = 0; k < 3; k++) {
            h->facets.items[i].neighbours[k] = at[k];
        }
    }
    h->facets.count = 4;
    for (uint32_t i = 0; i < count; i++) {
        find_place_to_wait(h, i, 0);
    }
}

static bool raise_facet(kerf_hull *h, uint32_t apex, uint32_t old, int edge)
{
    const kerf_facet *from = &h->facets.items[old];
    kerf_facet raised =
        make_facet(h, apex, from->corners[(edge + 1) % 3], from->corners[(edge + 2) % 3]);
    raised.neighbours[0] = from->neighbours[edge];
    uint32_t *back = h->facets.items[raised.neighbours[0]].neighbours;
    KERF_ASSERT(back[0] == old || back[1] == old || back[2] == old);
    back[back[0] == old ? 0 : back[1] == old ? 1 : 2] = h->facets.count;
    h->waiting.items[raised.corners[1]].facet_from_here = h->facets.count;
    return KERF_PUSH(h->allocator, &h->facets, raised);
}

/* Lists the facets that the apex sees in `visited`, and raises new ones from their horizon. */
static bool replace_visible(kerf_hull *h, uint32_t apex)
{
    h->visited.count = 0;
    uint32_t seed = h->waiting.items[apex].facet;
    h->facets.items[seed].gone = true;
    bool ok = KERF_PUSH(h->allocator, &h->visited, seed);
    for (uint32_t i = 0; ok && i < h->visited.count; i++) {
        for (int edge = 0; ok && edge < 3; edge++) {
            uint32_t across = h->facets.items[h->visited.items[i]].neighbours[edge];
            kerf_facet *other = &h->facets.items[across];
            if (other->gone) {
                continue;
            }
            other->gone = side_of(h, other, apex) > 0;
            ok = other->gone ? KERF_PUSH(h->allocator, &h->visited, across)
                             : raise_facet(h, apex, h->visited.items[i], edge);
        }
    }
    return ok;
}

static bool add_point(kerf_hull *h, uint32_t apex)
{
    uint32_t first_new = h->facets.count;
    if (!replace_visible(h, apex)) {
        return false;
    }
    for (uint32_t i = first_new; i < h->facets.count; i++) {
        uint32_t next = h->waiting.items[h->facets.items[i].corners[2]].facet_from_here;
        h->facets.items[i].neighbours[1] = next;
        h->facets.items[next].neighbours[2] = i;
    }
    for (uint32_t i = 0; i < h->visited.count; i++) {
        uint32_t point = h->facets.items[h->visited.items[i]].first_outside;
        while (point != KERF_NONE) {
            uint32_t next = h->waiting.items[point].next;
            find_place_to_wait(h, point, first_new);
            point = next;
        }
    }
    return true;
}

/* The shuffle depends on the count alone, so the same points give the same sides however placed. */
static bool add_points(kerf_hull *h, uint32_t count)
{
    bool ok = true;
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = KERF_PUSH(h->allocator, &h->faces, (kerf_keyed){kerf_mix(i), .index = i});
    }
    ok = ok && kerf_sort(h->allocator, &h->faces);
    for (uint32_t i = 0; ok && i < count; i++) {
        uint32_t point = h->faces.items[i].index;
        ok = h->waiting.items[point].facet == KERF_NONE || add_point(h, point);
    }
    return ok;
}

static void keep_lowest_three(uint32_t lowest[3], uint32_t corner)
{
    for (int i = 0; i < 3 && corner != lowest[i]; i++) {
        uint32_t larger = KERF_MAX(corner, lowest[i]);
        lowest[i] = KERF_MIN(corner, lowest[i]);
        corner = larger;
    }
}

/* Uses up all the facets in the seed's plane, and lists them as one face. */
static bool gather_face(kerf_hull *h, uint32_t seed)
{
    uint32_t lowest[3] = {KERF_NONE, KERF_NONE, KERF_NONE};
    kerf_facet *facets = h->facets.items;
    facets[seed].gone = true;
    h->visited.count = 0;
    bool ok = KERF_PUSH(h->allocator, &h->visited, seed);
    for (uint32_t i = 0; ok && i < h->visited.count; i++) {
        kerf_facet *f = &facets[h->visited.items[i]];
        f->face = seed;
        for (int k = 0; ok && k < 3; k++) {
            keep_lowest_three(lowest, f->corners[k]);
            kerf_facet *other = &facets[f->neighbours[k]];
            if (!other->gone && side_of(h, f, other->corners[0]) == 0 &&
                side_of(h, f, other->corners[1]) == 0 && side_of(h, f, other->corners[2]) == 0) {
                other->gone = true;
                ok = KERF_PUSH(h->allocator, &h->visited, f->neighbours[k]);
            }
        }
    }
    KERF_ASSERT(!ok || lowest[2] < 1 << 20);
    uint64_t key = (uint64_t)lowest[0] << 40 | (uint64_t)lowest[1] << 20 | lowest[2];
    return ok && KERF_PUSH(h->allocator, &h->faces, (kerf_keyed){key, .index = seed});
}

static bool list_faces(kerf_hull *h)
{
    bool ok = true;
    h->faces.count = 0;
    for (uint32_t i = 0; ok && i < h->facets.count; i++) {
        ok = h->facets.items[i].gone || gather_face(h, i);
    }
    return ok && kerf_sort(h->allocator, &h->faces);
}

kerf_status kerf_find_hull(kerf_hull *h)
{
    const uint32_t count = h->points.count;
    uint32_t corners[4] = {0};
    if (count < 4 || !find_tetrahedron(h, count, corners)) {
        return KERF_EMPTY_BRUSH;
    }
    if (!KERF_RESERVE(h->allocator, &h->waiting, count) ||
        !KERF_RESERVE(h->allocator, &h->facets, 32)) {
        return KERF_NO_MEMORY;
    }
    h->faces.count = 0;
    start(h, corners, count);
    return add_points(h, count) && list_faces(h) ? KERF_OK : KERF_NO_MEMORY;
}
