#include "level/archives/search_path.h"

#include "base/sort.h"
#include "level/archives/wad_key.h"

#include <string.h>

const char *kerf_texture_path_at(const kerf_texture_paths *paths, size_t index)
{
    const char *const first[] = {paths->first, NULL};
    const char *const *const lists[] = {first, paths->more, paths->of_level};
    for (size_t i = 0; i < KERF_COUNT_OF(lists); i++) {
        for (const char *const *path = lists[i]; path && *path; path++) {
            if (index-- == 0) {
                return *path;
            }
        }
    }
    return NULL;
}

bool kerf_check_texture_paths(kerf_context *context, const kerf_texture_paths *paths)
{
    bool ok = true;
    for (size_t i = 0; ok && kerf_texture_path_at(paths, i); i++) {
        ok = kerf_mount_check(context, kerf_texture_path_at(paths, i));
    }
    return ok;
}

static void add_to_list(kerf_buffer *list, const char *name)
{
    if (list->bytes.count > 0) {
        list->bytes.count--;
        kerf_buffer_add_text(list, ", ");
    }
    kerf_buffer_add(list, name, strlen(name) + 1);
}

static bool is_mounted(const kerf_context *context, const kerf_search_path *search,
                       const char *path)
{
    for (uint32_t i = 0; i < search->mounts.count; i++) {
        const kerf_mount *mount = &search->mounts.items[i];
        bool may_be_same = !context->options->read_file &&
                           strcmp(kerf_file_name(mount->path), kerf_file_name(path)) == 0;
        if (strcmp(mount->path, path) == 0 ||
            (may_be_same && kerf_is_same_file(mount->path, path))) {
            return true;
        }
    }
    return false;
}

/* It adds none that it already has. */
static bool add_mount(kerf_context *context, kerf_search_path *search, const char *path,
                      bool is_named)
{
    if (is_mounted(context, search, path)) {
        return true;
    }
    if (search->mounts.count == KERF_MAX_MOUNTS) {
        context->file = path;
        return KERF_FAIL(context, KERF_TOO_LARGE, 0,
                         "the textures are past the limit of %d folders and archives",
                         KERF_MAX_MOUNTS);
    }
    if (!kerf_allocated(
            context, KERF_RESERVE(context->allocator, &search->mounts, search->mounts.count + 1))) {
        return false;
    }
    if (is_named) {
        add_to_list(&search->places, path);
    }
    kerf_mount *mount = &search->mounts.items[search->mounts.count];
    bool ok = kerf_mount_open(context, path, mount);
    search->mounts.count += mount->path != NULL;
    return ok;
}

static bool add_mount_if_sound(kerf_context *context, kerf_search_path *search, const char *path)
{
    const uint32_t count = search->mounts.count;
    kerf_message fault;
    kerf_context trial = kerf_context_begin(context->options, path, &fault);
    if (add_mount(&trial, search, path, false)) {
        return true;
    }
    if (search->mounts.count > count) {
        kerf_mount_close(context->allocator, &search->mounts.items[--search->mounts.count]);
    }
    trial.file = path;
    if (trial.status != KERF_NO_MEMORY) {
        kerf_context_warn(&trial, 0, "Kerf passes it over: %s", fault.cause);
    }
    return kerf_allocated(context, trial.status != KERF_NO_MEMORY);
}

static int compare_keys_backwards(const void *a, const void *b)
{
    const kerf_entry *first = a, *second = b;
    int order = strcmp(second->key, first->key);
    return order != 0 ? order : strcmp(second->name, first->name);
}

/* A pack that is being worked on is a folder named .pk3dir. */
static bool is_wanted(const kerf_entry *entry, bool wants_wads)
{
    kerf_mount_kind kind = kerf_mount_kind_of_name(entry->key);
    bool is_pack = kind == KERF_PAK_MOUNT || kind == KERF_ZIP_MOUNT ||
                   kerf_text_matches(entry->key, "%.pk3dir") ||
                   kerf_text_matches(entry->key, "%.dpkdir");
    return entry->key[0] != '.' && !strchr(entry->key, '/') &&
           (wants_wads ? kind == KERF_WAD_MOUNT : is_pack);
}

static bool add_archives_in(kerf_context *context, kerf_search_path *search, uint32_t folder,
                            bool wants_wads)
{
    KERF_ARRAY(kerf_entry) archives = {0};
    const kerf_mount *mount = &search->mounts.items[folder];
    bool ok = true;
    for (uint32_t i = 1; ok && mount->kind == KERF_FOLDER_MOUNT && i <= mount->entries.count; i++) {
        ok = !is_wanted(kerf_entry_at(mount, i), wants_wads) ||
             kerf_allocated(context,
                            KERF_PUSH(context->allocator, &archives, *kerf_entry_at(mount, i)));
    }
    KERF_QSORT(&archives, compare_keys_backwards);
    for (uint32_t i = 0; ok && i < archives.count; i++) {
        char path[KERF_PATH_SIZE];
        mount = &search->mounts.items[folder]; /* adding one may have moved it */
        kerf_entry_path(mount, kerf_entries_find(mount, archives.items[i].name), path);
        ok = add_mount_if_sound(context, search, path);
    }
    KERF_RELEASE(context->allocator, &archives);
    return ok;
}

static bool has_wad_named(const kerf_search_path *search, uint32_t count, const char *name)
{
    for (uint32_t i = 0; i < count; i++) {
        const kerf_mount *mount = &search->mounts.items[i];
        if (mount->kind == KERF_WAD_MOUNT &&
            kerf_text_same(kerf_file_name(mount->path), name, strlen(name) + 1)) {
            return true;
        }
    }
    return false;
}

static bool add_wads_of_key(kerf_context *context, const kerf_texture_paths *paths,
                            kerf_search_path *search)
{
    char name[KERF_PATH_SIZE], path[KERF_PATH_SIZE];
    const uint32_t given = search->mounts.count;
    size_t length = strlen(paths->wad_key);
    for (uint32_t count = 0; kerf_wad_key_take_last(paths->wad_key, &length, name); count++) {
        if (count == KERF_MAX_MOUNTS) {
            context->file = paths->level_path;
            return KERF_FAIL(context, KERF_TOO_LARGE, 0,
                             "the \"wad\" key is past the limit of %d files", KERF_MAX_MOUNTS);
        }
        if (has_wad_named(search, given, kerf_file_name(name))) {
            continue;
        }
        if (kerf_wad_key_resolve(context, paths->level_path, search->mounts.items, given, name,
                                 path)) {
            add_mount(context, search, path, true);
        } else {
            add_to_list(&search->lost_wads, kerf_file_name(name));
        }
        if (context->status != KERF_OK) {
            return false;
        }
    }
    return true;
}

static bool add_mounts(kerf_context *context, const kerf_texture_paths *paths,
                       kerf_search_path *search)
{
    bool ok = true;
    for (size_t i = 0; ok && kerf_texture_path_at(paths, i); i++) {
        uint32_t place = search->mounts.count;
        ok = add_mount(context, search, kerf_texture_path_at(paths, i), true) &&
             (place == search->mounts.count || add_archives_in(context, search, place, false));
    }
    const uint32_t given = search->mounts.count;
    ok = ok && (!paths->wad_key || !paths->level_path || add_wads_of_key(context, paths, search));
    for (uint32_t i = 0; ok && i < given; i++) {
        ok = add_archives_in(context, search, i, true);
    }
    return ok && kerf_allocated(context, !search->places.failed && !search->lost_wads.failed);
}

bool kerf_search_path_open(kerf_context *context, const kerf_texture_paths *paths,
                           kerf_search_path *search)
{
    KERF_ASSERT(context->status == KERF_OK);
    *search = (kerf_search_path){.places.allocator = context->allocator,
                                 .lost_wads.allocator = context->allocator};
    /* A failure leaves the context naming a file whose name does not outlast this call. */
    const char *file = context->file;
    bool ok = add_mounts(context, paths, search);
    context->file = file;
    return ok;
}

void kerf_search_path_close(const kerf_allocator *allocator, kerf_search_path *search)
{
    for (uint32_t i = 0; i < search->mounts.count; i++) {
        kerf_mount_close(allocator, &search->mounts.items[i]);
    }
    KERF_RELEASE(allocator, &search->mounts);
    KERF_RELEASE(allocator, &search->places.bytes);
    KERF_RELEASE(allocator, &search->lost_wads.bytes);
}

bool kerf_search_path_has_changed(const kerf_search_path *search)
{
    for (uint32_t i = 0; i < search->mounts.count; i++) {
        if (kerf_mount_has_changed(&search->mounts.items[i])) {
            return true;
        }
    }
    return false;
}

kerf_found_file kerf_search_path_find(kerf_context *context, kerf_search_path *search,
                                      const char *name, bool is_anywhere)
{
    for (uint32_t i = 0; i < search->mounts.count && context->status == KERF_OK; i++) {
        uint32_t entry = (is_anywhere ? kerf_mount_find_anywhere
                                      : kerf_mount_find)(context, &search->mounts.items[i], name);
        if (entry) {
            return (kerf_found_file){&search->mounts.items[i], entry};
        }
    }
    return (kerf_found_file){0};
}

bool kerf_search_path_visit_inputs(const kerf_search_path *search,
                                   bool (*visit)(void *user, const char *path), void *user)
{
    bool ok = true;
    for (uint32_t i = 0; ok && i < search->mounts.count; i++) {
        const kerf_mount *mount = &search->mounts.items[i];
        if (mount->kind != KERF_FOLDER_MOUNT) {
            ok = visit(user, mount->path);
            continue;
        }
        for (uint32_t entry = 1; ok && entry <= mount->entries.count; entry++) {
            char path[KERF_PATH_SIZE];
            if (kerf_entry_at(mount, entry)->is_read) {
                kerf_entry_path(mount, entry, path);
                ok = visit(user, path);
            }
        }
    }
    return ok;
}
