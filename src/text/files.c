/* Reads whole files: from the disk, from memory, or through the caller's `read_file`. */
#include "text/text.h"

#include "base/utf16.h"

#include <errno.h>
#include <string.h>

/* As kerf_file_read, for bytes that the caller holds. */
static int copy_file(const kerf_allocator *allocator, const kerf_file *file, uint32_t limit,
                     kerf_bytes *bytes)
{
    if (file->size > limit) {
        return EFBIG;
    }
    if (!file->bytes && file->size > 0) {
        return EINVAL;
    }
    if (!KERF_RESERVE(allocator, bytes, file->size + 1)) {
        return ENOMEM;
    }
    if (file->size > 0) {
        memcpy(bytes->items, file->bytes, file->size);
    }
    bytes->items[file->size] = '\0';
    bytes->count = (uint32_t)file->size;
    return 0;
}

bool kerf_read_file_bytes(kerf_context *context, const kerf_file *file, uint32_t limit,
                          kerf_bytes *bytes)
{
    const kerf_level_options *options = context->options;
    kerf_file found = *file;
    int error;
    if (file->bytes) {
        error = copy_file(context->allocator, file, limit, bytes);
    } else if (!file->path || !options->read_file) {
        error = kerf_file_read(context->allocator, file->path, limit, bytes);
    } else {
        found.size = 0;
        bool is_there = options->read_file(options->user, &found);
        error = is_there ? copy_file(context->allocator, &found, limit, bytes) : ENOENT;
    }
    if (error == EFBIG) {
        return KERF_FAIL(context, KERF_TOO_LARGE, 0, "the file is past the limit of %u MiB",
                         (limit + 1) >> 20);
    }
    return kerf_file_succeeded(context, error, context->file, "read it");
}

bool kerf_read_bytes(kerf_context *context, const char *path, kerf_bytes *bytes)
{
    return kerf_read_file_bytes(context, &(kerf_file){.path = path}, KERF_MAX_FILE_BYTES, bytes);
}

bool kerf_can_read(const kerf_context *context, const char *path)
{
    const kerf_level_options *options = context->options;
    if (options->read_file) {
        return options->read_file(options->user, &(kerf_file){.path = path});
    }
    kerf_file_facts facts;
    return kerf_file_inspect(path, &facts) == 0 && facts.kind == KERF_REGULAR_FILE;
}

bool kerf_text_is_utf16(const char *text)
{
    return strncmp(text, "\xff\xfe", 2) == 0 || strncmp(text, "\xfe\xff", 2) == 0;
}

/* Notepad's "Unicode" and PowerShell's ">" write UTF-16. On failure `text` is released. */
static bool convert_utf16(kerf_context *context, kerf_bytes *text)
{
    kerf_bytes converted = {0};
    size_t size = 0;
    int error = KERF_RESERVE(context->allocator, &converted, KERF_UTF8_ROOM(text->count) + 1) &&
                        converted.items
                    ? kerf_utf16_to_utf8(text->items, text->count, converted.items, &size)
                    : ENOMEM;
    KERF_RELEASE(context->allocator, text);
    if (error) {
        KERF_RELEASE(context->allocator, &converted);
        kerf_file_succeeded(context, error, context->file, "read it as UTF-16");
        return false;
    }
    converted.items[size] = '\0';
    converted.count = (uint32_t)size;
    *text = converted;
    return true;
}

/* Makes a file's bytes what kerf_read_text promises. On failure they are released. */
static bool normalise_text(kerf_context *context, kerf_bytes *text)
{
    if (kerf_text_is_utf16(text->items) && !convert_utf16(context, text)) {
        return false;
    }
    const char *from = text->items, *end = from + text->count;
    char *to = text->items;
    uint32_t line = 1;
    for (from += strncmp(from, "\xef\xbb\xbf", 3) == 0 ? 3 : 0; *from; from++) {
        char c = *from;
        if (c == '\r') {
            c = '\n';
            from += from[1] == '\n';
        }
        line += c == '\n';
        *to++ = c;
    }
    if (from != end) {
        KERF_RELEASE(context->allocator, text);
        return KERF_BAD(
            context, line,
            "a NUL byte: the file is binary, or UTF-16 with no byte-order mark; save it as UTF-8");
    }
    *to = '\0';
    text->count = (uint32_t)(to - text->items);
    return true;
}

bool kerf_read_text(kerf_context *context, const char *path, kerf_bytes *text)
{
    return kerf_read_bytes(context, path, text) && normalise_text(context, text);
}

bool kerf_begin_file(kerf_context *context, const kerf_file *file)
{
    context->file = file ? file->path : NULL;
    return context->file || KERF_FAIL(context, KERF_BAD_ARGUMENT, 0,
                                      "the file needs a path, even if it is in memory");
}

bool kerf_read_file_text(kerf_context *context, const kerf_file *file, kerf_bytes *text)
{
    return kerf_read_file_bytes(context, file, KERF_MAX_FILE_BYTES, text) &&
           normalise_text(context, text);
}
