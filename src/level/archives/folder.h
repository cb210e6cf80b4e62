/* A folder as a mount. It may be a whole game or a home folder, so each of its sub-folders is
 * listed only when a search first leads there. */
#ifndef KERF_LEVEL_ARCHIVES_FOLDER_H
#define KERF_LEVEL_ARCHIVES_FOLDER_H

#include "level/archives/index.h"

#define KERF_MAX_FOLDER_DEPTH 16

/* Lists the folder itself, and refuses one that cannot be read. */
bool kerf_folder_open(kerf_context *context, kerf_mount *mount);

/* Lists the folders on the way to that name. The caller's `read_file` cannot list a folder, so it
 * is asked for the name itself. */
bool kerf_folder_reach(kerf_context *context, kerf_mount *mount, const char *name);

/* Lists every sub-folder but the hidden ones. At the limit on entries it warns, and stops. */
bool kerf_folder_walk(kerf_context *context, kerf_mount *mount);

/* Whether any folder has gained or lost an entry since it was listed. */
bool kerf_folder_has_changed(const kerf_mount *mount);

#endif
