/* The materials, textures and images of a glTF file. */
#ifndef KERF_LEVEL_EXPORT_GLB_MATERIALS_H
#define KERF_LEVEL_EXPORT_GLB_MATERIALS_H

#include "level/export/asset.h"
#include "text/json.h"

/* For a asset that has materials. Its images' buffer views run on from `first_view`. */
void kerf_glb_put_materials(kerf_json_writer *json, const kerf_asset *asset, uint32_t first_view);

#endif
