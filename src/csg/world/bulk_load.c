/* Sorts the brushes along a Morton curve, by a bottom-up merge sort, and packs them into the nodes
 * of an R-tree from the bottom up. */
#include "csg/world/bulk_load.h"

#include "base/bits.h"

enum { FIRST_RUN = 16, MERGED_AT_ONCE = 1024 };

/* Puts two zeros before each of the low 21 bits. */
static uint64_t spread_bits(uint64_t bits)
{
    bits = (bits | bits << 32) & 0x001f00000000ffffu;
    bits = (bits | bits << 16) & 0x001f0000ff0000ffu;
    bits = (bits | bits << 8) & 0x100f00f00f00f00fu;
    bits = (bits | bits << 4) & 0x10c30c30c30c30c3u;
    return (bits | bits << 2) & 0x1249249249249249u;
}

static uint64_t morton_key(const kerf_box *box, const kerf_box *all)
{
    const int64_t extent =
        kerf_box_extent(all, 0) | kerf_box_extent(all, 1) | kerf_box_extent(all, 2);
    const uint32_t shift = KERF_MAX(kerf_highest_bit((uint64_t)extent | 1), 20) - 20;
    uint64_t key = 0;
    for (int k = 0; k < 3; k++) {
        const int64_t middle = ((int64_t)box->low[k] + box->high[k]) / 2 - all->low[k];
        key |= spread_bits((uint64_t)middle >> shift) << k;
    }
    return key;
}

/* Gives the next items their keys, and sorts them in short runs. */
static void key_slice(kerf_bulk_load *load, const kerf_allocator *allocator)
{
    for (uint32_t runs = 0; runs < KERF_SLICE / FIRST_RUN && load->at < load->items.count; runs++) {
        kerf_keyed_array run = {load->items.items + load->at,
                                .count = KERF_MIN(load->items.count - load->at, FIRST_RUN)};
        for (uint32_t i = 0; i < run.count; i++) {
            run.items[i].key = morton_key(run.items[i].pointer, &load->box);
        }
        kerf_sort(allocator, &run); /* a run this short needs no memory */
        load->at += run.count;
    }
    if (load->at == load->items.count) {
        load->stage = KERF_MERGING;
        load->run = FIRST_RUN;
        load->at = 0;
    }
}

static void merge_slice(kerf_bulk_load *load)
{
    const kerf_keyed *from = load->items.items;
    const uint32_t count = load->items.count, stop = KERF_MIN(load->at + MERGED_AT_ONCE, count);
    while (load->at < stop) {
        const uint32_t first = load->at & ~(2 * load->run - 1);
        const uint32_t middle = KERF_MIN(first + load->run, count),
                       end = KERF_MIN(middle + load->run, count);
        uint32_t at = load->at, left = at == first ? first : load->left,
                 right = at == first ? middle : load->right;
        for (; at < KERF_MIN(stop, end); at++) {
            const bool is_right =
                left == middle || (right < end && from[right].key < from[left].key);
            load->spare.items[at] = from[is_right ? right : left];
            right += is_right;
            left += !is_right;
        }
        load->at = at;
        load->left = left;
        load->right = right;
    }
    if (load->at == count) {
        const kerf_keyed_array merged = {load->spare.items, count, load->spare.capacity};
        load->spare = load->items;
        load->items = merged;
        load->run *= 2;
        load->at = 0;
    }
}

/* How many to put in the next node: it ends where the curve takes its longest jump. */
static uint32_t run_length(const kerf_keyed *keyed, uint32_t count)
{
    if (count <= KERF_SIMD_WIDTH) {
        return count;
    }
    uint32_t best = KERF_SIMD_WIDTH;
    for (uint32_t length = KERF_SIMD_WIDTH - 1; length >= KERF_SIMD_WIDTH / 2; length--) {
        uint64_t jump = (keyed[length - 1].key ^ keyed[length].key) | 1;
        uint64_t best_jump = (keyed[best - 1].key ^ keyed[best].key) | 1;
        best = kerf_highest_bit(jump) > kerf_highest_bit(best_jump) ? length : best;
    }
    return best;
}

/* Packs the next entries of a level into a node. The nodes replace those of the level below. */
static bool pack_node(kerf_bulk_load *load, kerf_index *index)
{
    const kerf_keyed_array *level = load->height == 0 ? &load->items : &load->spare;
    const kerf_keyed *first = level->items + load->at;
    const uint32_t length = run_length(first, level->count - load->at);
    kerf_index_node *node = kerf_index_pack(index, first, length, load->height);
    load->spare.items[load->packed++] = (kerf_keyed){first->key, .pointer = node};
    load->at += length;
    if (load->at == level->count) {
        index->root = load->packed == 1 ? node : NULL;
        load->stage = load->packed == 1 ? KERF_LOADED : KERF_PACKING;
        load->spare.count = load->packed;
        load->height++;
        load->at = load->packed = 0;
    }
    return node != NULL;
}

bool kerf_bulk_load_advance(kerf_bulk_load *load, kerf_index *index, kerf_work_budget *budget)
{
    const kerf_allocator *allocator = index->pool->allocator;
    load->stage = load->items.count == 0 ? KERF_LOADED : load->stage;
    bool ok =
        load->stage != KERF_KEYING || KERF_RESERVE(allocator, &load->spare, load->items.count);
    for (; ok && load->stage != KERF_LOADED && !kerf_is_spent(budget); kerf_spend(budget, 1)) {
        if (load->stage == KERF_KEYING) {
            key_slice(load, allocator);
        } else if (load->stage == KERF_MERGING && load->run < load->items.count) {
            merge_slice(load);
        } else {
            load->stage = KERF_PACKING;
            ok = pack_node(load, index);
        }
    }
    return ok;
}
