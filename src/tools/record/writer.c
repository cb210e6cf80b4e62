#include "tools/record/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

/* Higher levels gain a few percent, and take time from draining. */
enum { ZSTD_LEVEL = 1, MAX_FACT_BYTES = 4096 };

static void write_all(kerf_capture_writer *writer, const uint8_t *bytes, size_t size)
{
    writer->error = kerf_raw_output_write(&writer->output, bytes, size);
    writer->bytes += size;
}

bool kerf_capture_create(kerf_capture_writer *writer, kerf_context *context, const char *path)
{
    *writer = (kerf_capture_writer){0};
    writer->zstd = ZSTD_createCCtx();
    writer->block = malloc(KERF_BLOCK_HEADER_BYTES + KERF_MAX_BLOCK_BYTES);
    if (!writer->zstd || !writer->block) {
        return kerf_allocated(context, false);
    }
    int error = kerf_file_stage(&writer->staged, path, "", 0);
    if (error && error != ENOTSUP) { /* a pipe or a device is written in place */
        return kerf_file_succeeded(context, error, path, "write it");
    }
    writer->is_staged = !error;
    /* It is not locked, since several recorders may share a device such as /dev/null. */
    int descriptor = open(error ? path : writer->staged.temporary, O_WRONLY | O_CLOEXEC);
    writer->output = (kerf_raw_output){descriptor, descriptor >= 0};
    if (descriptor < 0) {
        return kerf_file_succeeded(context, errno, path, "write it");
    }
    uint8_t header[KERF_CAPTURE_HEADER_BYTES];
    kerf_put_capture_header(header);
    write_all(writer, header, sizeof header);
    return true;
}

void kerf_capture_commit(kerf_capture_writer *writer)
{
    if (writer->is_staged && !writer->error) {
        writer->is_staged = false;
        writer->error = kerf_file_commit(&writer->staged);
    }
}

void kerf_capture_close(kerf_capture_writer *writer)
{
    int error = kerf_raw_output_close(&writer->output);
    writer->error = writer->error ? writer->error : error;
    if (writer->is_staged) {
        kerf_file_discard(&writer->staged);
    }
    ZSTD_freeCCtx(writer->zstd);
    free(writer->block);
}

void kerf_capture_put_block(kerf_capture_writer *writer, kerf_block_type type, uint32_t source,
                            const void *payload, uint32_t size)
{
    KERF_ASSERT(size <= KERF_MAX_BLOCK_BYTES);
    if (writer->error) {
        return;
    }
    uint8_t *stored = writer->block + KERF_BLOCK_HEADER_BYTES;
    kerf_block block = {type, KERF_ZSTD, source, writer->sequence++, size, size};
    size_t packed = ZSTD_compressCCtx(writer->zstd, stored, size, payload, size, ZSTD_LEVEL);
    if (ZSTD_isError(packed)) { /* it would have grown */
        block.codec = KERF_PLAIN;
        memcpy(stored, payload, size);
    } else {
        block.stored_bytes = (uint32_t)packed;
    }
    kerf_put_block_header(writer->block, &block, stored);
    write_all(writer, writer->block, KERF_BLOCK_HEADER_BYTES + (size_t)block.stored_bytes);
}

void kerf_capture_put_fact(kerf_capture_writer *writer, const char *key, const char *format, ...)
{
    char fact[MAX_FACT_BYTES];
    size_t value_at = (size_t)snprintf(fact, sizeof fact, "%s", key) + 1;
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): started just above */
    vsnprintf(fact + value_at, sizeof fact - value_at, format, arguments);
    va_end(arguments);
    size_t size = value_at + strlen(fact + value_at) + 1;
    kerf_capture_put_block(writer, KERF_BLOCK_INFO, 0, fact, (uint32_t)size);
}
