/* Takes a cutter, and gives what it removes from the solid, or tells that it removes nothing. The
 * indexes must be current. */
#ifndef KERF_CSG_VOLUME_DEBRIS_H
#define KERF_CSG_VOLUME_DEBRIS_H

#include "csg/volume/fragment.h"

/* Adds to the head of `records` the volume that would be solid without the cutter. False: out of
 * memory, and some may have been added. */
bool kerf_find_debris(kerf_volume_scratch *scratch, const kerf_brushes *brushes,
                      kerf_tree_node *cutter, kerf_fragment_record **records);

/* True only if a convex cutter of the snapshot cuts nothing there. It answers false where the test
 * would take long. */
bool kerf_is_redundant_cutter(kerf_volume_scratch *scratch, const kerf_brushes *brushes,
                              const kerf_tree_node *brush);

/* Sets `is_excluded` on those cutters among a group's children that can all go without changing the
 * solid. Every outline must be current. False: out of memory. */
bool kerf_exclude_redundant(kerf_volume_scratch *scratch, const kerf_brushes *brushes,
                            kerf_tree_node *group);

#endif
