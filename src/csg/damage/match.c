/* A node's *twin* is the node of the baseline that has its id, description and parent. Twins can
 * all stay only if they are still in the same order. So each group keeps the heaviest increasing
 * subsequence of its children's twins, where a child weighs as many nodes as it would take to write
 * it again. A brush that has moved is then written again, and those that it passed are not.
 *
 * The children are taken in their new order. Each extends the heaviest chain whose last twin comes
 * before its own, and a Fenwick tree of prefix maxima finds that chain in logarithmic time.
 *
 * Ids only suggest the twins. With a baseline of another world fewer are found, but none wrongly.
 */
#include "csg/damage/match.h"

typedef struct chain {
    uint32_t weight;
    uint32_t last; /* a new ordinal. 0: the chain is empty */
} chain;

typedef struct matcher {
    const kerf_listing *old, *now;
    kerf_matching *matching;
    kerf_ordinals by_slot;      /* the old ordinal for the slot of each id, or 0 */
    kerf_ordinals predecessors; /* of each new node, in its chain */
    KERF_ARRAY(chain) heaviest; /* the Fenwick tree, by ordinal from the old group's own */
} matcher;

static bool fill(const kerf_allocator *allocator, kerf_ordinals *array, uint32_t count,
                 uint32_t value)
{
    if (!KERF_RESERVE(allocator, array, count)) {
        return false;
    }
    while (array->count < count) {
        array->items[array->count++] = value;
    }
    return true;
}

static bool index_slots(const kerf_allocator *allocator, matcher *m)
{
    for (uint32_t i = 1; i < m->old->count; i++) {
        const uint32_t slot = m->old->items[i].id.slot;
        if (!fill(allocator, &m->by_slot, slot + 1, 0)) {
            return false;
        }
        m->by_slot.items[slot] = i;
    }
    return true;
}

/* 0: it has none. */
static uint32_t twin_of(const matcher *m, uint32_t ordinal)
{
    const kerf_listed_node *node = &m->now->items[ordinal];
    const uint32_t twin = node->id.slot < m->by_slot.count ? m->by_slot.items[node->id.slot] : 0;
    const kerf_listed_node *old = &m->old->items[twin];
    const bool is_same = old->id.serial == node->id.serial && old->hash == node->hash &&
                         old->user_data == node->user_data &&
                         old->parent == m->matching->of_new.items[node->parent];
    return is_same ? twin : 0;
}

static uint32_t lowest_set_bit(uint32_t index)
{
    return index & (0 - index);
}

static chain heaviest_up_to(const chain *tree, uint32_t index)
{
    chain best = {0, 0};
    for (; index > 0; index -= lowest_set_bit(index)) {
        best = tree[index].weight > best.weight ? tree[index] : best;
    }
    return best;
}

static void offer(chain *tree, uint32_t size, uint32_t index, chain offered)
{
    KERF_ASSERT(index > 0 && index < size);
    for (; index < size; index += lowest_set_bit(index)) {
        tree[index] = offered.weight > tree[index].weight ? offered : tree[index];
    }
}

static void pair(kerf_matching *matching, uint32_t old_ordinal, uint32_t new_ordinal)
{
    matching->of_old.items[old_ordinal] = new_ordinal;
    matching->of_new.items[new_ordinal] = old_ordinal;
}

static void match_children(matcher *m, uint32_t group)
{
    const kerf_listed_node *nodes = m->now->items;
    const uint32_t old_group = m->matching->of_new.items[group];
    const uint32_t size = m->old->items[old_group].end - old_group;
    chain *tree = memset(m->heaviest.items, 0, size * sizeof *tree);
    for (uint32_t child = group + 1; child < nodes[group].end; child = nodes[child].end) {
        const uint32_t twin = twin_of(m, child);
        if (twin != 0) {
            const chain before = heaviest_up_to(tree, twin - old_group - 1);
            m->predecessors.items[child] = before.last;
            offer(tree, size, twin - old_group,
                  (chain){before.weight + nodes[child].end - child, child});
        }
    }
    for (uint32_t child = heaviest_up_to(tree, size - 1).last; child != 0;
         child = m->predecessors.items[child]) {
        pair(m->matching, twin_of(m, child), child);
    }
}

bool kerf_match_listings(const kerf_allocator *allocator, const kerf_listing *old,
                         const kerf_listing *now, kerf_matching *matching)
{
    KERF_ASSERT(old->count > 0 && now->count > 0);
    matcher m = {old, now, .matching = matching};
    const bool ok = fill(allocator, &matching->of_old, old->count, KERF_UNMATCHED) &&
                    fill(allocator, &matching->of_new, now->count, KERF_UNMATCHED) &&
                    fill(allocator, &m.predecessors, now->count, 0) &&
                    KERF_RESERVE(allocator, &m.heaviest, old->count) && index_slots(allocator, &m);
    if (ok) {
        pair(matching, 0, 0);
    }
    /* In preorder, a group has been matched before its turn comes. */
    for (uint32_t i = 0; ok && i < now->count; i++) {
        if (now->items[i].shape == KERF_GROUP && matching->of_new.items[i] != KERF_UNMATCHED) {
            match_children(&m, i);
        }
    }
    KERF_RELEASE(allocator, &m.by_slot);
    KERF_RELEASE(allocator, &m.predecessors);
    KERF_RELEASE(allocator, &m.heaviest);
    return ok;
}

void kerf_matching_release(const kerf_allocator *allocator, kerf_matching *matching)
{
    KERF_RELEASE(allocator, &matching->of_old);
    KERF_RELEASE(allocator, &matching->of_new);
}
