/* The material browser: a tile for each material, which a click paints the selection with. */
#include "builder/state.h"

#include "common/heap.h"

#include <string.h>
#include <strings.h>

#define CHECKBOX_ROOM 116.0f
#define UNREAD_COLOUR 0xFF342D29u

typedef struct browsing {
    builder *self;
    const listed_material *picked;
} browsing;

/* That the view shows for a material with no image. */
static uint32_t colour_of(const gl_material *material)
{
    uint32_t colour = 0xFF000000u;
    for (int k = 0; k < 3; k++) {
        colour |= (uint32_t)(255 * powf(glm_clamp_zo(material->colour[k]), 1 / 2.2f)) << 8 * k;
    }
    return colour;
}

static void make_tile(void *user, uint32_t place)
{
    browsing *job = user;
    builder *self = job->self;
    uint32_t index = self->browser.list.shown.items[place];
    const listed_material *each = &self->browser.list.all.items[index];
    const gl_material *drawn =
        each->is_offered ? NULL : materials_find(&self->session->renderer.materials, each->number);
    const char *name = *each->name ? each->name : "(default)";
    ui_tile_look tile = {index, kerf_file_name(name), drawn ? colour_of(drawn) : UNREAD_COLOUR,
                         .is_selected = strcasecmp(each->name, self->material) == 0};
    const thumbnail *picture =
        !drawn || drawn->image
            ? thumbnails_fetch(&self->browser.thumbnails, self->editor, index, each->name, &tile)
            : NULL;
    job->picked = ui_tile(&tile) ? each : job->picked;
    char tip[KERF_MAX_NAME_BYTES + 64];
    if (picture && tile.image) {
        snprintf(tip, sizeof tip, "%s\n%u x %u", name, picture->size[0], picture->size[1]);
    } else {
        snprintf(tip, sizeof tip, "%s\n%s", name,
                 each->is_offered ? "Its image cannot be shown" : "It has no image");
    }
    ui_tip(tip);
}

/* A level that had a damaged image would not open again with these textures. */
static void paint_with(builder *self, const listed_material *picked)
{
    kerf_image_info image;
    inspector_finish(self);
    if (!picked->is_offered || editor_read_image(self->editor, picked->name, &image)) {
        inspector_paint(self, picked->name);
    } else {
        editor_report_file(self->editor);
    }
}

void browser_panel(builder *self)
{
    KERF_ZONE_AS(KERF_UI, "ui.browser");
    browser *shelf = &self->browser;
    browsing job = {self, NULL};
    ui_text_field("##filter", "Filter the materials", shelf->filter, sizeof shelf->filter,
                  CHECKBOX_ROOM);
    ui_same_line();
    ui_checkbox("In the level", &shelf->shows_own);
    material_list_refresh(&shelf->list, self->editor, shelf->filter, shelf->shows_own);
    if (shelf->list.all.count == 1) {
        ui_text(UI_FAINT, "There are no images to show. Start Builder with --textures and a "
                          "folder, a .wad or a .pk3.");
        return;
    }
    self->counts[BUILDER_ROWS] += ui_tiles("tiles", shelf->list.shown.count, make_tile, &job);
    if (job.picked) {
        paint_with(self, job.picked);
    }
}

void browser_forget(builder *self)
{
    browser *shelf = &self->browser;
    if (shelf->list.has_searched) {
        material_list_release(&shelf->list, &heap);
        thumbnails_release(&shelf->thumbnails);
        shelf->list = (material_list){0};
        memset(&shelf->thumbnails, 0, sizeof shelf->thumbnails);
    }
}
