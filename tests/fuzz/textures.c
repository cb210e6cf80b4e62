/* Targets that end in images: WADs, packs, shaders, and the formats that stb does not read. Each
 * input is served from memory as an archive, or as the one file in a PAK. */
#include "fuzz.h"

#include <string.h>

enum { MOST_NAMES = 8, PALETTE_FILE_BYTES = 1000, PAK_HEADER_BYTES = 12, PAK_NAME_BYTES = 56 };

/* The palettes lie beside any archive. A PCX file starts with a 10. */
static bool serve(void *archive, kerf_file *file)
{
    static const uint8_t palette[PALETTE_FILE_BYTES] = {10};
    if (strcmp(file->path, ((const kerf_file *)archive)->path) == 0) {
        *file = *(const kerf_file *)archive;
        return true;
    }
    const bool is_quakes = strcmp(file->path, "palette.lmp") == 0;
    file->bytes = palette;
    file->size = is_quakes ? 768 : sizeof palette;
    return is_quakes || strcmp(file->path, "colormap.pcx") == 0;
}

static bool check_image(trial *t, kerf_level *level, const char *name)
{
    kerf_image_info image;
    if (!is_explained(t, kerf_level_read_image(level, name, NULL, &image, &t->error) == KERF_OK)) {
        return false;
    }
    assert_true(image.mapped_width > 0);
    assert_true(image.mapped_height > 0);
    assert_int_equal(image.pixels != NULL, image.alpha != KERF_NO_IMAGE);
    if (image.pixels && image.alpha == KERF_NO_ALPHA) {
        assert_true(image.pixels[(size_t)image.width * image.height * 4 - 1] > 0);
    }
    return true;
}

static bool browse(trial *t, kerf_file archive)
{
    static const char empty_map[] = "{\n\"classname\" \"worldspawn\"\n}\n";
    const kerf_file map = {"a.map", empty_map, sizeof empty_map - 1};
    const char *const paths[] = {archive.path, NULL};
    kerf_level_options options = t->options;
    options.read_file = serve;
    options.user = &archive;
    options.textures = paths;
    kerf_level *level = NULL;
    const char *const *names = NULL;
    uint32_t count = 0;
    assert_ok(kerf_level_create(&options, &level));
    bool ok = is_explained(
        t, kerf_level_load_from(level, &map, NULL, &t->error) == KERF_OK &&
               kerf_level_list_materials(level, NULL, &names, &count, &t->error) == KERF_OK);
    for (uint32_t i = 0; ok && i < KERF_MIN(count, MOST_NAMES); i++) {
        ok = check_image(t, level, names[i]);
    }
    kerf_level_destroy(level);
    return ok;
}

static bool browse_as_entry(trial *t, const char *name)
{
    const kerf_allocator allocator = {0};
    const uint32_t size = (uint32_t)t->size;
    char padded[PAK_NAME_BYTES] = "";
    kerf_buffer pak = {.allocator = &allocator};
    memcpy(padded, name, strlen(name) + 1);
    kerf_buffer_add_text(&pak, "PACK");
    kerf_buffer_add_words(&pak, (const uint32_t[]){PAK_HEADER_BYTES + size, PAK_NAME_BYTES + 8}, 2);
    kerf_buffer_add(&pak, t->bytes, size);
    kerf_buffer_add(&pak, padded, sizeof padded);
    kerf_buffer_add_words(&pak, (const uint32_t[]){PAK_HEADER_BYTES, size}, 2);
    assert_false(pak.failed);
    bool ok = browse(t, (kerf_file){"a.pak", pak.bytes.items, pak.bytes.count});
    kerf_buffer_release(&pak);
    return ok;
}

bool fuzz_wad(trial *t)
{
    return browse(t, (kerf_file){"a.wad", t->bytes, t->size});
}

bool fuzz_pak(trial *t)
{
    return browse(t, (kerf_file){"a.pak", t->bytes, t->size});
}

bool fuzz_pk3(trial *t)
{
    return browse(t, (kerf_file){"a.pk3", t->bytes, t->size});
}

bool fuzz_shader(trial *t)
{
    return browse_as_entry(t, "scripts/a.shader");
}

bool fuzz_mtr(trial *t)
{
    return browse_as_entry(t, "materials/a.mtr");
}

bool fuzz_image(trial *t)
{
    const bool is_webp = t->size >= 4 && memcmp(t->bytes, "RIFF", 4) == 0;
    return browse_as_entry(t, is_webp ? "textures/a.webp" : "textures/a.wal");
}
