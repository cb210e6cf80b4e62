/* Takes a loose part, and gives the box that its models' sheets reach to, such as a tree's leaves.
 */
#ifndef KERF_CSG_BODY_SHEETS_H
#define KERF_CSG_BODY_SHEETS_H

#include "csg/world/brushes.h"

/* `box` holds the part, and is widened. False: out of memory. */
bool kerf_reach_sheets(const kerf_brushes *brushes, const kerf_part *part, kerf_box *box);

#endif
