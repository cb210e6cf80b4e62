/* Zip files, which Quake 3 calls .pk3 and Doom 3 calls .pk4. They are read through libzip, which
 * is loaded on demand and does not use the level's allocator. */
#ifndef KERF_LEVEL_ARCHIVES_ZIP_H
#define KERF_LEVEL_ARCHIVES_ZIP_H

#include "level/archives/index.h"

/* Fills the index. Close it whatever the result. */
bool kerf_zip_open(kerf_context *context, kerf_mount *mount);
void kerf_zip_close(const kerf_allocator *allocator, kerf_mount *mount);

/* Inflates an entry that is within the limit on size, into an empty array. */
bool kerf_zip_read(kerf_context *context, const kerf_mount *mount, const kerf_entry *entry,
                   kerf_bytes *bytes);

#endif
