#include "tools/judge/pictures.h"

#include <stb_image.h>
#include <stb_image_write.h>
#include <stdlib.h>
#include <string.h>

enum { CHANNELS = 4 };

typedef struct picture {
    int width, height;
    uint8_t *pixels;
} picture;

static bool decode(kerf_context *context, const kerf_bytes *bytes, picture *read)
{
    const stbi_uc *data = (const stbi_uc *)bytes->items;
    int channels, size = (int)bytes->count;
    if (size < 4 || memcmp(data, "\x89PNG", 4) != 0 ||
        !stbi_info_from_memory(data, size, &read->width, &read->height, &channels)) {
        return KERF_BAD(context, 0, "this is no PNG picture");
    }
    if ((int64_t)read->width * read->height > KERF_MAX_PICTURE_PIXELS) {
        return KERF_FAIL(context, KERF_TOO_LARGE, 0, "it has more than %d pixels",
                         KERF_MAX_PICTURE_PIXELS);
    }
    read->pixels =
        stbi_load_from_memory(data, size, &read->width, &read->height, &channels, CHANNELS);
    return read->pixels || KERF_BAD(context, 0, "the picture is damaged");
}

static bool load(kerf_context *context, const char *path, picture *read)
{
    kerf_bytes bytes = {0};
    context->file = path;
    bool is_read = kerf_read_bytes(context, path, &bytes) && decode(context, &bytes, read);
    KERF_RELEASE(context->allocator, &bytes);
    return is_read;
}

/* Paints over `base`: pale grey where the two agree, and red where they do not. */
static void compare_pixel(uint8_t *base, const uint8_t *now, int tolerance,
                          kerf_picture_difference *difference)
{
    int largest = 0;
    for (int c = 0; c < CHANNELS; c++) {
        largest = KERF_MAX(largest, abs(base[c] - now[c]));
    }
    bool differs = largest > tolerance;
    difference->pixels += differs;
    difference->largest = KERF_MAX(difference->largest, largest);
    uint8_t grey = (uint8_t)(170 + (base[0] + base[1] + base[2]) / 9);
    base[0] = differs ? 255 : grey;
    base[1] = differs ? (uint8_t)((255 - largest) / 2) : grey;
    base[2] = differs ? 0 : grey;
    base[3] = 255;
}

static void add_bytes(void *png, void *bytes, int size)
{
    kerf_buffer_add(png, bytes, (size_t)size);
}

void kerf_add_png(kerf_buffer *png, const uint8_t *top_row, int width, int height, int channels,
                  int stride)
{
    png->failed |=
        !stbi_write_png_to_func(add_bytes, png, width, height, channels, top_row, stride);
}

bool kerf_compare_pictures(kerf_context *context, const char *base, const char *now, int tolerance,
                           kerf_picture_difference *difference, kerf_buffer *png)
{
    picture a = {0}, b = {0};
    bool is_done = load(context, base, &a) && load(context, now, &b) &&
                   ((a.width == b.width && a.height == b.height) ||
                    KERF_BAD(context, 0, "it is %d by %d, and the base is %d by %d", b.width,
                             b.height, a.width, a.height));
    *difference = (kerf_picture_difference){.width = a.width, .height = a.height};
    for (size_t i = 0; is_done && i < (size_t)a.width * (size_t)a.height; i++) {
        compare_pixel(a.pixels + CHANNELS * i, b.pixels + CHANNELS * i, tolerance, difference);
    }
    if (is_done && png) {
        kerf_add_png(png, a.pixels, a.width, a.height, CHANNELS, CHANNELS * a.width);
    }
    stbi_image_free(a.pixels);
    stbi_image_free(b.pixels);
    return is_done;
}
