/* A mount is a folder or an archive that a game would search for files. This is its list of files.
 *
 * Levels come from systems that ignore case, so a file is found by looking its name up in the list,
 * and never by joining that name to a path. No name in the list has a ".." or starts at a root, so
 * nothing that a level or a shader asks for can lead out of the mount. */
#ifndef KERF_LEVEL_ARCHIVES_INDEX_H
#define KERF_LEVEL_ARCHIVES_INDEX_H

#include "text/lookup.h"
#include "text/text.h"

enum {
    KERF_MAX_ENTRIES = 250000,        /* of one archive, or of a search through sub-folders */
    KERF_MAX_ENTRY_BYTES = 128 << 20, /* once inflated */
    KERF_ENTRY_NAME_SIZE = 1024
};

#define KERF_MAX_ARCHIVE_BYTES ((uint64_t)4 << 30)

/* A zip file may inflate to this much, and to this many times its own size besides. */
enum { KERF_FREE_INFLATED_BYTES = 256 << 20, KERF_MAX_INFLATION = 100 };

typedef enum kerf_mount_kind {
    KERF_FOLDER_MOUNT,
    KERF_WAD_MOUNT,
    KERF_PAK_MOUNT,
    KERF_ZIP_MOUNT
} kerf_mount_kind;

/* Entries are named by their places in the list, from 1. 0 is none, or the mount's own folder. */
typedef struct kerf_entry {
    char *name;              /* from the mount's root, with forward slashes */
    char *key;               /* the same in lower case */
    uint32_t same_key;       /* an earlier entry whose name differs only in case, or not at all */
    uint32_t same_file_name; /* an earlier entry with the same file name, in whichever folder */
    uint64_t offset;         /* of its bytes in a WAD or a PAK, or its index in a zip file */
    uint64_t size;           /* in an archive */
    bool is_listed;          /* in a folder: if it is a folder too, its entries are in the list */
    bool is_read;
} kerf_entry;

/* A folder whose entries are in the list, and how it was when they were read. */
typedef struct kerf_listing {
    uint32_t entry;
    uint64_t stamp;
} kerf_listing;

typedef struct kerf_mount {
    kerf_mount_kind kind;
    char *path;
    KERF_ARRAY(kerf_entry) entries;
    kerf_lookup by_key;       /* to the last entry that has it */
    kerf_lookup by_file_name; /* likewise */

    /* Of a folder, which is listed only as far as it is searched. */
    KERF_ARRAY(kerf_listing) listings;
    bool is_walked; /* all of its sub-folders are listed */

    /* Of an archive. */
    uint64_t stamp, size;
    kerf_bytes bytes; /* all of it, if it came from the caller's `read_file` */
    bool is_wad3;     /* each image has a palette of its own */
    struct kerf_zip *zip;
} kerf_mount;

/* Refuses the mount, by its name. */
#define KERF_MOUNT_FAIL(context, mount, status, ...)                                               \
    ((context)->file = (mount)->path, KERF_FAIL(context, status, 0, __VA_ARGS__))

static inline kerf_entry *kerf_entry_at(const kerf_mount *mount, uint32_t entry)
{
    KERF_ASSERT(entry > 0 && entry <= mount->entries.count);
    return &mount->entries.items[entry - 1];
}

/* Writes a name in lower case and with forward slashes. False: it is too long for any entry. */
bool kerf_entry_key(const char *name, char key[KERF_ENTRY_NAME_SIZE]);

/* Whether a name has no "..", starts at no root or drive, and fits in an entry. */
bool kerf_name_stays_inside(const char *name);

/* Leaves out a name that does not stay inside. */
bool kerf_entries_add(kerf_context *context, kerf_mount *mount, const char *name, uint64_t offset,
                      uint64_t size);

/* The last entry of that name in any case, from which `same_key` leads to the others. */
uint32_t kerf_entries_find_any(const kerf_mount *mount, const char *name);

/* Among those, one whose case is the same, or else the last. */
uint32_t kerf_entries_find(const kerf_mount *mount, const char *name);

/* An entry whose path ends with that one. Of several, it is the nearest to the root. */
uint32_t kerf_entries_find_anywhere(const kerf_mount *mount, const char *name);

/* The mount's path and then the entry's name. In an archive, it serves only for messages. */
void kerf_entry_path(const kerf_mount *mount, uint32_t entry, char path[KERF_PATH_SIZE]);

void kerf_entries_release(const kerf_allocator *allocator, kerf_mount *mount);

#endif
