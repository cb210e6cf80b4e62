/* What Builder counts, for `kerf play --json`. */
#ifndef KERF_VIEWER_BUILDER_COUNTERS_H
#define KERF_VIEWER_BUILDER_COUNTERS_H

typedef enum builder_counter {
    BUILDER_EDITS,        /* frames that changed the level */
    BUILDER_MESH_UPDATES, /* of an entity */
    BUILDER_PICKS,
    BUILDER_INDEX_REBUILDS,
    BUILDER_ROWS, /* laid out, in any panel */
    BUILDER_CATALOGUE_PATCHES,
    BUILDER_COUNTERS
} builder_counter;

#endif
