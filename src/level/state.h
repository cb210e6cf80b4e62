/* What a kerf_level holds. */
#ifndef KERF_LEVEL_STATE_H
#define KERF_LEVEL_STATE_H

#include "base/crew.h"
#include "level/document.h"

struct kerf_level {
    kerf_level_options options;
    kerf_crew *crew; /* one for all its worlds, unless the caller lends threads */
    kerf_materials materials;
    kerf_document document;
    char path[KERF_PATH_SIZE]; /* that the document was read from */
    KERF_ARRAY(uint64_t) edit_ns;
};

/* Starts a call that reads the meshes, and first finishes any update that once ran out of memory.
 */
bool kerf_level_begin(kerf_level *level, kerf_message *error, kerf_context *context);

#endif
