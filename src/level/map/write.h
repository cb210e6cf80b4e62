/* Writes a level as a .map: the file that it came from with its edits spliced in, or a new one.
 *
 * plan.c decides which entity each brush goes in. write.c splices, and entities.c
 * writes whole entities. brush.c writes one brush, with the points of points.c, the
 * textures of texture_write.c and the names and flags of flags.c. */
#ifndef KERF_LEVEL_MAP_WRITE_H
#define KERF_LEVEL_MAP_WRITE_H

#include "level/map/writer.h"

/* Refuses by name what a .map cannot hold. A lack of memory may also stick to the buffer. */
bool kerf_map_write_text(const kerf_map_writer *writer);

#endif
