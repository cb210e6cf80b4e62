/* The public calls for fragments, debris, loose parts and retiring cutters. */
#include "csg/state.h"

static bool update_cells(kerf_world *world, kerf_work_budget *budget)
{
    return kerf_index_within(world, budget) &&
           (kerf_is_spent(budget) || kerf_cells_update(&world->cells, budget));
}

static kerf_status list_fragments(kerf_world *world, const kerf_update_budget *budget,
                                  kerf_fragments *fragments)
{
    kerf_fragment_list *list = &world->cells.list;
    kerf_work_budget limits;
    if (!fragments) {
        return KERF_BAD_ARGUMENT;
    }
    if (!update_cells(world, kerf_start_budget(&limits, budget))) {
        return KERF_NO_MEMORY;
    }
    if (!kerf_are_cells_current(&world->cells)) {
        *fragments =
            (kerf_fragments){list->published.items, list->published.count, .is_unfinished = true};
        return KERF_OK;
    }
    return kerf_publish_fragments(list, fragments) ? KERF_OK : KERF_NO_MEMORY;
}

kerf_status kerf_world_fragments_within(kerf_world *world, const kerf_update_budget *budget,
                                        kerf_fragments *fragments)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, list_fragments(world, budget, fragments));
}

kerf_status kerf_world_fragments(kerf_world *world, kerf_fragments *fragments)
{
    return kerf_world_fragments_within(world, NULL, fragments);
}

kerf_status kerf_world_rebuild_fragments(kerf_world *world, kerf_fragments *fragments)
{
    kerf_cells_clear(&world->cells);
    return kerf_world_fragments(world, fragments);
}

static kerf_status find_cutter(const kerf_world *world, kerf_brush id, kerf_tree_node **cutter)
{
    *cutter = kerf_tree_find(&world->brushes.tree, id);
    return !*cutter ? KERF_STALE_ID : (*cutter)->op == KERF_ADD ? KERF_BAD_ARGUMENT : KERF_OK;
}

static kerf_status list_debris(kerf_world *world, kerf_brush cutter, kerf_fragments *debris)
{
    kerf_fragment_array *list = &world->debris_list;
    kerf_free_fragments(&world->allocator, world->debris);
    world->debris = NULL;
    list->count = 0;
    kerf_tree_node *node;
    kerf_status status = debris ? find_cutter(world, cutter, &node) : KERF_BAD_ARGUMENT;
    if (status == KERF_OK &&
        !(kerf_provide_index(&world->brushes) &&
          kerf_find_debris(&world->scratch, &world->brushes, node, &world->debris))) {
        status = KERF_NO_MEMORY;
    }
    for (kerf_fragment_record *it = world->debris; it && status == KERF_OK; it = it->next) {
        it->fragment.id = ++world->cells.list.last_id;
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
                                    const kerf_update_budget *given, kerf_parts *parts)
{
    kerf_part_search *search = &world->parts;
    const kerf_tree_node *fixed = kerf_tree_find(&world->brushes.tree, anchor);
    kerf_tree_node *node;
    const kerf_status status = !parts ? KERF_BAD_ARGUMENT
                               : !fixed && !kerf_brush_is_none(anchor)
                                   ? KERF_STALE_ID
                                   : find_cutter(world, cutter, &node);
    if (status != KERF_OK) {
        return status;
    }
    kerf_work_budget limits, *budget = kerf_start_budget(&limits, given);
    if (!update_cells(world, budget)) {
        return KERF_NO_MEMORY;
    }
    const bool can_search = !kerf_is_spent(budget);
    if (can_search && !kerf_find_loose_parts(search, node, fixed, budget)) {
        return KERF_NO_MEMORY;
    }
    *parts = can_search && search->stage == KERF_NO_SEARCH
                 ? (kerf_parts){search->list.parts.items, search->list.parts.count, false}
                 : (kerf_parts){.is_unfinished = true};
    return KERF_OK;
}

kerf_status kerf_brush_loose_parts_within(kerf_world *world, kerf_brush cutter, kerf_brush anchor,
                                          const kerf_update_budget *budget, kerf_parts *parts)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status,
                                      list_loose_parts(world, cutter, anchor, budget, parts));
}

kerf_status kerf_brush_loose_parts(kerf_world *world, kerf_brush cutter, kerf_brush anchor,
                                   const kerf_part **parts, uint32_t *count)
{
    kerf_parts found = {.count = 0};
    const kerf_status status =
        parts && count ? kerf_brush_loose_parts_within(world, cutter, anchor, NULL, &found)
                       : KERF_BAD_ARGUMENT;
    if (status == KERF_OK) {
        *parts = found.list;
        *count = found.count;
    }
    return status;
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
