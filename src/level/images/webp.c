#include "level/images/webp.h"

#include "text/on_demand.h"

#include <string.h>
#include <webp/decode.h>

typedef struct kerf_webp {
    int (*WebPGetInfo)(const uint8_t *, size_t, int *, int *);
    uint8_t *(*WebPDecodeRGBAInto)(const uint8_t *, size_t, uint8_t *, size_t, int);
} kerf_webp;

#define EACH_FUNCTION(entry, table) entry(table, WebPGetInfo), entry(table, WebPDecodeRGBAInto)

static bool load_library(kerf_context *context, kerf_webp *webp)
{
#ifdef KERF_WEBP_FILE
    static const kerf_symbol symbols[] = {EACH_FUNCTION(KERF_SYMBOL_OF, kerf_webp)};
    return kerf_load_on_demand(context, KERF_WEBP_FILE,
                               "reading a WebP image needs the libwebp library", symbols,
                               KERF_COUNT_OF(symbols), webp);
#else
    (void)context;
    *webp = (kerf_webp){EACH_FUNCTION(KERF_ADDRESS_OF, kerf_webp)};
    return true;
#endif
}

bool kerf_is_webp(const kerf_bytes *bytes)
{
    return bytes->count >= 12 && memcmp(bytes->items, "RIFF", 4) == 0 &&
           memcmp(bytes->items + 8, "WEBP", 4) == 0;
}

bool kerf_webp_read(kerf_context *context, kerf_image *image, bool needs_pixels)
{
    const uint8_t *bytes = (const uint8_t *)image->bytes.items;
    const size_t size = image->bytes.count;
    kerf_webp webp;
    int width = 0, height = 0;
    bool ok = load_library(context, &webp) &&
              (webp.WebPGetInfo(bytes, size, &width, &height) ||
               KERF_BAD(context, 0, "the WebP image is damaged")) &&
              kerf_image_set_size(context, image, (uint32_t)width, (uint32_t)height,
                                  KERF_MAX_PACKED_PIXELS);
    if (!ok || !needs_pixels) {
        return ok;
    }
    kerf_bytes pixels = {0};
    ok = kerf_image_reserve_pixels(context, image, &pixels) &&
         (webp.WebPDecodeRGBAInto(bytes, size, (uint8_t *)pixels.items, pixels.count,
                                  width * KERF_PIXEL_BYTES) ||
          KERF_BAD(context, 0, "the WebP image is damaged, or is an animation"));
    KERF_RELEASE(context->allocator, &image->bytes);
    image->bytes = pixels;
    image->is_raw = true;
    return ok;
}
