/* Questions about volume, which need no patch. A point is classified against the tree exactly. A
 * brush shares volume with a box if clipping the box by the brush's planes leaves something. */
#include "csg/model/hierarchy.h"
#include "csg/query/query.h"
#include "csg/shapes/snap.h"

static bool classify_point(const kerf_brushes *brushes, kerf_classifier *classifier,
                           kerf_grid_point *point, bool *is_solid)
{
    const double at[3] = {(double)point->at[0], (double)point->at[1], (double)point->at[2]};
    kerf_box box = kerf_box_around(at, KERF_ON_GRID);
    if (!kerf_classifier_gather(classifier, brushes, KERF_LATEST,
                                &(kerf_sought){&box, true, NULL})) {
        return false;
    }
    kerf_classifier_use(classifier, kerf_divide_point, point);
    kerf_require_fill(classifier, &brushes->tree.root, true);
    *is_solid = kerf_keep_in(classifier, &box, 0) != KERF_NONE;
    return true;
}

kerf_status kerf_query_point(kerf_queries *queries, const double point[3], bool *is_solid)
{
    if (!point || !is_solid || !kerf_all_finite(point, 3)) {
        return point && is_solid ? KERF_NOT_FINITE : KERF_BAD_ARGUMENT;
    }
    kerf_brushes *brushes = queries->boundary->brushes;
    kerf_grid_point snapped;
    if (!kerf_snap_point(point, brushes->grid.steps, &snapped)) {
        *is_solid = false;
        return KERF_OK;
    }
    kerf_query_scratch *scratch = kerf_provide_index(brushes) ? kerf_take_scratch(queries) : NULL;
    const bool ok = scratch && classify_point(brushes, &scratch->classifier, &snapped, is_solid);
    kerf_give_scratch(scratch);
    return ok ? KERF_OK : KERF_NO_MEMORY;
}

/* Rounded to the grid, within its range, and at least one step thick. */
static kerf_box snap_box(const double low[3], const double high[3], uint32_t grid)
{
    kerf_box box = kerf_box_empty();
    for (int k = 0; k < 3; k++) {
        box.low[k] =
            (int32_t)KERF_MIN(KERF_MAX(floor(low[k] * grid + 0.5), -KERF_RANGE), KERF_RANGE - 1);
        box.high[k] =
            (int32_t)KERF_MIN(KERF_MAX(floor(high[k] * grid + 0.5), box.low[k] + 1), KERF_RANGE);
    }
    return box;
}

/* A quick proof for most boxes that a model's surface passes through. */
static bool holds_a_corner(const kerf_box *box, const kerf_placement *placement)
{
    const kerf_model *model = placement->model;
    const kerf_box own = kerf_box_to_model(placement, box);
    kerf_model_search search;
    kerf_search_start(&search, model, &own, KERF_TRIANGLE_LEVEL);
    for (uint32_t i; (i = kerf_search_next(&search)) != KERF_NONE;) {
        const kerf_fine_point corner =
            kerf_place_point(placement, model->triangles.items[i].points[0]);
        double at[3];
        kerf_fine_to_steps(placement->lattice, &corner, at);
        bool holds = kerf_is_solid_beside(model, i, false);
        for (int k = 0; k < 3; k++) {
            holds &=
                at[k] > box->low[k] + KERF_ERROR_BOUND && at[k] < box->high[k] - KERF_ERROR_BOUND;
        }
        if (holds) {
            return true;
        }
    }
    return false;
}

kerf_status kerf_query_box(kerf_brushes *brushes, kerf_volume_scratch *scratch, const double low[3],
                           const double high[3], kerf_brush_array *found)
{
    if (!low || !high || low[0] > high[0] || low[1] > high[1] || low[2] > high[2]) {
        return KERF_BAD_ARGUMENT;
    }
    if (!kerf_all_finite(low, 3) || !kerf_all_finite(high, 3)) {
        return KERF_NOT_FINITE;
    }
    kerf_box box = snap_box(low, high, brushes->grid.steps);
    bool ok = kerf_provide_index(brushes) &&
              kerf_find_brushes(brushes, KERF_LATEST, &(kerf_sought){&box, true, NULL},
                                &scratch->classifier.found) &&
              kerf_classifier_sort(&scratch->classifier, &brushes->tree, KERF_LATEST);
    found->count = 0;
    for (uint32_t i = 0; i < scratch->classifier.neighbours.count && ok; i++) {
        const kerf_tree_node *node = scratch->classifier.neighbours.items[i].pointer;
        if (node->solid) {
            bool is_in = kerf_box_holds(&box, &node->box) ||
                         (node->solid->placement && holds_a_corner(&box, node->solid->placement)) ||
                         kerf_splitter_start(&scratch->splitter, &box, node->solid) != KERF_NONE;
            ok = is_in ? KERF_PUSH(brushes->allocator, found, node->id) : !scratch->splitter.failed;
        }
    }
    return ok ? KERF_OK : KERF_NO_MEMORY;
}
