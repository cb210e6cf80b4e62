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

bool editor_paint_brush(editor *ed, uint32_t serial, const char *material, int side)
{
    editor_begin(ed, side == KERF_ALL_SIDES ? "Paint a brush" : "Paint a face");
    return editor_end(ed, editor_paint_item(ed, serial, material, side));
}

typedef KERF_ARRAY(const char *) path_array;

/* The list ends with NULL. Release it whatever the result. */
static bool list_texture_paths(editor *ed, path_array *paths)
{
    const kerf_allocator *allocator = ed->context.allocator;
    bool ok = !ed->settings.textures || KERF_PUSH(allocator, paths, ed->settings.textures);
    for (const char *const *more = ed->settings.more_textures; ok && more && *more; more++) {
        ok = KERF_PUSH(allocator, paths, *more);
    }
    return kerf_allocated(&ed->context, ok && KERF_PUSH(allocator, paths, NULL));
}

bool editor_read_image(editor *ed, const char *material, kerf_image_info *image)
{
    path_array paths = {0};
    bool ok =
        list_texture_paths(ed, &paths) &&
        kerf_call_succeeded(&ed->context, kerf_level_read_image(ed->level, material, paths.items,
                                                                image, &ed->error));
    KERF_RELEASE(ed->context.allocator, &paths);
    return ok;
}

bool editor_list_materials(editor *ed, const char *const **names, uint32_t *count)
{
    path_array paths = {0};
    bool ok =
        list_texture_paths(ed, &paths) &&
        kerf_call_succeeded(&ed->context, kerf_level_list_materials(ed->level, paths.items, names,
                                                                    count, &ed->error));
    KERF_RELEASE(ed->context.allocator, &paths);
    return ok;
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
