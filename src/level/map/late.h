/* Brushes of a .map that come after its cutters.
 *
 * Cutters act after all of the static world. So a brush that stands in a hole, such as a window in
 * its opening, needs a way to come later. A static entity with the key below takes its turn among
 * the cutters, in the order of the file. Other tools see an ordinary func_group. */
#ifndef KERF_LEVEL_MAP_LATE_H
#define KERF_LEVEL_MAP_LATE_H

#include "level/document/document.h"

#define KERF_LATE_KEY "_kerf_after_cutters"

bool kerf_entity_is_late(const kerf_entity *entity);

/* kerf_map_arrange, and then the late brushes are put in their places. */
bool kerf_map_arrange_in_order(kerf_context *context, kerf_document *document);

#endif
