/* Two fragments are disjoint, so they can share area only in a plane that both have, facing
 * opposite ways. The first one's face there is clipped by the other's planes, exactly. */
#include "csg/volume/contact.h"

void kerf_contact_test_start(kerf_contact_test *t, const kerf_brushes *brushes)
{
    *t = (kerf_contact_test){.polytope.allocator = brushes->allocator,
                             .pieces = {brushes->allocator, .simd = brushes->index.simd}};
    kerf_pieces_prepare(&t->pieces);
}

void kerf_contact_test_release(kerf_contact_test *t)
{
    KERF_RELEASE(t->polytope.allocator, &t->ring);
    kerf_polytope_faces_release(&t->faces, t->polytope.allocator);
    kerf_polytope_release(&t->polytope);
    kerf_pieces_release(&t->pieces);
}

static void find_faces(kerf_contact_test *t, const kerf_fragment_record *record)
{
    kerf_polytope *polytope = &t->polytope;
    const kerf_box around = kerf_box_grown(record->box, 1);
    kerf_box_walls(&around, t->walls);
    bool ok = kerf_polytope_start_box(polytope, t->walls);
    for (uint32_t i = 0; ok && i < record->plane_count; i++) {
        ok = kerf_polytope_cut(polytope, record->planes[i]) == KERF_OK;
    }
    t->failed |= !ok || !kerf_polytope_find_faces(polytope, &t->faces) ||
                 !KERF_RESERVE(polytope->allocator, &t->ring, polytope->vertices.count);
    t->tested = record;
}

static uint32_t start_face(kerf_contact_test *t, const kerf_plane *plane)
{
    const kerf_polytope_face *face = t->faces.list.items;
    while (face->plane != plane) {
        face++;
    }
    const kerf_polytope_edge *edges = t->faces.edges.items + face->edges.first;
    for (uint32_t i = 0, last = face->edges.count - 1; i < face->edges.count; last = i++) {
        kerf_point *corner = &t->ring.items[i];
        *corner = t->polytope.vertices.items[edges[i].vertex].point;
        corner->planes[0] = plane;
        corner->planes[1] = edges[last].plane;
        corner->planes[2] = edges[i].plane;
    }
    return kerf_pieces_start_ring(&t->pieces, t->ring.items, face->edges.count);
}

static bool sides_overlap(kerf_contact_test *t, const kerf_fragment_record *a, uint32_t side,
                          const kerf_fragment_record *b, uint32_t flush_side)
{
    if (t->tested != a) {
        find_faces(t, a);
    }
    uint32_t shared = t->failed ? KERF_NONE : start_face(t, a->planes[side]);
    for (uint32_t i = 0; i < b->plane_count; i++) {
        shared = i == flush_side ? shared : kerf_pieces_trim(&t->pieces, shared, b->planes[i]);
    }
    t->failed |= t->pieces.failed;
    t->shared = shared;
    return shared != KERF_NONE;
}

bool kerf_share_area(kerf_contact_test *t, const kerf_fragment_record *a,
                     const kerf_fragment_record *b)
{
    for (uint32_t i = 0; i < a->plane_count && kerf_box_overlaps(&a->box, &b->box); i++) {
        for (uint32_t j = 0; j < b->plane_count; j++) {
            if (kerf_plane_match(a->planes[i], b->planes[j]) < 0) {
                return sides_overlap(t, a, i, b, j);
            }
        }
    }
    return false;
}
