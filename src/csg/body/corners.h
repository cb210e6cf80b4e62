/* Takes a fragment, and gives its exact corners. The fragment itself keeps only their floats. */
#ifndef KERF_CSG_BODY_CORNERS_H
#define KERF_CSG_BODY_CORNERS_H

#include "csg/volume/fragment.h"

static inline const kerf_fragment_record *kerf_record_of(const kerf_fragment *fragment)
{
    return (const kerf_fragment_record *)fragment;
}

/* Makes the polytope that of a fragment. It starts as a box that the fragment does not touch, so
 * the corners that are left name only the fragment's planes. False: out of memory. */
static inline bool kerf_load_fragment(kerf_polytope *polytope, const kerf_fragment_record *record)
{
    const kerf_box around = kerf_box_grown(record->box, 1);
    kerf_plane walls[6];
    kerf_box_walls(&around, walls);
    kerf_status status = kerf_polytope_start_box(polytope, walls) ? KERF_OK : KERF_NO_MEMORY;
    for (uint32_t i = 0; i < record->plane_count && status == KERF_OK; i++) {
        status = kerf_polytope_cut(polytope, record->planes[i]);
    }
    KERF_ASSERT(status != KERF_EMPTY_BRUSH);
    return status == KERF_OK;
}

#endif
