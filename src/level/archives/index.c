#include "level/archives/index.h"

#include <stdio.h>
#include <string.h>

bool kerf_entry_key(const char *name, char key[KERF_ENTRY_NAME_SIZE])
{
    size_t length = 0;
    for (; name[length] && length + 1 < KERF_ENTRY_NAME_SIZE; length++) {
        char c = name[length];
        key[length] = (char)(c == '\\' ? '/' : c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
    }
    key[length] = '\0';
    return name[length] == '\0';
}

bool kerf_name_stays_inside(const char *name)
{
    char key[KERF_ENTRY_NAME_SIZE];
    return kerf_entry_key(name, key) && key[0] && key[0] != '/' &&
           !kerf_text_matches(key, "%:/%") && strcmp(key, "..") != 0 &&
           !kerf_text_matches(key, "../%") && !kerf_text_matches(key, "%/../%") &&
           !kerf_text_matches(key, "%/..");
}

static uint32_t count_slashes(const char *key)
{
    uint32_t count = 0;
    for (; *key; key++) {
        count += *key == '/';
    }
    return count;
}

/* The order is total, so that the choice does not depend on which was listed first. */
static bool is_nearer_the_root(const kerf_entry *a, const kerf_entry *b)
{
    uint32_t depth_a = count_slashes(a->key), depth_b = count_slashes(b->key);
    return depth_a != depth_b ? depth_a < depth_b : strcmp(a->name, b->name) <= 0;
}

static bool note_last_entry(const kerf_allocator *allocator, kerf_mount *mount)
{
    kerf_entry *entry = kerf_entry_at(mount, mount->entries.count);
    const char *file_name = kerf_file_name(entry->key);
    bool is_new;
    kerf_lookup_entry *slot =
        kerf_lookup_add(allocator, &mount->by_key, entry->key, strlen(entry->key), &is_new);
    if (!slot) {
        return false;
    }
    entry->same_key = is_new ? 0 : slot->number;
    slot->number = mount->entries.count;
    slot = kerf_lookup_add(allocator, &mount->by_file_name, file_name, strlen(file_name), &is_new);
    if (slot) {
        entry->same_file_name = is_new ? 0 : slot->number;
        slot->number = mount->entries.count;
    }
    return slot != NULL;
}

bool kerf_entries_add(kerf_context *context, kerf_mount *mount, const char *name, uint64_t offset,
                      uint64_t size)
{
    const kerf_allocator *allocator = context->allocator;
    char key[KERF_ENTRY_NAME_SIZE];
    if (!kerf_name_stays_inside(name)) {
        return true;
    }
    kerf_entry_key(name, key);
    const kerf_entry entry = {kerf_text_copy(allocator, name), kerf_text_copy(allocator, key),
                              .offset = offset, .size = size};
    for (char *slash = entry.name ? strchr(entry.name, '\\') : NULL;
         slash && mount->kind != KERF_FOLDER_MOUNT; slash = strchr(slash, '\\')) {
        *slash = '/';
    }
    if (!entry.name || !entry.key || !KERF_PUSH(allocator, &mount->entries, entry)) {
        kerf_text_free(allocator, entry.name);
        kerf_text_free(allocator, entry.key);
        return kerf_allocated(context, false);
    }
    return kerf_allocated(context, note_last_entry(allocator, mount));
}

static uint32_t look_up(const kerf_lookup *table, const char *name)
{
    char key[KERF_ENTRY_NAME_SIZE];
    const kerf_lookup_entry *slot =
        kerf_entry_key(name, key) ? kerf_lookup_find(table, key, strlen(key)) : NULL;
    return slot ? slot->number : 0;
}

uint32_t kerf_entries_find_any(const kerf_mount *mount, const char *name)
{
    return look_up(&mount->by_key, name);
}

uint32_t kerf_entries_find(const kerf_mount *mount, const char *name)
{
    uint32_t last = kerf_entries_find_any(mount, name);
    /* Only a folder has files that differ in case on purpose. */
    for (uint32_t at = last; at > 0 && mount->kind == KERF_FOLDER_MOUNT;
         at = kerf_entry_at(mount, at)->same_key) {
        if (strcmp(kerf_entry_at(mount, at)->name, name) == 0) {
            return at;
        }
    }
    return last;
}

uint32_t kerf_entries_find_anywhere(const kerf_mount *mount, const char *name)
{
    char key[KERF_ENTRY_NAME_SIZE];
    uint32_t best = 0;
    if (!kerf_entry_key(name, key)) {
        return 0;
    }
    const size_t length = strlen(key);
    for (uint32_t at = look_up(&mount->by_file_name, kerf_file_name(key)); at > 0;
         at = kerf_entry_at(mount, at)->same_file_name) {
        const kerf_entry *entry = kerf_entry_at(mount, at);
        const size_t whole = strlen(entry->key);
        bool fits = whole >= length && strcmp(entry->key + whole - length, key) == 0 &&
                    (whole == length || entry->key[whole - length - 1] == '/');
        if (fits && (best == 0 || is_nearer_the_root(entry, kerf_entry_at(mount, best)))) {
            best = at;
        }
    }
    return best;
}

void kerf_entry_path(const kerf_mount *mount, uint32_t entry, char path[KERF_PATH_SIZE])
{
    size_t length = strlen(mount->path);
    bool needs_slash = entry > 0 && length > 0 && mount->path[length - 1] != '/';
    snprintf(path, KERF_PATH_SIZE, "%s%s%s", mount->path, needs_slash ? "/" : "",
             entry > 0 ? kerf_entry_at(mount, entry)->name : "");
}

void kerf_entries_release(const kerf_allocator *allocator, kerf_mount *mount)
{
    for (uint32_t i = 0; i < mount->entries.count; i++) {
        kerf_text_free(allocator, mount->entries.items[i].name);
        kerf_text_free(allocator, mount->entries.items[i].key);
    }
    KERF_RELEASE(allocator, &mount->entries);
    KERF_RELEASE(allocator, &mount->listings);
    kerf_lookup_release(allocator, &mount->by_key);
    kerf_lookup_release(allocator, &mount->by_file_name);
}
