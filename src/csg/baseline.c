/* The public calls for baselines. A baseline lists the tree in preorder, with a hash of each
 * description. Its fingerprint is the hash of those hashes and of each node's parent. */
#include "csg/baseline.h"

#include "base/bits.h"
#include "csg/damage/flat_desc.h"
#include "csg/state.h"

/* Appends all that is in a group, which is the last node so far. False: out of memory. */
static bool list_children(const kerf_world *world, kerf_baseline *baseline)
{
    kerf_listing *nodes = &baseline->nodes;
    const uint32_t group = nodes->count - 1;
    for (kerf_brush id = kerf_brush_first(world, nodes->items[group].id); !kerf_brush_is_none(id);
         id = kerf_brush_next(world, id)) {
        kerf_listed_node node = {id, .parent = group, .end = nodes->count + 1};
        const kerf_brush_desc desc = kerf_describe_listed(world, &node);
        node.hash = kerf_hash_desc(&desc);
        node.user_data = desc.user_data;
        node.shape = desc.shape;
        baseline->fingerprint =
            kerf_hash_word(kerf_hash_word(baseline->fingerprint, group), node.hash);
        if (!KERF_PUSH(&baseline->allocator, nodes, node) ||
            (node.shape == KERF_GROUP && !list_children(world, baseline))) {
            return false;
        }
    }
    nodes->items[group].end = nodes->count;
    return true;
}

static kerf_status create(const kerf_world *world, kerf_baseline **baseline)
{
    if (!world || !baseline) {
        return KERF_BAD_ARGUMENT;
    }
    kerf_baseline *made = kerf_alloc(&world->allocator, sizeof *made);
    if (!made) {
        return KERF_NO_MEMORY;
    }
    *made = (kerf_baseline){.allocator = world->allocator};
    if (!KERF_RESERVE(&made->allocator, &made->nodes, world->brushes.tree.node_count + 1) ||
        !KERF_PUSH(&made->allocator, &made->nodes, (kerf_listed_node){.shape = KERF_GROUP}) ||
        !list_children(world, made)) {
        kerf_baseline_destroy(made);
        return KERF_NO_MEMORY;
    }
    *baseline = made;
    return KERF_OK;
}

kerf_status kerf_baseline_create(const kerf_world *world, kerf_baseline **baseline)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, create(world, baseline));
}

void kerf_baseline_destroy(kerf_baseline *baseline)
{
    if (baseline) {
        const kerf_allocator allocator = baseline->allocator;
        KERF_RELEASE(&allocator, &baseline->nodes);
        kerf_free(&allocator, baseline, sizeof *baseline);
    }
}

uint64_t kerf_baseline_fingerprint(const kerf_baseline *baseline)
{
    return baseline ? baseline->fingerprint : 0;
}
