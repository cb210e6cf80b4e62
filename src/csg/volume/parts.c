/* Finds the connected components that a cut has severed, by flood fills that run side by side.
 *
 * An island grows from each fragment that borders the debris, and two islands that meet are merged
 * by union-find. Islands that were connected through the debris are a family, which is a second
 * union-find. The heaviest island of a family stays, as does any that is anchored, and the others
 * fall. Only those that may fall are grown, one fragment each in turn. So the search costs about as
 * much as what falls, however much is left standing. */
#include "csg/volume/parts.h"

struct kerf_island {
    uint32_t joined, family; /* each leads, in the end, to the one that stands for them all */
    uint32_t leader;         /* of a family */
    double volume; /* so far; infinite if it is anchored, and otherwise negative for debris */
    uint32_t first_open, last_open; /* visits whose neighbours are yet to be looked at */
};

struct kerf_visit {
    kerf_fragment_record *record;
    uint32_t next_open;
};

static const kerf_allocator *allocator_of(const kerf_part_search *s)
{
    return s->cells->brushes->allocator;
}

/* By volume, since a later brush may own what lies within the anchor. */
static bool is_anchored(kerf_part_search *s, const kerf_fragment_record *record)
{
    const kerf_brushes *brushes = s->cells->brushes;
    const kerf_tree_node *anchor = kerf_tree_find(&brushes->tree, s->anchor);
    kerf_splitter *splitter = &s->cells->scratch->splitter;
    kerf_pointer_array *found = &s->cells->scratch->found;
    uint32_t shared = KERF_NONE;
    s->failed |= anchor && !kerf_find_latest(brushes, &record->box, found);
    for (uint32_t i = 0; anchor && !s->failed && i < found->count && shared == KERF_NONE; i++) {
        const kerf_tree_node *brush = found->items[i];
        if (!(brush == anchor || kerf_child_toward(anchor, brush)) || !kerf_is_source(brush)) {
            continue;
        }
        if (brush->id.serial == record->fragment.brush.serial) {
            return true;
        }
        if (kerf_fragment_may_meet(record, brush->solid, brushes->grid.steps)) {
            uint32_t whole = kerf_splitter_start_within(splitter, &record->box, record->planes,
                                                        record->plane_count);
            kerf_splitter_divide(splitter, brush->solid, KERF_NONE, whole, &shared, NULL);
            s->failed |= splitter->failed;
        }
    }
    return shared != KERF_NONE;
}

/* ---- Islands ---- */

static uint32_t island_of(const kerf_part_search *s, uint32_t index)
{
    kerf_island *islands = s->islands.items;
    while (islands[index].joined != index) {
        index = islands[index].joined = islands[islands[index].joined].joined;
    }
    return index;
}

static uint32_t family_of(const kerf_part_search *s, uint32_t index)
{
    kerf_island *islands = s->islands.items;
    while (islands[index].family != index) {
        index = islands[index].family = islands[islands[index].family].family;
    }
    return index;
}

static void relate(kerf_part_search *s, uint32_t a, uint32_t b)
{
    s->islands.items[family_of(s, a)].family = family_of(s, b);
}

static void add_open(kerf_part_search *s, kerf_island *to, uint32_t first, uint32_t last)
{
    if (first != KERF_NONE) {
        *(to->first_open == KERF_NONE ? &to->first_open
                                      : &s->visits.items[to->last_open].next_open) = first;
        to->last_open = last;
    }
}

static void join(kerf_part_search *s, uint32_t index, uint32_t other_index)
{
    KERF_ASSERT(index != other_index);
    kerf_island *into = &s->islands.items[index], *other = &s->islands.items[other_index];
    relate(s, index, other_index);
    add_open(s, into, other->first_open, other->last_open);
    into->volume += other->volume;
    other->joined = index;
}

/* The island that a fragment has been given to in this search, or KERF_NONE. */
static uint32_t island_with(const kerf_part_search *s, const kerf_fragment_record *record)
{
    return record->search == s->cells->list.search ? island_of(s, record->island) : KERF_NONE;
}

static void claim(kerf_part_search *s, uint32_t index, kerf_fragment_record *record)
{
    KERF_ASSERT(island_with(s, record) == KERF_NONE);
    s->failed |= !KERF_PUSH(allocator_of(s), &s->visits, (kerf_visit){record, KERF_NONE});
    if (!s->failed) {
        kerf_island *island = &s->islands.items[index];
        island->volume += is_anchored(s, record) ? INFINITY : record->fragment.volume;
        add_open(s, island, s->visits.count - 1, s->visits.count - 1);
        record->island = index;
        record->search = s->cells->list.search;
        kerf_box_add(&s->reach, &record->box);
    }
}

static uint32_t new_island(kerf_part_search *s, double volume)
{
    const uint32_t index = s->islands.count;
    s->failed |= !KERF_PUSH(allocator_of(s), &s->islands,
                            (kerf_island){index, index, index, volume, KERF_NONE, KERF_NONE}) ||
                 (volume >= 0 && !KERF_PUSH(allocator_of(s), &s->standing, index));
    return index;
}

/* ---- Seeding and growing ---- */

static void find_near(kerf_part_search *s, const kerf_fragment_record *record)
{
    kerf_pointer_array *found = &s->cells->scratch->found;
    s->near.count = 0;
    s->failed |= !kerf_find_latest(s->cells->brushes, &record->box, found);
    for (uint32_t i = 0; i < found->count && !s->failed; i++) {
        const kerf_tree_node *brush = found->items[i];
        s->failed = !kerf_cell_find(allocator_of(s), kerf_cell_of(brush), &record->box, &s->near);
    }
}

static void seed(kerf_part_search *s, kerf_fragment_record *debris)
{
    debris->island = new_island(s, is_anchored(s, debris) ? INFINITY : -1);
    for (kerf_fragment_record *other = s->debris.records; other != debris && !s->failed;
         other = other->next) {
        if (family_of(s, other->island) != family_of(s, debris->island) &&
            kerf_share_area(&s->contact, debris, other)) {
            relate(s, debris->island, other->island);
        }
    }
    find_near(s, debris);
    for (uint32_t i = 0; i < s->near.count && !s->failed; i++) {
        kerf_fragment_record *record = s->near.items[i];
        const uint32_t other = island_with(s, record);
        if ((other != KERF_NONE && family_of(s, other) == family_of(s, debris->island)) ||
            !kerf_share_area(&s->contact, debris, record)) {
            continue;
        }
        if (other == KERF_NONE) {
            claim(s, new_island(s, 0), record);
        }
        if (!s->failed) {
            relate(s, debris->island, record->island);
        }
    }
}

static void grow(kerf_part_search *s, uint32_t index)
{
    kerf_island *growing = &s->islands.items[index];
    const kerf_visit open = s->visits.items[growing->first_open];
    growing->first_open = open.next_open;
    find_near(s, open.record);
    for (uint32_t i = 0; i < s->near.count && !s->failed; i++) {
        kerf_fragment_record *record = s->near.items[i];
        const uint32_t other = island_with(s, record);
        if (other == index || !kerf_share_area(&s->contact, open.record, record)) {
            continue;
        }
        if (other == KERF_NONE) {
            claim(s, index, record);
        } else {
            join(s, index, other);
        }
    }
}

/* Drops the islands that have been merged, and chooses the heaviest of each family. */
static void start_round(kerf_part_search *s)
{
    kerf_island *islands = s->islands.items;
    uint32_t *standing = s->standing.items, kept = 0;
    for (uint32_t i = 0; i < s->standing.count; i++) {
        const uint32_t index = standing[kept] = standing[i];
        islands[family_of(s, index)].leader = KERF_NONE;
        kept += islands[index].joined == index;
    }
    s->standing.count = kept;
    for (uint32_t i = 0; i < kept; i++) {
        uint32_t *leader = &islands[family_of(s, standing[i])].leader;
        if (*leader == KERF_NONE || islands[standing[i]].volume > islands[*leader].volume) {
            *leader = standing[i];
        }
    }
    s->turn = 0;
    s->has_grown = false;
}

static bool may_fall(const kerf_part_search *s, uint32_t index)
{
    const kerf_island *it = &s->islands.items[index];
    return it->joined == index && it->volume < INFINITY &&
           s->islands.items[family_of(s, index)].leader != index;
}

/* Takes one step for the next island that may fall. False once all those have been explored. */
static bool grow_next(kerf_part_search *s)
{
    while (s->turn < s->standing.count || s->has_grown) {
        if (s->turn == s->standing.count) {
            start_round(s);
        }
        const uint32_t index = s->standing.items[s->turn++];
        if (s->islands.items[index].first_open != KERF_NONE && may_fall(s, index)) {
            grow(s, index);
            s->has_grown = true;
            return true;
        }
    }
    return false;
}

/* ---- The whole ---- */

static void stop(kerf_part_search *s)
{
    kerf_debris_search_stop(&s->debris, allocator_of(s));
    s->stage = KERF_NO_SEARCH;
}

/* A cut matters only while the debris is being found, or if it replaces a fragment that has been
 * visited. Any other edit may join something on. */
void kerf_parts_note(kerf_part_search *s, const kerf_tree_node *node, bool has_come)
{
    const bool is_cut = has_come && kerf_only_cuts(node);
    if (s->stage != KERF_NO_SEARCH && (!is_cut || s->stage != KERF_GROWING) &&
        (node->op == KERF_INTERSECT || kerf_box_overlaps(&node->box, &s->reach))) {
        stop(s);
    }
}

static void start(kerf_part_search *s, const kerf_tree_node *cutter, kerf_brush anchor)
{
    kerf_fragment_list *list = &s->cells->list;
    stop(s);
    list->search++;
    list->has_lost_visited = false;
    s->cutter = cutter->id;
    s->anchor = anchor;
    s->reach = kerf_box_of_debris(cutter);
    s->islands.count = s->standing.count = s->visits.count = s->falling.count = 0;
    s->contact.failed = s->contact.pieces.failed = false;
    s->failed = !kerf_debris_search_start(&s->debris, s->cells->scratch, s->cells->brushes, cutter);
    s->stage = KERF_FINDING_DEBRIS;
}

static void finish(kerf_part_search *s)
{
    for (uint32_t i = 0; i < s->visits.count && !s->failed; i++) {
        kerf_fragment_record *record = s->visits.items[i].record;
        const uint32_t index = island_with(s, record);
        s->failed = may_fall(s, index) && !KERF_PUSH(allocator_of(s), &s->falling,
                                                     (kerf_keyed){index, .pointer = record});
    }
    s->failed = s->failed || !kerf_sort(allocator_of(s), &s->falling) ||
                !kerf_list_parts(&s->list, s->cells->brushes, &s->falling);
    stop(s);
}

static void step(kerf_part_search *s, kerf_tree_node *cutter)
{
    if (s->stage == KERF_FINDING_DEBRIS && s->debris.tasks.count > 0) {
        s->failed =
            !kerf_debris_search_step(&s->debris, s->cells->scratch, s->cells->brushes, cutter);
    } else if (s->stage == KERF_FINDING_DEBRIS) {
        s->unseeded = s->debris.records;
        s->stage = KERF_SEEDING;
    } else if (s->stage == KERF_SEEDING && s->unseeded) {
        seed(s, s->unseeded);
        s->unseeded = s->unseeded->next;
    } else if (s->stage == KERF_SEEDING) {
        start_round(s);
        s->stage = KERF_GROWING;
    } else if (!grow_next(s)) {
        finish(s);
    }
    s->failed |= s->contact.failed;
}

bool kerf_find_loose_parts(kerf_part_search *s, kerf_tree_node *cutter,
                           const kerf_tree_node *anchor, kerf_work_budget *budget)
{
    const kerf_brush anchor_id = anchor ? anchor->id : (kerf_brush){0, 0};
    if (s->stage == KERF_NO_SEARCH || s->cutter.serial != cutter->id.serial ||
        s->anchor.serial != anchor_id.serial || s->cells->list.has_lost_visited) {
        start(s, cutter, anchor_id);
    }
    s->contact.tested = NULL;
    while (!s->failed && s->stage != KERF_NO_SEARCH) {
        step(s, cutter);
        if (kerf_spend(budget, 1)) {
            break;
        }
    }
    if (s->failed) {
        stop(s);
    }
    return !s->failed;
}

void kerf_part_search_release(kerf_part_search *s)
{
    const kerf_allocator *allocator = allocator_of(s);
    stop(s);
    KERF_RELEASE(allocator, &s->debris.tasks);
    KERF_RELEASE(allocator, &s->islands);
    KERF_RELEASE(allocator, &s->standing);
    KERF_RELEASE(allocator, &s->visits);
    KERF_RELEASE(allocator, &s->near);
    KERF_RELEASE(allocator, &s->falling);
    kerf_part_list_release(&s->list, allocator);
    kerf_contact_test_release(&s->contact);
}
