/* A face of a brush has one material and one mapping. Where the mesh shows several on a face of a
 * piece, as two cutters with one floor leave it, the piece must be split along a seam between them.
 */
#ifndef KERF_LEVEL_BAKING_SEAMS_H
#define KERF_LEVEL_BAKING_SEAMS_H

#include "level/baking/shown.h"

/* The largest, or NULL if the face is hidden all over. */
const kerf_overlap_part *kerf_largest_part(const kerf_face_cover *cover);

/* Whether a part would look as it does with that side in place of its own. */
bool kerf_looks_alike(const kerf_face_cover *cover, const kerf_overlap_part *part,
                      const kerf_side *side);

/* False if the face needs no split. Otherwise the plane has some of its parts on each side, and so
 * splitting by such planes comes to an end. */
bool kerf_find_seam(const kerf_bake_tree *tree, const kerf_face_cover *cover, kerf_plane *seam);

#endif
