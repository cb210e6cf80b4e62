/* Edits of the tree. Each takes the arguments of the public call of the same name, checks them,
 * makes new versions of the nodes that change, and logs that. It searches nothing, so it costs only
 * the brushes that it names. */
#ifndef KERF_CSG_WORLD_EDIT_H
#define KERF_CSG_WORLD_EDIT_H

#include "csg/world/brushes.h"
#include "csg/world/make_node.h"
#include "csg/world/parallel.h"

/* Tells of one node that is about to leave the latest view, or has just come into it, or both at
 * once if the new version is alike. Either may be NULL. It cannot fail. */
typedef void kerf_edit_listener(void *user, kerf_tree_node *old, kerf_tree_node *made,
                                kerf_likeness likeness);

typedef struct kerf_tree_editor {
    kerf_brushes *brushes;
    kerf_scheduler *scheduler;
    kerf_solid_builder *builders; /* one for each thread */
    kerf_edit_listener *listener;
    void *user;
} kerf_tree_editor;

static inline kerf_node_maker kerf_maker_for(const kerf_tree_editor *editor, uint32_t thread)
{
    return (kerf_node_maker){editor->brushes->allocator, editor->brushes->grid.steps,
                             &editor->builders[thread]};
}

kerf_status kerf_tree_insert(kerf_tree_editor *editor, const kerf_brush_desc *descs, uint32_t count,
                             const kerf_place *place, kerf_brush *brushes, kerf_status *statuses);
kerf_status kerf_tree_replace(kerf_tree_editor *editor, kerf_brush brush,
                              const kerf_brush_desc *desc);
kerf_status kerf_tree_set_op(kerf_tree_editor *editor, kerf_brush brush, kerf_op op);
kerf_status kerf_tree_set_material(kerf_tree_editor *editor, kerf_brush brush, uint32_t material);
kerf_status kerf_tree_move(kerf_tree_editor *editor, kerf_brush brush, const kerf_place *place);
kerf_status kerf_tree_remove(kerf_tree_editor *editor, kerf_brush brush);

/* Inserts brushes at the end of the top level: all of them, or on failure none. */
kerf_status kerf_tree_append_all(kerf_tree_editor *editor, const kerf_brush_desc *descs,
                                 uint32_t count);

/* An insert and a replace with the description of a brush at the top level of another tree. Its
 * solid is shared if the frame is the same. */
kerf_status kerf_tree_insert_like(kerf_tree_editor *editor, const kerf_tree_node *like,
                                  const kerf_place *place, kerf_brush *brush);
kerf_status kerf_tree_replace_like(kerf_tree_editor *editor, kerf_brush brush,
                                   const kerf_tree_node *like);

/* Works out every solid again, which changes none. Nothing may point into them. False: out of
 * memory. */
bool kerf_tree_refresh(kerf_tree_editor *editor);

#endif
