#include "level/baking/tree.h"

#include "csg/inspect.h"
#include "csg/shapes/frame.h"
#include "level/worlds/build.h"

/* In steps. A plane that is snapped again moves by less than one, and a sharp corner by more. */
enum { BOX_MARGIN = 16 };

/* ---- What a .map can hold ---- */

static bool is_union_of_convex_brushes(const kerf_item *item)
{
    KERF_EACH_CHILD(child, item)
    {
        if (child->desc.op != KERF_ADD || !is_union_of_convex_brushes(child)) {
            return false;
        }
    }
    return item->desc.shape != KERF_MODEL;
}

/* `item` is at the top level. A func_kerf cuts the static world alone. */
static bool fits_a_map(const kerf_document *document, const kerf_item *item)
{
    return is_union_of_convex_brushes(item) &&
           (item->desc.op == KERF_ADD || item->parent == &kerf_document_world(document)->root);
}

bool kerf_needs_baking(const kerf_document *document, const kerf_entity *entity)
{
    KERF_EACH_CHILD(item, &entity->root)
    {
        if (!fits_a_map(document, item)) {
            return true;
        }
    }
    return false;
}

/* ---- The list ---- */

/* A cutter is in no world if its entity has nothing to cut. */
static kerf_box box_of(const kerf_entity *entity, const kerf_item *brush)
{
    for (kerf_contents contents = 0; contents < KERF_CONTENTS_COUNT; contents++) {
        if (kerf_item_is_built(brush, contents)) {
            return kerf_box_grown(
                kerf_world_brush_box(entity->worlds[contents], brush->brushes[contents]),
                BOX_MARGIN);
        }
    }
    return kerf_box_empty();
}

static bool add_node(kerf_bake_tree *tree, const kerf_item *item, uint32_t parent)
{
    kerf_context *context = tree->context;
    const uint32_t index = tree->nodes.count;
    const bool adds = item->desc.op == KERF_ADD &&
                      (parent == KERF_NONE || tree->nodes.items[parent].role == KERF_SOURCE);
    const kerf_bake_role role = adds ? KERF_SOURCE : KERF_CUTTER;
    kerf_box box = item->desc.shape == KERF_GROUP ? kerf_box_empty() : box_of(tree->entity, item);
    bool ok = kerf_allocated(context, KERF_PUSH(context->allocator, &tree->nodes,
                                                (kerf_bake_node){item, parent, .role = role}));
    KERF_EACH_CHILD(child, item)
    {
        const uint32_t inner = tree->nodes.count;
        ok = ok && add_node(tree, child, index);
        if (ok) {
            kerf_box_add(&box, &tree->nodes.items[inner].box);
        }
    }
    if (ok) {
        tree->nodes.items[index].box = box;
        tree->nodes.items[index].end = tree->nodes.count;
    }
    return ok;
}

/* Of two flush cutters the later shows. Once that one is baked the earlier would show instead, so a
 * cutter can stay only if it touches no later one that goes. Those are the list's from `first` on.
 */
static bool can_stay(const kerf_bake_tree *tree, const kerf_bake_node *cutter, uint32_t first)
{
    bool can = cutter->parent == KERF_NONE && fits_a_map(tree->document, cutter->item);
    for (uint32_t i = first; can && i < tree->cutters.count; i++) {
        can = !kerf_box_overlaps(&cutter->box, &tree->nodes.items[tree->cutters.items[i]].box);
    }
    return can;
}

static void keep_map_cutters(kerf_bake_tree *tree)
{
    kerf_bake_node *nodes = tree->nodes.items;
    uint32_t *cutters = tree->cutters.items, first = tree->cutters.count;
    for (uint32_t i = first; i-- > 0;) {
        const uint32_t index = cutters[i];
        if (!can_stay(tree, &nodes[index], first)) {
            cutters[--first] = index;
            continue;
        }
        for (uint32_t inner = index; inner < nodes[index].end; inner++) {
            nodes[inner].role = KERF_KEPT_CUTTER;
        }
    }
    tree->cutters.count -= first;
    for (uint32_t i = 0; i < tree->cutters.count; i++) {
        cutters[i] = cutters[first + i];
    }
}

bool kerf_bake_tree_fill(kerf_bake_tree *tree, bool keeps_map_cutters)
{
    bool ok = true;
    KERF_EACH_CHILD(item, &tree->entity->root)
    {
        ok = ok && add_node(tree, item, KERF_NONE);
    }
    for (uint32_t i = 0; ok && i < tree->nodes.count;) {
        const kerf_bake_node *node = &tree->nodes.items[i];
        ok = node->role == KERF_SOURCE ||
             kerf_allocated(tree->context, KERF_PUSH(tree->context->allocator, &tree->cutters, i));
        i = node->role == KERF_SOURCE ? i + 1 : node->end;
    }
    if (ok && keeps_map_cutters) {
        keep_map_cutters(tree);
    }
    return ok;
}

void kerf_bake_tree_release(kerf_bake_tree *tree)
{
    const kerf_allocator *allocator = tree->context->allocator;
    kerf_lookup_release(allocator, &tree->table);
    for (uint32_t i = 0; i < tree->nodes.count; i++) {
        kerf_world_brush_release(allocator, &tree->nodes.items[i].planes);
    }
    KERF_RELEASE(allocator, &tree->nodes);
    KERF_RELEASE(allocator, &tree->cutters);
}

/* ---- Questions ---- */

const kerf_world_brush *kerf_bake_planes(kerf_bake_tree *tree, uint32_t node)
{
    kerf_bake_node *brush = &tree->nodes.items[node];
    bool ok = brush->planes.points.count > 0 ||
              (kerf_world_brush_make(tree->context, tree->document, brush->item, &brush->planes) &&
               kerf_plane_table_add(tree->context, &tree->table, &brush->planes));
    return ok ? &brush->planes : NULL;
}

bool kerf_bake_find_cutters(const kerf_bake_tree *tree, uint32_t source, kerf_index_array *found)
{
    const kerf_bake_node *nodes = tree->nodes.items;
    bool ok = true;
    found->count = 0;
    for (uint32_t i = 0; ok && i < tree->cutters.count; i++) {
        const uint32_t index = tree->cutters.items[i];
        const kerf_bake_node *cutter = &nodes[index];
        bool acts = index > source && (cutter->parent == KERF_NONE || cutter->parent < source);
        if (acts && (cutter->item->desc.op == KERF_INTERSECT ||
                     kerf_box_overlaps(&cutter->box, &nodes[source].box))) {
            ok = KERF_PUSH(tree->context->allocator, found, index);
        }
    }
    return kerf_allocated(tree->context, ok);
}

uint32_t kerf_bake_anchor(const kerf_bake_tree *tree, uint32_t source,
                          const kerf_index_array *cutters)
{
    const kerf_bake_node *nodes = tree->nodes.items;
    const uint32_t last = cutters->count > 0 ? cutters->items[cutters->count - 1] : source;
    uint32_t anchor = source;
    for (uint32_t outer = nodes[source].parent; outer != KERF_NONE; outer = nodes[outer].parent) {
        const kerf_frame frame = kerf_frame_of(&nodes[outer].item->desc.transform);
        const bool scales = frame.scale[0] != 1 || frame.scale[1] != 1 || frame.scale[2] != 1;
        anchor = scales || (!frame.is_square && last >= nodes[outer].end) ? outer : anchor;
    }
    return anchor;
}
