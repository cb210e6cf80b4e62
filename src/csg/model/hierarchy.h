/* A model's bounding volume hierarchy: a packed R-tree in which each node has eight children.
 *
 * Level 0 has a box for each triangle, and each level above has one for each eight of those below.
 * So the children of item i are the items from 8i on, which are one SIMD batch, and the tree needs
 * no pointers. The items of level 2 are the clusters. */
#ifndef KERF_CSG_MODEL_HIERARCHY_H
#define KERF_CSG_MODEL_HIERARCHY_H

#include "base/bits.h"
#include "csg/model/model.h"

enum { KERF_TRIANGLE_LEVEL, KERF_BATCH_LEVEL, KERF_CLUSTER_LEVEL };

/* Puts the model's triangles in order, and builds the tree. `places` gets where each triangle has
 * gone. False: out of memory. */
bool kerf_build_hierarchy(kerf_model *model, uint32_t *places);

static inline const kerf_box_batch *kerf_model_batch(const kerf_model *model, uint32_t level,
                                                     uint32_t batch)
{
    return &model->batches.items[model->level_starts[level] + batch];
}

static inline kerf_box kerf_box_in_batch(const kerf_box_batch *batch, uint32_t i)
{
    return (kerf_box){{batch->low[0][i], batch->low[1][i], batch->low[2][i]},
                      {batch->high[0][i], batch->high[1][i], batch->high[2][i]}};
}

static inline kerf_box kerf_model_box(const kerf_model *model, uint32_t level, uint32_t item)
{
    return kerf_box_in_batch(kerf_model_batch(model, level, item / KERF_SIMD_WIDTH),
                             item % KERF_SIMD_WIDTH);
}

/* Returns those of the `wanted` boxes of a batch that are worth looking into, as bits. */
typedef uint32_t kerf_box_filter(const void *user, const kerf_box_batch *boxes, uint32_t wanted);

/* A depth-first search for the items of one level whose boxes overlap a box. */
typedef struct kerf_model_search {
    const kerf_model *model;
    kerf_box box; /* neither end is at the limit of an int32_t */
    uint32_t wanted_level, level;
    kerf_box_filter *filter; /* may be NULL */
    const void *user;
    uint32_t batches[KERF_MODEL_LEVELS], pending[KERF_MODEL_LEVELS];
} kerf_model_search;

static inline void kerf_search_enter(kerf_model_search *search, uint32_t level, uint32_t batch)
{
    const kerf_box_batch *boxes = kerf_model_batch(search->model, level, batch);
    const uint32_t found = search->model->simd->overlap(boxes, &search->box);
    search->level = level;
    search->batches[level] = batch;
    search->pending[level] =
        found && search->filter ? search->filter(search->user, boxes, found) : found;
}

static inline void kerf_search_start_with(kerf_model_search *search, const kerf_model *model,
                                          const kerf_box *box, uint32_t wanted_level,
                                          kerf_box_filter *filter, const void *user)
{
    search->model = model;
    search->box = *box;
    search->wanted_level = wanted_level;
    search->filter = filter;
    search->user = user;
    kerf_search_enter(search, model->level_count - 1, 0);
}

static inline void kerf_search_start(kerf_model_search *search, const kerf_model *model,
                                     const kerf_box *box, uint32_t wanted_level)
{
    kerf_search_start_with(search, model, box, wanted_level, NULL, NULL);
}

/* The next item in ascending order, or KERF_NONE. */
static inline uint32_t kerf_search_next(kerf_model_search *search)
{
    while (search->level < search->model->level_count) {
        const uint32_t level = search->level, pending = search->pending[level];
        if (pending == 0) {
            search->level++;
            continue;
        }
        const uint32_t item = search->batches[level] * KERF_SIMD_WIDTH + kerf_lowest_bit(pending);
        search->pending[level] = pending & (pending - 1);
        if (level == search->wanted_level) {
            return item;
        }
        kerf_search_enter(search, level - 1, item);
    }
    return KERF_NONE;
}

#endif
