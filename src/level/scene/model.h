/* The keys by which a brush of a scene places a model. See docs/formats.md. */
#ifndef KERF_LEVEL_SCENE_MODEL_H
#define KERF_LEVEL_SCENE_MODEL_H

#include "level/document/document.h"
#include "text/json.h"

/* Beside "mesh", which is the kernel's name for the shape. */
#define KERF_RECIPE_KEYS "extrusion", "lathe", "torus", "heightfield"
enum { KERF_RECIPE_KEY_COUNT = 4 };

/* What the names in a scene, an edit stream or a journal refer to. */
typedef struct kerf_scene_scope {
    kerf_document *document;
    kerf_materials *materials;
    const char *path; /* of the file from whose folder the paths of models count */
} kerf_scene_scope;

/* `shape` is the member with one of the five keys. */
const kerf_model_record *kerf_scene_file_read_model(kerf_context *context,
                                                    const kerf_scene_scope *scope,
                                                    const kerf_json *shape);

void kerf_scene_file_put_model(const kerf_context *context, kerf_json_writer *json,
                               const char *path, const kerf_model_record *record);

#endif
