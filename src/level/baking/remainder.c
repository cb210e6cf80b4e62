/* Convex brushes are inserted by the points that a .map would have for them, and so every plane
 * that they give a fragment can be written exactly. */
#include "level/baking/remainder.h"

#include "csg/shapes/frame.h"

static bool insert(kerf_remainder *r, const kerf_brush_desc *desc, kerf_brush parent,
                   kerf_brush *made)
{
    return kerf_succeeded(r->tree->context,
                          kerf_brush_insert(r->world, desc, &(kerf_place){.parent = parent}, made));
}

/* Inserts a group for each transform around an item, from the outermost in. */
static bool insert_frames(kerf_remainder *r, const kerf_item *item, kerf_brush *parent)
{
    const kerf_item *group = item->parent;
    if (!group->parent) {
        return true;
    }
    const kerf_brush_desc frame = {.shape = KERF_GROUP, .transform = group->desc.transform};
    return insert_frames(r, group, parent) &&
           (kerf_transform_is_identity(&frame.transform) || insert(r, &frame, *parent, parent));
}

static bool insert_model(kerf_remainder *r, const kerf_item *item, kerf_brush parent)
{
    kerf_brush_desc model = item->desc;
    model.op = KERF_ADD;
    return insert(r, &(kerf_brush_desc){.op = item->desc.op, .shape = KERF_GROUP}, parent,
                  &parent) &&
           insert_frames(r, item, &parent) && insert(r, &model, parent, NULL);
}

/* What lies far from the source is left out, unless it intersects: it then leaves nothing, as an
 * empty group does. */
static bool insert_node(kerf_remainder *r, uint32_t index, kerf_brush parent)
{
    const kerf_bake_node *nodes = r->tree->nodes.items, *node = &nodes[index];
    const kerf_brush_desc *own = &node->item->desc, group = {.op = own->op, .shape = KERF_GROUP};
    if (!kerf_box_overlaps(&node->box, &nodes[r->source].box)) {
        return own->op != KERF_INTERSECT || insert(r, &group, parent, NULL);
    }
    if (own->shape == KERF_MODEL) {
        r->has_model = true;
        return insert_model(r, node->item, parent);
    }
    if (own->shape == KERF_GROUP) {
        bool ok = insert(r, &group, parent, &parent);
        for (uint32_t child = index + 1; ok && child < node->end; child = nodes[child].end) {
            ok = insert_node(r, child, parent);
        }
        return ok;
    }
    const kerf_world_brush *brush = kerf_bake_planes(r->tree, index);
    if (!brush) {
        return false;
    }
    kerf_brush_desc desc = kerf_points_desc(&brush->points);
    desc.op = own->op;
    return insert(r, &desc, parent, NULL);
}

bool kerf_remainder_make(kerf_bake_tree *tree, uint32_t source, const kerf_index_array *cutters,
                         kerf_remainder *r)
{
    const kerf_world_options options = {*tree->context->allocator, .grid = tree->document->grid};
    *r = (kerf_remainder){tree, .source = source};
    bool ok = kerf_succeeded(tree->context, kerf_world_create(&options, &r->world)) &&
              insert(r, &(kerf_brush_desc){.shape = KERF_GROUP}, (kerf_brush){0}, &r->group) &&
              insert_node(r, source, r->group);
    for (uint32_t i = 0; ok && i < cutters->count; i++) {
        ok = insert_node(r, cutters->items[i], r->group);
    }
    return ok;
}

void kerf_remainder_release(kerf_remainder *r)
{
    kerf_world_destroy(r->world);
    r->world = NULL;
}

static bool use_group_to(kerf_remainder *r, kerf_op op)
{
    kerf_brush_desc desc;
    kerf_status status = kerf_brush_describe(r->world, r->group, &desc);
    if (status == KERF_OK && desc.op != op) {
        status = kerf_brush_set_op(r->world, r->group, op);
    }
    return kerf_succeeded(r->tree->context, status);
}

bool kerf_remainder_fragments(kerf_remainder *r, kerf_fragments *fragments)
{
    return use_group_to(r, KERF_ADD) &&
           kerf_succeeded(r->tree->context, kerf_world_fragments(r->world, fragments));
}

/* It does if nothing is left once the remainder has been subtracted from it. */
bool kerf_remainder_holds(kerf_remainder *r, const kerf_brush_desc *brush, bool *holds)
{
    kerf_context *context = r->tree->context;
    kerf_brush tested;
    kerf_fragments left;
    if (!use_group_to(r, KERF_SUBTRACT) ||
        !kerf_succeeded(context, kerf_brush_insert(r->world, brush,
                                                   &(kerf_place){.before = r->group}, &tested))) {
        return false;
    }
    bool ok = kerf_succeeded(context, kerf_world_fragments(r->world, &left));
    *holds = ok && left.count == 0;
    kerf_brush_remove(r->world, tested);
    return ok;
}
