#include "render/materials.h"

#include "common/heap.h"
#include "text/lookup.h"

#include <math.h>
#include <string.h>

enum { LARGEST_IMAGE = 8192 };

/* Colours for materials with no image. The first pattern that matches the name is used. */
static const struct {
    const char *pattern;
    uint32_t rgb;
} hints[] = {
    {"%lava%", 0xFF6A1A},    {"%slime%", 0x62A038},  {"%water%", 0x2F7396}, {"%grass%", 0x6C9246},
    {"%leaves%", 0x467440},  {"%snow%", 0xE4E9F0},   {"%sand%", 0xCDB787},  {"%earth%", 0x70573E},
    {"%dirt%", 0x7A6248},    {"%ground%", 0x7F6F52}, {"%wood%", 0x8C6440},  {"%brick%", 0xA66B52},
    {"%roof%", 0xA8503C},    {"%banner%", 0xB8302E}, {"%gold%", 0xE0B040},  {"%cop%", 0x5F9C88},
    {"%iron%", 0x4C5058},    {"%metal%", 0x838B95},  {"%tech%", 0x7E8A80},  {"%glass%", 0xA8CCDC},
    {"%plaster%", 0xE2D8C2}, {"%trim%", 0xC4BAA6},   {"%rock%", 0x80786E},  {"%footing%", 0x7C776E},
    {"%stone%", 0xA8A092},   {"%pav%", 0x948D80},    {"%light%", 0xF4E8C0}};

static gl_material placeholder_for(const char *name)
{
    const char *slash = strrchr(name, '/'), *leaf = slash ? slash + 1 : name;
    uint64_t hash = kerf_hash_bytes(0, name, strlen(name));
    size_t hint = 0;
    while (hint < KERF_COUNT_OF(hints) && !kerf_text_matches(leaf, hints[hint].pattern)) {
        hint++;
    }
    gl_material self = {.glow = hint == 0                          ? 1.5f
                                : hint + 1 == KERF_COUNT_OF(hints) ? 0.6f
                                                                   : 0,
                        .size = {1, 1}};
    float hue = (float)(hash & 255) / 256, shade = (float)(hash >> 8 & 255) / 255;
    for (int k = 0; k < 3; k++) {
        /* Names of one kind differ a little too, so that they can be told apart. */
        float own = *name ? cosf(6.2832f * (hue - (float)k / 3)) : 0;
        float shown = hint < KERF_COUNT_OF(hints)
                          ? (float)(hints[hint].rgb >> (16 - 8 * k) & 255) / 255 *
                                (0.93f + 0.12f * shade + 0.025f * own)
                          : 0.56f + 0.14f * shade + 0.075f * own + 0.025f * (float)(1 - k);
        self.colour[k] = powf(shown, 2.2f);
    }
    return self;
}

static bool upload_image(kerf_context *context, const kerf_image_info *image, gl_material *self)
{
    if (image->width > LARGEST_IMAGE || image->height > LARGEST_IMAGE) {
        return KERF_FAIL(context, KERF_TOO_LARGE, 0, "%s is over %d pixels across", image->path,
                         LARGEST_IMAGE);
    }
    self->alpha = image->alpha;
    self->size[0] = (int)image->mapped_width;
    self->size[1] = (int)image->mapped_height;
    glGenTextures(1, &self->image);
    glBindTexture(GL_TEXTURE_2D, self->image);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, (int)image->width, (int)image->height, 0,
                 GL_RGBA, GL_UNSIGNED_BYTE, image->pixels);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    self->colour[0] = self->colour[1] = self->colour[2] = 1;
    return true;
}

typedef KERF_ARRAY(const char *) folder_list;

/* Either may be NULL. `more` ends with NULL, and so does the list. */
static bool list_folders(const char *first, const char *const *more, folder_list *list)
{
    bool ok = !first || KERF_PUSH(&heap, list, first);
    for (; ok && more && *more; more++) {
        ok = KERF_PUSH(&heap, list, *more);
    }
    return ok && KERF_PUSH(&heap, list, NULL);
}

/* `reader` is a level to read images through. */
static bool load_image(gl_materials *self, kerf_context *context, kerf_level *reader,
                       const char *name, const char *const *folders, const image_search *search)
{
    kerf_image_info image;
    gl_material *material = &self->items[self->count - 1];
    context->status = kerf_level_read_image(reader, name, folders, &image, context->error);
    bool ok = context->status == KERF_OK &&
              (!search->is_output(search->user, image.path) ||
               KERF_BAD(context, 0, "an output would replace the texture %s", image.path)) &&
              (!image.path || upload_image(context, &image, material));
    if (ok && image.has_colour) {
        memcpy(material->colour, image.colour, sizeof image.colour);
        material->glow = 0;
    }
    return ok;
}

/* So that one warning names all that are missing. */
static bool check_images(const gl_materials *self, kerf_context *context, const stage *level_stage,
                         kerf_level *reader, const char *const *folders)
{
    KERF_ARRAY(const char *) names = {0};
    bool ok = true;
    for (uint32_t i = self->count; ok && i <= level_stage->materials.count; i++) {
        const stage_material material = stage_material_at(level_stage, i);
        ok = material.hints.is_sky ||
             kerf_allocated(context, KERF_PUSH(&heap, &names, material.name));
    }
    ok = ok &&
         (names.count == 0 ||
          kerf_call_succeeded(context, kerf_level_check_images(reader, names.items, names.count,
                                                               folders, context->error)));
    KERF_RELEASE(&heap, &names);
    return ok;
}

bool materials_load(gl_materials *self, kerf_context *context, const stage *level_stage,
                    const image_search *search)
{
    /* A stage that was read from pages has no level, so an empty one reads the images. */
    const kerf_level_options options = {.allocator = *context->allocator,
                                        .warn = context->options->warn,
                                        .user = context->options->user};
    kerf_level *empty = NULL;
    folder_list folders = {0};
    bool is_loaded =
        kerf_allocated(context, list_folders(search->folder, search->more_folders, &folders)) &&
        (level_stage->level || kerf_succeeded(context, kerf_level_create(&options, &empty)));
    kerf_level *reader = empty ? empty : level_stage->level;
    is_loaded = is_loaded && check_images(self, context, level_stage, reader, folders.items);
    for (uint32_t i = self->count; is_loaded && i <= level_stage->materials.count; i++) {
        const stage_material material = stage_material_at(level_stage, i);
        const char *name = material.name;
        is_loaded = kerf_allocated(context, KERF_PUSH(&heap, self, placeholder_for(name))) &&
                    (material.hints.is_sky ||
                     load_image(self, context, reader, name, folders.items, search));
    }
    kerf_level_destroy(empty);
    KERF_RELEASE(&heap, &folders);
    return is_loaded;
}

void materials_release(gl_materials *self)
{
    for (uint32_t i = 0; i < self->count; i++) {
        glDeleteTextures(1, &self->items[i].image);
    }
    KERF_RELEASE(&heap, self);
}

const gl_material *materials_find(const gl_materials *self, uint32_t material)
{
    uint32_t index = kerf_material_index(material);
    return &self->items[index < self->count ? index : 0];
}

kerf_look materials_look(const gl_materials *self, const stage *level_stage, uint32_t material)
{
    kerf_image_alpha alpha = materials_find(self, material)->alpha;
    kerf_look look = stage_look(level_stage, material, alpha);
    /* With no image to tell, the colour that stands in for one shows what the brush is. */
    if (alpha != KERF_NO_IMAGE || look.mode == KERF_BLEND) {
        return look;
    }
    if (material & STAGE_LIQUID) {
        return (kerf_look){KERF_BLEND, 0.75f};
    }
    bool is_see_through = material & STAGE_SEE_THROUGH && !stage_is_passable(material);
    return is_see_through ? (kerf_look){KERF_BLEND, 0.5f} : look;
}
