/* Two frames as pictures, compared pixel by pixel. */
#ifndef KERF_TOOLS_JUDGE_PICTURES_H
#define KERF_TOOLS_JUDGE_PICTURES_H

#include "text/text.h"

enum { KERF_MAX_PICTURE_PIXELS = 1 << 26 };

typedef struct kerf_picture_difference {
    int width, height;
    uint64_t pixels; /* in which a channel differs by more than the tolerance */
    int largest;     /* of any channel, from 0 to 255 */
} kerf_picture_difference;

/* Appends a picture to `png`, with a byte for each channel. `stride` is the bytes from one row to
 * the next, and is negative if the rows are stored from the bottom up. */
void kerf_add_png(kerf_buffer *png, const uint8_t *top_row, int width, int height, int channels,
                  int stride);

/* Reads two PNG files of one size. `png` may be NULL, or gets a picture of the difference. */
bool kerf_compare_pictures(kerf_context *context, const char *base, const char *now, int tolerance,
                           kerf_picture_difference *difference, kerf_buffer *png);

#endif
