/* Each writes an asset in one format. A lack of memory sticks to the buffer. */
#ifndef KERF_LEVEL_EXPORT_WRITERS_H
#define KERF_LEVEL_EXPORT_WRITERS_H

#include "level/export/asset.h"

void kerf_write_glb(const kerf_asset *asset, kerf_buffer *out);
void kerf_write_stl(const kerf_asset *asset, kerf_buffer *out);
void kerf_write_obj(const kerf_asset *asset, const char *mtl_name, kerf_buffer *out);
/* `folder` is the file's own, from the root. */
void kerf_write_mtl(const kerf_asset *asset, const char *folder, kerf_buffer *out);

#endif
