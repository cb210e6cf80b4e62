/* Reads one brush or group in the form that scenes, edit streams and journals share. See
 * docs/formats.md. */
#ifndef KERF_LEVEL_SCENE_BRUSH_H
#define KERF_LEVEL_SCENE_BRUSH_H

#include "level/scene/model.h"

/* Reads a brush or a group that is to go in `parent`, but leaves it out of there. If it gives no id
 * of its own it takes `id`, which may be NULL. The object may be a deferred one. */
kerf_item *kerf_scene_file_read_brush(kerf_context *context, const kerf_scene_scope *scope,
                                      const kerf_json *object, const kerf_item *parent,
                                      const char *id);

/* The keys that give a brush, a side or a curve its material: a name, and then a boolean for each
 * of kerf_material_key_flags. */
#define KERF_MATERIAL_KEYS                                                                         \
    "material", "hidden", "texels", "sky", "masked", "blended", "trans33", "trans66"
enum { KERF_MATERIAL_KEY_COUNT = 8 };
extern const uint32_t kerf_material_key_flags[KERF_MATERIAL_KEY_COUNT];

/* Reads those members, any of which may be NULL, over `material`. A name starts with no flags. */
bool kerf_scene_file_read_material(kerf_context *context, kerf_materials *materials,
                                   const kerf_json *const members[KERF_MATERIAL_KEY_COUNT],
                                   uint32_t *material);

#endif
