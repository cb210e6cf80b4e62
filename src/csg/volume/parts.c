/* Finds the connected components that a cut has severed, by flood fills that run side by side.
 *
 * An island grows from each fragment that borders the debris, and two islands that meet are merged
 * by union-find. Islands that were connected through the debris are a family, which is a second
 * union-find. The heaviest island of a family stays, as does any that is anchored, and the others
 * fall. Only those that may fall are grown, one fragment each in turn. So the search costs about as
 * much as what falls, however much is left standing. */
#include "csg/volume/parts.h"

#include "csg/boundary/pieces.h"

/* A cutter must still hold its fragment after its planes are snapped again. Rounding the two lesser
 * parts of a normal moves the plane by up to 0.73 steps each at the edge of the range, and rounding
 * its distance and its offset by up to half a step each. That is under 3 steps. */
#define CUTTER_MARGIN 3.0

typedef struct island {
    uint32_t joined, family; /* each leads, in the end, to the one that stands for them all */
    uint32_t leader;         /* of a family */
    double volume; /* so far; infinite if it is anchored, and otherwise negative for debris */
    uint32_t first_open, last_open; /* visits whose neighbours are yet to be looked at */
} island;

typedef struct visit {
    kerf_fragment_record *record;
    uint32_t next_open;
} visit;

typedef struct search {
    const kerf_allocator *allocator;
    const kerf_brushes *brushes;
    const kerf_tree_node *anchor;
    kerf_volume_scratch *scratch;
    kerf_polytope polytope;
    kerf_polytope_faces faces;
    kerf_plane walls[6];
    KERF_ARRAY(kerf_point) ring;
    kerf_pieces pieces;
    KERF_ARRAY(island) islands;
    KERF_ARRAY(visit) visits;
    kerf_record_array near;
    const kerf_fragment_record *tested; /* the fragment whose faces the polytope has */
    kerf_keyed_array falling;           /* fragments, by their islands */
    bool failed;
} search;

/* ---- Whether two fragments share some area ---- */

static void find_faces(search *s, const kerf_fragment_record *record)
{
    kerf_polytope *polytope = &s->polytope;
    const kerf_box around = kerf_box_grown(record->box, 1);
    kerf_box_walls(&around, s->walls);
    bool ok = kerf_polytope_start_box(polytope, s->walls);
    for (uint32_t i = 0; ok && i < record->plane_count; i++) {
        ok = kerf_polytope_cut(polytope, record->planes[i]) == KERF_OK;
    }
    s->failed |= !ok || !kerf_polytope_find_faces(polytope, &s->faces) ||
                 !KERF_RESERVE(s->allocator, &s->ring, polytope->vertices.count);
    s->tested = record;
}

static uint32_t start_face(search *s, const kerf_plane *plane)
{
    const kerf_polytope_face *face = s->faces.list.items;
    while (face->plane != plane) {
        face++;
    }
    const kerf_polytope_edge *edges = s->faces.edges.items + face->edges.first;
    for (uint32_t i = 0, last = face->edges.count - 1; i < face->edges.count; last = i++) {
        kerf_point *corner = &s->ring.items[i];
        *corner = s->polytope.vertices.items[edges[i].vertex].point;
        corner->planes[0] = plane;
        corner->planes[1] = edges[last].plane;
        corner->planes[2] = edges[i].plane;
    }
    return kerf_pieces_start_ring(&s->pieces, s->ring.items, face->edges.count);
}

static bool sides_overlap(search *s, const kerf_fragment_record *a, uint32_t side,
                          const kerf_fragment_record *b, uint32_t flush_side)
{
    if (s->tested != a) {
        find_faces(s, a);
    }
    uint32_t shared = s->failed ? KERF_NONE : start_face(s, a->planes[side]);
    for (uint32_t i = 0; i < b->plane_count; i++) {
        shared = i == flush_side ? shared : kerf_pieces_trim(&s->pieces, shared, b->planes[i]);
    }
    s->failed |= s->pieces.failed;
    return shared != KERF_NONE;
}

static bool border(search *s, kerf_fragment_record *a, kerf_fragment_record *b)
{
    for (uint32_t i = 0; i < a->plane_count && kerf_box_overlaps(&a->box, &b->box); i++) {
        for (uint32_t j = 0; j < b->plane_count; j++) {
            if (kerf_plane_match(a->planes[i], b->planes[j]) < 0) {
                return sides_overlap(s, a, i, b, j);
            }
        }
    }
    return false;
}

/* By volume, since a later brush may own what lies within the anchor. */
static bool is_anchored(search *s, const kerf_fragment_record *record)
{
    kerf_splitter *splitter = &s->scratch->splitter;
    kerf_pointer_array *found = &s->scratch->found;
    uint32_t shared = KERF_NONE;
    s->failed |= s->anchor && !kerf_find_latest(s->brushes, &record->box, found);
    for (uint32_t i = 0; s->anchor && !s->failed && i < found->count && shared == KERF_NONE; i++) {
        const kerf_tree_node *brush = found->items[i];
        if ((brush == s->anchor || kerf_child_toward(s->anchor, brush)) && kerf_is_source(brush) &&
            kerf_fragment_may_meet(record, brush->solid, s->brushes->grid.steps)) {
            uint32_t whole = kerf_splitter_start_within(splitter, &record->box, record->planes,
                                                        record->plane_count);
            kerf_splitter_divide(splitter, brush->solid, KERF_NONE, whole, &shared, NULL);
            s->failed |= splitter->failed;
        }
    }
    return shared != KERF_NONE;
}

/* ---- Islands ---- */

static uint32_t island_of(const search *s, uint32_t index)
{
    island *islands = s->islands.items;
    while (islands[index].joined != index) {
        index = islands[index].joined = islands[islands[index].joined].joined;
    }
    return index;
}

static uint32_t family_of(const search *s, uint32_t index)
{
    island *islands = s->islands.items;
    while (islands[index].family != index) {
        index = islands[index].family = islands[islands[index].family].family;
    }
    return index;
}

static void relate(search *s, uint32_t a, uint32_t b)
{
    s->islands.items[family_of(s, a)].family = family_of(s, b);
}

static void add_open(search *s, island *to, uint32_t first, uint32_t last)
{
    if (first != KERF_NONE) {
        *(to->first_open == KERF_NONE ? &to->first_open
                                      : &s->visits.items[to->last_open].next_open) = first;
        to->last_open = last;
    }
}

static void join(search *s, uint32_t index, uint32_t other_index)
{
    KERF_ASSERT(index != other_index);
    island *into = &s->islands.items[index], *other = &s->islands.items[other_index];
    relate(s, index, other_index);
    add_open(s, into, other->first_open, other->last_open);
    into->volume += other->volume;
    other->joined = index;
}

static void claim(search *s, uint32_t index, kerf_fragment_record *record)
{
    KERF_ASSERT(record->island == KERF_NONE);
    s->failed |= !KERF_PUSH(s->allocator, &s->visits, (visit){record, KERF_NONE});
    if (!s->failed) {
        s->islands.items[index].volume +=
            is_anchored(s, record) ? INFINITY : record->fragment.volume;
        add_open(s, &s->islands.items[index], s->visits.count - 1, s->visits.count - 1);
        record->island = index;
    }
}

static uint32_t new_island(search *s, double volume)
{
    uint32_t index = s->islands.count;
    s->failed |= !KERF_PUSH(s->allocator, &s->islands,
                            (island){index, index, index, volume, KERF_NONE, KERF_NONE});
    return index;
}

static void find_near(search *s, const kerf_fragment_record *record)
{
    s->near.count = 0;
    kerf_pointer_array *found = &s->scratch->found;
    s->failed |= !kerf_find_latest(s->brushes, &record->box, found);
    for (uint32_t i = 0; i < found->count && !s->failed; i++) {
        const kerf_tree_node *brush = found->items[i];
        s->failed = !kerf_cell_find(s->allocator, kerf_cell_of(brush), &record->box, &s->near);
    }
}

static void seed(search *s, kerf_fragment_record *all_debris, kerf_fragment_record *debris)
{
    debris->island = new_island(s, is_anchored(s, debris) ? INFINITY : -1);
    for (kerf_fragment_record *other = all_debris; other != debris && !s->failed;
         other = other->next) {
        if (family_of(s, other->island) != family_of(s, debris->island) &&
            border(s, debris, other)) {
            relate(s, debris->island, other->island);
        }
    }
    find_near(s, debris);
    for (uint32_t i = 0; i < s->near.count && !s->failed; i++) {
        kerf_fragment_record *record = s->near.items[i];
        if (!border(s, debris, record)) {
            continue;
        }
        if (record->island == KERF_NONE) {
            claim(s, new_island(s, 0), record);
        }
        if (!s->failed) {
            relate(s, debris->island, record->island);
        }
    }
}

static void grow(search *s, uint32_t index)
{
    island *growing = &s->islands.items[index];
    visit open = s->visits.items[growing->first_open];
    growing->first_open = open.next_open;
    find_near(s, open.record);
    for (uint32_t i = 0; i < s->near.count && !s->failed; i++) {
        kerf_fragment_record *record = s->near.items[i];
        uint32_t other = record->island == KERF_NONE ? KERF_NONE : island_of(s, record->island);
        if (other == index || !border(s, open.record, record)) {
            continue;
        }
        if (other == KERF_NONE) {
            claim(s, index, record);
        } else {
            join(s, index, other);
        }
    }
}

static void choose_leaders(search *s)
{
    island *islands = s->islands.items;
    for (uint32_t i = 0; i < s->islands.count; i++) {
        islands[i].leader = KERF_NONE;
    }
    for (uint32_t i = 0; i < s->islands.count; i++) {
        uint32_t *leader = &islands[family_of(s, i)].leader;
        if (islands[i].joined == i &&
            (*leader == KERF_NONE || islands[i].volume > islands[*leader].volume)) {
            *leader = i;
        }
    }
}

static bool may_fall(const search *s, uint32_t index)
{
    const island *it = &s->islands.items[index];
    return it->joined == index && it->volume >= 0 && it->volume < INFINITY &&
           s->islands.items[family_of(s, index)].leader != index;
}

/* One step for each that may fall. False once all those have been explored. */
static bool grow_each(search *s)
{
    bool has_grown = false;
    choose_leaders(s);
    for (uint32_t i = 0; i < s->islands.count && !s->failed; i++) {
        if (s->islands.items[i].first_open != KERF_NONE && may_fall(s, i)) {
            grow(s, i);
            has_grown = true;
        }
    }
    return has_grown;
}

/* ---- The answer ---- */

static double *write_plane(double *values, const kerf_plane *plane, double step)
{
    const kerf_coefficients c = kerf_plane_coefficients(plane);
    double length = kerf_plane_length(plane);
    for (int k = 0; k < 3; k++) {
        *values++ = c.normal[k] / length;
    }
    *values++ = (c.offset / length + CUTTER_MARGIN) * step;
    return values;
}

/* Its box keeps a sharp corner from growing far along with the margin. */
static kerf_brush_desc cutter_for(const kerf_fragment_record *record, double *values, double step)
{
    kerf_brush_desc desc = {KERF_SUBTRACT, KERF_PLANES, .values = values,
                            .count = record->plane_count + 6};
    kerf_plane walls[6];
    kerf_box_walls(&record->box, walls);
    for (uint32_t i = 0; i < desc.count; i++) {
        values = write_plane(values, i < 6 ? &walls[i] : record->planes[i - 6], step);
    }
    return desc;
}

static void add_fragment(kerf_part_list *list, const kerf_fragment_record *record, double step)
{
    kerf_part *part = &list->parts.items[list->parts.count - 1];
    kerf_brush_desc cutter = cutter_for(record, list->planes.items + list->planes.count, step);
    list->planes.count += 4 * cutter.count;
    list->cutters.items[list->fragments.count] = cutter;
    list->fragments.items[list->fragments.count++] = &record->fragment;
    double share = part->volume > 0 ? record->fragment.volume / part->volume : part->count == 0;
    for (int k = 0; k < 3; k++) {
        part->center[k] += record->fragment.center[k] * share;
    }
    part->count++;
}

static bool write_parts(search *s, kerf_part_list *list)
{
    const kerf_allocator *allocator = s->allocator;
    size_t values = 0;
    bool ok = true;
    for (uint32_t i = 0; i < s->visits.count && ok; i++) {
        kerf_fragment_record *record = s->visits.items[i].record;
        uint32_t index = island_of(s, record->island);
        if (may_fall(s, index)) {
            values += 4 * ((size_t)record->plane_count + 6);
            ok = KERF_PUSH(allocator, &s->falling, (kerf_keyed){index, .pointer = record});
        }
    }
    uint32_t count = s->falling.count;
    if (!ok || !kerf_sort(allocator, &s->falling) ||
        !KERF_RESERVE(allocator, &list->parts, count) ||
        !KERF_RESERVE(allocator, &list->fragments, count) ||
        !KERF_RESERVE(allocator, &list->cutters, count) ||
        !KERF_RESERVE(allocator, &list->planes, values)) {
        return false;
    }
    list->parts.count = list->fragments.count = list->planes.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const kerf_keyed *entry = &s->falling.items[i];
        if (i == 0 || entry->key != entry[-1].key) {
            list->parts.items[list->parts.count++] =
                (kerf_part){list->fragments.items + i, list->cutters.items + i,
                            .volume = s->islands.items[entry->key].volume};
        }
        add_fragment(list, entry->pointer, 1.0 / s->brushes->grid.steps);
    }
    return true;
}

bool kerf_find_loose_parts(kerf_volume_scratch *scratch, const kerf_brushes *brushes,
                           kerf_fragment_record *debris, const kerf_tree_node *anchor,
                           kerf_part_list *list)
{
    const kerf_allocator *allocator = brushes->allocator;
    search *s = &(search){allocator,
                          brushes,
                          anchor,
                          scratch,
                          .polytope.allocator = allocator,
                          .pieces = {allocator, .simd = brushes->index.simd}};
    kerf_pieces_prepare(&s->pieces);
    for (kerf_fragment_record *record = debris; record && !s->failed; record = record->next) {
        seed(s, debris, record);
    }
    while (!s->failed && grow_each(s)) {
    }
    bool ok = !s->failed && write_parts(s, list);
    for (uint32_t i = 0; i < s->visits.count; i++) {
        s->visits.items[i].record->island = KERF_NONE;
    }
    KERF_RELEASE(s->allocator, &s->islands);
    KERF_RELEASE(s->allocator, &s->visits);
    KERF_RELEASE(s->allocator, &s->near);
    KERF_RELEASE(s->allocator, &s->falling);
    KERF_RELEASE(s->allocator, &s->ring);
    kerf_polytope_faces_release(&s->faces, allocator);
    kerf_polytope_release(&s->polytope);
    kerf_pieces_release(&s->pieces);
    return ok;
}
