/* Takes a selector, and gives its bounds as descriptions of brushes. */
#ifndef KERF_CSG_BODY_STENCIL_H
#define KERF_CSG_BODY_STENCIL_H

#include "csg/body/selector.h"

/* All zero is empty. */
typedef struct kerf_stencil {
    KERF_ARRAY(kerf_brush_desc) descs;
    KERF_ARRAY(double) values;
    KERF_ARRAY(kerf_side) sides;
} kerf_stencil;

/* Fills an empty stencil. Each description is `like` in all but its shape. If `density` is not
 * NULL, its sides get the default mapping at that scale. False: out of memory. */
bool kerf_stencil_of(const kerf_selector *selector, const kerf_brush_desc *like,
                     const double density[2], kerf_stencil *stencil);
void kerf_stencil_release(const kerf_allocator *allocator, kerf_stencil *stencil);

#endif
