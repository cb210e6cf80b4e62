#include "level/images/pixels.h"

#include <string.h>

enum { RED, GREEN, BLUE, ALPHA };

/* An edge that was smoothed has a few pixels between clear and opaque. */
enum { NEARLY_CLEAR = 16, NEARLY_OPAQUE = 240, HOLES_PER_SMOOTH_PIXEL = 2 };

/* Half-Life and Quake mark a hole with the last colour of the palette, and tools that unpack their
 * textures often leave it as a colour. */
static const uint8_t key_colours[][3] = {{0, 0, 255}, {159, 91, 83}};

static uint8_t *pixel_at(kerf_pixels pixels, size_t index)
{
    return pixels.bytes + KERF_PIXEL_BYTES * index;
}

/* glTF blends by alpha alone. This gives the pixel the least alpha with which, over a background of
 * that grey, it still shows its own colour. */
static void make_grey_clear(uint8_t *pixel, int grey)
{
    int alpha = 0;
    for (int k = 0; k < 3; k++) {
        alpha = KERF_MAX(alpha, pixel[k] > grey ? pixel[k] - grey : grey - pixel[k]);
    }
    for (int k = 0; k < 3; k++) {
        pixel[k] = (uint8_t)(alpha > 0 ? grey + (pixel[k] - grey) * 255 / alpha : grey);
    }
    pixel[ALPHA] = (uint8_t)(alpha * pixel[ALPHA] / 255);
}

void kerf_pixels_convert(kerf_pixels pixels, kerf_conversion conversion)
{
    for (size_t i = 0; conversion != KERF_AS_IT_IS && i < pixels.count; i++) {
        uint8_t *pixel = pixel_at(pixels, i);
        if (conversion == KERF_FLIP_GREEN) {
            pixel[GREEN] = (uint8_t)(255 - pixel[GREEN]);
            pixel[ALPHA] = 255;
        } else if (conversion == KERF_GREY_TO_GREEN) {
            /* Blue is how metallic it is, and some engines take red for occlusion. */
            pixel[RED] = pixel[ALPHA] = 255;
            pixel[BLUE] = 0;
        } else {
            make_grey_clear(pixel, conversion == KERF_BLACK_IS_CLEAR ? 0 : 255);
        }
    }
}

kerf_image_alpha kerf_pixels_classify_alpha(kerf_pixels pixels)
{
    size_t clear = 0, smooth = 0;
    for (size_t i = 0; i < pixels.count; i++) {
        uint8_t alpha = pixel_at(pixels, i)[ALPHA];
        clear += alpha < NEARLY_CLEAR;
        smooth += alpha >= NEARLY_CLEAR && alpha < NEARLY_OPAQUE;
    }
    return clear + smooth == 0                        ? KERF_NO_ALPHA
           : clear >= HOLES_PER_SMOOTH_PIXEL * smooth ? KERF_HOLES
                                                      : KERF_SMOOTH_ALPHA;
}

bool kerf_pixels_fill_holes(kerf_pixels pixels)
{
    uint64_t sums[3] = {0}, kept = 0;
    for (size_t i = 0; i < pixels.count; i++) {
        const uint8_t *pixel = pixel_at(pixels, i);
        kept += pixel[ALPHA] > 0;
        for (int k = 0; k < 3 && pixel[ALPHA] > 0; k++) {
            sums[k] += pixel[k];
        }
    }
    for (size_t i = 0; i < pixels.count; i++) {
        uint8_t *pixel = pixel_at(pixels, i);
        for (int k = 0; k < 3 && pixel[ALPHA] == 0; k++) {
            pixel[k] = (uint8_t)(sums[k] / KERF_MAX(kept, 1));
        }
    }
    return kept < pixels.count;
}

bool kerf_pixels_cut_key_colours(kerf_pixels pixels)
{
    for (size_t i = 0; i < pixels.count; i++) {
        uint8_t *pixel = pixel_at(pixels, i);
        bool is_hole =
            memcmp(pixel, key_colours[0], 3) == 0 || memcmp(pixel, key_colours[1], 3) == 0;
        pixel[ALPHA] = is_hole ? 0 : 255;
    }
    return kerf_pixels_fill_holes(pixels);
}
