#include "level/archives/folder.h"

#include "base/sort.h"

#include <stdio.h>
#include <string.h>

typedef struct name_list {
    const kerf_allocator *allocator;
    KERF_ARRAY(char *) names;
    bool failed;
} name_list;

static void add_name(void *user, const char *name)
{
    name_list *list = user;
    char *copy = kerf_text_copy(list->allocator, name);
    if (!copy || !KERF_PUSH(list->allocator, &list->names, copy)) {
        kerf_text_free(list->allocator, copy);
        list->failed = true;
    }
}

/* Among names that differ only in case, the index prefers the last. */
static int compare_backwards(const void *a, const void *b)
{
    return strcmp(*(char *const *)b, *(char *const *)a);
}

/* An entry that is no folder, or cannot be read, has nothing in it. Only the root must be read. */
static bool list(kerf_context *context, kerf_mount *mount, uint32_t entry)
{
    char path[KERF_PATH_SIZE];
    name_list found = {.allocator = context->allocator};
    if (entry > 0 && kerf_entry_at(mount, entry)->is_listed) {
        return true;
    }
    if (entry > 0) {
        kerf_entry_at(mount, entry)->is_listed = true;
    }
    kerf_entry_path(mount, entry, path);
    const kerf_listing listing = {entry, kerf_file_stamp(path)};
    int error = kerf_folder_visit(path, add_name, &found);
    bool ok =
        (entry > 0 ||
         kerf_file_succeeded(context, error, mount->path, "read the folder of textures")) &&
        kerf_allocated(context, !found.failed && (error || KERF_PUSH(context->allocator,
                                                                     &mount->listings, listing)));
    KERF_QSORT(&found.names, compare_backwards);
    for (uint32_t i = 0; i < found.names.count; i++) {
        snprintf(path, sizeof path, "%s%s%s", entry > 0 ? kerf_entry_at(mount, entry)->name : "",
                 entry > 0 ? "/" : "", found.names.items[i]);
        ok = ok && kerf_entries_add(context, mount, path, 0, 0);
        kerf_text_free(context->allocator, found.names.items[i]);
    }
    KERF_RELEASE(context->allocator, &found.names);
    return ok;
}

bool kerf_folder_open(kerf_context *context, kerf_mount *mount)
{
    return context->options->read_file || list(context, mount, 0);
}

static bool ask_caller(kerf_context *context, kerf_mount *mount, const char *name)
{
    char path[KERF_PATH_SIZE];
    size_t length = strlen(mount->path);
    const char *separator = length == 0 || mount->path[length - 1] == '/' ? "" : "/";
    if (kerf_entries_find_any(mount, name) ||
        snprintf(path, sizeof path, "%s%s%s", mount->path, separator, name) >= KERF_PATH_SIZE) {
        return true;
    }
    for (char *slash = strchr(path + length, '\\'); slash; slash = strchr(slash, '\\')) {
        *slash = '/';
    }
    return !kerf_can_read(context, path) ||
           kerf_entries_add(context, mount, path + length + strlen(separator), 0, 0);
}

bool kerf_folder_reach(kerf_context *context, kerf_mount *mount, const char *name)
{
    char key[KERF_ENTRY_NAME_SIZE];
    if (!kerf_name_stays_inside(name)) {
        return true;
    }
    if (context->options->read_file) {
        return ask_caller(context, mount, name);
    }
    kerf_entry_key(name, key);
    bool ok = true;
    for (char *slash = strchr(key, '/'); ok && slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        for (uint32_t at = kerf_entries_find_any(mount, key); ok && at > 0;
             at = kerf_entry_at(mount, at)->same_key) {
            ok = list(context, mount, at);
        }
        *slash = '/';
    }
    return ok;
}

/* A link to a folder that holds it would lead round for ever. */
static bool is_worth_walking(const kerf_mount *mount, uint32_t entry)
{
    char path[KERF_PATH_SIZE], above[KERF_PATH_SIZE];
    kerf_file_facts facts;
    const char *name = kerf_entry_at(mount, entry)->name;
    kerf_entry_path(mount, entry, path);
    if (kerf_file_name(name)[0] == '.' || kerf_file_inspect(path, &facts) != 0 ||
        facts.kind != KERF_FOLDER || kerf_is_same_file(path, mount->path)) {
        return false;
    }
    uint32_t depth = 1;
    for (const char *slash = strchr(name, '/'); slash; slash = strchr(slash + 1, '/'), depth++) {
        snprintf(above, sizeof above, "%s/%.*s", mount->path, (int)(slash - name), name);
        if (kerf_is_same_file(path, above)) {
            return false;
        }
    }
    return depth <= KERF_MAX_FOLDER_DEPTH;
}

bool kerf_folder_walk(kerf_context *context, kerf_mount *mount)
{
    bool ok = true;
    if (mount->is_walked || context->options->read_file) {
        return true;
    }
    /* The list grows as it is walked, so this is a breadth-first search. */
    for (uint32_t entry = 1; ok && entry <= mount->entries.count; entry++) {
        if (mount->entries.count > KERF_MAX_ENTRIES) {
            kerf_context named = *context;
            named.file = mount->path;
            kerf_context_warn(&named, 0,
                              "it is past the limit of %d files, so some of its sub-folders were "
                              "not searched",
                              KERF_MAX_ENTRIES);
            break;
        }
        ok = !is_worth_walking(mount, entry) || list(context, mount, entry);
    }
    mount->is_walked = ok;
    return ok;
}

bool kerf_folder_has_changed(const kerf_mount *mount)
{
    for (uint32_t i = 0; i < mount->listings.count; i++) {
        char path[KERF_PATH_SIZE];
        kerf_entry_path(mount, mount->listings.items[i].entry, path);
        if (kerf_file_stamp(path) != mount->listings.items[i].stamp) {
            return true;
        }
    }
    return false;
}
