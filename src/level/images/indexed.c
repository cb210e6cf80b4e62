/* Both formats start with a name, of 16 bytes in a WAD and of 32 in a WAL. Then come the width, the
 * height and the offsets of four mip levels, as little-endian 32-bit numbers. A level has a byte
 * for each pixel, from the top row, and is half as wide and high as the one before. In Half-Life
 * the last is followed by a 16-bit count of colours, and three bytes for each. */
#include "level/images/indexed.h"

#include "level/archives/wad.h"

#include <string.h>

enum { WIDTH = 0, HEIGHT = 4, FIRST_LEVEL = 8, LAST_LEVEL = 20, NUMBER_BYTES = 24 };
enum { MIPTEX_NAME_BYTES = 16, WAL_NAME_BYTES = 32, HOLE_INDEX = 255 };

static bool find_own_palette(kerf_context *context, const kerf_bytes *bytes, uint64_t offset,
                             kerf_indexed *indexed)
{
    if (offset + 2 <= bytes->count) {
        const uint8_t *at = (const uint8_t *)bytes->items + offset;
        indexed->colour_count = at[0] | (uint32_t)at[1] << 8;
        indexed->palette = at + 2;
    }
    return (indexed->colour_count > 0 &&
            offset + 2 + 3 * (uint64_t)indexed->colour_count <= bytes->count) ||
           KERF_BAD(context, 0, "the texture is damaged: its palette is empty or cut short");
}

bool kerf_indexed_parse(kerf_context *context, kerf_image *image, kerf_indexed_format format,
                        kerf_indexed *indexed)
{
    const kerf_bytes *bytes = &image->bytes;
    const uint32_t name_bytes = format == KERF_QUAKE_2_WAL ? WAL_NAME_BYTES : MIPTEX_NAME_BYTES;
    if (bytes->count < name_bytes + NUMBER_BYTES) {
        return KERF_BAD(context, 0, "the texture is damaged: its header is cut short");
    }
    const char *numbers = bytes->items + name_bytes;
    const uint32_t width = kerf_little_endian_32(numbers + WIDTH);
    const uint32_t height = kerf_little_endian_32(numbers + HEIGHT);
    const uint64_t first = kerf_little_endian_32(numbers + FIRST_LEVEL);
    if (!kerf_image_set_size(context, image, width, height, KERF_MAX_PACKED_PIXELS)) {
        return false;
    }
    if (first < name_bytes + NUMBER_BYTES || first + (uint64_t)width * height > bytes->count) {
        return KERF_BAD(context, 0, "the texture is damaged: its pixels lie outside it");
    }
    *indexed = (kerf_indexed){.indices = (const uint8_t *)bytes->items + first};
    const uint64_t end =
        kerf_little_endian_32(numbers + LAST_LEVEL) + (uint64_t)(width / 8) * (height / 8);
    return format != KERF_HALF_LIFE_MIPTEX || find_own_palette(context, bytes, end, indexed);
}

bool kerf_indexed_expand(kerf_context *context, kerf_image *image, const kerf_indexed *indexed,
                         bool has_holes)
{
    kerf_bytes bytes = {0};
    if (!kerf_image_reserve_pixels(context, image, &bytes)) {
        return false;
    }
    const kerf_pixels pixels = {(uint8_t *)bytes.items, bytes.count / KERF_PIXEL_BYTES};
    for (size_t i = 0; i < pixels.count; i++) {
        const size_t index = indexed->indices[i];
        uint8_t *pixel = pixels.bytes + KERF_PIXEL_BYTES * i;
        memset(pixel, 0, KERF_PIXEL_BYTES);
        if (index < indexed->colour_count) {
            memcpy(pixel, indexed->palette + 3 * index, 3);
        }
        pixel[3] = has_holes && index == HOLE_INDEX ? 0 : 255;
    }
    kerf_pixels_fill_holes(pixels);
    KERF_RELEASE(context->allocator, &image->bytes);
    image->bytes = bytes;
    image->is_raw = true;
    return true;
}
