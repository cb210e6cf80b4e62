/* Takes a triangle and the air of a level, and says whether it can be seen from inside. */
#ifndef KERF_LEVEL_EXPORT_INSIDE_H
#define KERF_LEVEL_EXPORT_INSIDE_H

#include "level/export/air.h"

/* The corners are in the level's frame. A sheet may be seen from behind too. False: out of memory.
 */
bool kerf_faces_inside(kerf_air *air, double corners[3][3], bool is_sheet, bool *is_seen);

#endif
