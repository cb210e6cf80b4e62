/* An image file's pixels, through stb. */
#include "level/images/find.h"

#include "text/text.h"

#include <stb_image.h>
#include <stb_image_write.h>
#include <string.h>

enum { RGBA = 4, ALPHA = 3, MAX_PIXELS = 1 << 28 };

/* An edge that was smoothed has a few pixels between clear and opaque. */
enum { NEARLY_CLEAR = 16, NEARLY_OPAQUE = 240, HOLES_PER_SMOOTH_PIXEL = 2 };

/* Half-Life and Quake mark a hole with the last colour of the palette, and tools that unpack their
 * textures often leave it as a colour. */
static const uint8_t key_colours[][3] = {{0, 0, 255}, {159, 91, 83}};

/* Sets the image's type and size. glTF wants the type of the bytes, whatever the file's name says.
 * A TGA has no signature. */
static bool identify(const kerf_bytes *bytes, const char *path, kerf_image *image)
{
    int channels;
    image->alpha = KERF_NO_ALPHA;
    image->media_type = bytes->count < 4                           ? NULL
                        : memcmp(bytes->items, "\x89PNG", 4) == 0  ? "image/png"
                        : memcmp(bytes->items, "\xff\xd8", 2) == 0 ? "image/jpeg"
                                                                   : NULL;
    return (image->media_type || kerf_text_matches(path, "%.tga")) &&
           stbi_info_from_memory((const stbi_uc *)bytes->items, (int)bytes->count, &image->size[0],
                                 &image->size[1], &channels);
}

bool kerf_is_image(const kerf_bytes *bytes, const char *path)
{
    return identify(bytes, path, &(kerf_image){0});
}

bool kerf_image_copy(kerf_context *context, const kerf_appearance *from, kerf_image *image)
{
    kerf_buffer copy = {.allocator = context->allocator};
    kerf_buffer_add(&copy, from->image.items, from->image.count);
    identify(&from->image, from->path, image);
    image->bytes = copy.bytes;
    image->is_embedded = from->is_embedded;
    image->path = kerf_text_copy(context->allocator, from->path);
    return kerf_allocated(context, image->path && !copy.failed);
}

bool kerf_image_read(kerf_context *context, const char *path, kerf_image *image)
{
    char resolved[KERF_PATH_SIZE];
    bool is_on_disk = !context->options->read_file;
    if (!kerf_read_bytes(context, path, &image->bytes) ||
        (is_on_disk &&
         !kerf_file_succeeded(context, kerf_file_resolve(path, resolved), path, "find it"))) {
        return false;
    }
    if (!identify(&image->bytes, path, image)) {
        return KERF_BAD(context, 0, "not a PNG, TGA or JPEG image, or a damaged one");
    }
    image->path = kerf_text_copy(context->allocator, is_on_disk ? resolved : path);
    return kerf_allocated(context, image->path);
}

static bool is_key_colour(const uint8_t *pixel)
{
    return memcmp(pixel, key_colours[0], 3) == 0 || memcmp(pixel, key_colours[1], 3) == 0;
}

/* The holes take the mean colour of the rest, or filtering would give every edge a blue fringe.
 * Returns whether there were any. */
static bool cut_key_colours(uint8_t *pixels, size_t count)
{
    uint64_t sums[3] = {0}, kept = 0;
    for (uint8_t *pixel = pixels; pixel < pixels + RGBA * count; pixel += RGBA) {
        bool is_hole = is_key_colour(pixel);
        pixel[ALPHA] = is_hole ? 0 : 255;
        kept += !is_hole;
        for (int k = 0; k < 3 && !is_hole; k++) {
            sums[k] += pixel[k];
        }
    }
    for (uint8_t *pixel = pixels; pixel < pixels + RGBA * count; pixel += RGBA) {
        for (int k = 0; k < 3 && pixel[ALPHA] == 0; k++) {
            pixel[k] = (uint8_t)(sums[k] / KERF_MAX(kept, 1));
        }
    }
    return kept < count;
}

static kerf_image_alpha classify_alpha(const uint8_t *pixels, size_t count)
{
    size_t clear = 0, smooth = 0;
    for (size_t i = 0; i < count; i++) {
        uint8_t alpha = pixels[RGBA * i + ALPHA];
        clear += alpha < NEARLY_CLEAR;
        smooth += alpha >= NEARLY_CLEAR && alpha < NEARLY_OPAQUE;
    }
    return clear + smooth == 0                        ? KERF_NO_ALPHA
           : clear >= HOLES_PER_SMOOTH_PIXEL * smooth ? KERF_HOLES
                                                      : KERF_SMOOTH_ALPHA;
}

uint8_t *kerf_image_decode(kerf_context *context, kerf_image *image, const char *material)
{
    kerf_context inner = *context;
    int size[2], channels;
    uint64_t count = (uint64_t)image->size[0] * (uint64_t)image->size[1];
    uint8_t *pixels =
        count > MAX_PIXELS
            ? NULL
            : stbi_load_from_memory((const stbi_uc *)image->bytes.items, (int)image->bytes.count,
                                    &size[0], &size[1], &channels, RGBA);
    if (!pixels) {
        inner.file = image->path;
        kerf_context_fail(&inner, KERF_BAD_FILE, 0,
                          "the image is damaged, or past the limit of %d pixels", MAX_PIXELS);
        context->status = inner.status;
        return NULL;
    }
    image->alpha = classify_alpha(pixels, (size_t)count);
    if (image->alpha == KERF_NO_ALPHA && kerf_file_name(material)[0] == '{' &&
        cut_key_colours(pixels, (size_t)count)) {
        image->alpha = KERF_HOLES;
        image->has_key_colour = true;
    }
    return pixels;
}

void kerf_image_free_pixels(uint8_t *pixels)
{
    stbi_image_free(pixels);
}

static void add_bytes(void *png, void *bytes, int count)
{
    kerf_buffer_add(png, bytes, (size_t)count);
}

bool kerf_image_prepare(kerf_context *context, kerf_image *image, const char *material)
{
    if (!image->path || image->is_prepared) {
        return true;
    }
    uint8_t *pixels = kerf_image_decode(context, image, material);
    bool ok = pixels != NULL;
    if (ok && (!image->media_type || image->has_key_colour)) {
        kerf_buffer png = {.allocator = context->allocator};
        int is_written = stbi_write_png_to_func(add_bytes, &png, image->size[0], image->size[1],
                                                RGBA, pixels, 0);
        ok = kerf_allocated(context, is_written && !png.failed);
        KERF_RELEASE(context->allocator, &image->bytes);
        image->bytes = png.bytes;
        image->media_type = "image/png";
    }
    kerf_image_free_pixels(pixels);
    image->is_prepared = ok;
    return ok;
}

void kerf_image_release(const kerf_allocator *allocator, kerf_image *image)
{
    kerf_text_free(allocator, image->path);
    KERF_RELEASE(allocator, &image->bytes);
}
