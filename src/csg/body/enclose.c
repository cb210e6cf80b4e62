/* Covers a part with few convex bounds, from the top down, as a bounding volume hierarchy is built.
 *
 * A bound starts as the box of a set of the part's fragments. Each fragment of other solid that
 * intrudes on it is cut off by a separating plane. The candidates are the intruder's own faces, and
 * the set's supporting planes: those faces of its fragments that have the whole set behind them. If
 * no one plane will do, the bound gets every supporting plane. If something intrudes even then, the
 * set is halved at its median, and each half is covered on its own.
 *
 * Every test is exact, and is made on the planes as they will be snapped. One fragment's own planes
 * shut out all else, unless they do not survive being snapped again. Then the bound is up to three
 * steps too large, and takes that much of any solid that touches the part along an edge. */
#include "csg/body/enclose.h"

#include "csg/body/corners.h"
#include "csg/body/sheets.h"
#include "csg/volume/cells.h"

typedef struct member {
    const kerf_fragment_record *record;
    kerf_range corners;
    double key; /* to sort by */
} member;

typedef struct candidate {
    const kerf_plane *face;
    kerf_bound_side side;
} candidate;

typedef struct encloser {
    const kerf_allocator *allocator;
    kerf_selector *selector;
    KERF_ARRAY(member) members;
    KERF_ARRAY(kerf_point) corners; /* of the members */
    kerf_record_array others;       /* the fragments nearby that are not the part's */
    bool has_sheets;
    kerf_polytope polytope;

    /* Of the set that is being covered. */
    kerf_range set;
    KERF_ARRAY(candidate) candidates; /* its supporting planes, found when first needed */
    bool has_supports;
    const kerf_point *witness; /* the last corner that was outside a plane, and so the likeliest */
    bool failed;
} encloser;

/* ---- An order that does not depend on the world's history ---- */

static int compare_centres(const kerf_fragment_record *a, const kerf_fragment_record *b)
{
    int order = 0;
    for (int k = 0; k < 3 && order == 0; k++) {
        order = (a->fragment.center[k] > b->fragment.center[k]) -
                (a->fragment.center[k] < b->fragment.center[k]);
    }
    return order;
}

static int compare_records(const void *a, const void *b)
{
    return compare_centres(*(kerf_fragment_record *const *)a, *(kerf_fragment_record *const *)b);
}

static int compare_members(const void *first, const void *second)
{
    const member *a = first, *b = second;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key)
                            : compare_centres(a->record, b->record);
}

static int compare_addresses(const void *first, const void *second)
{
    const uintptr_t a = (uintptr_t)((const member *)first)->record,
                    b = (uintptr_t)((const member *)second)->record;
    return (a > b) - (a < b);
}

/* ---- Gathering ---- */

static bool add_member(encloser *e, const kerf_fragment_record *record)
{
    if (!kerf_load_fragment(&e->polytope, record)) {
        return false;
    }
    const kerf_range corners = {e->corners.count, e->polytope.vertices.count};
    bool ok = KERF_PUSH(e->allocator, &e->members, (member){record, corners, 0});
    for (uint32_t i = 0; i < corners.count && ok; i++) {
        ok = KERF_PUSH(e->allocator, &e->corners, e->polytope.vertices.items[i].point);
    }
    return ok;
}

static bool find_others(encloser *e, const kerf_brushes *brushes, const kerf_box *box)
{
    kerf_pointer_array found = {0};
    bool ok = kerf_find_latest(brushes, box, &found);
    for (uint32_t i = 0; i < found.count && ok; i++) {
        ok = kerf_cell_find(e->allocator, kerf_cell_of(found.items[i]), box, &e->others);
    }
    KERF_RELEASE(e->allocator, &found);
    KERF_QSORT(&e->members, compare_addresses);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < e->others.count; i++) {
        const member sought = {.record = e->others.items[i]};
        if (!bsearch(&sought, e->members.items, e->members.count, sizeof sought,
                     compare_addresses)) {
            e->others.items[kept++] = e->others.items[i];
        }
    }
    e->others.count = kept;
    KERF_QSORT(&e->others, compare_records);
    KERF_QSORT(&e->members, compare_members);
    return ok;
}

static kerf_box box_of(const encloser *e, kerf_range set)
{
    kerf_box box = kerf_box_empty();
    for (uint32_t i = set.first; i < set.first + set.count; i++) {
        kerf_box_add(&box, &e->members.items[i].record->box);
    }
    return box;
}

/* ---- Separating planes ---- */

static bool holds_set(encloser *e, const kerf_plane *plane)
{
    if (e->witness && kerf_point_side(e->witness, plane) > 0) {
        return false;
    }
    for (uint32_t i = e->set.first; i < e->set.first + e->set.count; i++) {
        const kerf_range corners = e->members.items[i].corners;
        for (uint32_t j = corners.first; j < corners.first + corners.count; j++) {
            if (kerf_point_side(&e->corners.items[j], plane) > 0) {
                e->witness = &e->corners.items[j];
                return false;
            }
        }
    }
    return true;
}

static void consider_support(encloser *e, const kerf_plane *face)
{
    for (uint32_t i = 0; i < e->candidates.count; i++) {
        if (kerf_plane_match(e->candidates.items[i].face, face) > 0) {
            return;
        }
    }
    if (holds_set(e, face)) {
        const candidate found = {face, kerf_side_along(face, 1, e->selector->grid)};
        e->failed |= !KERF_PUSH(e->allocator, &e->candidates, found);
    }
}

static void provide_supports(encloser *e)
{
    for (uint32_t i = e->set.first; i < e->set.first + e->set.count && !e->has_supports; i++) {
        const kerf_fragment_record *record = e->members.items[i].record;
        for (uint32_t j = 0; j < record->plane_count; j++) {
            consider_support(e, record->planes[j]);
        }
    }
    e->has_supports = true;
}

static bool shuts_out_polytope(const encloser *e, const kerf_plane *plane)
{
    bool is_out = true;
    for (uint32_t i = 0; i < e->polytope.vertices.count && is_out; i++) {
        is_out = kerf_point_side(&e->polytope.vertices.items[i].point, plane) >= 0;
    }
    return is_out;
}

/* How far the middle of the bound's box is inside a plane. */
static double room_behind(const encloser *e, const kerf_plane *plane)
{
    const kerf_box *box = &kerf_last_bound(e->selector)->box;
    const double middle[3] = {kerf_box_middle(box, 0), kerf_box_middle(box, 1),
                              kerf_box_middle(box, 2)};
    return -kerf_plane_height(plane, middle) / kerf_plane_length(plane);
}

/* Adds the separating plane that leaves the most room for sheets. False if there is none. */
static bool separate(encloser *e, const kerf_fragment_record *intruder)
{
    provide_supports(e);
    const uint32_t support_count = e->candidates.count;
    for (uint32_t i = 0; i < intruder->plane_count && !e->failed; i++) {
        const kerf_plane *face = intruder->planes[i];
        const candidate reversed = {face, kerf_side_along(face, -1, e->selector->grid)};
        e->failed = !KERF_PUSH(e->allocator, &e->candidates, reversed);
    }
    e->failed |= !kerf_load_fragment(&e->polytope, intruder);
    const kerf_bound_side *best = NULL;
    double most_room = -INFINITY;
    for (uint32_t i = 0; i < e->candidates.count && !e->failed; i++) {
        const kerf_bound_side *side = &e->candidates.items[i].side;
        const double room = room_behind(e, &side->plane);
        if (room > most_room && shuts_out_polytope(e, &side->plane) &&
            (i < support_count || holds_set(e, &side->plane))) {
            best = side;
            most_room = room;
        }
    }
    e->failed |= best && !kerf_bound_add(e->selector, best);
    e->candidates.count = support_count;
    return best != NULL;
}

/* ---- Covering ---- */

static bool intrudes(encloser *e, const kerf_fragment_record *other)
{
    const kerf_bound *bound = kerf_last_bound(e->selector);
    if (!kerf_boxes_share_volume(&other->box, &bound->box)) {
        return false;
    }
    kerf_status status = kerf_load_fragment(&e->polytope, other) ? KERF_OK : KERF_NO_MEMORY;
    for (uint32_t i = 0; i < bound->sides.count && status == KERF_OK; i++) {
        status = kerf_polytope_cut(&e->polytope, &bound->sides.items[i].plane);
    }
    e->failed |= status == KERF_NO_MEMORY;
    return status == KERF_OK;
}

/* Narrows the last bound, and returns whether it then shuts out the first `other_count` others. */
static bool narrow(encloser *e, uint32_t other_count)
{
    for (uint32_t i = 0; i < other_count && !e->failed; i++) {
        if (!intrudes(e, e->others.items[i]) || separate(e, e->others.items[i])) {
            continue;
        }
        for (uint32_t j = 0; j < e->candidates.count && !e->failed; j++) {
            e->failed = !kerf_bound_add(e->selector, &e->candidates.items[j].side);
        }
        if (e->set.count > 1 && intrudes(e, e->others.items[i])) {
            return false;
        }
        e->candidates.count = 0; /* the bound has them now */
    }
    return true;
}

static bool does_bound_hold_set(encloser *e)
{
    const kerf_bound *bound = kerf_last_bound(e->selector);
    bool holds = true;
    for (uint32_t i = 0; i < bound->sides.count && holds; i++) {
        holds = holds_set(e, &bound->sides.items[i].plane);
    }
    return holds;
}

/* Moves those of the first `count` others that meet a box to the front, and counts them. */
static uint32_t bring_forward(encloser *e, uint32_t count, const kerf_box *box)
{
    uint32_t near = 0;
    for (uint32_t i = 0; i < count; i++) {
        kerf_fragment_record *other = e->others.items[i];
        if (kerf_boxes_share_volume(&other->box, box)) {
            e->others.items[i] = e->others.items[near];
            e->others.items[near++] = other;
        }
    }
    return near;
}

static void cover(encloser *e, kerf_range set, kerf_box reach, uint32_t other_count);

/* The sheets' box is halved along with the set. */
static void cover_halves(encloser *e, kerf_range set, kerf_box reach, uint32_t other_count)
{
    KERF_ASSERT(set.count > 1);
    const kerf_box box = box_of(e, set);
    const int axis = kerf_box_longest_axis(&box);
    member *members = e->members.items + set.first;
    for (uint32_t i = 0; i < set.count; i++) {
        members[i].key = members[i].record->fragment.center[axis];
    }
    qsort(members, set.count, sizeof *members, compare_members);
    const kerf_range low = {set.first, set.count / 2};
    const kerf_range high = {low.first + low.count, set.count - low.count};
    kerf_box low_reach = reach, high_reach = reach;
    low_reach.high[axis] = box_of(e, low).high[axis];
    high_reach.low[axis] = KERF_MIN(box_of(e, high).low[axis], low_reach.high[axis]);
    cover(e, low, low_reach, other_count);
    cover(e, high, high_reach, other_count);
}

static void cover(encloser *e, kerf_range set, kerf_box reach, uint32_t other_count)
{
    const kerf_box box = e->has_sheets ? reach : box_of(e, set);
    e->set = set;
    e->candidates.count = 0;
    e->has_supports = false;
    e->witness = NULL;
    other_count = bring_forward(e, other_count, &box);
    e->failed = e->failed || !kerf_bound_start(e->selector, &box);
    if (e->failed) {
        return;
    }
    if (narrow(e, other_count)) {
        KERF_ASSERT(e->failed || does_bound_hold_set(e));
        e->failed = e->failed || !kerf_bound_close(e->selector);
    } else {
        kerf_bound_drop(e->selector);
        cover_halves(e, set, box, other_count);
    }
}

bool kerf_enclose(const kerf_brushes *brushes, const kerf_part *part, kerf_selector *selector)
{
    KERF_ASSERT(part->count > 0);
    const kerf_allocator *allocator = brushes->allocator;
    encloser e = {allocator, selector, .polytope.allocator = allocator};
    for (uint32_t i = 0; i < part->count && !e.failed; i++) {
        e.failed = !add_member(&e, kerf_record_of(part->fragments[i]));
    }
    const kerf_range all = {0, e.members.count};
    const kerf_box box = box_of(&e, all);
    kerf_box reach = box;
    e.failed =
        e.failed || !kerf_reach_sheets(brushes, part, &reach) || !find_others(&e, brushes, &reach);
    if (!e.failed) {
        e.has_sheets = !kerf_box_holds(&box, &reach);
        cover(&e, all, reach, e.others.count);
    }
    KERF_RELEASE(allocator, &e.members);
    KERF_RELEASE(allocator, &e.corners);
    KERF_RELEASE(allocator, &e.others);
    KERF_RELEASE(allocator, &e.candidates);
    kerf_polytope_release(&e.polytope);
    return !e.failed;
}
