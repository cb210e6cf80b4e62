/* Mends the triangles that rounding to floats has flattened or flipped. */
#ifndef KERF_LEVEL_EXPORT_MEND_H
#define KERF_LEVEL_EXPORT_MEND_H

#include "level/document/materials.h"
#include "level/export/soup.h"

/* Mends the soup's triangles from `first` on, as one mesh. Those that it replaces become absent,
 * and the new ones are added at the end. `world` is the one that their brushes are in, if they have
 * any. `flawed` gains the number that it leaves flat or flipped. */
bool kerf_mend(kerf_soup *soup, uint32_t first, const kerf_world *world,
               const kerf_materials *materials, uint32_t *flawed);

#endif
