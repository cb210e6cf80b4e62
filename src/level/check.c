/* The kernel's warnings, in the words of the level's file. */
#include "level/state.h"
#include "level/worlds.h"

#include <stdio.h>

enum { PLACE_SIZE = KERF_ITEM_NAME_SIZE + 24 };

static bool index_brushes(kerf_context *context, kerf_lookup *items, const kerf_item *group,
                          kerf_contents contents)
{
    KERF_EACH_CHILD(child, group)
    {
        bool added;
        kerf_lookup_entry *entry = kerf_lookup_add(
            context->allocator, items, &child->brushes[contents], sizeof(kerf_brush), &added);
        if (!kerf_allocated(context, entry)) {
            return false;
        }
        entry->pointer = child;
        if (!index_brushes(context, items, child, contents)) {
            return false;
        }
    }
    return true;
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

static void warn_of_sheet(const kerf_context *context, const kerf_document *document,
                          const kerf_lookup *items, const kerf_warning *warning)
{
    const kerf_item *pair[2];
    char places[2][PLACE_SIZE];
    for (int i = 0; i < 2; i++) {
        pair[i] = kerf_lookup_find(items, &warning->brushes[i], sizeof(kerf_brush))->pointer;
        name_with_line(document, pair[i], places[i]);
    }
    const double *at = warning->position;
    bool two = pair[0] != pair[1];
    kerf_context_warn(context, KERF_MAX(pair[0]->line, pair[1]->line),
                      "a sheet thinner than two grid steps near (%g %g %g), %s %s%s%s", at[0],
                      at[1], at[2], two ? "between" : "of", places[0], two ? " and " : "",
                      two ? places[1] : "");
}

static bool check_world(kerf_context *context, const kerf_document *document,
                        const kerf_entity *entity, kerf_contents contents)
{
    const kerf_warning *warnings;
    uint32_t count;
    if (!kerf_succeeded(context,
                        kerf_world_warnings(entity->worlds[contents], &warnings, &count))) {
        return false;
    }
    kerf_lookup items = {0};
    bool ok = count == 0 || index_brushes(context, &items, &entity->root, contents);
    for (uint32_t i = 0; ok && i < count; i++) {
        warn_of_sheet(context, document, &items, &warnings[i]);
    }
    kerf_lookup_release(context->allocator, &items);
    return ok;
}

kerf_status kerf_level_check(kerf_level *level, kerf_message *error)
{
    kerf_context context;
    bool ok = kerf_level_begin(level, error, &context);
    KERF_EACH_ENTITY(entity, &level->document)
    {
        kerf_context_progress(&context, "checking", 0, 0);
        for (kerf_contents contents = 0; ok && contents < KERF_DRAWN_CONTENTS; contents++) {
            ok = !entity->worlds[contents] ||
                 check_world(&context, &level->document, entity, contents);
        }
    }
    return context.status;
}
