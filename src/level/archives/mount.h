/* Opens, searches and reads a mount of any kind.
 *
 * A search that finds nothing and a search that runs out of memory both return 0, and the context's
 * status tells them apart. */
#ifndef KERF_LEVEL_ARCHIVES_MOUNT_H
#define KERF_LEVEL_ARCHIVES_MOUNT_H

#include "level/archives/index.h"

/* By its ending. A name that is no archive's is a folder's. */
kerf_mount_kind kerf_mount_kind_of_name(const char *path);

/* Refuses a path that is neither a folder that can be read nor a regular file with an archive's
 * ending. It reads no archive. */
bool kerf_mount_check(kerf_context *context, const char *path);

/* Close it whatever the result. */
bool kerf_mount_open(kerf_context *context, const char *path, kerf_mount *mount);
void kerf_mount_close(const kerf_allocator *allocator, kerf_mount *mount);

/* Whether its list of files may no longer be true. */
bool kerf_mount_has_changed(const kerf_mount *mount);

/* Puts in the index all that lies on the way to that name, or with NULL all that there is. */
bool kerf_mount_list(kerf_context *context, kerf_mount *mount, const char *name);

/* These two find only regular files. The second also looks in every sub-folder. */
uint32_t kerf_mount_find(kerf_context *context, kerf_mount *mount, const char *name);
uint32_t kerf_mount_find_anywhere(kerf_context *context, kerf_mount *mount, const char *name);

/* Fills an empty array, and puts a NUL after its last byte. Release it whatever the result. */
bool kerf_mount_read(kerf_context *context, kerf_mount *mount, uint32_t entry, uint32_t limit,
                     kerf_bytes *bytes);

#endif
