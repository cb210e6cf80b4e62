#include "builder/thumbnails.h"

#include <kerf/meter.h>

enum { TEXELS = UI_TILE_SIZE, READS_IN_A_FRAME = 4 };

void thumbnails_begin_frame(thumbnails *self)
{
    self->frame++;
    self->reads = 0;
    self->is_behind = false;
}

void thumbnails_release(thumbnails *self)
{
    glDeleteTextures(1, &self->atlas);
}

/* The image's pixels that one texel covers along an axis, of which there is at least one. */
static kerf_range span_of(uint32_t texel, uint32_t pixels)
{
    uint32_t first = texel * pixels / TEXELS;
    return (kerf_range){first, KERF_MAX((texel + 1) * pixels / TEXELS - first, 1)};
}

/* By a box filter. The tile stretches the square back to the image's shape. */
static void shrink(const kerf_image_info *image, uint8_t texels[TEXELS][TEXELS][4])
{
    for (uint32_t i = 0; i < TEXELS * TEXELS; i++) {
        const kerf_range across = span_of(i % TEXELS, image->width),
                         down = span_of(i / TEXELS, image->height);
        uint64_t sums[4] = {0};
        for (size_t y = down.first; y < down.first + down.count; y++) {
            const uint8_t *line = image->pixels + 4 * (y * image->width + across.first);
            for (uint32_t k = 0; k < 4 * across.count; k++) {
                sums[k % 4] += line[k];
            }
        }
        for (int k = 0; k < 4; k++) {
            texels[i / TEXELS][i % TEXELS][k] =
                (uint8_t)(sums[k] / ((uint64_t)across.count * down.count));
        }
    }
}

static void bind_atlas(thumbnails *self)
{
    bool is_new = self->atlas == 0;
    if (is_new) {
        glGenTextures(1, &self->atlas);
    }
    glBindTexture(GL_TEXTURE_2D, self->atlas);
    if (is_new) {
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, THUMBNAILS_ACROSS * TEXELS,
                     THUMBNAILS_ACROSS * TEXELS, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    }
}

static void read_into(thumbnails *self, editor *ed, const char *name, uint32_t slot)
{
    KERF_ZONE_AS(KERF_UI, "ui.browser.thumbnail");
    kerf_image_info image;
    uint8_t texels[TEXELS][TEXELS][4];
    if (!editor_read_image(ed, name, &image)) {
        editor_report_file(ed);
    } else if (image.pixels) {
        shrink(&image, texels);
        bind_atlas(self);
        glTexSubImage2D(GL_TEXTURE_2D, 0, (GLint)(slot % THUMBNAILS_ACROSS * TEXELS),
                        (GLint)(slot / THUMBNAILS_ACROSS * TEXELS), TEXELS, TEXELS, GL_RGBA,
                        GL_UNSIGNED_BYTE, texels);
        self->slots[slot].size[0] = image.width;
        self->slots[slot].size[1] = image.height;
    }
}

/* The material's own, or else the one that was shown longest ago. */
static uint32_t slot_for(const thumbnails *self, uint32_t owner)
{
    uint32_t oldest = 0;
    for (uint32_t slot = 0; slot < THUMBNAIL_SLOTS; slot++) {
        if (self->slots[slot].owner == owner) {
            return slot;
        }
        oldest = self->slots[slot].frame < self->slots[oldest].frame ? slot : oldest;
    }
    return oldest;
}

const thumbnail *thumbnails_fetch(thumbnails *self, editor *ed, uint32_t index, const char *name,
                                  ui_tile_look *tile)
{
    uint32_t slot = slot_for(self, index + 1);
    thumbnail *found = &self->slots[slot];
    if (found->owner != index + 1) {
        bool has_room = found->frame < self->frame;
        if (!has_room || self->reads == READS_IN_A_FRAME) {
            self->is_behind |= has_room;
            return NULL;
        }
        self->reads++;
        *found = (thumbnail){.owner = index + 1};
        read_into(self, ed, name, slot);
    }
    found->frame = self->frame;
    if (found->size[0] > 0) {
        const uint32_t cell[2] = {slot % THUMBNAILS_ACROSS, slot / THUMBNAILS_ACROSS};
        tile->image = self->atlas;
        tile->aspect = (float)found->size[0] / (float)found->size[1];
        for (int k = 0; k < 2; k++) {
            tile->low[k] = (float)cell[k] / THUMBNAILS_ACROSS;
            tile->high[k] = (float)(cell[k] + 1) / THUMBNAILS_ACROSS;
        }
    }
    return found;
}
