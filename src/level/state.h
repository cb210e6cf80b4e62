/* What a kerf_level holds. Only the public calls see it, and each stage gets the parts that it
 * needs. */
#ifndef KERF_LEVEL_STATE_H
#define KERF_LEVEL_STATE_H

#include "base/thread_pool.h"
#include "level/archives/search_path.h"
#include "level/document/document.h"

#include <kerf/editing.h>

struct kerf_level {
    kerf_level_options options;
    kerf_thread_pool *thread_pool; /* one for all its worlds, unless the caller lends threads */
    kerf_materials materials;
    kerf_models models;
    kerf_document document;
    char path[KERF_PATH_SIZE]; /* that the document was read from */
    /* Of the file from whose folder its text and its journal name models. It is `path`, unless the
     * level is from a journal that has moved. */
    char opened_as[KERF_PATH_SIZE];
    bool has_journal_moved;
    char materials_path[KERF_PATH_SIZE]; /* what `options.materials` points to, if anything */
    double units_per_metre;              /* as it was loaded; see document/units.h */
    uint32_t generation; /* of the ids that it gives. It is never 0, and each load changes it */

    KERF_ARRAY(char *) texture_paths; /* what `options.textures` points to, if anything */
    /* See browse.c. It is freed through a pointer so that a level can be destroyed by a program
     * that links no image library. */
    struct kerf_browser *browser;
    void (*destroy_browser)(const kerf_allocator *allocator, struct kerf_browser *browser);

    /* What it has lent to the caller. */
    KERF_ARRAY(uint64_t) edit_ns;
    kerf_bytes saved;      /* a level, or a piece of a journal */
    kerf_bytes image;      /* its pixels, and then its path */
    kerf_bytes painted;    /* a description, with its arrays */
    kerf_bytes baked;      /* the changes of the last bake, with their descriptions */
    kerf_side_array sides; /* of the last projection */
    KERF_ARRAY(kerf_level_warning) warnings;
};

/* Starts a call that reads the meshes, and brings them up to date. */
bool kerf_level_begin(kerf_level *level, kerf_message *error, kerf_context *context);

/* Where its images are: in the paths that a call gives, which may be NULL, and then in its own. */
kerf_texture_paths kerf_level_search_paths(const kerf_level *level, const char *first,
                                           const char *const *more);

/* Both are NULL if the id is stale. */
kerf_entity *kerf_level_find_entity(const kerf_level *level, kerf_entity_id id);
kerf_item *kerf_level_find_item(const kerf_level *level, kerf_level_brush brush);

/* `item` may be NULL. */
static inline kerf_level_brush kerf_level_id_of(const kerf_level *level, const kerf_item *item)
{
    return item ? (kerf_level_brush){item->serial, level->generation} : (kerf_level_brush){0};
}

/* Lends the buffer's bytes to the caller as `file`, and releases the buffer. It fails if that ran
 * out of memory. */
bool kerf_level_lend(kerf_context *context, kerf_level *level, kerf_buffer *buffer,
                     const char *path, kerf_file *file);

kerf_level_measures kerf_document_measure(const kerf_document *document);

#endif
