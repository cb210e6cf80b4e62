/* New brushes go in beside the old ones. Then either the old or the new are taken out, and taking
 * out cannot fail. */
#include "level/worlds/reload.h"

#include <string.h>

static bool has_built_twin(const kerf_item *item, kerf_contents contents)
{
    return item->twin && kerf_item_is_built(item->twin, contents);
}

static kerf_item *next_to_stay(kerf_item *item, kerf_contents contents)
{
    while (item && !has_built_twin(item, contents)) {
        item = kerf_item_next(item);
    }
    return item;
}

static bool build_differences(kerf_builder *builder, kerf_item *group, kerf_contents contents)
{
    kerf_item *staying = next_to_stay(kerf_item_at(group, 0), contents);
    KERF_EACH_CHILD(child, group)
    {
        kerf_brush brush = staying ? staying->twin->brushes[contents] : (kerf_brush){0};
        if (child == staying) {
            child->brushes[contents] = brush;
            staying = next_to_stay(kerf_item_next(child), contents);
            if (!build_differences(builder, child, contents)) {
                return false;
            }
        } else if (kerf_item_lives_in(child, contents) &&
                   !kerf_builder_insert(builder, child, contents, brush)) {
            return false;
        }
    }
    return true;
}

static void unbuild_differences(kerf_item *group, kerf_contents contents)
{
    KERF_EACH_CHILD(child, group)
    {
        if (child->twin) {
            unbuild_differences(child, contents);
        } else {
            kerf_item_unbuild(child, contents);
        }
    }
}

static kerf_world *world_of_twin(const kerf_entity *entity, kerf_contents contents)
{
    return entity->root.twin ? ((const kerf_entity *)entity->root.twin)->worlds[contents] : NULL;
}

static bool build_entity(kerf_builder *builder, kerf_entity *entity)
{
    bool needed[KERF_CONTENTS_COUNT] = {false};
    needed[KERF_SOLID] = entity == kerf_document_world(builder->document);
    KERF_EACH_CHILD(child, &entity->root)
    {
        needed[child->desc.op == KERF_ADD ? child->contents : KERF_SOLID] = true;
    }
    bool ok = true;
    for (kerf_contents contents = 0; ok && contents < KERF_CONTENTS_COUNT; contents++) {
        if (needed[contents]) {
            entity->worlds[contents] = world_of_twin(entity, contents);
            ok = entity->worlds[contents] ? build_differences(builder, &entity->root, contents)
                                          : kerf_builder_open(builder, entity, contents);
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
            if (world && world == world_of_twin(entity, contents)) {
                unbuild_differences(&entity->root, contents);
                entity->worlds[contents] = NULL;
            }
        }
    }
}

bool kerf_take_over_worlds(kerf_builder *builder, kerf_document *old, kerf_document *fresh)
{
    bool ok = true;
    KERF_EACH_ENTITY(entity, fresh)
    {
        ok = ok && build_entity(builder, entity);
    }
    withdraw(ok ? old : fresh);
    return ok;
}

static void forget_item(kerf_item *item)
{
    memset(item->brushes, 0, sizeof item->brushes);
    item->refusal = KERF_OK;
    item->twin = NULL;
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
