/* The scene of a GLB. The asset's nodes come first, then those of its lights, and then those of its
 * colliders. */
#ifndef KERF_LEVEL_EXPORT_GLB_NODES_H
#define KERF_LEVEL_EXPORT_GLB_NODES_H

#include "level/export/asset.h"
#include "level/export/sink.h"
#include "text/json.h"

/* `json` writes to the sink's buffer. */
void kerf_glb_put_nodes(kerf_json_writer *json, const kerf_asset *asset, kerf_sink *out);

void kerf_glb_put_bounds(kerf_json_writer *json, const kerf_primitive *primitive);

#endif
