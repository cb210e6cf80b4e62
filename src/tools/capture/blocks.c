/* Reads a capture's blocks, and resynchronises after damage. Each block begins with a magic word
 * and has a CRC. Where a block does not check, the reader searches byte by byte for the next
 * magic word whose block does. Gaps in the sequence numbers then tell how many blocks were lost. */
#include "tools/capture/blocks.h"

#include "base/bits.h"

#include <errno.h>
#include <string.h>
#include <zstd.h>

enum { CHECKED_HEADER_BYTES = KERF_BLOCK_HEADER_BYTES - 4 };

static bool read_at(kerf_block_reader *reader, uint64_t offset, void *bytes, size_t size)
{
    return kerf_file_seek(reader->file, offset) == 0 && fread(bytes, 1, size, reader->file) == size;
}

static bool load_block(kerf_block_reader *reader, uint64_t offset)
{
    uint8_t header[KERF_BLOCK_HEADER_BYTES];
    if (!read_at(reader, offset, header, sizeof header) ||
        memcmp(header, KERF_BLOCK_MAGIC, 4) != 0) {
        return false;
    }
    reader->block = (kerf_block){.type = (kerf_block_type)header[4],
                                 .codec = (kerf_codec)header[5],
                                 .source = kerf_word_at(header + 8),
                                 .sequence = kerf_word_at(header + 12),
                                 .stored_bytes = kerf_word_at(header + 16),
                                 .unpacked_bytes = kerf_word_at(header + 20)};
    uint32_t size = reader->block.stored_bytes;
    return size <= KERF_MAX_BLOCK_BYTES && reader->block.unpacked_bytes <= KERF_MAX_BLOCK_BYTES &&
           fread(reader->stored, 1, size, reader->file) == size &&
           kerf_crc32(kerf_crc32(0, header, CHECKED_HEADER_BYTES), reader->stored, size) ==
               kerf_word_at(header + CHECKED_HEADER_BYTES);
}

/* The first block magic from `offset` on, or `limit`. */
static uint64_t find_magic(kerf_block_reader *reader, uint64_t offset, uint64_t limit)
{
    const uint32_t magic = kerf_word_at((const uint8_t *)KERF_BLOCK_MAGIC);
    uint32_t window = 0;
    if (kerf_file_seek(reader->file, offset) != 0) {
        return limit;
    }
    for (int byte; offset < limit && (byte = getc(reader->file)) != EOF; offset++) {
        window = window >> 8 | (uint32_t)byte << 24;
        if (window == magic) {
            return offset - 3;
        }
    }
    return limit;
}

/* Loads the first whole block from `offset` on, and returns where it starts, or `limit`. */
static uint64_t find_block(kerf_block_reader *reader, uint64_t offset, uint64_t limit)
{
    while (offset < limit && !load_block(reader, offset)) {
        offset = find_magic(reader, offset + 1, limit);
    }
    return offset;
}

static bool has_no_read_error(kerf_block_reader *reader)
{
    kerf_context *context = reader->context;
    return kerf_file_succeeded(context, ferror(reader->file) ? EIO : 0, context->file, "read it");
}

static bool check_header(kerf_block_reader *reader)
{
    uint8_t header[KERF_CAPTURE_HEADER_BYTES];
    if (read_at(reader, 0, header, sizeof header) && memcmp(header, KERF_CAPTURE_MAGIC, 8) == 0) {
        reader->offset = reader->first_offset = sizeof header;
        uint32_t version = kerf_word_at(header + 8);
        return (version > 0 && version <= KERF_CAPTURE_VERSION) ||
               KERF_BAD(reader->context, 0,
                        "the capture has version %u, and this Kerf reads 1 to %d", version,
                        KERF_CAPTURE_VERSION);
    }
    /* It may be a capture whose start is damaged. */
    uint64_t limit = KERF_MIN(reader->file_bytes, 2 * (uint64_t)KERF_MAX_BLOCK_BYTES);
    return find_block(reader, 0, limit) < limit ||
           (has_no_read_error(reader) && KERF_BAD(reader->context, 0, "this is not a capture"));
}

bool kerf_blocks_open(kerf_block_reader *reader, kerf_context *context, FILE *file)
{
    *reader = (kerf_block_reader){.context = context, .file = file};
    kerf_file_facts facts;
    if (!file && kerf_file_inspect(context->file, &facts) == 0 && facts.kind != KERF_REGULAR_FILE) {
        return KERF_BAD(context, 0, "a capture must be a regular file");
    }
    int error = file ? 0 : kerf_file_open(context->file, KERF_FILE_READ, &reader->file);
    error = error ? error : kerf_file_size(reader->file, &reader->file_bytes);
    if (error) {
        kerf_file_succeeded(context, error, context->file, "read it");
        return false;
    }
    reader->stored = kerf_alloc(context->allocator, KERF_MAX_BLOCK_BYTES);
    reader->unpacked = kerf_alloc(context->allocator, KERF_MAX_BLOCK_BYTES);
    reader->zstd = ZSTD_createDCtx();
    return kerf_allocated(context, reader->stored && reader->unpacked && reader->zstd) &&
           check_header(reader);
}

void kerf_blocks_close(kerf_block_reader *reader)
{
    if (reader->file) {
        fclose(reader->file);
    }
    ZSTD_freeDCtx(reader->zstd);
    kerf_free(reader->context->allocator, reader->stored, KERF_MAX_BLOCK_BYTES);
    kerf_free(reader->context->allocator, reader->unpacked, KERF_MAX_BLOCK_BYTES);
}

void kerf_blocks_rewind(kerf_block_reader *reader)
{
    reader->offset = reader->first_offset;
    reader->next_sequence = 0;
    reader->skipped_bytes = reader->missing_blocks = 0;
}

bool kerf_blocks_next(kerf_block_reader *reader)
{
    uint64_t start = find_block(reader, reader->offset, reader->file_bytes);
    reader->skipped_bytes += start - reader->offset;
    reader->offset = start;
    if (!has_no_read_error(reader) || start >= reader->file_bytes) {
        return false;
    }
    const kerf_block *block = &reader->block;
    reader->offset += KERF_BLOCK_HEADER_BYTES + block->stored_bytes;
    if (block->sequence > reader->next_sequence) {
        reader->missing_blocks += block->sequence - reader->next_sequence;
    }
    reader->next_sequence = block->sequence + 1;
    return true;
}

const uint8_t *kerf_blocks_unpack(kerf_block_reader *reader)
{
    const kerf_block *block = &reader->block;
    if (block->codec == KERF_PLAIN) {
        return block->stored_bytes == block->unpacked_bytes ? reader->stored : NULL;
    }
    bool fits = block->codec == KERF_ZSTD &&
                ZSTD_decompressDCtx(reader->zstd, reader->unpacked, KERF_MAX_BLOCK_BYTES,
                                    reader->stored, block->stored_bytes) == block->unpacked_bytes;
    return fits ? reader->unpacked : NULL;
}
