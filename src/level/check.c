/* The kernel's warnings, in the words of the level's file. */
#include "base/float_mode.h"
#include "level/worlds/direct_edits.h"
#include "level/state.h"
#include "level/worlds/build.h"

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

static bool find_in_world(kerf_context *context, const kerf_entity *entity, kerf_contents contents,
                          kerf_sheet_visitor *visit, void *user)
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
        const kerf_item *pair[2];
        for (int k = 0; k < 2; k++) {
            pair[k] =
                kerf_lookup_find(&items, &warnings[i].brushes[k], sizeof(kerf_brush))->pointer;
        }
        ok = visit(user, pair, warnings[i].position);
    }
    kerf_lookup_release(context->allocator, &items);
    return ok;
}

bool kerf_level_find_sheets(kerf_context *context, const kerf_level *level,
                            kerf_sheet_visitor *visit, void *user)
{
    bool ok = true;
    KERF_EACH_ENTITY(entity, &level->document)
    {
        kerf_context_progress(context, "checking", 0, 0);
        for (kerf_contents contents = 0; ok && contents < KERF_DRAWN_CONTENTS; contents++) {
            ok = !entity->worlds[contents] || find_in_world(context, entity, contents, visit, user);
        }
    }
    return ok;
}

typedef struct checking {
    kerf_context context;
    const kerf_document *document;
} checking;

static bool warn_of_sheet(void *user, const kerf_item *const pair[2], const double at[3])
{
    const checking *job = user;
    char places[2][PLACE_SIZE];
    for (int i = 0; i < 2; i++) {
        name_with_line(job->document, pair[i], places[i]);
    }
    bool two = pair[0] != pair[1];
    kerf_context_warn(&job->context, KERF_MAX(pair[0]->line, pair[1]->line),
                      "a sheet thinner than two grid steps near (%g %g %g), %s %s%s%s", at[0],
                      at[1], at[2], two ? "between" : "of", places[0], two ? " and " : "",
                      two ? places[1] : "");
    return true;
}

static kerf_status check(kerf_level *level, kerf_message *error)
{
    checking job = {.document = &level->document};
    if (kerf_level_begin(level, error, &job.context) &&
        kerf_check_worlds_unedited(&job.context, &level->document, "checked")) {
        kerf_level_find_sheets(&job.context, level, warn_of_sheet, &job);
    }
    return job.context.status;
}

kerf_status kerf_level_check(kerf_level *level, kerf_message *error)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, check(level, error));
}
