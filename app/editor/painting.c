/* Changes of material. The level works out what a name means for each brush. */
#include "editor/editor.h"

const char *editor_material(const editor *ed, const level_item *brush, uint32_t side)
{
    return kerf_level_material(ed->level, kerf_side_material(&brush->desc.brush, side)).name;
}

static bool paint(editor *ed, uint32_t serial, uint32_t material, int side)
{
    const level_item old = editor_item(ed, serial);
    if (is_group(&old)) {
        bool ok = true;
        EACH_CHILD(child, ed->level, serial)
        {
            ok = ok && paint(ed, child, material, side >= 0 ? KERF_ALL_SIDES : side);
        }
        return ok;
    }
    kerf_level_brush_desc painted;
    if (!kerf_call_succeeded(&ed->context,
                             kerf_level_paint(ed->level, kerf_level_brush_at(ed->level, serial),
                                              side, material, &painted, &ed->error))) {
        return false;
    }
    /* One that stays as it is keeps its text in a .map. */
    return (side == KERF_NO_SIDE && have_same_materials(&painted.brush, &old.desc.brush)) ||
           editor_replace(ed, serial, &painted);
}

bool editor_renew_paint(editor *ed, uint32_t serial)
{
    return !kerf_level_is_map(ed->level) || paint(ed, serial, 0, KERF_NO_SIDE);
}

bool editor_paint_item(editor *ed, uint32_t serial, const char *material, int side)
{
    uint32_t number;
    return kerf_succeeded(&ed->context, kerf_level_add_material(ed->level, material, &number)) &&
           paint(ed, serial, number, side);
}

bool editor_paint(editor *ed, const char *material, int side)
{
    bool ok = true;
    editor_begin(ed, "Change material");
    for (uint32_t i = 0; ok && i < ed->selection.count; i++) {
        ok = editor_paint_item(ed, ed->selection.items[i], material, side);
    }
    return editor_end(ed, ok);
}
