/* Makes a fragment of a polytope. It rounds the vertices to floats, welds those that round
 * together, and triangulates each face as a fan. The volume and the centre of mass are sums over
 * the tetrahedra between each triangle and the first point. The points are numbered by their
 * hashes, and the faces by their points. */
#include "csg/volume/fragment.h"

#include "base/bits.h"
#include "base/vector.h"

#include <string.h>

kerf_volume_scratch kerf_volume_scratch_for(const kerf_brushes *brushes)
{
    const kerf_allocator *allocator = brushes->allocator;
    return (kerf_volume_scratch){
        .classifier.allocator = allocator,
        .splitter = {.pool.allocator = allocator, .polytope.allocator = allocator},
        .grid = brushes->grid};
}

void kerf_volume_scratch_release(kerf_volume_scratch *scratch)
{
    const kerf_allocator *allocator = scratch->classifier.allocator;
    kerf_classifier_release(&scratch->classifier);
    kerf_splitter_release(&scratch->splitter);
    KERF_RELEASE(allocator, &scratch->found);
    kerf_polytope_faces_release(&scratch->faces, allocator);
    KERF_RELEASE(allocator, &scratch->hashes);
    KERF_RELEASE(allocator, &scratch->positions);
    KERF_RELEASE(allocator, &scratch->numbers);
}

/* Vertices that round to one position share a number. Returns how many numbers there are, or 0. */
static uint32_t number_points(kerf_volume_scratch *scratch, const kerf_polytope *polytope)
{
    uint32_t count = polytope->vertices.count, points = 0;
    if (!KERF_RESERVE(polytope->allocator, &scratch->positions, 3 * (size_t)count) ||
        !KERF_RESERVE(polytope->allocator, &scratch->numbers, count) ||
        !KERF_RESERVE(polytope->allocator, &scratch->hashes, count)) {
        return 0;
    }
    for (uint32_t i = 0; i < count; i++) {
        float *at = &scratch->positions.items[3 * i];
        kerf_point_round(&polytope->vertices.items[i].point, scratch->grid, at, 1);
        scratch->hashes.items[i] = (kerf_keyed){kerf_hash_position(at), .index = i};
    }
    scratch->hashes.count = count;
    if (!kerf_sort(polytope->allocator, &scratch->hashes)) {
        return 0;
    }
    for (uint32_t i = 0, previous = 0; i < count; i++) {
        uint32_t vertex = scratch->hashes.items[i].index;
        points += i == 0 || !same_point(&scratch->positions.items[3 * vertex],
                                        &scratch->positions.items[3 * previous]);
        scratch->numbers.items[vertex] = points - 1;
        previous = vertex;
    }
    return points;
}

/* Which corner of a face has the least number. */
static uint32_t first_corner(const kerf_volume_scratch *scratch, kerf_range edges)
{
    const kerf_polytope_edge *ring = scratch->faces.edges.items + edges.first;
    const uint32_t *numbers = scratch->numbers.items;
    uint32_t first = 0;
    for (uint32_t i = 1; i < edges.count; i++) {
        first = numbers[ring[i].vertex] < numbers[ring[first].vertex] ? i : first;
    }
    return first;
}

/* Lists the faces in `hashes`, by their first two points. */
static bool order_faces(kerf_volume_scratch *scratch)
{
    const uint32_t *numbers = scratch->numbers.items;
    scratch->hashes.count = scratch->faces.list.count;
    for (uint32_t i = 0; i < scratch->faces.list.count; i++) {
        const kerf_range edges = scratch->faces.list.items[i].edges;
        const kerf_polytope_edge *ring = scratch->faces.edges.items + edges.first;
        const uint32_t first = first_corner(scratch, edges);
        const uint32_t second = first + 1 < edges.count ? first + 1 : 0;
        scratch->hashes.items[i] = (kerf_keyed){
            (uint64_t)numbers[ring[first].vertex] << 32 | numbers[ring[second].vertex], .index = i};
    }
    return kerf_sort(scratch->classifier.allocator, &scratch->hashes);
}

/* Adds the tetrahedron between a triangle and the apex, in steps from that. */
static void weigh(kerf_fragment *fragment, const kerf_polytope *polytope, const double apex[3],
                  const uint32_t corners[3])
{
    const kerf_polytope_vertex *vertices = polytope->vertices.items;
    double p[3][3], volume = 0;
    for (int i = 0; i < 3; i++) {
        for (int k = 0; k < 3; k++) {
            p[i][k] = vertices[corners[i]].point.at[k] - apex[k];
        }
    }
    for (int k = 0; k < 3; k++) {
        int i = (k + 1) % 3, j = (k + 2) % 3;
        volume += p[0][k] * (p[1][i] * p[2][j] - p[1][j] * p[2][i]) / 6;
    }
    volume = KERF_MAX(volume, 0);
    fragment->volume += volume;
    for (int k = 0; k < 3; k++) {
        fragment->center[k] += volume * (p[0][k] + p[1][k] + p[2][k]) / 4;
    }
}

static void add_face(kerf_fragment_record *record, const kerf_volume_scratch *scratch,
                     const double apex[3], kerf_range edges, uint32_t *indices)
{
    const kerf_polytope *polytope = &scratch->splitter.polytope;
    const kerf_polytope_edge *ring = scratch->faces.edges.items + edges.first;
    const uint32_t *numbers = scratch->numbers.items;
    const uint32_t first = first_corner(scratch, edges);
    for (uint32_t i = first + 2; i < first + edges.count; i++) {
        const uint32_t corners[3] = {ring[first].vertex,
                                     ring[i - 1 < edges.count ? i - 1 : i - 1 - edges.count].vertex,
                                     ring[i < edges.count ? i : i - edges.count].vertex};
        const uint32_t triangle[3] = {numbers[corners[0]], numbers[corners[1]],
                                      numbers[corners[2]]};
        weigh(&record->fragment, polytope, apex, corners);
        if (triangle[0] != triangle[1] && triangle[1] != triangle[2] &&
            triangle[2] != triangle[0]) {
            memcpy(&indices[3 * record->fragment.triangle_count++], triangle, sizeof triangle);
        }
    }
}

/* The record and its pointers, rounded up so that the planes are aligned. */
static size_t head_bytes(uint32_t plane_count)
{
    return (sizeof(kerf_fragment_record) + plane_count * sizeof(kerf_plane *) + 7) / 8 * 8;
}

static void fill(kerf_fragment_record *record, const kerf_volume_scratch *scratch,
                 const double apex[3])
{
    const kerf_polytope *polytope = &scratch->splitter.polytope;
    const kerf_polytope_face *faces = scratch->faces.list.items;
    const kerf_keyed *order = scratch->hashes.items;
    kerf_fragment *fragment = &record->fragment;
    char *end = (char *)record + head_bytes(record->plane_count);
    for (uint32_t i = 0; i < record->plane_count; i++) {
        record->planes[i] = kerf_copy_plane(end, faces[order[i].index].plane, false);
        kerf_lattice_share(kerf_lattice_of(record->planes[i]));
        end += kerf_plane_bytes(record->planes[i]);
    }
    float *points = (float *)end;
    uint32_t *indices = (uint32_t *)(points + 3 * fragment->point_count);
    for (uint32_t i = 0; i < polytope->vertices.count; i++) {
        memcpy(&points[3 * scratch->numbers.items[i]], &scratch->positions.items[3 * i],
               sizeof(float[3]));
    }
    for (uint32_t i = 0; i < record->plane_count; i++) {
        add_face(record, scratch, apex, faces[order[i].index].edges, indices);
    }
    for (int k = 0; k < 3; k++) {
        double offset = fragment->volume > 0 ? fragment->center[k] / fragment->volume : 0;
        fragment->center[k] = (apex[k] + offset) * scratch->grid.step;
    }
    fragment->volume *= scratch->grid.step * scratch->grid.step * scratch->grid.step;
    fragment->points = points;
    fragment->indices = indices;
}

static kerf_fragment_record *make_record(kerf_volume_scratch *scratch, kerf_polytope *polytope,
                                         kerf_brush source)
{
    uint32_t points = number_points(scratch, polytope);
    if (points == 0 || !kerf_polytope_find_faces(polytope, &scratch->faces)) {
        return NULL;
    }
    KERF_ASSERT(scratch->faces.list.count >= 4);
    const double *apex = polytope->vertices.items[scratch->hashes.items[0].index].point.at;
    const uint64_t hash = scratch->hashes.items[0].key +
                          scratch->hashes.items[scratch->hashes.count - 1].key + points;
    if (!order_faces(scratch)) {
        return NULL;
    }
    uint32_t faces = scratch->faces.list.count, triangles = scratch->faces.edges.count - 2 * faces;
    size_t bytes = head_bytes(faces) + points * sizeof(float[3]) + triangles * sizeof(uint32_t[3]);
    for (uint32_t i = 0; i < faces; i++) {
        bytes += kerf_plane_bytes(scratch->faces.list.items[i].plane);
    }
    kerf_fragment_record *record = kerf_alloc(polytope->allocator, bytes);
    if (record) {
        *record = (kerf_fragment_record){{.brush = source, .point_count = points},

                                         .hash = hash,
                                         .bytes = bytes,
                                         .plane_count = faces};
        fill(record, scratch, apex);
    }
    return record;
}

bool kerf_make_fragments(kerf_volume_scratch *scratch, uint32_t pieces, kerf_brush source,
                         kerf_fragment_record **records)
{
    kerf_splitter *splitter = &scratch->splitter;
    for (uint32_t i = pieces; i != KERF_NONE && kerf_splitter_load(splitter, i);
         i = splitter->pieces.items[i].next) {
        kerf_fragment_record *record = make_record(scratch, &splitter->polytope, source);
        if (!record) {
            return false;
        }
        record->box = splitter->pieces.items[i].box;
        record->next = *records;
        *records = record;
    }
    return !splitter->failed;
}

void kerf_free_fragment(const kerf_allocator *allocator, kerf_fragment_record *record)
{
    for (uint32_t i = 0; i < record->plane_count; i++) {
        kerf_lattice_unshare(kerf_lattice_of(record->planes[i]));
    }
    kerf_free(allocator, record, record->bytes);
}

void kerf_free_fragments(const kerf_allocator *allocator, kerf_fragment_record *record)
{
    for (kerf_fragment_record *next; record; record = next) {
        next = record->next;
        kerf_free_fragment(allocator, record);
    }
}

bool kerf_fragment_may_meet(const kerf_fragment_record *record, const kerf_solid *solid,
                            uint32_t grid)
{
    bool may_meet = kerf_boxes_share_volume(&record->box, &solid->box);
    for (uint32_t i = 0; i < solid->face_count && may_meet; i++) {
        may_meet = false;
        for (uint32_t j = 0; j < record->fragment.point_count && !may_meet; j++) {
            may_meet = kerf_rounded_side(&record->fragment.points[3 * j],
                                         kerf_solid_plane(solid, i), grid) <= 0;
        }
    }
    return may_meet;
}

bool kerf_is_same_fragment(const kerf_fragment_record *a, const kerf_fragment_record *b)
{
    const kerf_fragment *p = &a->fragment, *q = &b->fragment;
    bool same = p->volume == q->volume && a->plane_count == b->plane_count &&
                p->center[0] == q->center[0] && p->center[1] == q->center[1] &&
                p->center[2] == q->center[2] && p->triangle_count == q->triangle_count &&
                memcmp(p->indices, q->indices, p->triangle_count * sizeof(uint32_t[3])) == 0;
    for (uint32_t i = 0; same && i < a->plane_count; i++) {
        same = kerf_plane_match(a->planes[i], b->planes[i]) > 0;
    }
    return same;
}
