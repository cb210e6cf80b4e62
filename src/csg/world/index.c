/* An R-tree with eight entries in a node, so that one SIMD kernel tests a whole node.
 *
 * An insertion goes down into the entry that would grow least, and a node that overflows is split
 * at the median of its longest axis. A removal frees empty nodes and does not rebalance.
 *
 * The boxes around long brushes that are turned all overlap, though the brushes may not. So a brush
 * or a node that an axis-aligned box fits badly has an oriented one too, as in an OBB tree. A node
 * borrows the axes of its child that gains the most from them. */
#include "csg/world/index.h"

#include "base/bits.h"
#include "base/system.h"

/* A node keeps an oriented box if its other one is more than this many times as large. */
#define WORTHWHILE_GAIN 2.0

struct kerf_index_node {
    kerf_box_batch boxes;            /* empty in the entries that are not in use */
    void *children[KERF_SIMD_WIDTH]; /* items at height 0, and nodes above */
    uint8_t count, height;
    uint8_t loose;               /* a bit for each child that has an oriented box */
    kerf_oriented_box *oriented; /* or NULL */
};

static const kerf_oriented_box *oriented_of(const kerf_index_node *node, const void *child)
{
    return node->height == 0 ? kerf_oriented_of(child) : ((const kerf_index_node *)child)->oriented;
}

static kerf_box entry_box(const kerf_index_node *node, uint32_t entry)
{
    const kerf_box_batch *b = &node->boxes;
    return (kerf_box){{b->low[0][entry], b->low[1][entry], b->low[2][entry]},
                      {b->high[0][entry], b->high[1][entry], b->high[2][entry]}};
}

static void set_entry(kerf_index_node *node, uint32_t entry, kerf_box box, void *child)
{
    for (int k = 0; k < 3; k++) {
        node->boxes.low[k][entry] = box.low[k];
        node->boxes.high[k][entry] = box.high[k];
    }
    node->children[entry] = child;
    node->loose = (uint8_t)((node->loose & ~(1u << entry)) |
                            (uint32_t)(child && oriented_of(node, child)) << entry);
}

static kerf_box node_box(const kerf_index_node *node)
{
    kerf_box box = kerf_box_empty();
    for (int k = 0; k < 3; k++) {
        for (uint32_t entry = 0; entry < KERF_SIMD_WIDTH; entry++) {
            box.low[k] = KERF_MIN(box.low[k], node->boxes.low[k][entry]);
            box.high[k] = KERF_MAX(box.high[k], node->boxes.high[k][entry]);
        }
    }
    return box;
}

static kerf_box child_box(const kerf_index_node *node, const void *child)
{
    return node->height == 0 ? *(const kerf_box *)child : node_box(child);
}

static void append(kerf_index_node *node, void *child)
{
    KERF_ASSERT(node->count < KERF_SIMD_WIDTH);
    set_entry(node, node->count++, child_box(node, child), child);
}

static void clear(kerf_index_node *node)
{
    node->count = 0;
    for (uint32_t entry = 0; entry < KERF_SIMD_WIDTH; entry++) {
        set_entry(node, entry, kerf_box_empty(), NULL);
    }
}

static kerf_index_node *new_node(kerf_index *index, uint32_t height)
{
    kerf_index_node *node = kerf_pool_take(index->pool, sizeof *node);
    if (node) {
        node->height = (uint8_t)height;
        node->loose = 0;
        node->oriented = NULL;
        clear(node);
    }
    return node;
}

static void drop_oriented(kerf_index *index, kerf_index_node *node)
{
    if (node->oriented) {
        kerf_pool_give(index->pool, node->oriented, sizeof *node->oriented);
        node->oriented = NULL;
    }
}

static void free_node(kerf_index *index, kerf_index_node *node)
{
    drop_oriented(index, node);
    kerf_pool_give(index->pool, node, sizeof *node);
}

static kerf_oriented_box fit_oriented(const kerf_index_node *node)
{
    const kerf_oriented_box *best = NULL;
    double most = 0;
    for (uint32_t bits = node->loose; bits; bits &= bits - 1) {
        const kerf_oriented_box *own = oriented_of(node, node->children[kerf_lowest_bit(bits)]);
        const kerf_box box = entry_box(node, kerf_lowest_bit(bits));
        const double gain = kerf_oriented_gain(own, &box);
        best = !best || gain > most ? own : best;
        most = KERF_MAX(most, gain);
    }
    KERF_ASSERT(best);
    kerf_oriented_box fitted = *best;
    for (uint32_t entry = 0; entry < node->count; entry++) {
        const kerf_box box = entry_box(node, entry);
        const kerf_oriented_box *own = oriented_of(node, node->children[entry]),
                                plain = kerf_oriented_from_box(&box);
        kerf_oriented_add(&fitted, own ? own : &plain);
    }
    return fitted;
}

/* Call when a node's children have changed. With no memory for an oriented box, it does without. */
static void orient(kerf_index *index, kerf_index_node *node)
{
    drop_oriented(index, node);
    if (node->loose) {
        const kerf_oriented_box fitted = fit_oriented(node);
        const kerf_box box = node_box(node);
        if (kerf_oriented_gain(&fitted, &box) > WORTHWHILE_GAIN &&
            (node->oriented = kerf_pool_take(index->pool, sizeof fitted)) != NULL) {
            *node->oriented = fitted;
        }
    }
}

kerf_index_node *kerf_index_pack(kerf_index *index, const kerf_keyed *children, uint32_t count,
                                 uint32_t height)
{
    kerf_index_node *node = new_node(index, height);
    for (uint32_t i = 0; node && i < count; i++) {
        append(node, children[i].pointer);
    }
    if (node) {
        orient(index, node);
    }
    return node;
}

/* ---- Inserting and removing ---- */

static int64_t half_perimeter(const kerf_box *box)
{
    return kerf_box_extent(box, 0) + kerf_box_extent(box, 1) + kerf_box_extent(box, 2);
}

/* The entry that would grow least. Small entries are favoured, since that of a huge brush holds
 * everything without growing. */
static uint32_t best_entry(const kerf_index_node *node, const kerf_box *box)
{
    uint32_t best = 0;
    int64_t best_cost = INT64_MAX;
    for (uint32_t entry = 0; entry < node->count; entry++) {
        kerf_box grown = entry_box(node, entry);
        int64_t before = half_perimeter(&grown);
        kerf_box_add(&grown, box);
        int64_t cost = (half_perimeter(&grown) - before) * 16 + before;
        best = cost < best_cost ? entry : best;
        best_cost = KERF_MIN(cost, best_cost);
    }
    return best;
}

/* Shares a full node's children, and one more, with an empty sibling. They are divided along the
 * axis on which their centres spread furthest. */
static void split_node(kerf_index_node *node, kerf_index_node *sibling, void *extra)
{
    enum { COUNT = KERF_SIMD_WIDTH + 1 };
    void *children[COUNT];
    int32_t middles[COUNT][3];
    kerf_box spread = kerf_box_empty();
    for (uint32_t i = 0; i < COUNT; i++) {
        children[i] = i < KERF_SIMD_WIDTH ? node->children[i] : extra;
        kerf_box box = child_box(node, children[i]);
        for (int k = 0; k < 3; k++) {
            middles[i][k] = box.low[k] = box.high[k] = box.low[k] / 2 + box.high[k] / 2;
        }
        kerf_box_add(&spread, &box);
    }
    int axis = kerf_box_extent(&spread, 1) > kerf_box_extent(&spread, 0);
    axis = kerf_box_extent(&spread, 2) > kerf_box_extent(&spread, axis) ? 2 : axis;
    clear(node);
    for (uint32_t i = 0; i < COUNT; i++) {
        uint32_t rank = 0;
        for (uint32_t j = 0; j < COUNT; j++) {
            rank += middles[j][axis] < middles[i][axis] + (j < i);
        }
        append(rank <= COUNT / 2 ? node : sibling, children[i]);
    }
}

/* `sibling` gets the node that had to be split off, if any. */
static bool insert_below(kerf_index *index, kerf_index_node *node, void *item,
                         kerf_index_node **sibling)
{
    void *child = item;
    *sibling = NULL;
    if (node->height > 0) {
        uint32_t entry = best_entry(node, item);
        kerf_index_node *below = node->children[entry], *split;
        if (!insert_below(index, below, item, &split)) {
            return false;
        }
        set_entry(node, entry, node_box(below), below);
        child = split;
    }
    if (child && node->count < KERF_SIMD_WIDTH) {
        append(node, child);
    } else if (child) {
        *sibling = new_node(index, node->height);
        if (!*sibling) {
            return false;
        }
        split_node(node, *sibling, child);
        orient(index, *sibling);
    }
    orient(index, node);
    return true;
}

bool kerf_index_insert(kerf_index *index, kerf_tree_node *item)
{
    kerf_index_node *root = index->root ? index->root : new_node(index, 0), *sibling;
    if (!root || !insert_below(index, root, item, &sibling)) {
        return false;
    }
    index->root = sibling ? new_node(index, root->height + 1u) : root;
    if (sibling && index->root) {
        append(index->root, root);
        append(index->root, sibling);
    }
    return index->root != NULL;
}

static void drop_entry(kerf_index_node *node, uint32_t entry)
{
    uint32_t last = --node->count;
    set_entry(node, entry, entry_box(node, last), node->children[last]);
    set_entry(node, last, kerf_box_empty(), NULL);
}

/* `inverted` is the item's box inside out, which overlaps just the boxes that hold the item. */
static bool remove_below(kerf_index *index, kerf_index_node *node, const void *item,
                         const kerf_box *inverted)
{
    for (uint32_t bits = index->simd->overlap(&node->boxes, inverted); bits; bits &= bits - 1) {
        uint32_t entry = kerf_lowest_bit(bits);
        kerf_index_node *below = node->height > 0 ? node->children[entry] : NULL;
        if (below ? !remove_below(index, below, item, inverted) : node->children[entry] != item) {
            continue;
        }
        if (below && below->count > 0) {
            set_entry(node, entry, node_box(below), below);
        } else {
            drop_entry(node, entry);
        }
        if (below && below->count == 0) {
            free_node(index, below);
        }
        orient(index, node);
        return true;
    }
    return false;
}

void kerf_index_remove(kerf_index *index, const kerf_tree_node *item)
{
    const int32_t *low = item->box.low, *high = item->box.high;
    kerf_box inverted = {{high[0], high[1], high[2]}, {low[0], low[1], low[2]}};
    bool was_there = remove_below(index, index->root, item, &inverted);
    KERF_ASSERT(was_there);
    while (index->root->height > 0 && index->root->count == 1) {
        kerf_index_node *root = index->root;
        index->root = root->children[0];
        free_node(index, root);
    }
}

/* ---- Searching ---- */

/* Returns those of some entries that oriented boxes do not rule out. */
KERF_NOT_INLINED static uint32_t keep_near(const kerf_index_node *node, uint32_t entries,
                                           const kerf_sought *sought)
{
    const kerf_oriented_box *wanted = sought->oriented;
    for (uint32_t bits = wanted ? entries : entries & node->loose; bits; bits &= bits - 1) {
        const uint32_t entry = kerf_lowest_bit(bits);
        bool is_near;
        if (node->loose >> entry & 1) {
            const kerf_oriented_box *own = oriented_of(node, node->children[entry]);
            is_near = (!wanted || (kerf_oriented_may_meet(own, wanted) &&
                                   kerf_oriented_may_meet(wanted, own))) &&
                      kerf_oriented_may_meet_box(own, sought->box);
        } else {
            const kerf_box box = entry_box(node, entry);
            is_near = kerf_oriented_may_meet_box(wanted, &box);
        }
        entries ^= (uint32_t)!is_near << entry;
    }
    return entries;
}

static inline uint32_t entries_sought(const kerf_index *index, const kerf_index_node *node,
                                      const kerf_sought *sought)
{
    const uint32_t bits = index->simd->overlap(&node->boxes, sought->box);
    return sought->is_tight && (sought->oriented || bits & node->loose)
               ? keep_near(node, bits, sought)
               : bits;
}

static bool visit_below(const kerf_index *index, const kerf_index_node *node,
                        const kerf_sought *sought, kerf_index_visit *visit, void *user)
{
    bool go_on = true;
    for (uint32_t bits = entries_sought(index, node, sought); bits && go_on; bits &= bits - 1) {
        void *child = node->children[kerf_lowest_bit(bits)];
        go_on =
            node->height > 0 ? visit_below(index, child, sought, visit, user) : visit(user, child);
    }
    return go_on;
}

bool kerf_index_visit_all(const kerf_index *index, const kerf_sought *sought,
                          kerf_index_visit *visit, void *user)
{
    return !index->root || visit_below(index, index->root, sought, visit, user);
}

static bool find_below(const kerf_index *index, const kerf_index_node *node,
                       const kerf_sought *sought, kerf_pointer_array *found)
{
    uint32_t bits = entries_sought(index, node, sought);
    if (node->height > 0) {
        for (; bits; bits &= bits - 1) {
            if (!find_below(index, node->children[kerf_lowest_bit(bits)], sought, found)) {
                return false;
            }
        }
        return true;
    }
    if (!KERF_RESERVE(index->pool->allocator, found, found->count + KERF_SIMD_WIDTH)) {
        return false;
    }
    for (; bits; bits &= bits - 1) {
        found->items[found->count++] = node->children[kerf_lowest_bit(bits)];
    }
    return true;
}

bool kerf_index_find(const kerf_index *index, const kerf_sought *sought, kerf_pointer_array *found)
{
    return !index->root || find_below(index, index->root, sought, found);
}

static bool follow_below(const kerf_index_node *node, const kerf_path *path,
                         kerf_index_visit *visit, void *user)
{
    double times[KERF_SIMD_WIDTH] = {INFINITY};
    for (uint32_t entry = 0; entry < node->count; entry++) {
        kerf_box box = entry_box(node, entry);
        times[entry] = kerf_path_enters(path, &box);
    }
    for (bool go_on = true; go_on;) {
        uint32_t first = 0;
        for (uint32_t entry = 1; entry < node->count; entry++) {
            first = times[entry] < times[first] ? entry : first;
        }
        if (times[first] > path->end) {
            return true;
        }
        times[first] = INFINITY;
        void *child = node->children[first];
        go_on = node->height > 0 ? follow_below(child, path, visit, user) : visit(user, child);
    }
    return false;
}

bool kerf_index_follow(const kerf_index *index, const kerf_path *path, kerf_index_visit *visit,
                       void *user)
{
    return !index->root || follow_below(index->root, path, visit, user);
}
