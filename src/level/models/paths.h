/* How a scene names a model's file, and how that file names its own. */
#ifndef KERF_LEVEL_MODELS_PATHS_H
#define KERF_LEVEL_MODELS_PATHS_H

#include "text/text.h"

#define KERF_MODEL_ENDINGS ".obj, .stl, .glb or .gltf"

bool kerf_path_is_model(const char *path);
bool kerf_path_is_gltf(const char *path);

/* A glTF names a file by a URI, in which a space is %20. */
void kerf_decode_uri(char *uri);

/* The path of the file that the file `beside` calls `name`. False: it would be too long. */
bool kerf_path_beside(const kerf_context *context, const char *beside, const char *name,
                      char path[KERF_PATH_SIZE]);

/* Adds the path from the root, as `path` spells it. The caller's `read_file` has no root, so there
 * it is only simplified. */
void kerf_add_location(const kerf_context *context, const char *path, kerf_buffer *out);

/* Adds the name by which the file `beside` would call the file at `location`, and a NUL. */
void kerf_add_reference(const kerf_context *context, const char *beside, const char *location,
                        kerf_buffer *out);

#endif
