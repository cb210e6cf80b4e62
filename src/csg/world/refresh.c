/* Works out the brushes' solids again, for a rebuild that bypasses every cache. */
#include "csg/world/edit.h"

enum { SHARED_SLOTS = 256 };

/* No two nodes of the latest view share a solid, so each is one thread's alone. */
static uint32_t refresh_job(void *context, uint32_t thread, uint32_t slot)
{
    const kerf_tree_editor *editor = context;
    const kerf_node_maker maker = kerf_maker_for(editor, thread);
    kerf_tree_node *node = kerf_node_in_slot(&editor->brushes->tree, slot);
    if (!node || !node->solid || kerf_solid_refresh(maker.builder, node->solid)) {
        return 0;
    }
    kerf_brush_desc desc;
    kerf_solid *solid;
    kerf_unpack_desc(node->desc, &desc);
    if (kerf_solid_of_desc(&maker, &desc, node->parent, &solid) != KERF_OK) {
        return KERF_NONE;
    }
    kerf_solid_unshare(maker.allocator, node->solid);
    node->solid = solid;
    return 0;
}

bool kerf_tree_refresh(kerf_tree_editor *editor)
{
    const kerf_loop loop = {refresh_job, editor, editor->brushes->tree.slots.count, SHARED_SLOTS,
                            NULL};
    return kerf_parallel_for(editor->scheduler, loop, &(uint32_t){0});
}
