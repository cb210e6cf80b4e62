/* Orders the triangles as a k-d tree would. Each range is split across its longest axis, by
 * quickselect, at the multiple of a node's size that is nearest to its middle. So every node of the
 * packed tree is one cell of that k-d tree. */
#include "csg/model/hierarchy.h"

typedef struct centre {
    int32_t at[3];
    uint32_t triangle;
} centre;

static int longest_axis(const centre *items, uint32_t count)
{
    enum { SAMPLES = 64 };
    kerf_box box = kerf_box_empty();
    for (uint32_t i = 0; i < count; i += count / SAMPLES + 1) {
        const int32_t *at = items[i].at;
        kerf_box_add(&box, &(kerf_box){{at[0], at[1], at[2]}, {at[0], at[1], at[2]}});
    }
    return kerf_box_longest_axis(&box);
}

/* Ties are broken by the triangle, so that no two keys are equal. */
static int64_t key_of(const centre *item, int axis)
{
    return (int64_t)item->at[axis] * ((int64_t)1 << 32) + item->triangle;
}

static void swap(centre *a, centre *b)
{
    const centre old = *a;
    *a = *b;
    *b = old;
}

/* From a sample that a hash picks, so that no order of the input is slow. As in Floyd and Rivest's
 * selection, it is a little nearer to the middle than the wanted item is likely to be, so that most
 * of the items can be put aside. */
static centre *choose_pivot(centre *items, uint32_t count, uint32_t wanted, int axis)
{
    enum { MOST_SAMPLES = 31 };
    const uint32_t size = KERF_MIN(count / 48 * 2 + 3, MOST_SAMPLES);
    centre *sample[MOST_SAMPLES] = {NULL};
    for (uint32_t i = 0; i < size; i++) {
        const uint64_t bits = kerf_mix((uint64_t)items->triangle * count + i);
        centre *picked = &items[(bits >> 32) * count >> 32];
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
static void select_least(centre *items, uint32_t count, uint32_t wanted, int axis)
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

static void order(centre *items, uint32_t count)
{
    if (count <= KERF_SIMD_WIDTH) {
        return;
    }
    const uint32_t node = 1u << kerf_highest_bit(count - 1) / 3 * 3;
    const uint32_t half = ((count - 1) / node + 1) / 2 * node;
    select_least(items, count, half, longest_axis(items, count));
    order(items, half);
    order(items + half, count - half);
}

static bool order_triangles(kerf_model *model, uint32_t *places)
{
    const uint32_t count = model->triangles.count;
    centre *items = kerf_alloc(&model->allocator, count * sizeof *items);
    kerf_model_triangle *ordered =
        items ? kerf_alloc(&model->allocator, count * sizeof *ordered) : NULL;
    if (!ordered) {
        kerf_free(&model->allocator, items, count * sizeof *items);
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        const kerf_box box = kerf_triangle_box(model, i);
        items[i] = (centre){
            {kerf_box_middle(&box, 0), kerf_box_middle(&box, 1), kerf_box_middle(&box, 2)}, i};
    }
    order(items, count);
    for (uint32_t i = 0; i < count; i++) {
        places[items[i].triangle] = i;
        ordered[i] = model->triangles.items[items[i].triangle];
    }
    KERF_RELEASE(&model->allocator, &model->triangles);
    model->triangles.items = ordered;
    model->triangles.count = model->triangles.capacity = count;
    kerf_free(&model->allocator, items, count * sizeof *items);
    return true;
}

static kerf_box box_of_batch(const kerf_model *model, uint32_t level, uint32_t batch)
{
    kerf_box box = kerf_box_empty();
    for (uint32_t i = 0; i < KERF_SIMD_WIDTH; i++) {
        const kerf_box child = kerf_model_box(model, level, batch * KERF_SIMD_WIDTH + i);
        kerf_box_add(&box, &child);
    }
    return box;
}

static uint32_t batches_for(uint32_t count)
{
    return (count + KERF_SIMD_WIDTH - 1) / KERF_SIMD_WIDTH;
}

/* Spare places in the last batch get a box that overlaps nothing. */
static void fill_level(kerf_model *model, uint32_t level, uint32_t count)
{
    for (uint32_t i = 0; i < batches_for(count) * KERF_SIMD_WIDTH; i++) {
        const kerf_box box = i >= count   ? kerf_box_empty()
                             : level == 0 ? kerf_triangle_box(model, i)
                                          : box_of_batch(model, level - 1, i);
        kerf_box_batch *batch =
            &model->batches.items[model->level_starts[level] + i / KERF_SIMD_WIDTH];
        for (int k = 0; k < 3; k++) {
            batch->low[k][i % KERF_SIMD_WIDTH] = box.low[k];
            batch->high[k][i % KERF_SIMD_WIDTH] = box.high[k];
        }
    }
}

bool kerf_build_hierarchy(kerf_model *model, uint32_t *places)
{
    uint32_t counts[KERF_MODEL_LEVELS], total = 0, levels = 0;
    for (uint32_t count = model->triangles.count; count > 1 || levels <= KERF_CLUSTER_LEVEL;
         count = batches_for(count)) {
        KERF_ASSERT(levels < KERF_MODEL_LEVELS);
        counts[levels] = count;
        model->level_starts[levels++] = total;
        total += batches_for(count);
    }
    if (!order_triangles(model, places) ||
        !KERF_RESERVE(&model->allocator, &model->batches, total)) {
        return false;
    }
    model->batches.count = total;
    model->level_count = levels;
    for (uint32_t level = 0; level < levels; level++) {
        fill_level(model, level, counts[level]);
    }
    model->box = box_of_batch(model, levels - 1, 0);
    return true;
}
