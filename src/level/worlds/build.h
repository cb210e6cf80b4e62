/* Keeps the kernel's worlds in step with a document's brushes. */
#ifndef KERF_LEVEL_WORLDS_BUILD_H
#define KERF_LEVEL_WORLDS_BUILD_H

#include "level/document/document.h"

typedef struct kerf_build {
    kerf_context *context;
    const kerf_document *document;
    bool is_loading;      /* it reports progress, and a .map's bad brushes are only marked */
    uint32_t done, total; /* brushes */
    uint64_t progress_ns; /* spent on reporting */
} kerf_build;

/* A top-level brush that adds lives in the world of its contents, and a cutter in every world. */
bool kerf_item_lives_in(const kerf_item *item, kerf_contents contents);

static inline bool kerf_item_is_built(const kerf_item *item, kerf_contents contents)
{
    return !kerf_brush_is_none(item->brushes[contents]);
}

/* Such as `brush "door"` or `brush 7 of group 2`, for messages. Returns `name`. */
#define KERF_ITEM_NAME_SIZE 160
const char *kerf_item_name(const kerf_document *document, const kerf_item *item,
                           char name[KERF_ITEM_NAME_SIZE]);

/* Whether the kernel's answer about `item` is KERF_OK. If not, the message puts it in words. */
bool kerf_build_accepts(const kerf_build *build, const kerf_item *item, kerf_status status);

/* Refuses a description from C that is wrong in itself, before anything reads its arrays. */
bool kerf_check_brush_desc(kerf_context *context, const kerf_models *models,
                           const kerf_materials *materials, const kerf_level_brush_desc *desc);

/* Makes one of an entity's worlds, with all that lives in it, or changes nothing. */
bool kerf_build_open_world(kerf_build *build, kerf_entity *entity, kerf_contents contents);

/* Destroys that world, if the entity has it. */
void kerf_entity_close_world(kerf_entity *entity, kerf_contents contents);

/* Builds an item and all that it holds within its parent. On failure part of it may be built. */
bool kerf_build_insert(kerf_build *build, kerf_item *item, kerf_contents contents,
                       kerf_brush before);

/* Takes it out of that world, if it is built there. */
void kerf_item_unbuild(kerf_item *item, kerf_contents contents);

/* Warns of each brush of a .map that the kernel refused, and destroys it. */
void kerf_build_drop_refused(const kerf_build *build, kerf_item *group);

/* Bring meshes up to date. */
bool kerf_build_update_entity(kerf_build *build, kerf_entity *entity);
bool kerf_build_update(kerf_build *build);

/* Whether they make the same brush, with the same materials and textures. */
bool kerf_is_same_desc(const kerf_brush_desc *a, const kerf_brush_desc *b);

/* An updated world of one brush. After a failure there is none to destroy. */
kerf_status kerf_world_of_one_brush(const kerf_allocator *allocator, uint32_t grid,
                                    const kerf_brush_desc *brush, kerf_world **world);

#endif
