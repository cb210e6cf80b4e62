/* Takes a source and a box, and gives fragments that fill what the source owns in the box. It works
 * in slices. The fragments depend only on the brushes that are there. */
#ifndef KERF_CSG_VOLUME_DECOMPOSE_H
#define KERF_CSG_VOLUME_DECOMPOSE_H

#include "csg/volume/fragment.h"
#include "csg/volume/merge.h"
#include "csg/volume/owned_faces.h"

typedef enum kerf_decomposer_stage {
    KERF_IDLE,
    KERF_FINDING_FACES,
    KERF_SPLITTING,
    KERF_RECORDING
} kerf_decomposer_stage;

/* What one thread needs. It must stay where it is while it is at work. */
typedef struct kerf_decomposer {
    kerf_volume_scratch volume;
    kerf_merger merger;
    kerf_face_search search;
    kerf_decomposer_stage stage;
    uint32_t recorded;          /* of the merger's pieces */
    kerf_fragment_record *made; /* for the caller to take, once it is idle again */
} kerf_decomposer;

/* It is idle, and the first two fields of its search are set. */
void kerf_decomposer_start(kerf_decomposer *decomposer, const kerf_tree_node *source,
                           const kerf_box *box);

/* Works until it is idle or the budget is spent. No brush in the box may have changed since it
 * started. False: out of memory, and it is idle with nothing made. */
bool kerf_decomposer_advance(kerf_decomposer *decomposer, kerf_work_budget *budget);

/* Each drops the work that is under way. */
void kerf_decomposer_stop(kerf_decomposer *decomposer);
void kerf_decomposer_release(kerf_decomposer *decomposer);

#endif
