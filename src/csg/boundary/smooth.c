/* Smooths in two passes over the brushes, as they were before anything cut them.
 *
 * The first finds the fan that each vertex is in. A vertex at a corner of any face of its fan takes
 * the fan's normal. Any other was made by a cut, by a tile, or where two faces cross. It takes from
 * each face of its fan the normal that barycentric interpolation between that face's corners gives,
 * and the second pass finds the normals at those corners. Patches that meet at a vertex add up the
 * same terms in the same order, so there is no seam. */
#include "csg/boundary/smooth.h"

#include "base/vector.h"

/* One term of a vertex's normal: the normal of a face at one of its corners. */
struct kerf_normal_sample {
    kerf_incident_side face;
    uint32_t vertex;
    double weight, normal[3];
};

void kerf_smoother_release(kerf_smoother *s)
{
    const kerf_allocator *allocator = s->finder.brushes->allocator;
    kerf_incidence_finder_release(&s->finder);
    KERF_RELEASE(allocator, &s->vertices);
    KERF_RELEASE(allocator, &s->sectors);
    KERF_RELEASE(allocator, &s->samples);
}

/* ---- Interpolation within a face ---- */

typedef struct polygon {
    kerf_skeleton skeleton;
    kerf_range ring;
    kerf_axes axes;
} polygon;

static const double *corner_of(const polygon *p, uint32_t i)
{
    return p->skeleton.corners[p->skeleton.edges[p->ring.first + i % p->ring.count].corner].at;
}

/* Twice the area between a chord and a point, which is negative if the point is to its right. */
static double area_beside(const polygon *p, uint32_t from, uint32_t to, const double at[3])
{
    const double *a = corner_of(p, from), *b = corner_of(p, to);
    const int u = p->axes.u, v = p->axes.v;
    return (b[u] - a[u]) * (at[v] - a[v]) - (b[v] - a[v]) * (at[u] - a[u]);
}

/* Binary search in the triangulation that halves the ring of corners again and again. */
static void find_triangle(const polygon *p, const double at[3], uint32_t corners[3])
{
    KERF_ASSERT(p->ring.count >= 3);
    uint32_t low = 0, high = p->ring.count;
    for (;;) {
        const uint32_t middle = (low + high) / 2;
        if (middle - low > 1 && area_beside(p, low, middle, at) < 0) {
            high = middle;
        } else if (high - middle > 1 &&
                   (high - low == p->ring.count || area_beside(p, middle, high, at) < 0)) {
            low = middle;
        } else {
            memcpy(corners, (const uint32_t[3]){low, middle, high}, sizeof(uint32_t[3]));
            return;
        }
    }
}

/* A point that is not strictly inside the triangle is moved to the edge that it is beyond. */
static void find_weights(const polygon *p, const double at[3], const uint32_t corners[3],
                         double weights[3])
{
    int least = 0;
    for (int i = 0; i < 3; i++) {
        weights[i] = area_beside(p, corners[(i + 1) % 3], corners[(i + 2) % 3], at);
        least = weights[i] < weights[least] ? i : least;
    }
    if (weights[least] <= 0) {
        const int from = (least + 1) % 3, to = (least + 2) % 3;
        double edge[3], offset[3];
        subtract3(edge, corner_of(p, corners[to]), corner_of(p, corners[from]));
        subtract3(offset, at, corner_of(p, corners[from]));
        const double along = dot3(edge, offset), whole = dot3(edge, edge);
        weights[least] = 0;
        weights[to] = along <= 0 ? 0 : along >= whole ? 1 : along / whole;
        weights[from] = 1 - weights[to];
    }
    const double sum = weights[0] + weights[1] + weights[2];
    for (int i = 0; i < 3; i++) {
        weights[i] /= sum;
    }
}

/* Until the second pass, a sample's `normal` holds the position of its corner. */
static bool add_samples(kerf_smoother *s, const kerf_sector *sector,
                        const kerf_sought_point *vertex)
{
    const kerf_solid *solid = sector->brush->solid;
    kerf_solid_corner room[8];
    const kerf_skeleton skeleton = kerf_solid_skeleton(solid, room);
    const polygon p = {skeleton, skeleton.faces[sector->side],
                       kerf_plane_axes(kerf_solid_plane(solid, sector->side))};
    uint32_t corners[3];
    double weights[3];
    find_triangle(&p, vertex->at, corners);
    find_weights(&p, vertex->at, corners, weights);
    bool ok = true;
    for (int i = 0; i < 3 && ok; i++) {
        const double *at = corner_of(&p, corners[i]);
        const kerf_normal_sample sample = {{sector->brush, sector->side},
                                           vertex->index,
                                           weights[i] * sector->weight,
                                           {at[0], at[1], at[2]}};
        ok = sample.weight == 0 || KERF_PUSH(s->finder.brushes->allocator, &s->samples, sample);
    }
    return ok;
}

/* ---- The two passes ---- */

static int compare_with_sector(const void *key, const void *item)
{
    const kerf_incident_side *face = key;
    const kerf_sector *sector = item;
    return face->brush != sector->brush ? (face->brush->order > sector->brush->order ? 1 : -1)
                                        : (face->side > sector->side) - (face->side < sector->side);
}

/* NULL if the face was not found at the point, and then it adds nothing to a normal. */
static const kerf_sector *sector_of(const kerf_smoother *s, kerf_incident_side face)
{
    return bsearch(&face, s->sectors.items, s->sectors.count, sizeof(kerf_sector),
                   compare_with_sector);
}

static bool find_fans(kerf_smoother *s, const kerf_incidence *at)
{
    s->sectors.count = 0;
    return kerf_find_fans(s->finder.brushes->allocator, &s->set, at, &s->sectors);
}

static bool visit_vertices(void *user, const kerf_incidence *at)
{
    kerf_smoother *s = user;
    bool ok = find_fans(s, at);
    for (const kerf_sought_point *point = at->points; ok && point < at->points + at->point_count;
         point++) {
        kerf_smooth_vertex *vertex = &s->vertices.items[point->index];
        const kerf_sector *own = sector_of(s, (kerf_incident_side){s->set.member, vertex->side});
        if (own && own->is_corner) {
            memcpy(vertex->normal, own->shared, sizeof vertex->normal);
        }
        for (uint32_t i = 0; own && !own->is_corner && ok && i < s->sectors.count; i++) {
            ok = s->sectors.items[i].fan != own->fan || add_samples(s, &s->sectors.items[i], point);
        }
    }
    return ok;
}

static bool visit_corners(void *user, const kerf_incidence *at)
{
    kerf_smoother *s = user;
    const bool ok = find_fans(s, at);
    for (uint32_t i = 0; ok && i < at->point_count; i++) {
        kerf_normal_sample *sample = &s->samples.items[at->points[i].index];
        const kerf_sector *sector = sector_of(s, sample->face);
        for (int k = 0; k < 3; k++) {
            sample->normal[k] = sector ? sector->shared[k] : 0;
        }
    }
    return ok;
}

static bool sample_corners(kerf_smoother *s, bool is_negative)
{
    kerf_incidence_finder *f = &s->finder;
    if (!KERF_RESERVE(f->brushes->allocator, &f->points, s->samples.count)) {
        return false;
    }
    f->points.count = s->samples.count;
    for (uint32_t i = 0; i < s->samples.count; i++) {
        const double *at = s->samples.items[i].normal;
        f->points.items[i] = (kerf_sought_point){{at[0], at[1], at[2]}, i};
    }
    if (!kerf_find_incidence(f, is_negative, visit_corners, s)) {
        return false;
    }
    for (uint32_t i = 0; i < s->samples.count; i++) {
        const kerf_normal_sample *sample = &s->samples.items[i];
        for (int k = 0; k < 3; k++) {
            s->vertices.items[sample->vertex].normal[k] += sample->normal[k] * sample->weight;
        }
    }
    return true;
}

/* A normal that does not point out of its own face is replaced by the face's. */
static void finish_normal(const kerf_plane *plane, bool is_negative, double normal[3])
{
    const double face[3] = {plane->normal[0], plane->normal[1], plane->normal[2]};
    if (dot3(normal, face) <= 0) {
        memcpy(normal, face, sizeof face);
    }
    const double length = is_negative ? -length3(normal) : length3(normal);
    for (int k = 0; k < 3; k++) {
        normal[k] = normal[k] / length + 0.0;
    }
}

bool kerf_smooth(kerf_smoother *s, const kerf_tree_node *brush)
{
    kerf_incidence_finder *f = &s->finder;
    const bool is_negative = kerf_tree_is_negative(brush, NULL);
    if (!KERF_RESERVE(f->brushes->allocator, &f->points, s->vertices.count)) {
        return false;
    }
    s->set = kerf_smoothing_set_of(brush);
    s->samples.count = 0;
    f->points.count = s->vertices.count;
    for (uint32_t i = 0; i < s->vertices.count; i++) {
        f->points.items[i].index = i;
        for (int k = 0; k < 3; k++) {
            f->points.items[i].at[k] =
                (double)s->vertices.items[i].position[k] * f->brushes->grid.steps;
            s->vertices.items[i].normal[k] = 0;
        }
    }
    if (!kerf_find_incidence(f, is_negative, visit_vertices, s) ||
        !sample_corners(s, is_negative)) {
        return false;
    }
    for (uint32_t i = 0; i < s->vertices.count; i++) {
        kerf_smooth_vertex *vertex = &s->vertices.items[i];
        finish_normal(kerf_solid_plane(brush->solid, vertex->side), is_negative, vertex->normal);
    }
    return true;
}
