#include "level/baking/copy.h"

#include "level/document/index.h"
#include "level/worlds/build.h"

static bool copy_entity(kerf_context *context, const kerf_entity *original, kerf_document *copy)
{
    kerf_entity *entity = kerf_document_add_entity(context, copy, original->root.line);
    if (!entity) {
        return false;
    }
    const kerf_item root = entity->root;
    *entity = *original;
    entity->root = root;
    entity->root.serial = original->root.serial;
    entity->root.source = original->root.source;
    entity->has_had_cutter = false; /* so that its curves, which it borrows, get no world */
    memset(entity->worlds, 0, sizeof entity->worlds);
    return kerf_item_clone_children(context, &entity->root, &original->root) &&
           kerf_document_enter(context, copy, &entity->root);
}

/* A bake only removes and inserts. The copy is not yet built, so each is a change to its tree. */
static bool make_change(kerf_context *context, kerf_document *copy, const kerf_change *change)
{
    if (!change->desc) {
        kerf_item *old = kerf_document_item(copy, change->serial);
        kerf_document_forget(copy, old);
        kerf_item_destroy(context->allocator, old);
        return true;
    }
    const kerf_item described = kerf_item_described(change->desc);
    kerf_item *fresh = kerf_item_copy(context, &described);
    if (fresh) {
        fresh->serial = change->serial;
        kerf_item_attach(kerf_document_item(copy, change->parent), fresh, change->index);
    }
    return fresh != NULL;
}

bool kerf_baked_copy_make(kerf_context *context, const kerf_document *original,
                          const kerf_bake_result *baked, kerf_document *copy)
{
    *copy = *original;
    copy->entities = (kerf_sequence){0};
    copy->ids = copy->later_items = (kerf_lookup){0};
    memset(&copy->file_items, 0, sizeof copy->file_items);
    bool ok = true;
    KERF_EACH_ENTITY(entity, original)
    {
        ok = ok && copy_entity(context, entity, copy);
    }
    for (uint32_t i = 0; ok && i < baked->changes.count; i++) {
        ok = make_change(context, copy, &baked->changes.items[i]);
    }
    kerf_build build = {.context = context, .document = copy};
    const kerf_entity *twin = kerf_document_world(original);
    KERF_EACH_ENTITY(entity, copy)
    {
        for (kerf_contents contents = 0; contents < KERF_CONTENTS_COUNT; contents++) {
            ok = ok && (!twin->worlds[contents] || kerf_build_open_world(&build, entity, contents));
        }
        twin = kerf_entity_next(twin);
    }
    return ok && kerf_build_update(&build);
}

void kerf_baked_copy_release(const kerf_allocator *allocator, kerf_document *copy)
{
    for (kerf_entity *entity; (entity = kerf_document_world(copy));) {
        kerf_entity owned = {.root = entity->root};
        memcpy(owned.worlds, entity->worlds, sizeof owned.worlds);
        *entity = owned;
        kerf_document_remove_entity(allocator, copy, entity);
    }
    kerf_lookup_release(allocator, &copy->ids);
    kerf_lookup_release(allocator, &copy->later_items);
}
