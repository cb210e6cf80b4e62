/* This shares no file with a public call, since the shared libkerf-io takes its own copy of it. */
#include "csg/inspect.h"

#include "csg/shapes/mapping.h"
#include "csg/state.h"

kerf_side kerf_world_side(const kerf_world *world, kerf_brush brush, uint32_t side)
{
    const kerf_tree_node *node = kerf_tree_find(&world->brushes.tree, brush);
    kerf_brush_desc desc;
    kerf_unpack_desc(node->desc, &desc);
    const uint32_t face = kerf_has_mapping(&desc, side) ? 0 : kerf_face_of_side(node->solid, side);
    return kerf_shown_side(node, &desc, side, kerf_solid_plane(node->solid, face),
                           kerf_tree_is_negative(node, NULL));
}

kerf_box kerf_world_brush_box(const kerf_world *world, kerf_brush brush)
{
    return kerf_tree_find(&world->brushes.tree, brush)->solid->box;
}
