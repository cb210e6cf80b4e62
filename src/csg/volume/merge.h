/* Takes disjoint convex pieces one at a time, and merges those whose union is convex. */
#ifndef KERF_CSG_VOLUME_MERGE_H
#define KERF_CSG_VOLUME_MERGE_H

#include "csg/volume/splitter.h"

typedef struct kerf_merged_piece {
    uint32_t piece;   /* KERF_NONE once it has become part of another */
    kerf_range faces; /* none if it has too many to be merged */
} kerf_merged_piece;

typedef struct kerf_merged_face {
    const kerf_plane *plane;
    uint64_t hash;  /* of its corners */
    uint32_t owner; /* among the merger's pieces */
    uint32_t next;  /* in its bucket */
} kerf_merged_face;

/* All zero is ready. */
typedef struct kerf_merger {
    KERF_ARRAY(kerf_merged_piece) pieces;
    KERF_ARRAY(kerf_merged_face) faces;
    KERF_ARRAY(uint32_t) buckets;
    kerf_polytope_faces found;
} kerf_merger;

void kerf_merger_clear(kerf_merger *merger);
void kerf_merger_release(kerf_merger *merger, const kerf_allocator *allocator);

/* It sets the splitter's `failed` if memory runs out. */
void kerf_merger_add(kerf_merger *merger, kerf_splitter *splitter, uint32_t piece);

#endif
