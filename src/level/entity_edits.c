/* The public calls that prepare a change to an entity. */
#include "base/float_mode.h"
#include "level/document/classes.h"
#include "level/document/index.h"
#include "level/editing/entity_change.h"
#include "level/editing/key_rules.h"
#include "level/state.h"

#include <string.h>

kerf_status kerf_level_entity_desc(const kerf_level *level, kerf_entity_id entity,
                                   kerf_entity_desc *desc)
{
    const kerf_entity *found = kerf_level_find_entity(level, entity);
    if (!found || !desc) {
        return desc ? KERF_STALE_ID : KERF_BAD_ARGUMENT;
    }
    *desc = (kerf_entity_desc){found->keys.items, found->keys.count, found->root.source};
    return KERF_OK;
}

size_t kerf_entity_desc_size(const kerf_entity_desc *desc)
{
    size_t size = desc ? sizeof *desc + desc->key_count * sizeof(kerf_key) : 0;
    for (uint32_t i = 0; desc && i < desc->key_count; i++) {
        size += strlen(desc->keys[i].name) + strlen(desc->keys[i].value) + 2;
    }
    return size;
}

kerf_entity_desc *kerf_entity_desc_copy(const kerf_entity_desc *desc, void *memory)
{
    kerf_entity_desc *copy = memory;
    if (!desc || !copy) {
        return NULL;
    }
    kerf_key *keys = (kerf_key *)(copy + 1);
    char *end = (char *)(keys + desc->key_count);
    *copy = (kerf_entity_desc){keys, desc->key_count, desc->source};
    for (uint32_t i = 0; i < desc->key_count; i++) {
        const kerf_key *key = &desc->keys[i];
        keys[i].name = kerf_append_bytes(&end, key->name, strlen(key->name) + 1);
        keys[i].value = kerf_append_bytes(&end, key->value, strlen(key->value) + 1);
    }
    return copy;
}

static kerf_status check_keys(const kerf_level *level, uint32_t serial,
                              const kerf_entity_desc *desc, const char *path, kerf_message *error)
{
    kerf_context context = kerf_context_begin(&level->options, NULL, error);
    kerf_item *root = kerf_document_item(&level->document, serial);
    if (!kerf_is_given(&context, desc && path)) {
        return context.status;
    }
    const char *fault =
        root && root->parent ? "a brush or a group has no keys" : kerf_entity_desc_fault(desc);
    if (fault) {
        kerf_context_fail(&context, KERF_BAD_ARGUMENT, 0, "%s", fault);
        return context.status;
    }
    const kerf_entity *old = root ? kerf_entity_of(root) : NULL;
    const kerf_entity wanted = {.keys = {(kerf_key *)desc->keys, .count = desc->key_count}};
    kerf_check_keys(&context, old, &wanted, old == kerf_document_world(&level->document),
                    kerf_text_matches(path, "%.map"));
    return context.status;
}

kerf_status kerf_level_check_keys(const kerf_level *level, uint32_t serial,
                                  const kerf_entity_desc *desc, const char *path,
                                  kerf_message *error)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, check_keys(level, serial, desc, path, error));
}

kerf_contents kerf_level_class_contents(const kerf_level *level, kerf_entity_id entity)
{
    const kerf_entity *found = kerf_level_find_entity(level, entity);
    return found ? kerf_class_contents(found) : KERF_SOLID;
}
