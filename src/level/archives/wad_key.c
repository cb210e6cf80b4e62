#include "level/archives/wad_key.h"

#include "level/archives/mount.h"

#include <stdio.h>
#include <string.h>

bool kerf_wad_key_take_last(const char *key, size_t *length, char name[KERF_PATH_SIZE])
{
    size_t end = *length;
    while (end > 0 && strchr("; \t", key[end - 1])) {
        end--;
    }
    size_t start = end;
    while (start > 0 && key[start - 1] != ';') {
        start--;
    }
    *length = start;
    while (start < end && strchr(" \t", key[start])) {
        start++;
    }
    snprintf(name, KERF_PATH_SIZE, "%.*s", (int)KERF_MIN(end - start, KERF_PATH_SIZE - 1),
             key + start);
    for (char *slash = strchr(name, '\\'); slash; slash = strchr(slash, '\\')) {
        *slash = '/';
    }
    return end > start;
}

/* Tries "quake/id1/base.wad", then "id1/base.wad", and then "base.wad", in any case. */
static bool find_by_any_tail(kerf_context *context, kerf_mount *mount, const char *name,
                             char path[KERF_PATH_SIZE])
{
    for (const char *tail = name; context->status == KERF_OK; tail++) {
        uint32_t entry = kerf_mount_find(context, mount, tail);
        if (entry) {
            kerf_entry_path(mount, entry, path);
            return true;
        }
        tail = strchr(tail, '/');
        if (!tail) {
            break;
        }
    }
    return false;
}

static bool find_in_levels_folder(kerf_context *context, const char *folder, const char *name,
                                  char path[KERF_PATH_SIZE])
{
    /* A folder that cannot be listed only has no WAD. */
    kerf_context trial = kerf_context_begin(context->options, NULL, NULL);
    kerf_mount mount;
    bool is_found =
        kerf_mount_open(&trial, *folder || context->options->read_file ? folder : ".", &mount) &&
        find_by_any_tail(&trial, &mount, name, path);
    kerf_mount_close(context->allocator, &mount);
    return kerf_allocated(context, trial.status != KERF_NO_MEMORY) && is_found;
}

/* An editor writes the path from the map's folder, or from the root. */
static bool find_as_written(kerf_context *context, const char *folder, const char *name,
                            char path[KERF_PATH_SIZE])
{
    /* Two slashes would name another machine on Windows. */
    const bool is_absolute = name[0] == '/' || (name[0] && name[1] == ':');
    const int length = snprintf(path, KERF_PATH_SIZE, "%s%s", is_absolute ? "" : folder, name);
    return length < KERF_PATH_SIZE && strncmp(name, "//", 2) != 0 && !context->options->read_file &&
           kerf_file_stamp(path) != 0;
}

bool kerf_wad_key_resolve(kerf_context *context, const char *level_path, kerf_mount *mounts,
                          uint32_t mount_count, const char *name, char path[KERF_PATH_SIZE])
{
    char folder[KERF_PATH_SIZE];
    if (kerf_mount_kind_of_name(name) != KERF_WAD_MOUNT) {
        return false;
    }
    snprintf(folder, sizeof folder, "%.*s", (int)(kerf_file_name(level_path) - level_path),
             level_path);
    if (find_as_written(context, folder, name, path) ||
        find_in_levels_folder(context, folder, name, path)) {
        return true;
    }
    for (uint32_t i = 0; i < mount_count && context->status == KERF_OK; i++) {
        if (mounts[i].kind != KERF_FOLDER_MOUNT) {
            continue;
        }
        if (find_by_any_tail(context, &mounts[i], name, path)) {
            return true;
        }
        uint32_t entry = kerf_mount_find_anywhere(context, &mounts[i], kerf_file_name(name));
        if (entry) {
            kerf_entry_path(&mounts[i], entry, path);
            return true;
        }
    }
    return false;
}
