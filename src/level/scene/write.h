/* Writes a whole scene. */
#ifndef KERF_LEVEL_SCENE_WRITE_H
#define KERF_LEVEL_SCENE_WRITE_H

#include "level/scene/scene.h"

/* As kerf_scene_file_write, and the scene says how many units it has to the metre, unless that is
 * 0. */
void kerf_scene_file_write_in_units(const kerf_document *document, const kerf_materials *materials,
                                    double units_per_metre, kerf_buffer *out);

#endif
