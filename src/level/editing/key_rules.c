#include "level/editing/key_rules.h"

#include "level/document/classes.h"
#include "level/document/units.h"
#include "level/map/map.h"
#include "level/map/plan.h"

#include <string.h>

static const struct {
    bool is_of_map;
    const char *pattern, *meaning;
} reserved_keys[] = {{false, "brushes", "a scene lists an entity's brushes under it"},
                     {false, "curves", "a scene lists an entity's curves under it"},
                     {false, KERF_METRE_KEY, "it gives the size of a scene's unit"},
                     {true, "_external_map%", "it decides which brushes another file brings in"},
                     {true, "_omitbrushes", "it leaves the entity's brushes out"},
                     {true, KERF_OMIT_LAYER_KEY, "it leaves a whole layer out"},
                     {true, "_kerf_op", "it makes cutters of the entity's brushes"}};

static bool has_key(const kerf_entity *entity, const kerf_key *key)
{
    const kerf_key *own = entity ? kerf_entity_find_key(entity, key->name) : NULL;
    return own && strcmp(own->value, key->value) == 0;
}

static bool check_not_reserved(kerf_context *context, const char *name, bool is_for_map)
{
    for (size_t i = 0; i < KERF_COUNT_OF(reserved_keys); i++) {
        if (reserved_keys[i].is_of_map == is_for_map &&
            kerf_text_matches(name, reserved_keys[i].pattern)) {
            return KERF_FAIL(context, KERF_BAD_ARGUMENT, 0,
                             "the key \"%.64s\" cannot be edited: %s", name,
                             reserved_keys[i].meaning);
        }
    }
    return true;
}

static bool is_utf8(const char *text)
{
    return kerf_utf8_size(text) == strlen(text);
}

static bool check_spelling(kerf_context *context, const kerf_key *key, bool is_for_map)
{
    if (!*key->name) {
        return KERF_FAIL(context, KERF_BAD_ARGUMENT, 0, "a key needs a name");
    }
    if (is_for_map) {
        return (kerf_map_can_quote(key->name, false) && kerf_map_can_quote(key->value, true)) ||
               KERF_FAIL(context, KERF_BAD_ARGUMENT, 0,
                         "a .map cannot hold the key \"%.64s\": it " KERF_UNQUOTABLE, key->name);
    }
    return (is_utf8(key->name) && is_utf8(key->value)) ||
           KERF_FAIL(context, KERF_BAD_ARGUMENT, 0,
                     "a scene cannot hold the key \"%.64s\": it is not UTF-8", key->name);
}

static bool check_origin(kerf_context *context, const kerf_entity *wanted)
{
    double origin[3];
    return kerf_entity_origin(wanted, origin) ||
           KERF_FAIL(context, KERF_BAD_ARGUMENT, 0, "\"origin\" needs three numbers, not \"%.64s\"",
                     kerf_entity_get(wanted, "origin"));
}

/* Why the entity cannot have its class, or NULL. */
static const char *class_fault(const kerf_entity *wanted, bool is_world, bool is_for_map)
{
    if (is_world != kerf_entity_is(wanted, "worldspawn")) {
        return "the static world is the worldspawn, and no other entity is";
    }
    if (!*kerf_entity_get(wanted, "classname")) {
        return "an entity needs a class";
    }
    if (is_world || !is_for_map) {
        return NULL;
    }
    return kerf_class_is_static(wanted)   ? "a .map would make the entity part of the static world"
           : kerf_map_entity_cuts(wanted) ? "a .map would make cutters of the entity's brushes"
           : kerf_entity_is(wanted, "misc_external_map")
               ? "a .map would put another file's brushes in its place"
               : NULL;
}

bool kerf_check_keys(kerf_context *context, const kerf_entity *old, const kerf_entity *wanted,
                     bool is_world, bool is_for_map)
{
    bool ok = true;
    for (uint32_t i = 0; ok && i < wanted->keys.count; i++) {
        const kerf_key *key = &wanted->keys.items[i];
        ok = has_key(old, key) ||
             (check_spelling(context, key, is_for_map) &&
              check_not_reserved(context, key->name, is_for_map) &&
              (strcmp(key->name, "origin") != 0 || check_origin(context, wanted)));
    }
    for (uint32_t i = 0; ok && is_for_map && old && i < old->keys.count; i++) {
        const char *name = old->keys.items[i].name;
        ok = kerf_entity_find_key(wanted, name) || check_not_reserved(context, name, is_for_map);
    }
    const char *class_name = kerf_entity_get(wanted, "classname");
    /* A scene's static world may have no keys at all, but with any it needs its class. */
    bool is_settled = is_world ? wanted->keys.count == 0 && !is_for_map
                               : old && strcmp(kerf_entity_get(old, "classname"), class_name) == 0;
    const char *fault = ok && !is_settled ? class_fault(wanted, is_world, is_for_map) : NULL;
    return ok && (!fault || KERF_FAIL(context, KERF_BAD_ARGUMENT, 0,
                                      "its class cannot be \"%.64s\": %s", class_name, fault));
}
