#include "level/archives/zip.h"

#include "text/on_demand.h"

#include <zip.h>

/* Each function has the name and the meaning that libzip gives it. */
typedef struct kerf_zip {
    zip_source_t *(*zip_source_file_create)(const char *, zip_uint64_t, zip_int64_t, zip_error_t *);
    zip_source_t *(*zip_source_buffer_create)(const void *, zip_uint64_t, int, zip_error_t *);
    void (*zip_source_free)(zip_source_t *);
    zip_t *(*zip_open_from_source)(zip_source_t *, int, zip_error_t *);
    void (*zip_discard)(zip_t *);
    zip_int64_t (*zip_get_num_entries)(zip_t *, zip_flags_t);
    int (*zip_stat_index)(zip_t *, zip_uint64_t, zip_flags_t, zip_stat_t *);
    zip_file_t *(*zip_fopen_index)(zip_t *, zip_uint64_t, zip_flags_t);
    zip_int64_t (*zip_fread)(zip_file_t *, void *, zip_uint64_t);
    int (*zip_fclose)(zip_file_t *);
    const char *(*zip_strerror)(zip_t *);
    const char *(*zip_file_strerror)(zip_file_t *);
    void (*zip_error_init)(zip_error_t *);
    const char *(*zip_error_strerror)(zip_error_t *);
    void (*zip_error_fini)(zip_error_t *);
    zip_t *archive;
} kerf_zip;

#define EACH_FUNCTION(entry, table)                                                                \
    entry(table, zip_source_file_create), entry(table, zip_source_buffer_create),                  \
        entry(table, zip_source_free), entry(table, zip_open_from_source),                         \
        entry(table, zip_discard), entry(table, zip_get_num_entries),                              \
        entry(table, zip_stat_index), entry(table, zip_fopen_index), entry(table, zip_fread),      \
        entry(table, zip_fclose), entry(table, zip_strerror), entry(table, zip_file_strerror),     \
        entry(table, zip_error_init), entry(table, zip_error_strerror),                            \
        entry(table, zip_error_fini)

static bool load_library(kerf_context *context, kerf_zip *zip)
{
#ifdef KERF_ZIP_FILE
    static const kerf_symbol symbols[] = {EACH_FUNCTION(KERF_SYMBOL_OF, kerf_zip)};
    return kerf_load_on_demand(context, KERF_ZIP_FILE,
                               "reading an archive needs the libzip library", symbols,
                               KERF_COUNT_OF(symbols), zip);
#else
    (void)context;
    *zip = (kerf_zip){EACH_FUNCTION(KERF_ADDRESS_OF, kerf_zip)};
    return true;
#endif
}

static bool open_archive(kerf_context *context, const kerf_mount *mount, kerf_zip *zip)
{
    zip_error_t error;
    zip->zip_error_init(&error);
    zip_source_t *source =
        mount->bytes.items
            ? zip->zip_source_buffer_create(mount->bytes.items, mount->bytes.count, 0, &error)
            : zip->zip_source_file_create(mount->path, 0, -1, &error);
    zip->archive = source ? zip->zip_open_from_source(source, ZIP_RDONLY, &error) : NULL;
    if (!zip->archive) {
        zip->zip_source_free(source);
        kerf_context_fail(context, KERF_BAD_FILE, 0, "it cannot be read as a zip archive: %s",
                          zip->zip_error_strerror(&error));
    }
    zip->zip_error_fini(&error);
    return zip->archive != NULL;
}

static bool list_entries(kerf_context *context, kerf_mount *mount, const kerf_zip *zip)
{
    const zip_int64_t count = zip->zip_get_num_entries(zip->archive, 0);
    const uint64_t limit = KERF_FREE_INFLATED_BYTES + KERF_MAX_INFLATION * mount->size;
    uint64_t inflated = 0;
    if (count > KERF_MAX_ENTRIES) {
        return KERF_FAIL(context, KERF_TOO_LARGE, 0, "it is past the limit of %d entries",
                         KERF_MAX_ENTRIES);
    }
    for (zip_int64_t i = 0; i < count; i++) {
        zip_stat_t facts;
        /* Games compare the bytes of names, whatever encoding the archive claims. */
        if (zip->zip_stat_index(zip->archive, (zip_uint64_t)i, ZIP_FL_ENC_RAW, &facts) != 0) {
            return KERF_BAD(context, 0, "the archive is damaged: %s",
                            zip->zip_strerror(zip->archive));
        }
        if (facts.size > limit - inflated) {
            return KERF_FAIL(
                context, KERF_TOO_LARGE, 0,
                "once inflated, it would be past the limit of %d MiB and %d times its size",
                KERF_FREE_INFLATED_BYTES >> 20, KERF_MAX_INFLATION);
        }
        inflated += facts.size;
        if (!kerf_entries_add(context, mount, facts.name, (uint64_t)i, facts.size)) {
            return false;
        }
    }
    return true;
}

bool kerf_zip_open(kerf_context *context, kerf_mount *mount)
{
    kerf_context named = *context;
    named.file = mount->path;
    mount->zip = kerf_alloc_zeroed(context->allocator, sizeof *mount->zip);
    bool ok = kerf_allocated(&named, mount->zip) &&
              (mount->size > 0 || KERF_BAD(&named, 0, "it is empty, and so no zip archive")) &&
              load_library(&named, mount->zip) && open_archive(&named, mount, mount->zip) &&
              list_entries(&named, mount, mount->zip);
    context->status = named.status;
    return ok;
}

void kerf_zip_close(const kerf_allocator *allocator, kerf_mount *mount)
{
    if (mount->zip && mount->zip->archive) {
        mount->zip->zip_discard(mount->zip->archive);
    }
    kerf_free(allocator, mount->zip, sizeof *mount->zip);
    mount->zip = NULL;
}

bool kerf_zip_read(kerf_context *context, const kerf_mount *mount, const kerf_entry *entry,
                   kerf_bytes *bytes)
{
    const kerf_zip *zip = mount->zip;
    KERF_ASSERT(entry->size <= KERF_MAX_ENTRY_BYTES);
    if (!kerf_allocated(context, KERF_RESERVE(context->allocator, bytes, (size_t)entry->size + 1) &&
                                     bytes->items)) {
        return false;
    }
    /* Reading on past the size that it claims makes libzip check the CRC, and shows up an entry
     * that inflates to more. */
    zip_file_t *file = zip->zip_fopen_index(zip->archive, entry->offset, 0);
    zip_int64_t size = file ? zip->zip_fread(file, bytes->items, entry->size) : -1;
    zip_int64_t more = size < 0 ? -1 : zip->zip_fread(file, bytes->items + entry->size, 1);
    const char *failure = !file      ? zip->zip_strerror(zip->archive)
                          : more < 0 ? zip->zip_file_strerror(file)
                          : more > 0 || (uint64_t)size != entry->size
                              ? "its size is not what the archive claims"
                              : NULL;
    bool ok = !failure || KERF_MOUNT_FAIL(context, mount, KERF_BAD_FILE,
                                          "cannot inflate \"%.200s\": %s", entry->name, failure);
    if (file) {
        zip->zip_fclose(file);
    }
    bytes->count = (uint32_t)entry->size;
    bytes->items[bytes->count] = '\0';
    return ok;
}
