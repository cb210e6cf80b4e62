/* Puts the triangles in the order of a k-d tree, and packs their boxes from the bottom up. */
#include "csg/model/hierarchy.h"

#include "csg/exact/kd_order.h"

static bool order_triangles(kerf_model *model, uint32_t *places)
{
    const uint32_t count = model->triangles.count;
    kerf_kd_item *items = kerf_alloc(&model->allocator, count * sizeof *items);
    kerf_model_triangle *ordered =
        items ? kerf_alloc(&model->allocator, count * sizeof *ordered) : NULL;
    if (!ordered) {
        kerf_free(&model->allocator, items, count * sizeof *items);
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        const kerf_box box = kerf_triangle_box(model, i);
        items[i] = (kerf_kd_item){
            {kerf_box_middle(&box, 0), kerf_box_middle(&box, 1), kerf_box_middle(&box, 2)}, i};
    }
    kerf_kd_order(items, count, KERF_SIMD_WIDTH);
    for (uint32_t i = 0; i < count; i++) {
        places[items[i].index] = i;
        ordered[i] = model->triangles.items[items[i].index];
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
