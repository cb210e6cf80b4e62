/* The files of one model. Assimp gets them from here, so that they all come through the level's
 * `read_file`, and so that a reload can tell whether any has changed. */
#ifndef KERF_LEVEL_MODELS_INPUTS_H
#define KERF_LEVEL_MODELS_INPUTS_H

#include "level/document/models.h"
#include "level/models/assimp.h"

typedef struct kerf_model_files {
    kerf_context *context;
    const char *path;       /* of the model's own file */
    const kerf_file *given; /* its bytes, or NULL */
    kerf_model_inputs *inputs;
    KERF_ARRAY(kerf_bytes) contents; /* of each input */
    kerf_assimp assimp;              /* once it has imported them */
} kerf_model_files;

/* Reads a file once, and notes it among the inputs. `bytes` gets NULL items if there is no such
 * file. They last until the release. */
bool kerf_model_files_read(kerf_model_files *files, const char *path, kerf_bytes *bytes);
void kerf_model_files_release(kerf_model_files *files);

/* Sets `are_same` to whether each file is as it was. It only fails for a lack of memory. */
bool kerf_model_inputs_compare(kerf_context *context, const kerf_model_inputs *inputs,
                               const kerf_file *given, bool *are_same);

/* Polygons come as triangles. Give the scene to `assimp.aiReleaseImport`. */
const struct aiScene *kerf_model_files_import(kerf_model_files *files);

#endif
