/* PNG, JPEG and TGA go through stb. */
#include "level/images/image.h"

#include "text/text.h"

#include <stb_image.h>
#include <stb_image_write.h>
#include <string.h>

/* glTF wants the type of the bytes, whatever the file's name says. A TGA has no signature. */
bool kerf_image_identify(kerf_image *image, const char *path)
{
    const kerf_bytes *bytes = &image->bytes;
    int channels;
    image->alpha = KERF_NO_ALPHA;
    image->media_type = bytes->count < 4                           ? NULL
                        : memcmp(bytes->items, "\x89PNG", 4) == 0  ? "image/png"
                        : memcmp(bytes->items, "\xff\xd8", 2) == 0 ? "image/jpeg"
                                                                   : NULL;
    bool is_image = (image->media_type || kerf_text_matches(path, "%.tga")) &&
                    stbi_info_from_memory((const stbi_uc *)bytes->items, (int)bytes->count,
                                          &image->size[0], &image->size[1], &channels);
    memcpy(image->pixel_size, image->size, sizeof image->size);
    return is_image;
}

bool kerf_is_image(const kerf_bytes *bytes, const char *path)
{
    return kerf_image_identify(&(kerf_image){.bytes = *bytes}, path);
}

bool kerf_image_set_size(kerf_context *context, kerf_image *image, uint32_t width, uint32_t height,
                         uint32_t limit)
{
    if (width == 0 || height == 0) {
        return KERF_BAD(context, 0, "the image is damaged: it has no pixels");
    }
    if ((uint64_t)width * height > limit) {
        return KERF_FAIL(context, KERF_TOO_LARGE, 0,
                         "the image claims to be %u by %u, which is past the limit of %u pixels",
                         width, height, limit);
    }
    image->size[0] = image->pixel_size[0] = (int)width;
    image->size[1] = image->pixel_size[1] = (int)height;
    return true;
}

static uint64_t count_pixels(const kerf_image *image)
{
    return (uint64_t)image->pixel_size[0] * (uint64_t)image->pixel_size[1];
}

bool kerf_image_reserve_pixels(kerf_context *context, const kerf_image *image, kerf_bytes *pixels)
{
    KERF_ASSERT(count_pixels(image) <= KERF_MAX_PIXELS);
    const size_t size = (size_t)count_pixels(image) * KERF_PIXEL_BYTES;
    if (!kerf_allocated(context, KERF_RESERVE(context->allocator, pixels, size) && pixels->items)) {
        return false;
    }
    pixels->count = (uint32_t)size;
    return true;
}

bool kerf_image_copy(kerf_context *context, const kerf_appearance *from, kerf_image *image)
{
    kerf_buffer copy = {.allocator = context->allocator};
    kerf_buffer_add(&copy, from->image.items, from->image.count);
    image->bytes = copy.bytes;
    kerf_image_identify(image, from->path);
    image->is_embedded = from->is_embedded;
    image->path = kerf_text_copy(context->allocator, from->path);
    return kerf_allocated(context, image->path && !copy.failed);
}

static bool unpack(kerf_context *context, const kerf_image *image, kerf_bytes *pixels)
{
    int size[2], channels;
    stbi_uc *decoded =
        image->is_raw || count_pixels(image) > KERF_MAX_PIXELS
            ? NULL
            : stbi_load_from_memory((const stbi_uc *)image->bytes.items, (int)image->bytes.count,
                                    &size[0], &size[1], &channels, KERF_PIXEL_BYTES);
    bool ok = image->is_raw || (decoded && memcmp(size, image->pixel_size, sizeof size) == 0);
    if (!ok) {
        kerf_context named = *context;
        named.file = image->path;
        kerf_context_fail(&named, KERF_BAD_FILE, 0,
                          "the image is damaged, or past the limit of %d pixels", KERF_MAX_PIXELS);
        context->status = named.status;
    }
    ok = ok && kerf_image_reserve_pixels(context, image, pixels);
    if (ok) {
        /* NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): no image is empty */
        memcpy(pixels->items, decoded ? (const char *)decoded : image->bytes.items, pixels->count);
    }
    stbi_image_free(decoded);
    return ok;
}

bool kerf_image_decode(kerf_context *context, kerf_image *image, const char *material,
                       kerf_bytes *pixels)
{
    if (!unpack(context, image, pixels)) {
        return false;
    }
    const kerf_pixels all = {(uint8_t *)pixels->items, pixels->count / KERF_PIXEL_BYTES};
    kerf_pixels_convert(all, image->conversion);
    image->alpha = kerf_pixels_classify_alpha(all);
    if (image->alpha == KERF_NO_ALPHA && kerf_file_name(material)[0] == '{' &&
        kerf_pixels_cut_key_colours(all)) {
        image->alpha = KERF_HOLES;
        image->has_key_colour = true;
    }
    return true;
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
    kerf_bytes pixels = {0};
    bool ok = kerf_image_decode(context, image, material, &pixels);
    if (ok && (!kerf_image_suits_gltf(image) || image->has_key_colour)) {
        kerf_buffer png = {.allocator = context->allocator};
        int is_written =
            stbi_write_png_to_func(add_bytes, &png, image->pixel_size[0], image->pixel_size[1],
                                   KERF_PIXEL_BYTES, pixels.items, 0);
        ok = kerf_allocated(context, is_written && !png.failed);
        KERF_RELEASE(context->allocator, &image->bytes);
        image->bytes = png.bytes;
        image->media_type = "image/png";
        image->is_embedded |= image->conversion != KERF_AS_IT_IS;
        image->conversion = KERF_AS_IT_IS;
        image->is_raw = false;
    }
    KERF_RELEASE(context->allocator, &pixels);
    image->is_prepared = ok;
    return ok;
}

void kerf_image_release(const kerf_allocator *allocator, kerf_image *image)
{
    kerf_text_free(allocator, image->path);
    image->path = NULL;
    KERF_RELEASE(allocator, &image->bytes);
}
