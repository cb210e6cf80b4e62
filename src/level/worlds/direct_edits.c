#include "level/worlds/direct_edits.h"

#include "level/worlds/build.h"

void kerf_note_entity_worlds(kerf_entity *entity)
{
    for (int contents = 0; contents < KERF_CONTENTS_COUNT; contents++) {
        const kerf_world *world = entity->worlds[contents];
        entity->known_generations[contents] = world ? kerf_world_generation(world) : 0;
    }
}

void kerf_note_worlds(const kerf_document *document)
{
    KERF_EACH_ENTITY(entity, document)
    {
        kerf_note_entity_worlds(entity);
    }
}

static bool has_same_children(const kerf_world *world, kerf_contents contents,
                              const kerf_item *group)
{
    kerf_brush brush = kerf_brush_first(world, group->brushes[contents]);
    KERF_EACH_CHILD(child, group)
    {
        kerf_brush_desc desc;
        if (!kerf_item_is_built(child, contents)) {
            continue;
        }
        if (brush.serial != child->brushes[contents].serial ||
            kerf_brush_describe(world, brush, &desc) != KERF_OK ||
            !kerf_is_same_desc(&desc, &child->desc) || !has_same_children(world, contents, child)) {
            return false;
        }
        brush = kerf_brush_next(world, brush);
    }
    return kerf_brush_is_none(brush);
}

static bool is_edited(const kerf_entity *entity)
{
    for (kerf_contents contents = 0; contents < KERF_CONTENTS_COUNT; contents++) {
        const kerf_world *world = entity->worlds[contents];
        if (world && kerf_world_generation(world) != entity->known_generations[contents] &&
            !has_same_children(world, contents, &entity->root)) {
            return true;
        }
    }
    return false;
}

bool kerf_is_any_world_edited(const kerf_document *document)
{
    KERF_EACH_ENTITY(entity, document)
    {
        if (is_edited(entity)) {
            return true;
        }
    }
    return false;
}

static bool refuse(kerf_context *context, const char *done)
{
    return KERF_FAIL(context, KERF_BAD_ARGUMENT, 0,
                     "the level cannot be %s, since a world was edited through kerf_level_world or "
                     "kerf_entity_info: take those edits back, and make them through the level, as "
                     "with kerf_level_insert",
                     done);
}

bool kerf_check_entity_unedited(kerf_context *context, const kerf_entity *entity, const char *done)
{
    return !is_edited(entity) || refuse(context, done);
}

bool kerf_check_worlds_unedited(kerf_context *context, const kerf_document *document,
                                const char *done)
{
    return !kerf_is_any_world_edited(document) || refuse(context, done);
}
