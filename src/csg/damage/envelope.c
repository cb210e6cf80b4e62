/* The header holds the whole size, so that bytes which are cut short can be told from damaged ones.
 * The version is read before the checksum, since a later one may keep that elsewhere. */
#include "csg/damage/envelope.h"

#include "base/bits.h"
#include "base/crc32.h"

static const char magic[KERF_DAMAGE_VERSION_AT] = {'K', 'D', 'M', 'G'};

void kerf_begin_envelope(kerf_wire_writer *writer, uint64_t fingerprint)
{
    KERF_ASSERT(writer->bytes.count == 0);
    kerf_wire_put_bytes(writer, magic, sizeof magic);
    kerf_wire_put_fixed(writer, KERF_DAMAGE_VERSION, 1);
    kerf_wire_put_fixed(writer, 0, 4); /* the size, which is not yet known */
    kerf_wire_put_fixed(writer, writer->grid, 4);
    kerf_wire_put_fixed(writer, fingerprint, 8);
    KERF_ASSERT(writer->has_failed || writer->bytes.count == KERF_DAMAGE_BODY_AT);
}

void kerf_end_envelope(kerf_wire_writer *writer)
{
    const uint32_t checked = writer->bytes.count;
    kerf_wire_put_fixed(writer, 0, KERF_DAMAGE_CHECKSUM_BYTES);
    if (!writer->has_failed) {
        uint8_t *bytes = writer->bytes.items;
        kerf_put_word(bytes + KERF_DAMAGE_SIZE_AT, writer->bytes.count);
        kerf_put_word(bytes + checked, kerf_crc32(0, bytes, checked));
    }
}

kerf_status kerf_open_envelope(const uint8_t *bytes, size_t size, kerf_wire_reader *body,
                               uint64_t *fingerprint)
{
    if (size > 0 && memcmp(bytes, magic, KERF_MIN(size, sizeof magic)) != 0) {
        return KERF_BAD_FILE;
    }
    if (size > KERF_DAMAGE_VERSION_AT && bytes[KERF_DAMAGE_VERSION_AT] != KERF_DAMAGE_VERSION) {
        return bytes[KERF_DAMAGE_VERSION_AT] == 0 ? KERF_BAD_FILE : KERF_LATER_VERSION;
    }
    if (size < KERF_DAMAGE_BODY_AT + KERF_DAMAGE_CHECKSUM_BYTES ||
        size < kerf_word_at(bytes + KERF_DAMAGE_SIZE_AT)) {
        return KERF_CUT_SHORT;
    }
    const size_t checked = size - KERF_DAMAGE_CHECKSUM_BYTES;
    if (size != kerf_word_at(bytes + KERF_DAMAGE_SIZE_AT) ||
        kerf_crc32(0, bytes, checked) != kerf_word_at(bytes + checked)) {
        return KERF_BAD_FILE;
    }
    *body = (kerf_wire_reader){bytes + KERF_DAMAGE_FINGERPRINT_AT, bytes + checked,
                               .grid = kerf_word_at(bytes + KERF_DAMAGE_GRID_AT)};
    *fingerprint = kerf_wire_get_fixed(body, 8);
    return KERF_OK;
}
