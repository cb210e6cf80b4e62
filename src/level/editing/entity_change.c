#include "level/editing/entity_change.h"

#include "base/assert.h"
#include "level/document/index.h"

#include <string.h>

bool kerf_is_entity_change(const kerf_document *document, const kerf_change *change)
{
    const kerf_item *old = kerf_document_item(document, change->serial);
    return change->entity || (old && !old->parent);
}

/* ---- Checks ---- */

const char *kerf_entity_desc_fault(const kerf_entity_desc *desc)
{
    if (desc->key_count > KERF_MAX_KEYS) {
        return "the entity is past the limit of keys";
    }
    for (uint32_t i = 0; i < desc->key_count; i++) {
        if (!desc->keys || !desc->keys[i].name || !desc->keys[i].value) {
            return "a key's name or value is NULL";
        }
        for (uint32_t earlier = 0; earlier < i; earlier++) {
            if (strcmp(desc->keys[earlier].name, desc->keys[i].name) == 0) {
                return "two keys have the same name";
            }
        }
    }
    return NULL;
}

static const char *source_fault(const kerf_document *document, uint32_t source)
{
    if (source == 0) {
        return NULL;
    }
    if (source > document->source.entities.count ||
        !document->source.entities.items[source - 1].is_held) {
        return "its source is no entity of the level's .map";
    }
    KERF_EACH_ENTITY(entity, document)
    {
        if (entity->root.source == source) {
            return "another entity has its source";
        }
    }
    return NULL;
}

const char *kerf_entity_change_fault(const kerf_document *document, const kerf_change *change)
{
    kerf_item *old = kerf_document_item(document, change->serial);
    bool is_world = old == &kerf_document_world(document)->root;
    if (change->parent != 0 || change->desc || (is_world && !change->entity)) {
        return change->entity ? "an entity has no parent and no brush's description"
                              : "an entity's root cannot be edited";
    }
    if (old && old->parent) {
        return "a brush or a group has no keys";
    }
    if (old && !change->entity) {
        return old->children.top || kerf_entity_of(old)->curves.count > 0
                   ? "an entity must have no brush and no curve to be removed"
                   : NULL;
    }
    if (!change->entity) {
        return "no entity has that serial";
    }
    const char *fault = kerf_entity_desc_fault(change->entity);
    if (fault || old) {
        return fault;
    }
    return change->index == 0 ? "no entity can come before the static world"
           : change->index > kerf_sequence_count(&document->entities)
               ? "its index is past the last entity"
               : source_fault(document, change->entity->source);
}

/* ---- Making ---- */

/* The description may point into the entity's own keys, so those go last. */
static bool set_keys(kerf_context *context, kerf_entity *entity, const kerf_entity_desc *desc)
{
    kerf_entity spare = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < desc->key_count; i++) {
        ok = kerf_entity_set(context, &spare, desc->keys[i].name, desc->keys[i].value, 0);
    }
    if (ok) {
        const kerf_entity old = *entity;
        entity->keys = spare.keys;
        entity->has_new_keys = true;
        spare.keys = old.keys;
    }
    for (uint32_t i = 0; i < spare.keys.count; i++) {
        kerf_key_release(context->allocator, spare.keys.items[i]);
    }
    KERF_RELEASE(context->allocator, &spare.keys);
    return ok;
}

static bool insert(kerf_context *context, kerf_document *document, const kerf_change *change)
{
    uint32_t source = change->entity->source, next_serial = document->next_serial;
    kerf_entity *entity = kerf_document_add_entity(context, document, 0);
    if (!entity) {
        return false;
    }
    entity->root.serial = change->serial;
    entity->root.source = source;
    entity->source_end = source > 0 ? document->source.entities.items[source - 1].end : 0;
    entity->game = document->source.game;
    if (!set_keys(context, entity, change->entity) ||
        !kerf_document_enter(context, document, &entity->root)) {
        kerf_document_remove_entity(context->allocator, document, entity);
        document->next_serial = next_serial;
        return false;
    }
    kerf_sequence_remove(&document->entities, &entity->root.link);
    kerf_sequence_insert(&document->entities, &entity->root.link, change->index);
    return true;
}

bool kerf_entity_change_make(kerf_context *context, kerf_document *document,
                             const kerf_change *change)
{
    kerf_item *root = kerf_document_item(document, change->serial);
    if (change->entity) {
        return root ? set_keys(context, kerf_entity_of(root), change->entity)
                    : insert(context, document, change);
    }
    KERF_ASSERT(!root->children.top);
    kerf_document_forget(document, root);
    kerf_document_remove_entity(context->allocator, document, kerf_entity_of(root));
    return true;
}
