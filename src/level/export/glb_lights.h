/* Lights in glTF, by the extension KHR_lights_punctual. Each is a node of its own, after the
 * asset's nodes, and is a child of its entity's. */
#ifndef KERF_LEVEL_EXPORT_GLB_LIGHTS_H
#define KERF_LEVEL_EXPORT_GLB_LIGHTS_H

#include "level/export/asset.h"
#include "text/json.h"

/* These do nothing if the asset has no light. */
void kerf_glb_put_light_nodes(kerf_json_writer *json, const kerf_asset *asset);
void kerf_glb_put_lights(kerf_json_writer *json, const kerf_asset *asset);

#endif
