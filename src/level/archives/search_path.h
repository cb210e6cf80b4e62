/* The folders and archives in which a level's textures are looked for. The first that has a file
 * wins, and they come in this order:
 *
 * 1. Each path that the user gave. A folder is followed by the packs in it, from the last name to
 *    the first, since in the games pak1 overrides pak0.
 * 2. The WADs that the level's "wad" key names, from the last to the first.
 * 3. The other WADs in those folders, likewise.
 *
 * An archive that the user or the level names must be sound. A damaged one that only lies in a
 * folder is passed over with a warning, as the games do. */
#ifndef KERF_LEVEL_ARCHIVES_SEARCH_PATH_H
#define KERF_LEVEL_ARCHIVES_SEARCH_PATH_H

#include "level/archives/mount.h"

#define KERF_MAX_MOUNTS 512 /* a zip file stays open, and a process may often open only 1,024 */

/* Any part may be NULL, and a NULL ends each list. */
typedef struct kerf_texture_paths {
    const char *first;
    const char *const *more;
    const char *const *of_level; /* from its options */
    const char *level_path, *wad_key;
} kerf_texture_paths;

/* Counts through `first`, `more` and `of_level`. NULL just past the last. */
const char *kerf_texture_path_at(const kerf_texture_paths *paths, size_t index);

/* kerf_mount_check, for each of those. */
bool kerf_check_texture_paths(kerf_context *context, const kerf_texture_paths *paths);

typedef struct kerf_search_path {
    KERF_ARRAY(kerf_mount) mounts;
    /* For messages, each a list between commas with a NUL after it, or else empty: the paths that
     * were given or that the key led to, and the names in the key that led nowhere. */
    kerf_buffer places, lost_wads;
} kerf_search_path;

/* A file in one of its mounts. A NULL `mount` is none. */
typedef struct kerf_found_file {
    kerf_mount *mount;
    uint32_t entry;
} kerf_found_file;

/* Close it whatever the result. Its mounts then stay where they are. */
bool kerf_search_path_open(kerf_context *context, const kerf_texture_paths *paths,
                           kerf_search_path *search);
void kerf_search_path_close(const kerf_allocator *allocator, kerf_search_path *search);

bool kerf_search_path_has_changed(const kerf_search_path *search);

/* With `is_anywhere`, it may be in any sub-folder. */
kerf_found_file kerf_search_path_find(kerf_context *context, kerf_search_path *search,
                                      const char *name, bool is_anywhere);

/* Passes each archive, and each file of a folder that has been read, until `visit` is false. */
bool kerf_search_path_visit_inputs(const kerf_search_path *search,
                                   bool (*visit)(void *user, const char *path), void *user);

#endif
