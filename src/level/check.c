/* The kernel's warnings, in the words of the level's file. */
#include "base/assert.h"
#include "base/float_mode.h"
#include "level/state.h"
#include "level/worlds/build.h"
#include "level/worlds/direct_edits.h"

#include <stdio.h>
#include <string.h>

enum { PLACE_SIZE = KERF_ITEM_NAME_SIZE + 24 };

/* Gives the table an entry for each brush that a warning names. */
static bool list_brushes(kerf_context *context, kerf_lookup *items, const kerf_warning *warnings,
                         uint32_t count)
{
    bool ok = true, added;
    for (size_t i = 0; ok && i < 2 * (size_t)count; i++) {
        ok = kerf_lookup_add(context->allocator, items, &warnings[i / 2].brushes[i % 2],
                             sizeof(kerf_brush), &added);
    }
    return kerf_allocated(context, ok);
}

static void find_items(kerf_lookup *items, const kerf_item *group, kerf_contents contents)
{
    KERF_EACH_CHILD(child, group)
    {
        kerf_lookup_entry *entry =
            kerf_lookup_find(items, &child->brushes[contents], sizeof(kerf_brush));
        if (entry) {
            entry->pointer = child;
        }
        find_items(items, child, contents);
    }
}

static const char *name_with_line(const kerf_document *document, const kerf_item *item,
                                  char place[PLACE_SIZE])
{
    char name[KERF_ITEM_NAME_SIZE];
    kerf_item_name(document, item, name);
    if (item->line > 0) {
        snprintf(place, PLACE_SIZE, "%s on line %u", name, item->line);
    } else {
        snprintf(place, PLACE_SIZE, "%s, from an edit", name);
    }
    return place;
}

static bool find_in_world(kerf_context *context, kerf_level *level, const kerf_entity *entity,
                          kerf_contents contents)
{
    const kerf_warning *warnings;
    uint32_t count;
    if (!kerf_succeeded(context,
                        kerf_world_warnings(entity->worlds[contents], &warnings, &count))) {
        return false;
    }
    kerf_lookup items = {0};
    bool ok = list_brushes(context, &items, warnings, count);
    if (count > 0) {
        find_items(&items, &entity->root, contents);
    }
    for (uint32_t i = 0; ok && i < count; i++) {
        kerf_level_warning found = {.kind = warnings[i].kind};
        memcpy(found.position, warnings[i].position, sizeof found.position);
        for (int k = 0; k < 2; k++) {
            const kerf_lookup_entry *entry =
                kerf_lookup_find(&items, &warnings[i].brushes[k], sizeof(kerf_brush));
            KERF_ASSERT(entry && entry->pointer); /* the document has all of the world's brushes */
            found.brushes[k] = kerf_level_id_of(level, entry->pointer);
        }
        ok = kerf_allocated(context, KERF_PUSH(context->allocator, &level->warnings, found));
    }
    kerf_lookup_release(context->allocator, &items);
    return ok;
}

/* Starts a call, and fills the level's list. */
static bool find_warnings(kerf_level *level, kerf_message *error, kerf_context *context)
{
    bool ok = kerf_level_begin(level, error, context) &&
              kerf_check_worlds_unedited(context, &level->document, "checked");
    level->warnings.count = 0;
    KERF_EACH_ENTITY(entity, &level->document)
    {
        kerf_context_progress(context, "checking", 0, 0);
        for (kerf_contents contents = 0; ok && contents < KERF_DRAWN_CONTENTS; contents++) {
            ok = !entity->worlds[contents] || find_in_world(context, level, entity, contents);
        }
    }
    return ok;
}

static kerf_status list_warnings(kerf_level *level, const kerf_level_warning **warnings,
                                 uint32_t *count, kerf_message *error)
{
    kerf_context context;
    if (find_warnings(level, error, &context) && kerf_is_given(&context, warnings && count)) {
        *warnings = level->warnings.items;
        *count = level->warnings.count;
    }
    return context.status;
}

kerf_status kerf_level_warnings(kerf_level *level, const kerf_level_warning **warnings,
                                uint32_t *count, kerf_message *error)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, list_warnings(level, warnings, count, error));
}

static void put_in_words(const kerf_context *context, const kerf_level *level,
                         const kerf_level_warning *warning)
{
    const kerf_item *pair[2];
    char places[2][PLACE_SIZE];
    for (int i = 0; i < 2; i++) {
        pair[i] = kerf_level_find_item(level, warning->brushes[i]);
        name_with_line(&level->document, pair[i], places[i]);
    }
    const double *at = warning->position;
    bool two = pair[0] != pair[1];
    kerf_context_warn(context, KERF_MAX(pair[0]->line, pair[1]->line),
                      "a sheet thinner than two grid steps near (%g %g %g), %s %s%s%s", at[0],
                      at[1], at[2], two ? "between" : "of", places[0], two ? " and " : "",
                      two ? places[1] : "");
}

static kerf_status check(kerf_level *level, kerf_message *error)
{
    kerf_context context;
    bool ok = find_warnings(level, error, &context);
    for (uint32_t i = 0; ok && i < level->warnings.count; i++) {
        put_in_words(&context, level, &level->warnings.items[i]);
    }
    return context.status;
}

kerf_status kerf_level_check(kerf_level *level, kerf_message *error)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, check(level, error));
}
