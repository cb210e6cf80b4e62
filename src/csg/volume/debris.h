/* Takes a cutter, and gives what it removes from the solid, or tells that it removes nothing. The
 * indexes must be current. */
#ifndef KERF_CSG_VOLUME_DEBRIS_H
#define KERF_CSG_VOLUME_DEBRIS_H

#include "csg/volume/fragment.h"

/* Adds to the head of `records` the volume that would be solid without the cutter. False: out of
 * memory, and some may have been added. */
bool kerf_find_debris(kerf_volume_scratch *scratch, const kerf_brushes *brushes,
                      kerf_tree_node *cutter, kerf_fragment_record **records);

/* Holds all of that. */
kerf_box kerf_box_of_debris(const kerf_tree_node *cutter);

/* The debris that one source gives in a box. */
typedef struct kerf_debris_task {
    kerf_brush source;
    kerf_box box;
    uint32_t halvings;
} kerf_debris_task;

/* Finds the same volume in steps, until no task is left. No brush in its box may change meanwhile.
 * All zero is stopped. False: out of memory. */
typedef struct kerf_debris_search {
    KERF_ARRAY(kerf_debris_task) tasks;
    kerf_fragment_record *records;
} kerf_debris_search;

bool kerf_debris_search_start(kerf_debris_search *search, kerf_volume_scratch *scratch,
                              const kerf_brushes *brushes, const kerf_tree_node *cutter);
bool kerf_debris_search_step(kerf_debris_search *search, kerf_volume_scratch *scratch,
                             const kerf_brushes *brushes, kerf_tree_node *cutter);
void kerf_debris_search_stop(kerf_debris_search *search, const kerf_allocator *allocator);

/* True only if a convex cutter of the snapshot cuts nothing there. It answers false where the test
 * would take long. */
bool kerf_is_redundant_cutter(kerf_volume_scratch *scratch, const kerf_brushes *brushes,
                              const kerf_tree_node *brush);

/* Sets `is_excluded` on those cutters among a group's children that can all go without changing the
 * solid. Every outline must be current. False: out of memory. */
bool kerf_exclude_redundant(kerf_volume_scratch *scratch, const kerf_brushes *brushes,
                            kerf_tree_node *group);

#endif
