/* A raw dump is read as the recorder would have read the live memory. */
#include "text/text.h"
#include "tools/logs/formats.h"

#include <errno.h>

static void swap_words(void *words, size_t bytes, size_t word_bytes)
{
    for (uint8_t *word = words; word < (uint8_t *)words + bytes; word += word_bytes) {
        for (size_t i = 0; i < word_bytes / 2; i++) {
            uint8_t byte = word[i];
            word[i] = word[word_bytes - 1 - i];
            word[word_bytes - 1 - i] = byte;
        }
    }
}

static void swap_header(char *memory)
{
    const size_t narrow = offsetof(kerf_mapping, version), wide = offsetof(kerf_mapping, bytes);
    swap_words(memory, narrow, 8);
    swap_words(memory + narrow, wide - narrow, 4);
    swap_words(memory + wide, offsetof(kerf_mapping, settings) - wide, 8);
}

/* A collector reads no totals. */
static void swap_tables(const kerf_view *view)
{
    for (uint32_t i = 0; i < view->name_capacity; i++) {
        swap_words((kerf_name *)&view->names[i], offsetof(kerf_name, text), 4);
    }
    swap_words((char *)view->rings, view->ring_capacity * view->ring_bytes, 8);
}

static bool open_view(kerf_context *context, const kerf_bytes *dump, kerf_view *view)
{
    const kerf_mapping *mapping = (const void *)dump->items;
    if (dump->count < sizeof *mapping) {
        return KERF_BAD(context, 0, "the dump is cut short within its header");
    }
    bool is_foreign = mapping->magic != KERF_METER_MAGIC;
    if (is_foreign) {
        swap_header(dump->items);
    }
    if (mapping->version == 0 || mapping->version > KERF_LAYOUT_VERSION) {
        return KERF_BAD(context, 0, "the dump has version %u, and this Kerf reads 1 to %d",
                        mapping->version, KERF_LAYOUT_VERSION);
    }
    if (!kerf_view_open(view, dump->items, dump->count)) {
        return mapping->bytes > dump->count
                   ? KERF_BAD(context, 0, "the dump is cut short: it has %u of %.0f bytes",
                              dump->count, (double)mapping->bytes)
                   : KERF_BAD(context, 0, "the dump's header is damaged");
    }
    if (is_foreign) {
        swap_tables(view);
    }
    return true;
}

typedef struct capture_file {
    FILE *file;
    uint32_t sequence;
} capture_file;

static void put_block(void *user, kerf_block_type type, const uint8_t *payload, uint32_t size)
{
    capture_file *out = user;
    uint8_t header[KERF_BLOCK_HEADER_BYTES];
    kerf_block block = {type, KERF_PLAIN, 1, out->sequence++, size, size};
    kerf_put_block_header(header, &block, payload);
    fwrite(header, 1, sizeof header, out->file);
    fwrite(payload, 1, size, out->file);
}

static bool collect(kerf_context *context, const kerf_view *view, capture_file *out)
{
    uint8_t header[KERF_CAPTURE_HEADER_BYTES];
    kerf_put_capture_header(header);
    int error = kerf_file_open_temporary(&out->file);
    if (error) {
        kerf_file_succeeded(context, error, context->file, "make a temporary file for it");
        return false;
    }
    fwrite(header, 1, sizeof header, out->file);
    kerf_collector *collector = kerf_collector_create(view, put_block, out);
    if (!kerf_allocated(context, collector != NULL)) {
        return false;
    }
    kerf_collector_finish(collector);
    kerf_collector_destroy(collector);
    put_block(out, KERF_BLOCK_END, header, 0);
    bool failed = fflush(out->file) != 0 || ferror(out->file);
    return kerf_file_succeeded(context, failed ? errno : 0, context->file,
                               "write a temporary file for it");
}

FILE *kerf_dump_to_capture(kerf_context *context)
{
    kerf_bytes dump = {0};
    kerf_view view;
    capture_file out = {0};
    bool is_made = kerf_read_bytes(context, context->file, &dump) &&
                   open_view(context, &dump, &view) && collect(context, &view, &out);
    KERF_RELEASE(context->allocator, &dump);
    if (!is_made && out.file) {
        fclose(out.file);
    }
    return is_made ? out.file : NULL;
}
