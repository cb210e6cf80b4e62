/* What a game can ask about a level's entities. */
#include "base/float_mode.h"
#include "base/system.h"
#include "level/document/classes.h"
#include "level/document/facing.h"
#include "level/document/lights.h"
#include "level/document/look.h"
#include "level/state.h"
#include "level/worlds/build.h"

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
                               .root = kerf_level_id_of(level, &entity->root),
                               .curve_count = entity->curves.count,
                               .is_static = id.index == 0 || kerf_class_is_static(entity)};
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

KERF_NOT_INLINED static kerf_entity_light light_of(const kerf_level *level, kerf_entity_id id)
{
    const kerf_entity *entity = kerf_level_find_entity(level, id);
    return entity ? kerf_light_of(entity, target_of_light(&level->document, entity),
                                  kerf_level_units_per_metre(level))
                  : (kerf_entity_light){KERF_NO_LIGHT, .intensity = 0};
}

kerf_entity_light kerf_level_light(const kerf_level *level, kerf_entity_id entity)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_entity_light, light_of(level, entity));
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

static kerf_status find_curve_world(kerf_level *level, kerf_entity_id id, kerf_world **world)
{
    kerf_entity *entity = kerf_level_find_entity(level, id);
    if (!entity || !world) {
        return world ? KERF_STALE_ID : KERF_BAD_ARGUMENT;
    }
    kerf_context context = kerf_context_begin(&level->options, NULL, NULL);
    kerf_build build = {.context = &context, .document = &level->document};
    if (entity->curves.count == 0 || entity->worlds[KERF_CURVE_WORLD] ||
        kerf_build_open_world(&build, entity, KERF_CURVE_WORLD)) {
        *world = entity->worlds[KERF_CURVE_WORLD];
    }
    return context.status;
}

kerf_status kerf_level_curve_world(kerf_level *level, kerf_entity_id entity, kerf_world **world)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, find_curve_world(level, entity, world));
}

kerf_name_hints kerf_level_name_hints(const kerf_level *level, const char *name)
{
    return kerf_hints_of_name(level ? &level->materials : &(kerf_materials){0}, name ? name : "");
}

KERF_NOT_INLINED static kerf_look look_of(const kerf_look_query *face)
{
    return kerf_face_look(face, face->entity ? face->entity->opacity : 1);
}

kerf_look kerf_look_of(const kerf_look_query *face)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_look, look_of(face));
}
