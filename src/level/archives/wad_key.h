/* The "wad" key of a .map's worldspawn: paths between semicolons, as they were on the mapper's
 * machine. Anyone may have written it, so it leads to nothing but files named .wad. */
#ifndef KERF_LEVEL_ARCHIVES_WAD_KEY_H
#define KERF_LEVEL_ARCHIVES_WAD_KEY_H

#include "level/archives/index.h"

/* Takes the last path off the first `length` bytes of the key, with forward slashes. False: there
 * is no other. */
bool kerf_wad_key_take_last(const char *key, size_t *length, char name[KERF_PATH_SIZE]);

/* Looks for that WAD from the level's folder, and then in the folders among `mounts`. */
bool kerf_wad_key_resolve(kerf_context *context, const char *level_path, kerf_mount *mounts,
                          uint32_t mount_count, const char *name, char path[KERF_PATH_SIZE]);

#endif
