/* Takes a loose part, and gives a selector that holds it and no other solid. */
#ifndef KERF_CSG_BODY_ENCLOSE_H
#define KERF_CSG_BODY_ENCLOSE_H

#include "csg/body/selector.h"
#include "csg/world/brushes.h"

/* The indexes must be current, and the cells as they were when the part was found. It does not
 * change them. False: out of memory. */
bool kerf_enclose(const kerf_brushes *brushes, const kerf_part *part, kerf_selector *selector);

#endif
