#include "level/images/catalogue.h"

#include "base/sort.h"
#include "level/archives/wad.h"
#include "level/images/locate.h"
#include "level/images/maps.h"

#include <stdio.h>
#include <string.h>

static const char textures_folder[] = "textures/";

static bool add_name(kerf_context *context, const char *prefix, const char *name,
                     kerf_catalogue *names)
{
    char whole[KERF_MAX_NAME_BYTES + 1];
    if (!*name || snprintf(whole, sizeof whole, "%s%s", prefix, name) > KERF_MAX_NAME_BYTES) {
        return true;
    }
    char *copy = kerf_text_copy(context->allocator, whole);
    if (!copy || !KERF_PUSH(context->allocator, names, copy)) {
        kerf_text_free(context->allocator, copy);
        return kerf_allocated(context, false);
    }
    return true;
}

/* Then it is a game's, and its other images are for menus and models. */
static bool has_textures_folder(const kerf_mount *mount)
{
    for (uint32_t i = 0; i < mount->entries.count; i++) {
        if (kerf_text_matches(mount->entries.items[i].key, "textures/%")) {
            return true;
        }
    }
    return mount->kind == KERF_PAK_MOUNT;
}

/* 0 if the entry is no image that Kerf reads. */
static size_t measure_stem(const kerf_mount *mount, const char *name)
{
    const size_t length = strlen(name), stem = kerf_image_stem_length(name);
    if (mount->kind == KERF_WAD_MOUNT) {
        return kerf_text_matches(name, "%" KERF_MIPTEX_ENDING) ? length - strlen(KERF_MIPTEX_ENDING)
                                                               : 0;
    }
    bool is_hidden = kerf_file_name(name)[0] == '.';
    return stem == length || is_hidden || kerf_text_matches(name, "%.dds") ? 0 : stem;
}

static bool add_images(kerf_context *context, kerf_mount *mount, const char *prefix,
                       kerf_catalogue *names)
{
    bool ok = kerf_mount_list(context, mount, NULL);
    const size_t skipped = has_textures_folder(mount) ? strlen(textures_folder) : 0;
    for (uint32_t entry = 1; ok && entry <= mount->entries.count; entry++) {
        char stem[KERF_ENTRY_NAME_SIZE];
        const char *name = kerf_entry_at(mount, entry)->name;
        snprintf(stem, sizeof stem, "%.*s", (int)measure_stem(mount, name), name);
        if (!*stem || !kerf_text_same(stem, textures_folder, skipped) ||
            kerf_is_map_of_another(context, mount, stem)) {
            continue;
        }
        if (mount->kind != KERF_WAD_MOUNT && !strchr(stem + skipped, '/')) {
            kerf_restore_wad_name(stem + skipped);
        }
        ok = add_name(context, prefix, stem + skipped, names);
    }
    return context->status == KERF_OK;
}

static int compare_ignoring_case(const char *a, const char *b)
{
    char keys[2][KERF_ENTRY_NAME_SIZE];
    kerf_entry_key(a, keys[0]);
    kerf_entry_key(b, keys[1]);
    return strcmp(keys[0], keys[1]);
}

static int compare_names(const void *a, const void *b)
{
    const char *first = *(char *const *)a, *second = *(char *const *)b;
    const int order = compare_ignoring_case(first, second);
    return order != 0 ? order : strcmp(first, second);
}

static void drop_repeats(const kerf_allocator *allocator, kerf_catalogue *names)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < names->count; i++) {
        if (kept > 0 && compare_ignoring_case(names->items[kept - 1], names->items[i]) == 0) {
            kerf_text_free(allocator, names->items[i]);
        } else {
            names->items[kept++] = names->items[i];
        }
    }
    names->count = kept;
}

bool kerf_catalogue_make(kerf_context *context, kerf_textures *textures, const char *prefix,
                         kerf_catalogue *names)
{
    bool ok = kerf_textures_open(context, textures);
    for (uint32_t i = 0; ok && i < textures->search.mounts.count; i++) {
        ok = add_images(context, &textures->search.mounts.items[i], prefix, names);
    }
    for (uint32_t i = 0; ok && i < textures->shaders.shaders.count; i++) {
        const char *name = textures->shaders.shaders.items[i].name;
        ok = !kerf_text_matches(name, "textures/%") ||
             add_name(context, prefix, name + strlen(textures_folder), names);
    }
    KERF_QSORT(names, compare_names);
    drop_repeats(context->allocator, names);
    return ok;
}

void kerf_catalogue_release(const kerf_allocator *allocator, kerf_catalogue *names)
{
    for (uint32_t i = 0; i < names->count; i++) {
        kerf_text_free(allocator, names->items[i]);
    }
    KERF_RELEASE(allocator, names);
}
