/* Each writes an asset in one format. A failure sticks to the sink or the buffer. */
#ifndef KERF_LEVEL_EXPORT_WRITERS_H
#define KERF_LEVEL_EXPORT_WRITERS_H

#include "level/export/asset.h"
#include "level/export/sink.h"

void kerf_write_glb(const kerf_asset *asset, kerf_sink *out);
void kerf_write_stl(const kerf_asset *asset, kerf_sink *out);
void kerf_write_obj(const kerf_asset *asset, const char *mtl_name, kerf_sink *out);
/* `folder` is the file's own, from the root. */
void kerf_write_mtl(const kerf_asset *asset, const char *folder, kerf_buffer *out);

#endif
