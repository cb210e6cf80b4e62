#include "level/archives/mount.h"

#include "level/archives/folder.h"
#include "level/archives/wad.h"
#include "level/archives/zip.h"

kerf_mount_kind kerf_mount_kind_of_name(const char *path)
{
    static const struct {
        const char *pattern;
        kerf_mount_kind kind;
    } endings[] = {{"%.wad", KERF_WAD_MOUNT},
                   {"%.pak", KERF_PAK_MOUNT},
                   {"%.pk3", KERF_ZIP_MOUNT},
                   {"%.pk4", KERF_ZIP_MOUNT},
                   {"%.dpk", KERF_ZIP_MOUNT}};
    for (size_t i = 0; i < KERF_COUNT_OF(endings); i++) {
        if (kerf_text_matches(path, endings[i].pattern)) {
            return endings[i].kind;
        }
    }
    return KERF_FOLDER_MOUNT;
}

/* Sets its kind, and the size of an archive on the disk. */
static bool inspect(kerf_context *context, const char *path, kerf_mount *mount)
{
    kerf_file_facts facts;
    mount->kind = kerf_mount_kind_of_name(path);
    if (context->options->read_file) {
        return true;
    }
    const char *action =
        mount->kind == KERF_FOLDER_MOUNT ? "read the folder of textures" : "read it";
    if (!kerf_file_succeeded(context, kerf_file_inspect(path, &facts), path, action)) {
        return false;
    }
    if (facts.kind == KERF_FOLDER) {
        mount->kind = KERF_FOLDER_MOUNT;
    } else if (facts.kind != KERF_REGULAR_FILE || mount->kind == KERF_FOLDER_MOUNT) {
        context->file = path;
        return KERF_FAIL(context, KERF_IO_ERROR, 0,
                         "cannot read textures from it: give a folder, or a .wad, .pak, .pk3 or "
                         ".pk4 file");
    } else if (facts.bytes > KERF_MAX_ARCHIVE_BYTES) {
        context->file = path;
        return KERF_FAIL(context, KERF_TOO_LARGE, 0, "the archive is past the limit of %d GiB",
                         (int)(KERF_MAX_ARCHIVE_BYTES >> 30));
    } else {
        mount->size = facts.bytes;
        mount->stamp = kerf_file_stamp(path);
    }
    return true;
}

static void ignore_entry(void *user, const char *name)
{
    (void)user;
    (void)name;
}

bool kerf_mount_check(kerf_context *context, const char *path)
{
    kerf_mount mount = {0};
    return inspect(context, path, &mount) &&
           (context->options->read_file || mount.kind != KERF_FOLDER_MOUNT ||
            kerf_file_succeeded(context, kerf_folder_visit(path, ignore_entry, NULL), path,
                                "read the folder of textures"));
}

static bool read_whole(kerf_context *context, const char *path, uint32_t limit, kerf_bytes *bytes)
{
    kerf_context named = *context;
    named.file = path;
    bool ok = kerf_read_file_bytes(&named, &(kerf_file){.path = path}, limit, bytes);
    context->status = named.status;
    return ok;
}

bool kerf_mount_open(kerf_context *context, const char *path, kerf_mount *mount)
{
    *mount = (kerf_mount){.path = kerf_text_copy(context->allocator, path)};
    if (!kerf_allocated(context, mount->path) || !inspect(context, mount->path, mount)) {
        return false;
    }
    if (mount->kind != KERF_FOLDER_MOUNT && context->options->read_file) {
        if (!read_whole(context, path, KERF_MAX_FILE_BYTES, &mount->bytes)) {
            return false;
        }
        mount->size = mount->bytes.count;
    }
    switch (mount->kind) {
    case KERF_WAD_MOUNT: return kerf_wad_open(context, mount);
    case KERF_PAK_MOUNT: return kerf_pak_open(context, mount);
    case KERF_ZIP_MOUNT: return kerf_zip_open(context, mount);
    default: return kerf_folder_open(context, mount);
    }
}

void kerf_mount_close(const kerf_allocator *allocator, kerf_mount *mount)
{
    kerf_zip_close(allocator, mount);
    kerf_entries_release(allocator, mount);
    KERF_RELEASE(allocator, &mount->bytes);
    kerf_text_free(allocator, mount->path);
    mount->path = NULL;
}

bool kerf_mount_has_changed(const kerf_mount *mount)
{
    return mount->kind == KERF_FOLDER_MOUNT
               ? kerf_folder_has_changed(mount)
               : mount->stamp != 0 && mount->stamp != kerf_file_stamp(mount->path);
}

bool kerf_mount_list(kerf_context *context, kerf_mount *mount, const char *name)
{
    return mount->kind != KERF_FOLDER_MOUNT ||
           (name ? kerf_folder_reach(context, mount, name) : kerf_folder_walk(context, mount));
}

/* Reading a pipe would wait for ever. */
static uint32_t if_regular(const kerf_context *context, const kerf_mount *mount, uint32_t entry)
{
    char path[KERF_PATH_SIZE];
    if (entry == 0 || mount->kind != KERF_FOLDER_MOUNT) {
        return entry;
    }
    kerf_entry_path(mount, entry, path);
    return kerf_can_read(context, path) ? entry : 0;
}

uint32_t kerf_mount_find(kerf_context *context, kerf_mount *mount, const char *name)
{
    return kerf_mount_list(context, mount, name)
               ? if_regular(context, mount, kerf_entries_find(mount, name))
               : 0;
}

uint32_t kerf_mount_find_anywhere(kerf_context *context, kerf_mount *mount, const char *name)
{
    return kerf_mount_list(context, mount, NULL)
               ? if_regular(context, mount, kerf_entries_find_anywhere(mount, name))
               : 0;
}

bool kerf_mount_read(kerf_context *context, kerf_mount *mount, uint32_t entry, uint32_t limit,
                     kerf_bytes *bytes)
{
    kerf_entry *file = kerf_entry_at(mount, entry);
    file->is_read = true;
    if (mount->kind == KERF_FOLDER_MOUNT) {
        char path[KERF_PATH_SIZE];
        kerf_entry_path(mount, entry, path);
        return read_whole(context, path, limit, bytes);
    }
    limit = KERF_MIN(limit, KERF_MAX_ENTRY_BYTES);
    if (file->size > limit) {
        return KERF_MOUNT_FAIL(context, mount, KERF_TOO_LARGE,
                               "\"%.200s\" is past the limit of %u MiB", file->name, limit >> 20);
    }
    return mount->kind == KERF_ZIP_MOUNT
               ? kerf_zip_read(context, mount, file, bytes)
               : kerf_archive_read_range(context, mount, file->offset, file->size, bytes);
}
