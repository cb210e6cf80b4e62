/* Takes some patches, and gives their T-junctions: every corner in the world that lies exactly
 * within one of their edges. An edge that has such corners is called a seam. */
#ifndef KERF_CSG_BOUNDARY_SEAMS_H
#define KERF_CSG_BOUNDARY_SEAMS_H

#include "csg/boundary/surface.h"

/* An edge that has corners within it. */
typedef struct kerf_seam {
    uint32_t edge;
    kerf_range positions; /* in order along it, and each once */
    uint32_t next;        /* of the same patch, or KERF_NONE */
} kerf_seam;

typedef struct kerf_seamed_patch {
    kerf_patch *patch;
    const kerf_plane *plane;
    uint32_t face;
    uint32_t first_seam, position_count;
} kerf_seamed_patch;

typedef struct kerf_edge_run kerf_edge_run;
typedef struct kerf_corner_source kerf_corner_source;

typedef struct kerf_seam_finder {
    const kerf_allocator *allocator;
    const kerf_brushes *world;

    /* In: some patches of one brush, all with outlines, and all sheets or none. The last two fields
     * of each are set. */
    const kerf_tree_node *brush;
    bool is_sheet;
    KERF_ARRAY(kerf_seamed_patch) patches;
    /* Out. */
    KERF_ARRAY(kerf_seam) seams;
    KERF_ARRAY(kerf_float_point) positions;

    kerf_pointer_array brushes;
    KERF_ARRAY(kerf_corner_source) sources;
    uint32_t first_source; /* of those that the cloud is of */
    kerf_cloud cloud;      /* the corners nearby, and above them ever smaller selections */
    uint32_t cloud_capacity;
    KERF_ARRAY(kerf_edge_run) runs;
    KERF_ARRAY(kerf_candidate) candidates;
} kerf_seam_finder;

void kerf_seam_finder_release(kerf_seam_finder *finder);

/* No outline in the world may be stale. False: out of memory. */
bool kerf_find_seams(kerf_seam_finder *finder);

#endif
