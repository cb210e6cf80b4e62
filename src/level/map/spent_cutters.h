/* A cutting entity whose brushes have all gone would still be in the spliced text, where a compiler
 * would pass it on to a game that does not know its class. */
#ifndef KERF_LEVEL_MAP_SPENT_CUTTERS_H
#define KERF_LEVEL_MAP_SPENT_CUTTERS_H

#include "level/map/plan.h"

/* Takes such entities out of the text that has been written. */
bool kerf_map_drop_spent_cutters(const kerf_map_writer *writer, const kerf_map_plan *plan);

#endif
