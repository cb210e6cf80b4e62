/* Counts the owners of a model: whoever made it, and each brush that places it. The count is all
 * that ever changes. */
#include "csg/model/model.h"

void kerf_model_share(const kerf_model *model)
{
    if (model) {
        atomic_fetch_add_explicit(&((kerf_model *)model)->shares, 1, memory_order_relaxed);
    }
}

void kerf_model_unshare(const kerf_model *shared)
{
    kerf_model *model = (kerf_model *)shared;
    if (!model || atomic_fetch_sub_explicit(&model->shares, 1, memory_order_acq_rel) > 1) {
        return;
    }
    const kerf_allocator allocator = model->allocator;
    KERF_RELEASE(&allocator, &model->points);
    KERF_RELEASE(&allocator, &model->triangles);
    KERF_RELEASE(&allocator, &model->clusters);
    KERF_RELEASE(&allocator, &model->normals);
    KERF_RELEASE(&allocator, &model->uvs);
    KERF_RELEASE(&allocator, &model->convex.points);
    KERF_RELEASE(&allocator, &model->convex.faces);
    KERF_RELEASE(&allocator, &model->convex.edges);
    KERF_RELEASE(&allocator, &model->convex.sides);
    KERF_RELEASE(&allocator, &model->batches);
    kerf_free(&allocator, model, sizeof *model);
}
