/* Makes a material of a model's file a material of the level.
 *
 * Its name there is "model/", the name in the file, "@" and a hash of its colour and its image. So
 * two that look different are never confused, and all the props of a kit share one image. */
#ifndef KERF_LEVEL_MODELS_MATERIALS_H
#define KERF_LEVEL_MODELS_MATERIALS_H

#include "level/document/materials.h"
#include "level/models/inputs.h"

/* `material` gets 0 for what Assimp gives faces that have none. A missing image is a warning. */
bool kerf_import_material(kerf_model_files *files, const struct aiScene *scene, uint32_t index,
                          kerf_materials *materials, uint32_t *material);

#endif
