/* Takes the fragments that fall, and gives the parts as the caller sees them. */
#ifndef KERF_CSG_VOLUME_PART_LIST_H
#define KERF_CSG_VOLUME_PART_LIST_H

#include "csg/volume/fragment.h"

/* The parts, and the arrays that they point into. */
typedef struct kerf_part_list {
    KERF_ARRAY(kerf_part) parts;
    kerf_fragment_array fragments;
    KERF_ARRAY(kerf_brush_desc) cutters;
    KERF_ARRAY(double) planes;
} kerf_part_list;

/* `falling` has the records, in the order of their parts, which are the keys. False: out of memory.
 */
bool kerf_list_parts(kerf_part_list *list, const kerf_brushes *brushes,
                     const kerf_keyed_array *falling);

void kerf_part_list_release(kerf_part_list *list, const kerf_allocator *allocator);

#endif
