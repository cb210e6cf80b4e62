/* A level's tree of brushes, as a caller finds and walks it. */
#include "level/document/index.h"
#include "level/state.h"

#include <string.h>

kerf_item *kerf_level_find_item(const kerf_level *level, kerf_level_brush brush)
{
    return brush.generation == level->generation
               ? kerf_document_item(&level->document, brush.serial)
               : NULL;
}

kerf_level_brush kerf_level_brush_at(const kerf_level *level, uint32_t serial)
{
    return kerf_level_id_of(level, kerf_document_item(&level->document, serial));
}

uint32_t kerf_level_next_serial(const kerf_level *level)
{
    return level->document.next_serial;
}

kerf_level_brush kerf_level_child(const kerf_level *level, kerf_level_brush group, uint32_t index)
{
    const kerf_item *item = kerf_level_find_item(level, group);
    return kerf_level_id_of(level, item ? kerf_item_at(item, index) : NULL);
}

kerf_level_brush kerf_level_next(const kerf_level *level, kerf_level_brush brush)
{
    const kerf_item *item = kerf_level_find_item(level, brush);
    return kerf_level_id_of(level, item ? kerf_item_next(item) : NULL);
}

kerf_level_brush kerf_level_parent(const kerf_level *level, kerf_level_brush brush)
{
    const kerf_item *item = kerf_level_find_item(level, brush);
    return kerf_level_id_of(level, item ? item->parent : NULL);
}

kerf_level_brush kerf_level_find_brush(const kerf_level *level, const char *id)
{
    return kerf_level_id_of(level, id ? kerf_document_find_id(&level->document, id) : NULL);
}

static const kerf_item *find_built_as(const kerf_item *group, kerf_contents contents,
                                      kerf_brush brush)
{
    const kerf_item *found = NULL;
    for (const kerf_item *child = kerf_item_at(group, 0); child && !found;
         child = kerf_item_next(child)) {
        const kerf_brush own = child->brushes[contents];
        bool is_same = own.slot == brush.slot && own.serial == brush.serial;
        found = is_same ? child : find_built_as(child, contents, brush);
    }
    return found;
}

kerf_level_brush kerf_level_brush_of(const kerf_level *level, kerf_entity_id entity,
                                     kerf_contents contents, kerf_brush in_world)
{
    const kerf_entity *found = kerf_level_find_entity(level, entity);
    bool may_be_there =
        found && (unsigned)contents < KERF_CONTENTS_COUNT && !kerf_brush_is_none(in_world);
    return kerf_level_id_of(level,
                            may_be_there ? find_built_as(&found->root, contents, in_world) : NULL);
}

kerf_status kerf_level_describe_brush(const kerf_level *level, kerf_level_brush brush,
                                      kerf_level_brush_info *info)
{
    kerf_item *item = kerf_level_find_item(level, brush);
    if (!item || !info) {
        return info ? KERF_STALE_ID : KERF_BAD_ARGUMENT;
    }
    *info = (kerf_level_brush_info){
        .desc = kerf_item_describe(item),
        .entity = kerf_level_entity(level, kerf_link_index(&kerf_entity_of(item)->root.link)),
        .parent = kerf_level_id_of(level, item->parent),
        .index = kerf_link_index(&item->link),
        .child_count = kerf_sequence_count(&item->children)};
    info->desc.source = item->parent ? item->source : 0; /* a root's is that of its entity */
    memcpy(info->in_worlds, item->brushes, sizeof info->in_worlds);
    return KERF_OK;
}
