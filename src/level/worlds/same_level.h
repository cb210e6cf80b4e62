/* Whether a level that was saved and loaded again is the level that was saved. */
#ifndef KERF_LEVEL_WORLDS_SAME_LEVEL_H
#define KERF_LEVEL_WORLDS_SAME_LEVEL_H

#include "level/document/document.h"
#include "level/images/sizes.h"

/* Both documents are built, and give the same numbers to the same materials. */
typedef struct kerf_level_pair {
    const kerf_document *original, *copy;
    double scale;         /* of the copy */
    uint32_t placeholder; /* a material that stands for the default one, or 0 */
    kerf_image_sizes *images;
    /* The original has been baked, and so some of its planes have been snapped twice. Two faces
     * within a step of each other may then be flush in one level and not in the other. */
    bool is_baked;
} kerf_level_pair;

/* If they differ, the context's failure says where and how. */
bool kerf_check_same_level(kerf_context *context, const kerf_level_pair *pair);

#endif
