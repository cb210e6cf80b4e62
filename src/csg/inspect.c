/* This shares no file with a public call, since the shared libkerf-io takes its own copy of it. */
#include "csg/inspect.h"

#include "csg/state.h"

kerf_side kerf_world_side(const kerf_world *world, kerf_brush brush, uint32_t side)
{
    const kerf_tree_node *node = kerf_tree_find(&world->brushes.tree, brush);
    return kerf_shown_side(node, side, kerf_tree_is_negative(node, NULL));
}
