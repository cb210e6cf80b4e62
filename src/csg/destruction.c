/* The public calls for fragments, debris, loose parts and retiring cutters. */
#include "csg/state.h"
#include "csg/volume/debris.h"

static bool update_cells(kerf_world *world)
{
    return kerf_provide_index(&world->brushes) &&
           kerf_cells_update(&world->cells, &world->brushes, &world->scheduler, &world->scratch,
                             world->thread_scratch);
}

static kerf_status list_fragments(kerf_world *world, kerf_fragments *fragments)
{
    if (!fragments) {
        return KERF_BAD_ARGUMENT;
    }
    return update_cells(world) && kerf_cells_publish(&world->cells, fragments) ? KERF_OK
                                                                               : KERF_NO_MEMORY;
}

kerf_status kerf_world_fragments(kerf_world *world, kerf_fragments *fragments)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, list_fragments(world, fragments));
}

kerf_status kerf_world_rebuild_fragments(kerf_world *world, kerf_fragments *fragments)
{
    world->cells.follows_edits = false;
    return kerf_world_fragments(world, fragments);
}

/* Adds to the head of `records`, even if it then fails. */
static kerf_status find_debris(kerf_world *world, kerf_brush id, kerf_fragment_record **records)
{
    kerf_tree_node *cutter = kerf_tree_find(&world->brushes.tree, id);
    if (!cutter || cutter->op == KERF_ADD) {
        return cutter ? KERF_BAD_ARGUMENT : KERF_STALE_ID;
    }
    bool ok = kerf_provide_index(&world->brushes) &&
              kerf_find_debris(&world->scratch, &world->brushes, cutter, records);
    return ok ? KERF_OK : KERF_NO_MEMORY;
}

static kerf_status list_debris(kerf_world *world, kerf_brush cutter, kerf_fragments *debris)
{
    kerf_fragment_array *list = &world->debris_list;
    kerf_free_fragments(&world->allocator, world->debris);
    world->debris = NULL;
    list->count = 0;
    kerf_status status = debris ? find_debris(world, cutter, &world->debris) : KERF_BAD_ARGUMENT;
    for (kerf_fragment_record *it = world->debris; it && status == KERF_OK; it = it->next) {
        it->fragment.id = ++world->cells.last_id;
        status = KERF_PUSH(&world->allocator, list, &it->fragment) ? KERF_OK : KERF_NO_MEMORY;
    }
    if (status == KERF_OK) {
        *debris = (kerf_fragments){list->items, .count = list->count, .added_count = list->count};
    }
    return status;
}

kerf_status kerf_brush_debris(kerf_world *world, kerf_brush cutter, kerf_fragments *debris)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, list_debris(world, cutter, debris));
}

static kerf_status list_loose_parts(kerf_world *world, kerf_brush cutter, kerf_brush anchor,
                                    const kerf_part **parts, uint32_t *count)
{
    const kerf_tree_node *fixed = kerf_tree_find(&world->brushes.tree, anchor);
    if (!parts || !count || (!fixed && !kerf_brush_is_none(anchor))) {
        return parts && count ? KERF_STALE_ID : KERF_BAD_ARGUMENT;
    }
    kerf_fragment_record *debris = NULL;
    kerf_status status = find_debris(world, cutter, &debris);
    if (status == KERF_OK && update_cells(world) &&
        kerf_find_loose_parts(&world->scratch, &world->brushes, debris, fixed, &world->loose)) {
        *parts = world->loose.parts.items;
        *count = world->loose.parts.count;
    } else if (status == KERF_OK) {
        status = KERF_NO_MEMORY;
    }
    kerf_free_fragments(&world->allocator, debris);
    return status;
}

kerf_status kerf_brush_loose_parts(kerf_world *world, kerf_brush cutter, kerf_brush anchor,
                                   const kerf_part **parts, uint32_t *count)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status,
                                      list_loose_parts(world, cutter, anchor, parts, count));
}

static uint32_t remove_excluded(kerf_world *world, kerf_tree_node *group, bool only_redundant)
{
    uint32_t count = 0;
    for (kerf_tree_node *node = kerf_first_child(group), *next; node; node = next) {
        next = node->next;
        if (node->is_excluded && (node->is_redundant || !only_redundant)) {
            count += kerf_brush_remove(world, node->id) == KERF_OK;
        }
    }
    return count;
}

static kerf_status retire_cutters(kerf_world *world, kerf_brush group, uint32_t *count)
{
    kerf_tree_node *parent = kerf_brush_is_none(group)
                                 ? &world->brushes.tree.root
                                 : kerf_tree_find(&world->brushes.tree, group);
    /* In a negative group a cutter adds to the solid, and so has no debris to be judged by. */
    if (!parent || parent->solid || kerf_tree_is_negative(parent, NULL)) {
        return parent ? KERF_BAD_ARGUMENT : KERF_STALE_ID;
    }
    bool ok = kerf_provide_outlines(world) &&
              kerf_exclude_redundant(&world->scratch, &world->brushes, parent);
    /* Those known to be redundant go first, or removing the others would reactivate them. */
    uint32_t retired = ok ? remove_excluded(world, parent, true) : 0;
    retired += ok ? remove_excluded(world, parent, false) : 0;
    for (kerf_tree_node *node = kerf_first_child(parent); node; node = node->next) {
        node->is_excluded = false;
    }
    if (ok && count) {
        *count = retired;
    }
    return ok ? KERF_OK : KERF_NO_MEMORY;
}

kerf_status kerf_world_retire_cutters(kerf_world *world, kerf_brush group, uint32_t *count)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, retire_cutters(world, group, count));
}
