/* New brushes go in beside the old ones. Then either the old or the new are taken out, and taking
 * out cannot fail. */
#include "level/worlds/reload.h"

#include "base/assert.h"

#include <string.h>

static bool has_built_match(const kerf_item *item, kerf_contents contents)
{
    return item->match && kerf_item_is_built(item->match, contents);
}

static kerf_item *next_to_stay(kerf_item *item, kerf_contents contents)
{
    while (item && !has_built_match(item, contents)) {
        item = kerf_item_next(item);
    }
    return item;
}

static bool build_differences(kerf_build *build, kerf_item *group, kerf_contents contents)
{
    kerf_item *staying = next_to_stay(kerf_item_at(group, 0), contents);
    KERF_EACH_CHILD(child, group)
    {
        kerf_brush brush = staying ? staying->match->brushes[contents] : (kerf_brush){0};
        if (child == staying) {
            child->brushes[contents] = brush;
            staying = next_to_stay(kerf_item_next(child), contents);
            if (!build_differences(build, child, contents)) {
                return false;
            }
        } else if (kerf_item_lives_in(child, contents) &&
                   !kerf_build_insert(build, child, contents, brush)) {
            return false;
        }
    }
    return true;
}

static void unbuild_differences(kerf_item *group, kerf_contents contents)
{
    KERF_EACH_CHILD(child, group)
    {
        if (child->match) {
            unbuild_differences(child, contents);
        } else {
            kerf_item_unbuild(child, contents);
        }
    }
}

static kerf_world *world_of_match(const kerf_entity *entity, kerf_contents contents)
{
    return entity->root.match ? ((const kerf_entity *)entity->root.match)->worlds[contents] : NULL;
}

static bool build_entity(kerf_build *build, kerf_entity *entity)
{
    bool needed[KERF_CONTENTS_COUNT] = {false};
    needed[KERF_SOLID] = entity == kerf_document_world(build->document);
    KERF_EACH_CHILD(child, &entity->root)
    {
        needed[child->desc.op == KERF_ADD ? child->contents : KERF_SOLID] = true;
        entity->has_had_cutter |= child->desc.op != KERF_ADD;
    }
    bool ok = true;
    for (kerf_contents contents = 0; ok && contents < KERF_CONTENTS_COUNT; contents++) {
        if (needed[contents]) {
            entity->worlds[contents] = world_of_match(entity, contents);
            ok = entity->worlds[contents] ? build_differences(build, &entity->root, contents)
                                          : kerf_build_open_world(build, entity, contents);
        }
    }
    return ok;
}

/* Leaves each shared world to the other document, with that one's brushes alone. */
static void withdraw(const kerf_document *document)
{
    KERF_EACH_ENTITY(entity, document)
    {
        for (kerf_contents contents = 0; contents < KERF_CONTENTS_COUNT; contents++) {
            kerf_world *world = entity->worlds[contents];
            if (world && world == world_of_match(entity, contents)) {
                unbuild_differences(&entity->root, contents);
                entity->worlds[contents] = NULL;
            }
        }
    }
}

bool kerf_take_over_worlds(kerf_build *build, kerf_document *old, kerf_document *fresh)
{
    KERF_ASSERT(build->document == fresh);
    bool ok = true;
    KERF_EACH_ENTITY(entity, fresh)
    {
        ok = ok && build_entity(build, entity);
    }
    withdraw(ok ? old : fresh);
    return ok;
}

static void forget_item(kerf_item *item)
{
    memset(item->brushes, 0, sizeof item->brushes);
    item->refusal = KERF_OK;
    item->match = NULL;
    KERF_EACH_CHILD(child, item)
    {
        forget_item(child);
    }
}

void kerf_forget_worlds(kerf_document *fresh)
{
    KERF_EACH_ENTITY(entity, fresh)
    {
        for (kerf_contents contents = 0; contents < KERF_CONTENTS_COUNT; contents++) {
            kerf_world_destroy(entity->worlds[contents]);
            entity->worlds[contents] = NULL;
        }
        forget_item(&entity->root);
    }
}
