/* Writes a scene, or one brush as a scene has it. A lack of memory sticks to the buffer. */
#ifndef KERF_LEVEL_SCENE_WRITE_H
#define KERF_LEVEL_SCENE_WRITE_H

#include "level/document/document.h"
#include "text/json.h"

/* The scene says how many units it has to the metre, unless that is 0. */
void kerf_scene_file_write(const kerf_document *document, const kerf_materials *materials,
                           double units_per_metre, kerf_buffer *out);

/* A group is written as if it were empty. */
void kerf_scene_file_put_brush(kerf_json_writer *json, const char *key,
                               const kerf_materials *materials, const kerf_item *item);

#endif
