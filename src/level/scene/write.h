/* Writes a scene, or one brush as a scene has it. A lack of memory sticks to the buffer. */
#ifndef KERF_LEVEL_SCENE_WRITE_H
#define KERF_LEVEL_SCENE_WRITE_H

#include "level/document/document.h"
#include "text/json.h"

/* What gives a brush's material numbers and its model their names. */
typedef struct kerf_scene_names {
    const kerf_context *context;
    const kerf_materials *materials;
    const kerf_models *models;
    const char *path; /* of the file from whose folder the paths of models are to count */
} kerf_scene_names;

/* The scene says how many units it has to the metre, unless that is 0. */
void kerf_scene_file_write(const kerf_document *document, const kerf_scene_names *names,
                           double units_per_metre, kerf_buffer *out);

/* A group is written as if it were empty. */
void kerf_scene_file_put_brush(kerf_json_writer *json, const char *key,
                               const kerf_scene_names *names, const kerf_item *item);

#endif
