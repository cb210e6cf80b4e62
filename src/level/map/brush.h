/* Writes one brush of any shape as a .map's faces. */
#ifndef KERF_LEVEL_MAP_BRUSH_H
#define KERF_LEVEL_MAP_BRUSH_H

#include "level/map/writer.h"

/* `like` gives the dialect, the origin, the entity's class, and the numbers that end a face. */
bool kerf_map_write_brush(const kerf_map_writer *writer, const kerf_item *brush,
                          const kerf_source_brush *like);

#endif
