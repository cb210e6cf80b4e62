/* Divides a convex piece by a convex brush. It first clips a copy by all the brush's planes, which
 * gives the part that they share. Only the planes that bound that part need to split the piece.
 * Each of them slices one convex piece off the outside, and what is left at the end is the
 * inside. */
#include "csg/volume/divide.h"

#include "csg/volume/partition.h"

uint32_t kerf_splitter_start_within(kerf_splitter *s, const kerf_box *box,
                                    const kerf_plane *const *planes, uint32_t count)
{
    bool is_left = kerf_splitter_clear(s, box);
    for (uint32_t i = 0; i < count && is_left; i++) {
        is_left = kerf_splitter_cut(s, planes[i]);
    }
    return is_left ? kerf_splitter_save(s) : KERF_NONE;
}

uint32_t kerf_splitter_start_convex(kerf_splitter *s, const kerf_box *box, const kerf_solid *solid)
{
    return kerf_splitter_clear(s, box) && kerf_splitter_cut_to(s, solid) ? kerf_splitter_save(s)
                                                                         : KERF_NONE;
}

uint32_t kerf_splitter_start(kerf_splitter *s, const kerf_box *box, const kerf_solid *solid)
{
    uint32_t whole = kerf_splitter_start_convex(s, box, solid), inside = KERF_NONE;
    if (whole == KERF_NONE || !solid->placement) {
        return whole;
    }
    kerf_partition(s, solid->placement, whole, &inside, NULL);
    return s->failed ? KERF_NONE : inside;
}

bool kerf_is_plainly_apart(const kerf_volume_piece *piece, const kerf_solid *solid)
{
    for (uint32_t i = 0; i < solid->face_count; i++) {
        uint32_t outside = 0;
        while (outside < piece->vertex_count &&
               kerf_point_side(&piece->vertices[outside].point, kerf_solid_plane(solid, i)) >= 0) {
            outside++;
        }
        if (outside == piece->vertex_count) {
            return true;
        }
    }
    return false;
}

/* Lists, by their numbers and with repeats, the solid's sides that the polytope was cut by. */
static bool list_cuts(kerf_splitter *s, const kerf_solid *solid)
{
    s->cuts.count = 0;
    for (uint32_t i = 0; i < 3 * s->polytope.vertices.count && !s->failed; i++) {
        uintptr_t plane = (uintptr_t)s->polytope.vertices.items[i / 3].point.planes[i % 3];
        uint64_t side = (plane - (uintptr_t)solid->planes) / solid->plane_bytes;
        s->failed = side < solid->face_count &&
                    !KERF_PUSH(s->pool.allocator, &s->cuts, (kerf_keyed){.key = side});
    }
    s->failed |= !kerf_sort(s->pool.allocator, &s->cuts);
    return s->cuts.count > 0;
}

/* Puts a piece, or its parts, into the two lists. */
static void divide_piece(kerf_splitter *s, uint32_t piece, const kerf_solid *solid,
                         uint32_t *inside, uint32_t *outside)
{
    const kerf_volume_piece *whole = &s->pieces.items[piece];
    if (!solid || !kerf_boxes_share_volume(&whole->box, &solid->box) ||
        kerf_is_plainly_apart(whole, solid) || !kerf_splitter_load(s, piece) ||
        !kerf_splitter_cut_to(s, solid)) {
        kerf_splitter_put(s, piece, outside);
    } else if (solid->placement) {
        kerf_partition(s, solid->placement, piece, inside, outside);
    } else if (!list_cuts(s, solid)) {
        kerf_splitter_put(s, piece, inside);
    } else if (!outside) {
        kerf_splitter_put(s, piece, NULL);
        kerf_splitter_put(s, kerf_splitter_save(s), inside);
    } else {
        const kerf_keyed *cuts = s->cuts.items;
        for (uint32_t i = 0; i < s->cuts.count && piece != KERF_NONE; i++) {
            if (i == 0 || cuts[i].key != cuts[i - 1].key) {
                uint32_t parts[2];
                kerf_splitter_split(s, piece, kerf_solid_plane(solid, (uint32_t)cuts[i].key),
                                    parts);
                kerf_splitter_put(s, parts[1], outside);
                piece = parts[0];
            }
        }
        kerf_splitter_put(s, piece, inside);
    }
}

uint32_t kerf_splitter_divide(void *user, const kerf_solid *solid, uint32_t flush_face,
                              uint32_t pieces, uint32_t *inside, uint32_t *outside)
{
    (void)flush_face;
    kerf_splitter *s = user;
    for (uint32_t piece = pieces, next; piece != KERF_NONE && !s->failed; piece = next) {
        next = s->pieces.items[piece].next;
        divide_piece(s, piece, solid, inside, outside);
    }
    return KERF_SOME_SPLIT; /* nobody asks what shaped a volume */
}
