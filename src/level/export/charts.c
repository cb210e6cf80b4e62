/* Charts grow breadth first across shared edges, from the largest triangle that is left, for as
 * long as the normals stay near to the first one's. So a lightmap's texels are of nearly one size.
 * A ramp may still wind over itself, so a sweep then looks for overlaps, and the later triangle of
 * each is left for another chart. Each chart is turned to the edge that gives it the least
 * rectangle. */
#include "level/export/charts.h"

#include "base/bits.h"
#include "base/sort.h"
#include "base/vector.h"
#include "level/export/numbering.h"

#define LEAST_COSINE 0.95 /* 18 degrees */

/* The sweep is quadratic at worst, so a chart's size is bounded. */
enum { MOST_TRIANGLES = 2048, TRIED_EDGES = 48 };

#define NONE UINT32_MAX

typedef struct face {
    kerf_chart_member member;
    uint32_t neighbours[3]; /* across the edge that leaves each corner, or NONE */
    uint32_t chart;
    double normal[3], area;
} face;

/* A triangle in its chart's plane. */
typedef struct flat_triangle {
    double at[3][2], low[2], high[2];
    uint32_t order; /* in which it joined */
} flat_triangle;

typedef struct chart_maker {
    const kerf_allocator *allocator;
    KERF_ARRAY(face) faces;
    KERF_ARRAY(uint32_t) grown;
    KERF_ARRAY(flat_triangle) flat;
    kerf_keyed_array by_area;
    kerf_charts *charts;
    double largest_area; /* of a chart */
} chart_maker;

/* ---- Neighbours ---- */

/* Each entity's positions count from its own origin, so only its own triangles can be neighbours.
 */
static bool link_faces(chart_maker *m, uint32_t first)
{
    kerf_numbering edges = {m->allocator, .key_words = 6};
    KERF_ARRAY(uint32_t) owners = {0}; /* 3 * face + corner, by the edge's number */
    bool ok = true;
    for (uint32_t i = 3 * first; ok && i < 3 * m->faces.count; i++) {
        face *own = &m->faces.items[i / 3];
        float ends[3][3]; /* the edge, and then its reverse */
        for (uint32_t j = 0; j < 3; j++) {
            memcpy(ends[j], own->member.corners[(i + j % 2) % 3], sizeof ends[j]);
        }
        const uint32_t reverse = kerf_numbering_find(&edges, ends[1]);
        const uint32_t twin = reverse < owners.count ? owners.items[reverse] : NONE;
        if (twin != NONE && m->faces.items[twin / 3].neighbours[twin % 3] == NONE) {
            m->faces.items[twin / 3].neighbours[twin % 3] = i / 3;
            own->neighbours[i % 3] = twin / 3;
            continue;
        }
        bool is_new;
        ok = kerf_numbering_add(&edges, ends[0], &is_new) != KERF_NO_NUMBER &&
             (!is_new || KERF_PUSH(m->allocator, &owners, i));
    }
    kerf_numbering_release(&edges);
    KERF_RELEASE(m->allocator, &owners);
    return ok;
}

static bool add_face(chart_maker *m, const kerf_asset *asset, uint32_t place)
{
    kerf_vertex corners[3];
    face added = {{.place = place}, {NONE, NONE, NONE}, .chart = NONE};
    kerf_soup_corners(&asset->soup, asset->order.items[place].triangle, asset->is_y_up, corners);
    for (int i = 0; i < 3; i++) {
        memcpy(added.member.corners[i], corners[i].position, sizeof corners[i].position);
    }
    triangle_normal(added.normal, corners[0].position, corners[1].position, corners[2].position);
    const double length = length3(added.normal);
    for (int k = 0; k < 3; k++) {
        added.normal[k] = length > 0 ? added.normal[k] / length : k == 0;
    }
    added.area = length / 2;
    const kerf_keyed key = {~kerf_float_bits((float)added.area), .index = m->faces.count};
    return KERF_PUSH(m->allocator, &m->by_area, key) && KERF_PUSH(m->allocator, &m->faces, added);
}

static bool list_faces(chart_maker *m, const kerf_asset *asset)
{
    bool ok = true;
    for (uint32_t i = 0, first = 0; ok && i < asset->nodes.count; i++) {
        const kerf_range primitives = asset->nodes.items[i].primitives;
        for (uint32_t j = primitives.first; j < primitives.first + primitives.count; j++) {
            const kerf_range triangles = asset->primitives.items[j].triangles;
            for (uint32_t k = 0; ok && k < triangles.count; k++) {
                ok = add_face(m, asset, triangles.first + k);
            }
        }
        if (i + 1 == asset->nodes.count || asset->nodes.items[i + 1].entity) {
            ok = ok && link_faces(m, first);
            first = m->faces.count;
        }
    }
    return ok && kerf_sort(m->allocator, &m->by_area);
}

/* ---- One chart ---- */

static void grow(chart_maker *m, uint32_t seed)
{
    face *faces = m->faces.items;
    m->grown.count = 0;
    m->grown.items[m->grown.count++] = seed;
    faces[seed].chart = m->charts->list.count;
    double area = faces[seed].area;
    for (uint32_t i = 0; i < 3 * m->grown.count && m->grown.count < MOST_TRIANGLES; i++) {
        const uint32_t next = faces[m->grown.items[i / 3]].neighbours[i % 3];
        if (next != NONE && faces[next].chart == NONE &&
            area + faces[next].area <= m->largest_area &&
            dot3(faces[next].normal, faces[seed].normal) > LEAST_COSINE) {
            area += faces[next].area;
            faces[next].chart = faces[seed].chart;
            m->grown.items[m->grown.count++] = next;
        }
    }
}

/* Lays the first axis as near to an edge as the plane allows, and fits the rectangle. False if the
 * edge has no length there. */
static bool orient(const chart_maker *m, uint32_t edge, kerf_chart *chart)
{
    const double *normal = m->faces.items[m->grown.items[0]].normal;
    const kerf_chart_member *own = &m->faces.items[m->grown.items[edge / 3]].member;
    double along[3];
    for (int k = 0; k < 3; k++) {
        along[k] = (double)own->corners[(edge + 1) % 3][k] - own->corners[edge % 3][k];
    }
    cross3(chart->axes[1], normal, along);
    const double length = length3(chart->axes[1]);
    for (int k = 0; k < 3; k++) {
        chart->axes[1][k] /= length > 0 ? length : 1;
    }
    cross3(chart->axes[0], chart->axes[1], normal);
    for (int j = 0; j < 2; j++) {
        double low = INFINITY, high = -INFINITY;
        chart->axes[j][3] = 0;
        for (uint32_t i = 0; i < 3 * m->grown.count; i++) {
            const float *at = m->faces.items[m->grown.items[i / 3]].member.corners[i % 3];
            const double value = kerf_chart_coordinate(chart->axes[j], at);
            low = KERF_MIN(low, value);
            high = KERF_MAX(high, value);
        }
        chart->axes[j][3] = -low;
        chart->size[j] = high - low;
    }
    return length > 0;
}

static void orient_best(const chart_maker *m, kerf_chart *best)
{
    bool has_any = orient(m, 0, best);
    const uint32_t edges = 3 * m->grown.count, stride = edges / TRIED_EDGES / 3 * 3 + 1;
    for (uint32_t edge = 1; edge < edges; edge += edge < 3 ? 1 : stride) {
        kerf_chart tried = *best;
        if (orient(m, edge, &tried) &&
            (!has_any || tried.size[0] * tried.size[1] < 0.999 * best->size[0] * best->size[1])) {
            *best = tried;
            has_any = true;
        }
    }
    if (best->size[0] < best->size[1]) { /* a quarter turn */
        const kerf_chart upright = *best;
        for (int k = 0; k < 4; k++) {
            best->axes[0][k] = upright.axes[1][k];
            best->axes[1][k] = (k == 3 ? upright.size[0] : 0) - upright.axes[0][k];
        }
        best->size[0] = upright.size[1];
        best->size[1] = upright.size[0];
    }
}

/* By the separating axis theorem. Triangles that share an edge or a corner have the very same
 * numbers there, so those that only touch are apart. */
static bool has_separating_edge(const flat_triangle *a, const flat_triangle *b)
{
    for (int i = 0, j = 2; i < 3; j = i++) {
        const double x = a->at[i][0] - a->at[j][0], y = a->at[i][1] - a->at[j][1];
        bool separates = true;
        for (int k = 0; k < 3; k++) {
            separates &= x * (b->at[k][1] - a->at[j][1]) <= y * (b->at[k][0] - a->at[j][0]);
        }
        if (separates) {
            return true;
        }
    }
    return false;
}

static int compare_lows(const void *left, const void *right)
{
    const flat_triangle *a = left, *b = right;
    return a->low[0] != b->low[0] ? (a->low[0] > b->low[0]) - (a->low[0] < b->low[0])
                                  : (a->order > b->order) - (a->order < b->order);
}

static void flatten(chart_maker *m, const kerf_chart *chart)
{
    m->flat.count = m->grown.count;
    for (uint32_t i = 0; i < m->grown.count; i++) {
        flat_triangle *flat = &m->flat.items[i];
        flat->order = i;
        for (int j = 0; j < 2; j++) {
            for (int k = 0; k < 3; k++) {
                flat->at[k][j] = kerf_chart_coordinate(
                    chart->axes[j], m->faces.items[m->grown.items[i]].member.corners[k]);
            }
            flat->low[j] = fmin(fmin(flat->at[0][j], flat->at[1][j]), flat->at[2][j]);
            flat->high[j] = fmax(fmax(flat->at[0][j], flat->at[1][j]), flat->at[2][j]);
        }
    }
    KERF_QSORT(&m->flat, compare_lows);
}

static void evict_overlaps(chart_maker *m)
{
    const flat_triangle *end = m->flat.items + m->flat.count;
    for (const flat_triangle *a = m->flat.items; a < end; a++) {
        for (const flat_triangle *b = a + 1; b < end && b->low[0] < a->high[0]; b++) {
            if (b->low[1] < a->high[1] && a->low[1] < b->high[1] && !has_separating_edge(a, b) &&
                !has_separating_edge(b, a)) {
                m->faces.items[m->grown.items[KERF_MAX(a->order, b->order)]].chart = NONE;
            }
        }
    }
}

static double edge_length(const kerf_chart_member *member, int edge)
{
    double along[3];
    for (int k = 0; k < 3; k++) {
        along[k] = (double)member->corners[(edge + 1) % 3][k] - member->corners[edge][k];
    }
    return length3(along);
}

static bool add_chart(chart_maker *m, uint32_t seed)
{
    kerf_charts *charts = m->charts;
    kerf_chart chart = {.triangles.first = charts->members.count};
    grow(m, seed);
    orient_best(m, &chart);
    flatten(m, &chart);
    evict_overlaps(m);
    for (uint32_t i = 0; i < m->grown.count; i++) {
        const face *own = &m->faces.items[m->grown.items[i]];
        if (own->chart == NONE) {
            continue;
        }
        charts->members.items[charts->members.count++] = own->member;
        chart.triangles.count++;
        chart.area += own->area * dot3(own->normal, m->faces.items[seed].normal);
        for (int k = 0; k < 3; k++) {
            const bool is_border = own->neighbours[k] == NONE ||
                                   m->faces.items[own->neighbours[k]].chart != own->chart;
            chart.perimeter += is_border ? edge_length(&own->member, k) : 0;
        }
    }
    return KERF_PUSH(m->allocator, &charts->list, chart);
}

bool kerf_find_charts(const kerf_asset *asset, double largest_share, kerf_charts *charts)
{
    const kerf_allocator *allocator = asset->soup.allocator;
    chart_maker m = {allocator, .charts = charts};
    *charts = (kerf_charts){.list.count = 0};
    bool ok = list_faces(&m, asset) && KERF_RESERVE(allocator, &m.grown, MOST_TRIANGLES) &&
              KERF_RESERVE(allocator, &m.flat, MOST_TRIANGLES) &&
              KERF_RESERVE(allocator, &charts->members, m.faces.count);
    for (uint32_t i = 0; i < m.faces.count; i++) {
        m.largest_area += largest_share * m.faces.items[i].area;
    }
    /* A seed is the first to join, and so is never evicted. Any other comes after it in this order.
     */
    for (uint32_t i = 0; ok && i < m.by_area.count; i++) {
        const uint32_t seed = m.by_area.items[i].index;
        ok = m.faces.items[seed].chart != NONE || add_chart(&m, seed);
    }
    KERF_RELEASE(allocator, &m.faces);
    KERF_RELEASE(allocator, &m.grown);
    KERF_RELEASE(allocator, &m.flat);
    KERF_RELEASE(allocator, &m.by_area);
    return ok;
}

void kerf_charts_release(const kerf_allocator *allocator, kerf_charts *charts)
{
    KERF_RELEASE(allocator, &charts->list);
    KERF_RELEASE(allocator, &charts->members);
}
