/* Takes an asset, and gives each drawn triangle a place in one square atlas. */
#ifndef KERF_LEVEL_EXPORT_LIGHTMAP_H
#define KERF_LEVEL_EXPORT_LIGHTMAP_H

#include "level/export/asset.h"

enum { KERF_LEAST_LIGHTMAP = 16, KERF_LARGEST_LIGHTMAP = 16384 };

/* `size` is the atlas's in texels, or 0 to choose one. */
bool kerf_add_lightmap(kerf_context *context, kerf_asset *asset, uint32_t size,
                       double units_per_metre);

#endif
