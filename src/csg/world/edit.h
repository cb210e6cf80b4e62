/* Edits of the tree. Each takes the arguments of the public call of the same name, checks them,
 * builds the brushes' solids and changes the tree.
 *
 * The stages that cache results hear of each change through the three callbacks, which cannot fail.
 * Keeping the spatial indexes current is also left to them, since they know when it is cheaper to
 * build the indexes again. */
#ifndef KERF_CSG_WORLD_EDIT_H
#define KERF_CSG_WORLD_EDIT_H

#include "csg/shapes/shapes.h"
#include "csg/world/brushes.h"

typedef struct kerf_tree_editor {
    kerf_brushes *brushes;
    /* Called before a node, with all that is in it, goes or changes. If it `stays`, it will be back
     * with the same op, in the same place, and still a brush or still a group. */
    void (*on_leaving)(void *user, kerf_tree_node *node, bool stays);
    /* Called after it has come or changed. `old_box` is NULL unless it stayed. */
    void (*on_arrived)(void *user, kerf_tree_node *node, const kerf_box *old_box);
    /* Called for a node whose materials, mappings or smoothing alone have changed. */
    void (*on_repainted)(void *user, kerf_tree_node *node);
    void *user;
    kerf_solid_builder builder; /* scratch memory */
    kerf_plane_array planes;
} kerf_tree_editor;

kerf_status kerf_tree_insert(kerf_tree_editor *editor, const kerf_brush_desc *desc,
                             const kerf_place *place, kerf_brush *brush);
kerf_status kerf_tree_replace(kerf_tree_editor *editor, kerf_brush brush,
                              const kerf_brush_desc *desc);
kerf_status kerf_tree_set_op(kerf_tree_editor *editor, kerf_brush brush, kerf_op op);
kerf_status kerf_tree_set_material(kerf_tree_editor *editor, kerf_brush brush, uint32_t material);
kerf_status kerf_tree_move(kerf_tree_editor *editor, kerf_brush brush, const kerf_place *place);
kerf_status kerf_tree_remove(kerf_tree_editor *editor, kerf_brush brush);

#endif
