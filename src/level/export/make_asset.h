/* Gathers a level's triangles into an asset: it mends and sorts them, entity by entity. */
#ifndef KERF_LEVEL_EXPORT_MAKE_ASSET_H
#define KERF_LEVEL_EXPORT_MAKE_ASSET_H

#include "level/export/asset.h"

/* Release the asset whatever the result. It lasts until the document's meshes change. */
bool kerf_asset_make(kerf_context *context, const kerf_document *document,
                     const kerf_materials *materials, const kerf_asset_options *options,
                     kerf_asset *asset);
void kerf_asset_release(const kerf_allocator *allocator, kerf_asset *asset);

#endif
