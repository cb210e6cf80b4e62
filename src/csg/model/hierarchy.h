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

static inline kerf_box kerf_model_box(const kerf_model *model, uint32_t level, uint32_t item)
{
    const kerf_box_batch *batch = kerf_model_batch(model, level, item / KERF_SIMD_WIDTH);
    const uint32_t i = item % KERF_SIMD_WIDTH;
    return (kerf_box){{batch->low[0][i], batch->low[1][i], batch->low[2][i]},
                      {batch->high[0][i], batch->high[1][i], batch->high[2][i]}};
}

/* Whether to look into a box, which is in the model's steps. */
typedef bool kerf_box_filter(const void *user, const kerf_box *box);

/* A depth-first search for the items of one level whose boxes overlap a box. */
typedef struct kerf_model_search {
    const kerf_model *model;
    kerf_box box; /* neither end is at the limit of an int32_t */
    uint32_t wanted_level, level;
    kerf_box_filter *filter; /* may be NULL. It is not asked about single triangles */
    const void *user;
    uint32_t batches[KERF_MODEL_LEVELS], pending[KERF_MODEL_LEVELS];
} kerf_model_search;

static inline void kerf_search_enter(kerf_model_search *search, uint32_t level, uint32_t batch)
{
    const kerf_model *model = search->model;
    search->level = level;
    search->batches[level] = batch;
    search->pending[level] =
        model->simd->overlap(kerf_model_batch(model, level, batch), &search->box);
}

static inline void kerf_search_start(kerf_model_search *search, const kerf_model *model,
                                     const kerf_box *box, uint32_t wanted_level)
{
    search->model = model;
    search->box = *box;
    search->wanted_level = wanted_level;
    search->filter = NULL;
    kerf_search_enter(search, model->level_count - 1, 0);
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
        if (search->filter && level > KERF_TRIANGLE_LEVEL) {
            const kerf_box box = kerf_model_box(search->model, level, item);
            if (!search->filter(search->user, &box)) {
                continue;
            }
        }
        if (level == search->wanted_level) {
            return item;
        }
        kerf_search_enter(search, level - 1, item);
    }
    return KERF_NONE;
}

#endif
