/* External maps: ericw-tools' misc_external_map, an entity that stands for another file's brushes.
 */
#ifndef KERF_LEVEL_MAP_EXTERNAL_H
#define KERF_LEVEL_MAP_EXTERNAL_H

#include "level/document/document.h"
#include "text/text.h"

#define KERF_MAX_EXTERNAL_DEPTH 16
#define KERF_MAX_EXTERNAL_MAPS 10000 /* of a level, counting each use */

/* A file that is being read, and the one that named it. */
typedef struct kerf_map_file {
    const char *path;
    uint32_t kept; /* its place among the level's kept maps, from 1; otherwise 0 */
    kerf_game game;
    const struct kerf_map_file *outer; /* NULL: it is the level's own */
    kerf_materials *materials;
    kerf_document *level;    /* the outermost document, which notes every input */
    uint32_t *external_maps; /* how many the level has read so far */
} kerf_map_file;

/* kerf_map_read, for any file. `file->game` holds where the text has no evidence of its own. */
bool kerf_map_read_file(kerf_context *context, char *text, const kerf_map_file *file,
                        kerf_document *document);

/* Gives a misc_external_map of `file` the brushes and curves that it names, and its new class. */
bool kerf_map_import_external(kerf_context *context, const kerf_map_file *file,
                              kerf_entity *entity);

/* For a map that is saved from the context's file to the path `to`. If `name` would no longer find
 * the external map that it did, adds a name that will, and returns true. The names of files that
 * come from the caller's `read_file` are the caller's business, and stay. */
bool kerf_map_rename_external(const kerf_context *context, const char *to, const char *name,
                              kerf_buffer *out);

#endif
