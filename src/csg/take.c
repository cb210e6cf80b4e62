/* The public calls that make a body of a loose part, of a brush, or of a cutter's debris. Each
 * makes the body in full before it changes the world, by an edit that is all or nothing. */
#include "csg/bodies.h"
#include "csg/body/enclose.h"
#include "csg/body/stencil.h"
#include "csg/state.h"

enum { MOST_SIDES = 256 }; /* of a cutter whose own shape selects its debris, and not its box */

static const kerf_brush top_level = {0, 0};

/* ---- A loose part ---- */

/* The body is the solid intersected with a selector, and the world subtracts the same selector. */
static kerf_status take_part(kerf_world *world, const kerf_part *part,
                             const kerf_take_options *options, kerf_body **body)
{
    if (!part || !part->fragments || part->count == 0 || !body) {
        return KERF_BAD_ARGUMENT;
    }
    const kerf_take_options given = options ? *options : (kerf_take_options){0};
    const kerf_brush_desc like = {KERF_SUBTRACT, .material = given.material,
                                  .user_data = given.user_data};
    kerf_body_draft draft = kerf_body_start(world);
    kerf_stencil cutters = {0};
    kerf_body *made;
    const bool ok = kerf_provide_index(&world->brushes) &&
                    kerf_enclose(&world->brushes, part, &draft.selector) &&
                    kerf_stencil_of(&draft.selector, &like, NULL, &cutters);
    kerf_status status = ok ? kerf_body_select(&draft, like, NULL) : KERF_NO_MEMORY;
    status = kerf_body_finish(&draft, status, &made);
    if (made) {
        status = kerf_tree_append_all(&world->editor, cutters.descs.items, cutters.descs.count);
    }
    kerf_stencil_release(&world->allocator, &cutters);
    if (status == KERF_OK) {
        *body = made;
    } else {
        kerf_body_destroy(made);
    }
    return status;
}

kerf_status kerf_part_take(kerf_world *world, const kerf_part *part,
                           const kerf_take_options *options, kerf_body **body)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, take_part(world, part, options, body));
}

/* ---- A brush or a group ---- */

static bool is_within(const kerf_tree_node *node, const kerf_tree_node *top)
{
    return node == top || kerf_child_toward(top, node);
}

static bool do_groups_add(const kerf_tree_node *node)
{
    bool adds = true;
    for (node = node->parent; node && adds; node = node->parent) {
        adds = node->op == KERF_ADD;
    }
    return adds;
}

/* A turned blade touches far fewer brushes than its box does. */
static bool add_sides(kerf_selector *selector, const kerf_solid *solid)
{
    kerf_solid_corner room[8];
    const kerf_skeleton skeleton = kerf_solid_skeleton(solid, room);
    bool ok = true;
    for (uint32_t i = 0; i < solid->face_count && solid->face_count <= MOST_SIDES && ok; i++) {
        if (skeleton.faces[i].count > 0) {
            const kerf_bound_side side =
                kerf_side_along(kerf_solid_plane(solid, i), 1, selector->grid);
            ok = kerf_bound_add(selector, &side);
        }
    }
    return ok;
}

/* Selects a region that holds all that a node can change, and gathers for that. */
static kerf_status gather_around(kerf_body_draft *draft, const kerf_tree_node *top)
{
    kerf_box box = kerf_box_of_debris(top);
    if (!kerf_boxes_share_volume(&box, &box)) {
        return KERF_OK;
    }
    box = kerf_box_grown(box, 1);
    const bool is_convex_cutter = top->solid && !top->is_model && top->op == KERF_SUBTRACT;
    const bool ok = kerf_bound_start(&draft->selector, &box) &&
                    (!is_convex_cutter || add_sides(&draft->selector, top->solid)) &&
                    kerf_bound_close(&draft->selector);
    return ok ? kerf_body_gather(draft) : KERF_NO_MEMORY;
}

/* Whether a node is, or is within, a cutter that follows `taken` or one of the groups around it. */
static bool is_of_later_cutter(const kerf_tree_node *node, const kerf_tree_node *taken)
{
    const kerf_tree_node *child = NULL;
    for (const kerf_tree_node *group = taken->parent; !child; group = group->parent) {
        child = kerf_child_toward(group, node);
    }
    return child->op != KERF_ADD && child->order > taken->order;
}

static kerf_status copy_with_cuts(kerf_body_draft *draft, const kerf_tree_node *taken)
{
    kerf_keyed_array *near = &draft->near.neighbours;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < near->count; i++) {
        const kerf_tree_node *node = near->items[i].pointer;
        if (is_within(node, taken) || is_of_later_cutter(node, taken)) {
            near->items[kept++] = near->items[i];
        }
    }
    near->count = kept;
    const kerf_copy copy = kerf_body_copy(draft);
    return kerf_copy_near(&copy, &draft->source->brushes.tree, top_level);
}

static kerf_status take_brush(kerf_world *world, kerf_brush brush, kerf_body **body)
{
    const kerf_tree_node *taken = kerf_tree_find(&world->brushes.tree, brush);
    if (!taken || taken->op != KERF_ADD || !do_groups_add(taken) || !body) {
        return taken ? KERF_BAD_ARGUMENT : KERF_STALE_ID;
    }
    kerf_body_draft draft = kerf_body_start(world);
    kerf_body *made;
    kerf_status status = gather_around(&draft, taken);
    status = status == KERF_OK && draft.body ? copy_with_cuts(&draft, taken) : status;
    status = kerf_body_finish(&draft, status, &made);
    if (status == KERF_OK) {
        *body = made;
    }
    return made ? kerf_brush_remove(world, brush) : status;
}

kerf_status kerf_brush_take(kerf_world *world, kerf_brush brush, kerf_body **body)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, take_brush(world, brush, body));
}

/* ---- Debris ---- */

/* Whether it subtracts from all the other brushes nearby, and nothing follows it there. */
static bool is_plain_last_cutter(const kerf_classifier *near, const kerf_tree_node *cutter)
{
    const uint32_t count = near->neighbours.count;
    return cutter->op == KERF_SUBTRACT && do_groups_add(cutter) && count > 0 &&
           is_within(kerf_neighbour(near, 0), cutter->parent) &&
           is_within(kerf_neighbour(near, count - 1), cutter);
}

/* The debris of a plain last cutter is what precedes it, intersected with it. Any other's is the
 * tree without it, minus the tree with it. Subtracting a solid says nothing of which sheets the
 * cutter removed, so that form leaves them all out. */
static kerf_status copy_debris(kerf_body_draft *draft, const kerf_tree_node *cutter)
{
    const kerf_tree *tree = &draft->source->brushes.tree;
    kerf_copy copy = kerf_body_copy(draft);
    if (is_plain_last_cutter(&draft->near, cutter)) {
        copy.inverted = cutter;
        return kerf_copy_near(&copy, tree, top_level);
    }
    const kerf_brush_desc group = {KERF_SUBTRACT, .shape = KERF_GROUP};
    kerf_brush with;
    draft->body->world->brushes.is_all_solid = true;
    copy.left_out = cutter;
    kerf_status status = kerf_copy_near(&copy, tree, top_level);
    status =
        status == KERF_OK ? kerf_brush_insert(draft->body->world, &group, NULL, &with) : status;
    copy.left_out = NULL;
    status = status == KERF_OK ? kerf_copy_near(&copy, tree, with) : status;
    return status == KERF_OK ? kerf_body_confine(draft, (kerf_brush_desc){0}, NULL) : status;
}

static kerf_status make_debris(kerf_world *world, kerf_brush id, kerf_body **body)
{
    const kerf_tree_node *cutter = kerf_tree_find(&world->brushes.tree, id);
    if (!cutter || cutter->op == KERF_ADD || !body) {
        return cutter ? KERF_BAD_ARGUMENT : KERF_STALE_ID;
    }
    kerf_body_draft draft = kerf_body_start(world);
    kerf_body *made;
    kerf_status status = gather_around(&draft, cutter);
    status = status == KERF_OK && draft.body ? copy_debris(&draft, cutter) : status;
    status = kerf_body_finish(&draft, status, &made);
    if (status == KERF_OK) {
        *body = made;
    }
    return status;
}

kerf_status kerf_brush_debris_body(kerf_world *world, kerf_brush cutter, kerf_body **body)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, make_debris(world, cutter, body));
}
