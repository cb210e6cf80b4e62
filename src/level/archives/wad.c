/* Both formats are a header of 12 bytes that points to a directory. Numbers are little-endian.
 *
 * A WAD's header is "WAD2" (Quake) or "WAD3" (Half-Life), the number of lumps, and the directory's
 * offset. Each lump has 32 bytes there: its offset, its size on the disk, its full size, a byte for
 * its type, a byte for its compression, two of padding, and a name of 16 that may have no NUL.
 *
 * A PAK's header is "PACK", the directory's offset, and its size in bytes. Each file has 64 bytes
 * there: a path of 56, its offset and its size. */
#include "level/archives/wad.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { HEADER_BYTES = 12 };
enum {
    LUMP_BYTES = 32,
    LUMP_TYPE = 12,
    LUMP_COMPRESSION = 13,
    LUMP_NAME = 16,
    LUMP_NAME_BYTES = 16
};
enum { PALETTE_LUMP = 0x40, WAD3_TEXTURE_LUMP = 0x43, WAD2_TEXTURE_LUMP = 0x44 };
enum { PAK_ENTRY_BYTES = 64, PAK_NAME_BYTES = 56 };

static bool lies_within(const kerf_mount *mount, uint64_t offset, uint64_t size)
{
    return offset <= mount->size && size <= mount->size - offset;
}

static int read_from_disk(const char *path, uint64_t offset, size_t size, char *bytes)
{
    FILE *file;
    int error = kerf_file_open(path, KERF_FILE_READ, &file);
    if (error) {
        return error;
    }
    error = kerf_file_seek(file, offset);
    if (!error && fread(bytes, 1, size, file) != size) {
        error = EIO;
    }
    fclose(file);
    return error;
}

bool kerf_archive_read_range(kerf_context *context, const kerf_mount *mount, uint64_t offset,
                             uint64_t size, kerf_bytes *bytes)
{
    KERF_ASSERT(lies_within(mount, offset, size) && size <= KERF_MAX_ENTRY_BYTES);
    if (!kerf_allocated(context, KERF_RESERVE(context->allocator, bytes, (size_t)size + 1) &&
                                     bytes->items)) {
        return false;
    }
    bytes->count = (uint32_t)size;
    bytes->items[size] = '\0';
    if (mount->bytes.items) {
        memcpy(bytes->items, mount->bytes.items + offset, (size_t)size);
        return true;
    }
    return kerf_file_succeeded(context,
                               read_from_disk(mount->path, offset, (size_t)size, bytes->items),
                               mount->path, "read it");
}

static bool read_header(kerf_context *context, const kerf_mount *mount, const char *format,
                        char header[HEADER_BYTES])
{
    kerf_bytes bytes = {0};
    if (mount->size < HEADER_BYTES) {
        return KERF_MOUNT_FAIL(context, mount, KERF_BAD_FILE, "it is too short to be a %s", format);
    }
    bool ok = kerf_archive_read_range(context, mount, 0, HEADER_BYTES, &bytes);
    if (ok) {
        memcpy(header, bytes.items, HEADER_BYTES);
    }
    KERF_RELEASE(context->allocator, &bytes);
    return ok;
}

typedef bool entry_reader(kerf_context *context, kerf_mount *mount, const char *record);

static bool read_directory(kerf_context *context, kerf_mount *mount, uint32_t offset,
                           uint32_t count, uint32_t record_bytes, entry_reader *add)
{
    const uint64_t size = (uint64_t)count * record_bytes;
    if (count > KERF_MAX_ENTRIES) {
        return KERF_MOUNT_FAIL(context, mount, KERF_TOO_LARGE,
                               "it claims %u entries, which is past the limit of %d", count,
                               KERF_MAX_ENTRIES);
    }
    if (!lies_within(mount, offset, size)) {
        return KERF_MOUNT_FAIL(context, mount, KERF_BAD_FILE,
                               "it is damaged or cut short: its directory lies past its end");
    }
    kerf_bytes directory = {0};
    bool ok = kerf_archive_read_range(context, mount, offset, size, &directory);
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = add(context, mount, directory.items + (size_t)i * record_bytes);
    }
    KERF_RELEASE(context->allocator, &directory);
    return ok;
}

/* `place` is an offset and then a size. */
static bool add_entry(kerf_context *context, kerf_mount *mount, const char *name, const char *place)
{
    uint32_t offset = kerf_little_endian_32(place), size = kerf_little_endian_32(place + 4);
    if (!lies_within(mount, offset, size)) {
        return KERF_MOUNT_FAIL(context, mount, KERF_BAD_FILE,
                               "it is damaged or cut short: \"%s\" lies past its end", name);
    }
    return kerf_entries_add(context, mount, name, offset, size);
}

/* Fonts, menu pictures and the like are left out. */
static bool add_lump(kerf_context *context, kerf_mount *mount, const char *record)
{
    char name[LUMP_NAME_BYTES + sizeof KERF_MIPTEX_ENDING];
    const char type = record[LUMP_TYPE];
    if (type == PALETTE_LUMP && kerf_text_same(record + LUMP_NAME, "palette", sizeof "palette")) {
        return add_entry(context, mount, KERF_PALETTE_NAME, record);
    }
    if (type != WAD2_TEXTURE_LUMP && type != WAD3_TEXTURE_LUMP) {
        return true;
    }
    snprintf(name, sizeof name, "%.16s" KERF_MIPTEX_ENDING, record + LUMP_NAME);
    if (record[LUMP_COMPRESSION] != 0) {
        return KERF_MOUNT_FAIL(context, mount, KERF_BAD_FILE,
                               "\"%.16s\" is marked as compressed, which no game can read",
                               record + LUMP_NAME);
    }
    return add_entry(context, mount, name, record);
}

bool kerf_wad_open(kerf_context *context, kerf_mount *mount)
{
    char header[HEADER_BYTES];
    if (!read_header(context, mount, "WAD", header)) {
        return false;
    }
    /* Doom's files have the same ending, and nothing that a .map can use. */
    if (memcmp(header, "IWAD", 4) == 0 || memcmp(header, "PWAD", 4) == 0) {
        return true;
    }
    mount->is_wad3 = memcmp(header, "WAD3", 4) == 0;
    if (!mount->is_wad3 && memcmp(header, "WAD2", 4) != 0) {
        return KERF_MOUNT_FAIL(context, mount, KERF_BAD_FILE,
                               "it is not a WAD: it starts with neither WAD2 nor WAD3");
    }
    return read_directory(context, mount, kerf_little_endian_32(header + 8),
                          kerf_little_endian_32(header + 4), LUMP_BYTES, add_lump);
}

static bool add_pak_file(kerf_context *context, kerf_mount *mount, const char *record)
{
    char name[PAK_NAME_BYTES + 1];
    snprintf(name, sizeof name, "%.56s", record);
    return add_entry(context, mount, name, record + PAK_NAME_BYTES);
}

bool kerf_pak_open(kerf_context *context, kerf_mount *mount)
{
    char header[HEADER_BYTES];
    if (!read_header(context, mount, "PAK", header)) {
        return false;
    }
    if (memcmp(header, "PACK", 4) != 0) {
        return KERF_MOUNT_FAIL(context, mount, KERF_BAD_FILE,
                               "it is not a PAK: it does not start with PACK");
    }
    return read_directory(context, mount, kerf_little_endian_32(header + 4),
                          kerf_little_endian_32(header + 8) / PAK_ENTRY_BYTES, PAK_ENTRY_BYTES,
                          add_pak_file);
}
