/* Loading, apart from the readers that need a library for JSON or for models.
 *
 * A linker takes from a static library only the object files that a program refers to. So load.c,
 * which has kerf_level_load_map, names no JSON reader, and load_any.c passes them in. */
#ifndef KERF_LEVEL_LOAD_H
#define KERF_LEVEL_LOAD_H

#include "level/state.h"

typedef struct kerf_load_request {
    bool is_map;
    kerf_reading reading;
    const kerf_kept_maps *known_maps; /* whose texts stand in for the files, or NULL */
    bool (*read_scene)(kerf_context *context, const kerf_bytes *text, kerf_materials *materials,
                       kerf_document *document);
    /* NULL: a level that has a materials file is refused. */
    bool (*read_rules)(kerf_context *context, const char *path, kerf_material_rules *rules);
    /* NULL: a level that has `textures` is refused. */
    bool (*read_shaders)(kerf_context *context, kerf_document *document, kerf_shader_table *table);
    bool skips_update; /* the brushes are inserted, and the meshes lag */
} kerf_load_request;

/* Makes the level what `text` says. It writes over `text`, and releases it. */
bool kerf_level_load_with(kerf_context *context, kerf_level *level, kerf_bytes *text,
                          const kerf_load_request *request, kerf_load_report *report);

/* ---- load_any.c ---- */

/* The same, with the JSON readers filled in, for a text that it must leave as it is. */
bool kerf_level_load_copy(kerf_context *context, kerf_level *level, const char *text, size_t size,
                          kerf_load_request request);

/* For a program that wants the static world and nothing else of a level. It frees the document
 * before any mesh is made, so the world is yet to be updated. The caller destroys the world, and
 * then the level, which lends its threads and serves no other call. */
bool kerf_level_load_world(kerf_context *context, kerf_level *level, const char *path,
                           kerf_world **world);

/* The text of a level's file, of either format. A model's file gives a scene that places it. */
bool kerf_read_level_text(kerf_context *context, const kerf_file *file, bool *is_map,
                          kerf_bytes *text);

/* Whether a level of this name is a .map. It refuses a name that is no level's. */
bool kerf_path_is_map(kerf_context *context, const char *path, bool *is_map);

#endif
