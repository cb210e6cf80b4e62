/* Takes a source and a box, and gives the faces within the box of the region that the source owns.
 * They are added to a splitter's BSP tree, in the order of their brushes. It works in slices. */
#ifndef KERF_CSG_VOLUME_OWNED_FACES_H
#define KERF_CSG_VOLUME_OWNED_FACES_H

#include "csg/boundary/boundary.h"
#include "csg/volume/bsp.h"

typedef struct kerf_face_search {
    const kerf_boundary *boundary;
    kerf_patch_scratch *scratch; /* which may be put to other uses between slices */
    kerf_splitter *splitter;
    const kerf_tree_node *source;
    kerf_box box;
    const kerf_plane *walls; /* the box's six, which outlive the polygons */
    uint32_t whole;          /* the splitter's piece that the source and the box have in common */

    /* Where it has got to. It starts with the source's first face, and ends with no brush. */
    const kerf_tree_node *brush;
    kerf_face_set *set; /* that brush's, or NULL */
    uint32_t face;
    bool is_owned; /* it has ended with no faces, and the source owns all of the piece */
} kerf_face_search;

/* Goes on until it is done, or the budget is spent. No brush in the box may have changed since it
 * began. It sets the splitter's `failed` if memory runs out. */
void kerf_find_owned_faces(kerf_face_search *search, kerf_work_budget *budget);

/* For a piece of the whole that no such face passes through. */
bool kerf_is_piece_owned(const kerf_face_search *search, uint32_t piece);

#endif
