/* What a kerf_level holds. */
#ifndef KERF_LEVEL_STATE_H
#define KERF_LEVEL_STATE_H

#include "base/thread_pool.h"
#include "level/document/document.h"

struct kerf_level {
    kerf_level_options options;
    kerf_thread_pool *thread_pool; /* one for all its worlds, unless the caller lends threads */
    kerf_materials materials;
    kerf_document document;
    char path[KERF_PATH_SIZE];           /* that the document was read from */
    char materials_path[KERF_PATH_SIZE]; /* what `options.materials` points to, if anything */
    double units_per_metre;              /* as it was loaded; see units.h */
    uint32_t generation;  /* of its entities' ids. It is never 0, and each load changes it */
    uint64_t last_handle; /* the latest serial of a kerf_level_brush, in any document */

    /* What it has lent to the caller. */
    KERF_ARRAY(uint64_t) edit_ns;
    kerf_bytes saved;
    kerf_bytes image; /* its pixels, and then its path */
};

/* Starts a call that reads the meshes, and first finishes any update that once ran out of memory.
 */
bool kerf_level_begin(kerf_level *level, kerf_message *error, kerf_context *context);

/* NULL if the id is stale. */
kerf_entity *kerf_level_find_entity(const kerf_level *level, kerf_entity_id id);

/* Whether a level of this name is a .map. It refuses a name that is no level's. */
bool kerf_path_is_map(kerf_context *context, const char *path, bool *is_map);

/* kerf_level_load, for what kerf_read_text gave. It writes over `text`, and releases it.
 * `as_map` is NULL for a scene. */
bool kerf_level_load_text(kerf_context *context, kerf_level *level, kerf_bytes *text,
                          const kerf_map_reading *as_map, kerf_load_report *report);

kerf_level_measures kerf_document_measure(const kerf_document *document);

/* One of the kernel's warnings. The two brushes may be one. False ends the search. */
typedef bool kerf_sheet_visitor(void *user, const kerf_item *const pair[2], const double at[3]);
bool kerf_level_find_sheets(kerf_context *context, const kerf_level *level,
                            kerf_sheet_visitor *visit, void *user);

#endif
