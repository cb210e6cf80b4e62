/* An item, which is a brush or a group, can be in several of its entity's worlds, and an edit must
 * change all of them or none. So the new item is built beside the old one, and only then is the old
 * one taken out, which cannot fail. An edit that keeps to one world is a single call of the kernel
 * instead. */
#include "level/worlds/edit.h"

#include "base/assert.h"
#include "level/document/index.h"
#include "level/worlds/build.h"
#include "level/worlds/direct_edits.h"

static void set_lines(kerf_item *item, uint32_t line)
{
    item->line = line;
    KERF_EACH_CHILD(child, item)
    {
        set_lines(child, line);
    }
}

static void unbuild(kerf_item *item)
{
    for (kerf_contents contents = 0; contents < KERF_WORLD_COUNT; contents++) {
        kerf_item_unbuild(item, contents);
    }
}

/* The brush in that world before which `item` belongs. Its siblings may be in other worlds, so it
 * looks both ways, and stops at the nearest that is in this one or at the nearer end. */
static kerf_brush successor(kerf_item *item, kerf_contents contents)
{
    const kerf_world *world = kerf_entity_of(item)->worlds[contents];
    const kerf_item *after = kerf_item_next(item);
    for (uint32_t index = kerf_link_index(&item->link);
         after && !kerf_item_is_built(after, contents); after = kerf_item_next(after)) {
        const kerf_item *before = index > 0 ? kerf_item_at(item->parent, --index) : NULL;
        if (!before || kerf_item_is_built(before, contents)) {
            const kerf_brush next = before
                                        ? kerf_brush_next(world, before->brushes[contents])
                                        : kerf_brush_first(world, item->parent->brushes[contents]);
            /* During a move, the world still has it where it was. */
            return !kerf_brush_is_none(next) && next.serial == item->brushes[contents].serial
                       ? kerf_brush_next(world, next)
                       : next;
        }
    }
    return after ? after->brushes[contents] : (kerf_brush){0};
}

/* The set of worlds that it is built in, a bit for each. */
static uint32_t built_in(const kerf_item *item)
{
    uint32_t worlds = 0;
    for (kerf_contents contents = 0; contents < KERF_WORLD_COUNT; contents++) {
        worlds |= (uint32_t)kerf_item_is_built(item, contents) << contents;
    }
    return worlds;
}

/* The set that it belongs in, where it now stands. Its own contents' world may not exist yet. */
static uint32_t belongs_in(kerf_item *item)
{
    const kerf_entity *entity = kerf_entity_of(item);
    uint32_t worlds = 0;
    for (kerf_contents contents = 0; contents < KERF_WORLD_COUNT; contents++) {
        bool is_own = !item->parent->parent &&
                      contents == (item->desc.op == KERF_ADD ? item->contents : KERF_SOLID);
        if (is_own || (entity->worlds[contents] && kerf_item_lives_in(item, contents))) {
            worlds |= 1u << contents;
        }
    }
    return worlds;
}

/* Most edits keep to one world, where one call of the kernel does them. NULL for any other. */
static kerf_world *only_world(kerf_item *item, uint32_t worlds, kerf_contents *contents)
{
    for (*contents = 0; *contents < KERF_WORLD_COUNT; ++*contents) {
        if (worlds == 1u << *contents && belongs_in(item) == worlds) {
            return kerf_entity_of(item)->worlds[*contents];
        }
    }
    return NULL;
}

/* Builds an attached item everywhere that it belongs, or nowhere. */
static bool build_everywhere(kerf_build *build, kerf_item *item)
{
    kerf_entity *entity = kerf_entity_of(item);
    uint32_t worlds = belongs_in(item), opened = 0;
    bool ok = true;
    for (kerf_contents contents = 0; ok && contents < KERF_WORLD_COUNT; contents++) {
        if (worlds >> contents & 1) {
            opened |= (uint32_t)!entity->worlds[contents] << contents;
            ok = entity->worlds[contents]
                     ? kerf_build_insert(build, item, contents, successor(item, contents))
                     : kerf_build_open_world(build, entity, contents);
        }
    }
    if (!ok) {
        unbuild(item);
    }
    for (kerf_contents contents = 0; !ok && contents < KERF_WORLD_COUNT; contents++) {
        if (opened >> contents & 1) {
            kerf_entity_close_world(entity, contents);
        }
    }
    return ok;
}

/* Gives `fresh` the brush of `old`, its neighbour, where that is all it takes. */
static bool build_in_place_of(kerf_build *build, kerf_item *fresh, kerf_item *old)
{
    kerf_contents contents;
    kerf_world *world = only_world(fresh, built_in(old), &contents);
    if (!world || old->children.top || fresh->children.top) {
        return build_everywhere(build, fresh);
    }
    kerf_status status = kerf_brush_replace(world, old->brushes[contents], &fresh->desc);
    if (status == KERF_OK) {
        fresh->brushes[contents] = old->brushes[contents];
        old->brushes[contents] = (kerf_brush){0};
    }
    return kerf_build_accepts(build, fresh, status);
}

static void discard(kerf_context *context, kerf_document *document, kerf_item *item)
{
    unbuild(item);
    kerf_document_forget(document, item);
    kerf_item_destroy(context->allocator, item);
}

/* Puts `fresh` in, and only then takes `old` out, which cannot fail. */
static bool exchange(kerf_build *build, kerf_document *document, const kerf_edit *edit,
                     bool is_move)
{
    kerf_item *old = edit->old, *fresh = edit->fresh;
    bool is_after_old =
        old && old->parent == edit->parent && edit->index > kerf_link_index(&old->link);
    kerf_item_attach(edit->parent, fresh, edit->index + is_after_old);
    if (old) {
        kerf_document_forget(document, old);
        fresh->serial = old->serial;
    }
    uint32_t next_serial = document->next_serial;
    bool ok =
        kerf_document_enter(build->context, document, fresh) &&
        (old && !is_move ? build_in_place_of(build, fresh, old) : build_everywhere(build, fresh));
    if (ok && !is_move && !edit->is_verbatim) {
        set_lines(fresh, 0);
        fresh->source = old && fresh->desc.shape != KERF_GROUP ? old->source : 0;
    }
    if (!ok) {
        discard(build->context, document, fresh);
        document->next_serial = next_serial;
    }
    if (old && ok) {
        discard(build->context, document, old);
    } else if (old) {
        /* The table held these a moment ago, so it has room for them. */
        kerf_document_enter(build->context, document, old);
    }
    return ok;
}

static bool move(kerf_build *build, kerf_document *document, kerf_edit edit)
{
    kerf_item *item = edit.old, *home = item->parent;
    uint32_t home_index = kerf_link_index(&item->link);
    bool same_entity = kerf_entity_of(item) == kerf_entity_of(edit.parent);
    kerf_item_detach(item);
    kerf_item_attach(edit.parent, item, edit.index);
    kerf_contents contents;
    kerf_world *world = same_entity ? only_world(item, built_in(item), &contents) : NULL;
    if (world) {
        const kerf_place target = {edit.parent->brushes[contents], successor(item, contents)};
        if (kerf_build_accepts(build, item,
                               kerf_brush_move(world, item->brushes[contents], &target))) {
            return true;
        }
    }
    kerf_item_detach(item);
    kerf_item_attach(home, item, home_index);
    edit.fresh = world ? NULL : kerf_item_clone(build->context, item);
    return edit.fresh && exchange(build, document, &edit, true);
}

/* Where the kernel can change the group alone, its children step aside and are not built again. */
static bool replace_group(kerf_build *build, kerf_document *document, const kerf_edit *edit)
{
    kerf_item *old = edit->old, *fresh = edit->fresh, aside = {.desc.shape = KERF_GROUP};
    kerf_contents contents;
    bool stays = (old->desc.op == KERF_ADD) == (fresh->desc.op == KERF_ADD) &&
                 old->contents == fresh->contents && only_world(old, built_in(old), &contents);
    if (stays) {
        kerf_item_take_children(&aside, old);
    } else if (!kerf_item_clone_children(build->context, fresh, old)) {
        kerf_item_destroy(build->context->allocator, fresh);
        return false;
    }
    bool ok = exchange(build, document, edit, false);
    kerf_item_take_children(ok ? fresh : old, &aside);
    return ok;
}

static bool place(kerf_context *context, kerf_document *document, kerf_edit edit)
{
    kerf_build build = {.context = context, .document = document};
    if (!edit.parent) {
        discard(context, document, edit.old);
        return true;
    }
    if (edit.old && !edit.fresh) {
        return move(&build, document, edit);
    }
    return edit.is_verbatim && edit.old && edit.old->children.top
               ? replace_group(&build, document, &edit)
               : exchange(&build, document, &edit, false);
}

/* Only the entities that it touches are looked at, so an edit costs no more in a large level. */
bool kerf_edit_make(kerf_context *context, kerf_document *document, kerf_edit edit)
{
    KERF_ASSERT(edit.old || (edit.fresh && edit.parent));
    KERF_ASSERT(!edit.old || edit.old->parent);
    KERF_ASSERT(!edit.fresh || !edit.fresh->parent);
    kerf_entity *from = kerf_entity_of(edit.old ? edit.old : edit.parent);
    kerf_entity *to = edit.parent ? kerf_entity_of(edit.parent) : from;
    if (!kerf_check_entity_unedited(context, from, "edited") ||
        !kerf_check_entity_unedited(context, to, "edited")) {
        kerf_item_destroy(context->allocator, edit.fresh);
        return false;
    }
    bool ok = place(context, document, edit);
    const kerf_item *placed =
        ok && edit.parent == &to->root ? kerf_item_at(&to->root, edit.index) : NULL;
    to->has_had_cutter |= placed && placed->desc.op != KERF_ADD;
    kerf_note_entity_worlds(from);
    kerf_note_entity_worlds(to);
    return ok;
}
