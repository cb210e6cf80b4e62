#include "solids.h"

#include <stdlib.h>
#include <string.h>

/* A longer run is united in two halves. Sorting it in space first gains nothing on real levels. */
enum { LARGEST_UNION = 256 };

static const kerf_allocator heap;

strategy strategy_for(const char *scenario)
{
    static const struct {
        const char *name;
        strategy plan;
    } known[] = {{"room_grid_8x8_doors", {.separate_parts = true}},
                 {"room_grid_64x64_doors", {.separate_parts = true}},
                 {"room_grid_200x200_doors", {.separate_parts = true}},
                 {"rotated_cut_stack_64", {.batches = 8}},
                 {"crater_field_2000", {.batches = 16}},
                 {"perforated_slab_1024", {.refinement = 4}},
                 {"perforated_slab_10000", {.refinement = 16}},
                 {"perforated_slab_102400", {.refinement = 48}}};
    for (size_t i = 0; i < KERF_COUNT_OF(known); i++) {
        if (strcmp(known[i].name, scenario) == 0) {
            return known[i].plan;
        }
    }
    return (strategy){0};
}

/* ---- Manifold's memory ---- */

/* For a call of Manifold's to make a solid in. */
static void *room(workshop *shop)
{
    ManifoldManifold *solid = manifold_alloc_manifold();
    if (!KERF_PUSH(&heap, &shop->solids, solid)) {
        abort();
    }
    return solid;
}

void clear_workshop(workshop *shop)
{
    for (uint32_t i = 0; i < shop->solids.count; i++) {
        manifold_delete_manifold(shop->solids.items[i]);
    }
    KERF_RELEASE(&heap, &shop->solids);
}

/* ---- Solids ---- */

static ManifoldManifold *solid_of(workshop *shop, const brush *item)
{
    if (item->shape == KERF_GROUP) {
        return apply_brushes(shop, NULL, item->children, item->count, (strategy){0});
    }
    if (item->imported) {
        return item->imported;
    }
    if (item->shape == KERF_HULL) {
        return manifold_hull_pts(room(shop), item->points, item->count);
    }
    const double *size = item->size, *turn = item->rotation, *at = item->position;
    ManifoldManifold *box = manifold_scale(room(shop), shop->unit_cube, size[0], size[1], size[2]);
    box = manifold_rotate(room(shop), box, turn[0], turn[1], turn[2]);
    return manifold_translate(room(shop), box, at[0], at[1], at[2]);
}

/* Manifold is lazy, and left alone would regroup the booleans. */
static ManifoldManifold *evaluated(ManifoldManifold *solid)
{
    manifold_status(solid);
    return solid;
}

/* `first` may be NULL. */
static ManifoldManifold *batch(workshop *shop, ManifoldOpType op, ManifoldManifold *first,
                               const brush *brushes, uint32_t count)
{
    ManifoldManifoldVec *solids = manifold_manifold_empty_vec(manifold_alloc_manifold_vec());
    if (first) {
        manifold_manifold_vec_push_back(solids, first);
    }
    for (uint32_t i = 0; i < count; i++) {
        manifold_manifold_vec_push_back(solids, solid_of(shop, &brushes[i]));
    }
    ManifoldManifold *result = manifold_batch_boolean(room(shop), solids, op);
    manifold_delete_manifold_vec(solids);
    return evaluated(result);
}

static ManifoldManifold *unite(workshop *shop, const brush *brushes, uint32_t count)
{
    if (count <= LARGEST_UNION) {
        return batch(shop, MANIFOLD_ADD, NULL, brushes, count);
    }
    ManifoldManifold *early = unite(shop, brushes, count / 2);
    ManifoldManifold *late = unite(shop, brushes + count / 2, count - count / 2);
    return evaluated(manifold_union(room(shop), early, late));
}

/* ---- Runs of one operation ---- */

static ManifoldManifold *add_run(workshop *shop, ManifoldManifold *solid, const brush *run,
                                 uint32_t count, strategy plan)
{
    ManifoldManifold *added =
        plan.separate_parts ? batch(shop, MANIFOLD_ADD, NULL, run, count) : unite(shop, run, count);
    if (solid) {
        return evaluated(manifold_union(room(shop), solid, added));
    }
    return plan.refinement > 0 ? manifold_refine(room(shop), added, plan.refinement) : added;
}

static ManifoldManifold *cut_run(workshop *shop, ManifoldManifold *solid, const brush *run,
                                 uint32_t count, strategy plan)
{
    bool subtracts = run->op == KERF_SUBTRACT;
    uint32_t batches = subtracts ? KERF_MAX(plan.batches, 1) : count;
    uint32_t size = (count + batches - 1) / batches;
    for (uint32_t first = 0; solid && first < count; first += size) {
        solid = batch(shop, subtracts ? MANIFOLD_SUBTRACT : MANIFOLD_INTERSECT, solid, run + first,
                      KERF_MIN(size, count - first));
    }
    return solid;
}

ManifoldManifold *apply_brushes(workshop *shop, ManifoldManifold *start, const brush *brushes,
                                uint32_t count, strategy plan)
{
    ManifoldManifold *solid = start;
    for (uint32_t first = 0, end = 1; first < count; end++) {
        if (end == count || brushes[end].op != brushes[first].op) {
            solid = (brushes[first].op == KERF_ADD ? add_run : cut_run)(
                shop, solid, brushes + first, end - first, plan);
            first = end;
        }
    }
    return solid ? solid : manifold_empty(room(shop));
}
