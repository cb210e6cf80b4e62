/* The texture tool: choosing and painting a face in the view, and aligning its texture. */
#include "builder/state.h"

#define CHOSEN_FACE_COLOUR 0xFFFFF000u

static void take_material(builder *self, const pick *hit)
{
    const level_item brush = editor_item(self->editor, hit->serial);
    snprintf(self->material, sizeof self->material, "%s",
             editor_material(self->editor, &brush, hit->side));
    editor_tell(self->editor, "The current material is %s",
                *self->material ? self->material : "the default");
}

void texture_tool_click(builder *self)
{
    editor *ed = self->editor;
    uint16_t held = self->now.modifiers;
    double along[3];
    inspector_finish(self);
    camera_ray(self, self->now.mouse, along);
    const pick hit = pick_surface(self, along, self->view.farthest);
    editor_select_none(ed);
    if (!hit.serial) {
        return;
    }
    if (held & KMOD_ALT) {
        take_material(self, &hit);
    } else if (held & (KMOD_CTRL | KMOD_SHIFT)) {
        editor_paint_brush(ed, hit.serial, self->material,
                           held & KMOD_SHIFT ? KERF_ALL_SIDES : (int)hit.side);
    }
    editor_select(ed, hit.serial, true);
    inspector_show_side(self, hit.side);
}

void texture_tool_draw(builder *self)
{
    int side = self->tool == TEXTURE_TOOL ? inspector_side(self) : KERF_ALL_SIDES;
    const wireframe *shape =
        side >= 0 ? editor_wireframe(self->editor, self->editor->selection.items[0]) : NULL;
    if (!shape || (uint32_t)side >= shape->solid->side_count) {
        return;
    }
    const kerf_polyhedron *solid = shape->solid;
    const kerf_range face = solid->faces[side];
    for (uint32_t i = 0; i < face.count; i++) {
        outlines_add_line(&self->outlines, solid->corners[solid->loops[face.first + i]],
                          solid->corners[solid->loops[face.first + (i + 1) % face.count]],
                          CHOSEN_FACE_COLOUR, LINE_SELECTED);
    }
}

void texture_fields(builder *self, uint32_t brush, uint32_t side)
{
    editor *ed = self->editor;
    alignment *shown = &self->inspection.texture;
    /* While a number is held it stays as typed, where the face might give an equal one back. */
    if (!number_step_is_open(self) && !editor_find_alignment(ed, brush, side, shown)) {
        return;
    }
    bool is_in_texels = shown->is_in_texels;
    bool has_changed = number_field("Shift", shown->shift, 2, is_in_texels ? 0.5 : 1.0 / 128);
    ui_tip(is_in_texels ? "Across and down, in texels" : "Across and down, in whole images");
    has_changed |= number_field("Scale", shown->scale, 2, 0.01);
    ui_tip(is_in_texels ? "The size of a texel in the level. A negative one mirrors"
                        : "The size of the image in the level. A negative one mirrors");
    has_changed |= number_field("Turn", &shown->degrees, 1, 0.5);
    ui_tip("In degrees, clockwise");
    if (has_changed) {
        number_step_begin(self);
        number_step_report(self, editor_align(ed, brush, side, shown));
    }
    ui_caption("");
    if (ui_button("Fit to the face", 1, false)) {
        editor_fit_texture(ed, brush, side);
    }
    ui_text(
        UI_FAINT,
        "Ctrl+click paints a face, and Shift+click a brush. Alt+click takes a face's material.");
}
