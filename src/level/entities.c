/* What a game can ask about a level's entities. */
#include "base/float_mode.h"
#include "level/document/classes.h"
#include "level/document/facing.h"
#include "level/document/look.h"
#include "level/state.h"

#include <string.h>

uint32_t kerf_level_entity_count(const kerf_level *level)
{
    return kerf_sequence_count(&level->document.entities);
}

kerf_entity_id kerf_level_entity(const kerf_level *level, uint32_t index)
{
    return (kerf_entity_id){index, level->generation};
}

kerf_entity *kerf_level_find_entity(const kerf_level *level, kerf_entity_id id)
{
    bool is_current = id.generation == level->generation || (id.generation == 0 && id.index == 0);
    return is_current ? kerf_document_entity(&level->document, id.index) : NULL;
}

/* The first entity whose "targetname" is the "target" of this light, or NULL. */
static const kerf_entity *target_of_light(const kerf_document *document, const kerf_entity *light)
{
    const char *name = kerf_entity_get(light, "target");
    if (!*name || !kerf_entity_is(light, "light%")) {
        return NULL;
    }
    KERF_EACH_ENTITY(entity, document)
    {
        if (strcmp(kerf_entity_get(entity, "targetname"), name) == 0) {
            return entity;
        }
    }
    return NULL;
}

static kerf_status describe_entity(kerf_level *level, kerf_entity_id id, kerf_entity_info *info)
{
    const kerf_entity *entity = kerf_level_find_entity(level, id);
    if (!entity || !info) {
        return info ? KERF_STALE_ID : KERF_BAD_ARGUMENT;
    }
    *info = (kerf_entity_info){.class_name = kerf_entity_get(entity, "classname"),
                               .keys = entity->keys.items,
                               .key_count = entity->keys.count,
                               .line = entity->root.line,
                               .opacity = kerf_entity_opacity(entity),
                               .child_count = kerf_sequence_count(&entity->root.children),
                               .curve_count = entity->curves.count};
    info->has_origin = kerf_entity_origin(entity, info->origin);
    if (!kerf_light_aim(entity, target_of_light(&level->document, entity), info->facing)) {
        kerf_entity_facing(entity, info->facing);
    }
    memcpy(info->worlds, entity->worlds, sizeof info->worlds);
    return KERF_OK;
}

kerf_status kerf_level_describe_entity(kerf_level *level, kerf_entity_id entity,
                                       kerf_entity_info *info)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, describe_entity(level, entity, info));
}

const char *kerf_level_key(const kerf_level *level, kerf_entity_id entity, const char *name)
{
    const kerf_entity *found = kerf_level_find_entity(level, entity);
    const kerf_key *key = found && name ? kerf_entity_find_key(found, name) : NULL;
    return key ? key->value : NULL;
}

kerf_status kerf_level_describe_curve(const kerf_level *level, kerf_entity_id entity,
                                      uint32_t index, kerf_curve_info *info)
{
    const kerf_entity *found = kerf_level_find_entity(level, entity);
    if (!found) {
        return KERF_STALE_ID;
    }
    if (!info || index >= found->curves.count) {
        return KERF_BAD_ARGUMENT;
    }
    const kerf_curve *curve = &found->curves.items[index];
    *info = (kerf_curve_info){.vertices = curve->vertices.items,
                              .indices = curve->indices.items,
                              .vertex_count = curve->vertices.count,
                              .triangle_count = curve->indices.count / 3,
                              .material = curve->material,
                              .is_passable = curve->is_passable};
    return KERF_OK;
}

static kerf_status find_look(const kerf_level *level, const kerf_look_query *query, kerf_look *look)
{
    if (!query || !look || (unsigned)query->contents >= KERF_CONTENTS_COUNT ||
        (unsigned)query->alpha > KERF_SMOOTH_ALPHA) {
        return KERF_BAD_ARGUMENT;
    }
    const kerf_entity *entity = kerf_level_find_entity(level, query->entity);
    if (!entity) {
        return KERF_STALE_ID;
    }
    const char *name = kerf_materials_get(&level->materials, query->material).name;
    uint32_t hints = query->is_curve ? KERF_LOOK_BY_IMAGE : kerf_look_hints(query->contents);
    uint32_t material =
        kerf_look_with_name(query->material | hints, kerf_level_hints_of_name(level, name));
    *look = kerf_look_of(material, query->alpha, kerf_entity_opacity(entity));
    return KERF_OK;
}

kerf_status kerf_level_look(const kerf_level *level, const kerf_look_query *query, kerf_look *look)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, find_look(level, query, look));
}
