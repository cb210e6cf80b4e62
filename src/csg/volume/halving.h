/* Takes a source and one of its cells, and says whether that is to be halved. The answer depends
 * only on which brushes there are, and takes little time however many they are. */
#ifndef KERF_CSG_VOLUME_HALVING_H
#define KERF_CSG_VOLUME_HALVING_H

#include "csg/volume/fragment.h"

/* `axis` gets the one to halve, or -1. False: out of memory. */
bool kerf_choose_halving(kerf_volume_scratch *scratch, const kerf_brushes *brushes,
                         const kerf_tree_node *source, const kerf_box *box, int *axis);

#endif
