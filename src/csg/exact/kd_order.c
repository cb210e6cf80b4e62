/* Each range is split across its longest axis, by quickselect, at the multiple of a node's size
 * that is nearest to its middle. */
#include "csg/exact/kd_order.h"

#include "base/bits.h"

static int longest_axis(const kerf_kd_item *items, uint32_t count)
{
    enum { SAMPLES = 64 };
    kerf_box box = kerf_box_empty();
    for (uint32_t i = 0; i < count; i += count / SAMPLES + 1) {
        const int32_t *at = items[i].at;
        kerf_box_add(&box, &(kerf_box){{at[0], at[1], at[2]}, {at[0], at[1], at[2]}});
    }
    return kerf_box_longest_axis(&box);
}

/* Ties are broken by the index, so that no two keys are equal. */
static int64_t key_of(const kerf_kd_item *item, int axis)
{
    return (int64_t)item->at[axis] * ((int64_t)1 << 32) + item->index;
}

static void swap(kerf_kd_item *a, kerf_kd_item *b)
{
    const kerf_kd_item old = *a;
    *a = *b;
    *b = old;
}

/* From a sample that a hash picks, so that no order of the input is slow. As in Floyd and Rivest's
 * selection, it is a little nearer to the middle than the wanted item is likely to be, so that most
 * of the items can be put aside. */
static kerf_kd_item *choose_pivot(kerf_kd_item *items, uint32_t count, uint32_t wanted, int axis)
{
    enum { MOST_SAMPLES = 31 };
    const uint32_t size = KERF_MIN(count / 48 * 2 + 3, MOST_SAMPLES);
    kerf_kd_item *sample[MOST_SAMPLES] = {NULL};
    for (uint32_t i = 0; i < size; i++) {
        const uint64_t bits = kerf_mix((uint64_t)items->index * count + i);
        kerf_kd_item *picked = &items[(bits >> 32) * count >> 32];
        uint32_t at = i;
        for (; at > 0 && key_of(sample[at - 1], axis) > key_of(picked, axis); at--) {
            sample[at] = sample[at - 1];
        }
        sample[at] = picked;
    }
    const uint32_t rank = (uint32_t)((uint64_t)wanted * size / count);
    return sample[rank + (rank < size / 2) - (rank > size / 2)];
}

/* Moves the `wanted` least items to the front. The partition is Lomuto's, with no branch. */
static void select_least(kerf_kd_item *items, uint32_t count, uint32_t wanted, int axis)
{
    while (wanted > 0 && wanted < count) {
        swap(choose_pivot(items, count, wanted, axis), &items[count - 1]);
        const int64_t pivot = key_of(&items[count - 1], axis);
        uint32_t below = 0;
        for (uint32_t i = 0; i + 1 < count; i++) {
            bool is_below = key_of(&items[i], axis) < pivot;
            swap(&items[i], &items[below]);
            below += is_below;
        }
        swap(&items[below], &items[count - 1]);
        if (below < wanted) {
            items += below + 1;
            count -= below + 1;
            wanted -= below + 1;
        } else {
            count = below;
        }
    }
}

void kerf_kd_order(kerf_kd_item *items, uint32_t count, uint32_t leaf_size)
{
    if (count <= leaf_size) {
        return;
    }
    const uint32_t node = leaf_size << kerf_highest_bit((count - 1) / leaf_size) / 3 * 3;
    const uint32_t half = ((count - 1) / node + 1) / 2 * node;
    select_least(items, count, half, longest_axis(items, count));
    kerf_kd_order(items, half, leaf_size);
    kerf_kd_order(items + half, count - half, leaf_size);
}
