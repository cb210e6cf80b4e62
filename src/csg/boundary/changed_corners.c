/* Two outlines are compared through a hash table of the old one's corners. A corner counts as the
 * same only if it has the same floats and the very same planes. So it may be wrongly taken to have
 * changed, which only costs time. */
#include "csg/boundary/changed_corners.h"

#include "base/vector.h"

enum { LONGEST_RUN = 512, STRETCH = 16, MATCHED = INT32_MAX };

/* ---- Comparing ---- */

static bool is_same_corner(const kerf_outline *a, uint32_t i, const kerf_outline *b, uint32_t j)
{
    float first[3], second[3];
    const kerf_plane *p[2], *q[2];
    kerf_outline_position(a, i, first);
    kerf_outline_position(b, j, second);
    kerf_corner_planes(a, i, p);
    kerf_corner_planes(b, j, q);
    return same_point(first, second) &&
           ((p[0] == q[0] && p[1] == q[1]) || (p[0] == q[1] && p[1] == q[0]));
}

static uint32_t hash_of(const kerf_outline *outline, uint32_t corner)
{
    float at[3];
    kerf_outline_position(outline, corner, at);
    return (uint32_t)kerf_hash_position(at);
}

static void note_corner(kerf_shard *shard, const kerf_outline *outline, uint32_t corner)
{
    kerf_outline_position(outline, corner, shard->corners.items[shard->corners.count++].at);
}

/* The table has so many places, a power of two, and the shard's corners have room. */
static void note_differences(kerf_shard *shard, const kerf_outline *old, const kerf_outline *made,
                             uint32_t places)
{
    uint32_t *table = memset(shard->table.items, 0xff, places * sizeof *table);
    for (uint32_t i = 0; i < old->corner_count; i++) {
        uint32_t at = hash_of(old, i);
        while (table[at & (places - 1)] != KERF_NONE) {
            at++;
        }
        table[at & (places - 1)] = i;
    }
    for (uint32_t i = 0; i < made->corner_count; i++) {
        uint32_t *place, at = hash_of(made, i);
        do {
            place = &table[at++ & (places - 1)];
        } while (*place != KERF_NONE &&
                 (*place == MATCHED || !is_same_corner(old, *place, made, i)));
        if (*place == KERF_NONE) {
            note_corner(shard, made, i);
        } else {
            *place = MATCHED;
        }
    }
    for (uint32_t at = 0; at < places; at++) {
        if (table[at] < MATCHED) {
            note_corner(shard, old, table[at]);
        }
    }
}

static kerf_float_box bounds_of(const kerf_float_point *corners, uint32_t count)
{
    kerf_float_box bounds = kerf_float_box_empty();
    for (uint32_t i = 0; i < count; i++) {
        kerf_float_box_widen(&bounds, corners[i].at, corners[i].at);
    }
    return bounds;
}

/* Makes a run of the corners from `first` on, or adds them to the last if that is open. */
static bool end_run(kerf_shard *shard, uint32_t first, const kerf_oriented_box *oriented)
{
    const uint32_t count = shard->corners.count - first;
    const kerf_corner_run run = {bounds_of(shard->corners.items + first, count), oriented, count,
                                 shard->turn};
    kerf_corner_run *last =
        shard->runs.count > 0 ? &shard->runs.items[shard->runs.count - 1] : NULL;
    if (shard->runs.count > 0 && shard->has_open_run && last->count + run.count <= LONGEST_RUN) {
        KERF_ASSERT(last->oriented == oriented);
        kerf_float_box_widen(&last->bounds, run.bounds.low, run.bounds.high);
        last->count += run.count;
        return true;
    }
    shard->has_open_run |= run.count > 0;
    return run.count == 0 || KERF_PUSH(shard->pool.allocator, &shard->runs, run);
}

/* Either outline may be NULL. False: out of memory. */
static bool note_changes(kerf_shard *shard, const kerf_outline *old, const kerf_outline *made,
                         const kerf_oriented_box *oriented)
{
    const uint32_t first = shard->corners.count, olds = old ? old->corner_count : 0;
    const uint32_t count = olds + (made ? made->corner_count : 0),
                   places = old && made ? 4u << kerf_highest_bit(olds) : 0;
    if (!KERF_RESERVE(shard->pool.allocator, &shard->corners, (size_t)first + count) ||
        !KERF_RESERVE(shard->pool.allocator, &shard->table, places)) {
        return false;
    }
    if (places > 0) {
        note_differences(shard, old, made, places);
    }
    for (uint32_t i = 0; places == 0 && i < count; i++) {
        note_corner(shard, old ? old : made, i);
    }
    return end_run(shard, first, oriented);
}

bool kerf_replace_outline(const kerf_patch_cache *cache, kerf_shard *shard, kerf_patch *patch,
                          kerf_outline *outline, const kerf_oriented_box *oriented)
{
    KERF_ASSERT(!patch->is_split);
    kerf_outline *old = patch->outline;
    if (!old && !outline) {
        return false;
    }
    const uint32_t noted = shard->corners.count;
    shard->failed |= !cache->is_fresh && !note_changes(shard, old, outline, oriented);
    bool has_changed = true;
    if (old && outline && kerf_outline_looks_like(old, outline)) {
        has_changed = cache->is_fresh || shard->corners.count > noted;
        outline->stitching = old->stitching;
        outline->first_vertex = old->first_vertex;
        outline->first_triangle = old->first_triangle;
        outline->is_written = old->is_written;
        outline->is_drawn = old->is_drawn;
        outline->is_padded = old->is_padded;
        old->stitching = NULL;
    } else if (old) {
        kerf_vacate_outline(shard, old);
    }
    kerf_outline_free(&shard->pool, old);
    patch->outline = outline;
    patch->flags |= has_changed && outline ? KERF_NEEDS_STITCHING : 0;
    return has_changed;
}

/* ---- Finding the patches that they matter to ---- */

typedef struct search {
    kerf_patch_cache *cache;
    const kerf_float_point *corners;
    uint32_t count, stretch;                     /* they are in stretches of so many, */
    kerf_float_box boxes[LONGEST_RUN / STRETCH]; /* each with a box */
} search;

static bool is_in_bounds(const kerf_float_box *box, const float at[3])
{
    return (at[0] >= box->low[0]) & (at[0] <= box->high[0]) & (at[1] >= box->low[1]) &
           (at[1] <= box->high[1]) & (at[2] >= box->low[2]) & (at[2] <= box->high[2]);
}

static bool may_be_within_an_edge(const kerf_outline *outline, const float at[3], kerf_grid grid)
{
    for (uint32_t i = 0; i < outline->edge_count; i++) {
        const kerf_directed_edge edge = kerf_outline_edge(outline, i);
        float from[3], to[3];
        kerf_outline_position(outline, edge.from, from);
        kerf_outline_position(outline, edge.to, to);
        bool is_between = true;
        for (int k = 0; k < 3; k++) {
            is_between &= (at[k] >= KERF_MIN(from[k], to[k])) & (at[k] <= KERF_MAX(from[k], to[k]));
        }
        if (is_between && !same_point(at, from) && !same_point(at, to) &&
            kerf_rounded_side(at, edge.plane, grid.steps) == 0) {
            return true;
        }
    }
    return false;
}

/* Rounding keeps order, so a point within an edge rounds into the bounds of the edge. */
static bool try_patch(void *user, kerf_patch_ref ref)
{
    const search *s = user;
    if (ref.patch->flags & KERF_NEEDS_STITCHING) {
        return true;
    }
    const kerf_float_box bounds = kerf_outline_bounds(ref.patch->outline);
    const kerf_plane *face = kerf_surface_plane(ref.surface, ref.face);
    const kerf_float_box *box = s->boxes;
    for (uint32_t first = 0; first < s->count; first += s->stretch, box++) {
        const uint32_t end =
            kerf_float_boxes_overlap(&bounds, box) ? KERF_MIN(first + s->stretch, s->count) : 0;
        for (uint32_t i = first; i < end; i++) {
            const float *at = s->corners[i].at;
            if (is_in_bounds(&bounds, at) &&
                kerf_rounded_side(at, face, s->cache->grid.steps) == 0 &&
                may_be_within_an_edge(ref.patch->outline, at, s->cache->grid)) {
                kerf_queue_stitching(s->cache, ref);
                return true;
            }
        }
    }
    return true;
}

void kerf_restitch_around(kerf_patch_cache *cache, const kerf_brushes *brushes, kerf_shard *shard,
                          kerf_pointer_array *found)
{
    const kerf_corner_run run = shard->runs.items[--shard->runs.count];
    shard->corners.count -= run.count;
    shard->has_open_run = false;
    search s;
    s.cache = cache;
    s.corners = shard->corners.items + shard->corners.count;
    s.count = run.count;
    s.stretch = STRETCH * ((run.count + LONGEST_RUN - 1) / LONGEST_RUN);
    for (uint32_t first = 0; first < run.count; first += s.stretch) {
        s.boxes[first / s.stretch] =
            bounds_of(s.corners + first, KERF_MIN(run.count - first, s.stretch));
    }
    const kerf_visitor visitor = {kerf_box_unrounded(&run.bounds, cache->grid), run.bounds,
                                  try_patch, &s};
    const kerf_sought sought = {&visitor.box, true, run.oriented};
    cache->starts_over |= !kerf_find_active(brushes, KERF_SNAPSHOT, &sought, found);
    for (uint32_t i = 0; i < found->count && !cache->starts_over; i++) {
        kerf_surface_visit(&visitor, ((kerf_tree_node *)found->items[i])->surface);
    }
}
