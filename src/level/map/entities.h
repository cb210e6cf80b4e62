/* The parts of a saved .map that its source did not have. */
#ifndef KERF_LEVEL_MAP_ENTITIES_H
#define KERF_LEVEL_MAP_ENTITIES_H

#include "level/map/plan.h"

/* How to write a brush: in the dialect of the one that it was made from, or else of the file's
 * first, and by the class and the origin that its entity has now. */
kerf_source_brush kerf_map_model_for(const kerf_document *document, const kerf_item *brush);

/* A brush that has no place in the source's text, and its line's end. */
bool kerf_map_write_new_brush(const kerf_map_writer *writer, const kerf_item *brush);

/* Every entity of a level that no .map was behind, in Valve's dialect. */
bool kerf_map_write_entities(const kerf_map_writer *writer, const kerf_map_plan *plan);

/* The level's entities that its source lacks, and those that hold the plan's appended brushes. */
bool kerf_map_write_appended(const kerf_map_writer *writer, const kerf_map_plan *plan);

#endif
