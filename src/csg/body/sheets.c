/* A sheet has no volume, so nothing says what it hangs from. It is taken to belong to a part if it
 * is of a model that the part is made of, and touches the part's box. That box then grows to hold
 * it, until no more sheets touch. A crown of leaves therefore goes with the top of its tree, and
 * not with a chip from the foot. */
#include "csg/body/sheets.h"

#include "base/bits.h"
#include "base/sort.h"

/* Returns whether the box has grown. */
static bool reach_model(const kerf_placement *placement, kerf_box *box)
{
    const kerf_model *model = placement->model;
    bool has_grown = false;
    for (uint32_t i = 0; i < model->clusters.count; i++) {
        const kerf_model_cluster *cluster = &model->clusters.items[i];
        for (uint64_t left = cluster->sheet | cluster->stray; left; left &= left - 1) {
            const kerf_box own =
                kerf_triangle_box(model, i * KERF_CLUSTER_SIZE + kerf_lowest_bit(left));
            const kerf_box placed = kerf_box_grown(kerf_box_to_world(placement, &own), 1);
            if (kerf_box_overlaps(&placed, box) && !kerf_box_holds(box, &placed)) {
                kerf_box_add(box, &placed);
                has_grown = true;
            }
        }
    }
    return has_grown;
}

bool kerf_reach_sheets(const kerf_brushes *brushes, const kerf_part *part, kerf_box *box)
{
    kerf_keyed_array models = {0};
    bool ok = true;
    for (uint32_t i = 0; i < part->count && ok && !brushes->is_all_solid; i++) {
        kerf_tree_node *source = kerf_tree_find(&brushes->tree, part->fragments[i]->brush);
        ok = !source || !source->is_model ||
             KERF_PUSH(brushes->allocator, &models, (kerf_keyed){source->order, .pointer = source});
    }
    ok = ok && kerf_sort(brushes->allocator, &models);
    for (bool has_grown = ok; has_grown;) {
        has_grown = false;
        for (uint32_t i = 0; i < models.count; i++) {
            const kerf_tree_node *source = models.items[i].pointer;
            if (i == 0 || source != models.items[i - 1].pointer) {
                has_grown |= reach_model(source->solid->placement, box);
            }
        }
    }
    KERF_RELEASE(brushes->allocator, &models);
    return ok;
}
