/* Materials. In a .map a texture's name also decides what is drawn and what the brush is. */
#include "editor/editor.h"

#include "csg/shapes/mapping.h"
#include "level/document/classes.h"
#include "level/document/traits.h"
#include "level/editing/texel_density.h"
#include "level/map/map.h"
#include "level/map/plan.h"
#include "level/worlds/build.h"

enum { NO_SIDE = WHOLE_BRUSH - 1 };

static const char *name_of(const editor *of, uint32_t material)
{
    return kerf_materials_get(&of->draft.level->materials, material).name;
}

static uint32_t traits_of(const editor *of, uint32_t material)
{
    const kerf_level *level = of->draft.level;
    return kerf_face_traits(&level->materials, level->document.source.game, name_of(of, material),
                            NULL);
}

const char *editor_material(const editor *of, const kerf_item *brush, uint32_t side)
{
    return name_of(of, kerf_side_material(&brush->desc, side));
}

static kerf_contents contents_by_names(const editor *of, const kerf_brush_desc *desc)
{
    uint32_t traits = desc->side_count ? 0 : KERF_TRAIT_DRAWN;
    for (uint32_t i = 0; i < desc->side_count; i++) {
        traits = kerf_traits_join(of->draft.level->document.source.game, traits,
                                  traits_of(of, kerf_side_material(desc, i)));
    }
    return kerf_traits_contents(traits);
}

kerf_contents editor_contents_in(const editor *of, const kerf_item *item, const kerf_entity *entity)
{
    if (!of->draft.level->document.is_map || item->desc.op != KERF_ADD) {
        return item->contents;
    }
    return kerf_map_contents_in(entity, is_group(item) ? item->contents
                                                       : contents_by_names(of, &item->desc));
}

/* ---- What a saved .map will make of the names ---- */

/* A brush of the static world may belong to a class that has joined it, such as func_detail_fence.
 */
static kerf_source_brush class_of(const editor *of, const kerf_item *brush)
{
    const kerf_source_brush *kin = kerf_map_source_of(&of->draft.level->document, brush);
    const kerf_entity *entity = kerf_entity_of(brush->parent);
    return kin ? *kin
               : (kerf_source_brush){.class_contents = (uint8_t)kerf_class_contents(entity),
                                     .class_flags = kerf_class_flags(entity)};
}

/* The number of the material `painted`, on that side. */
static uint32_t material_in_map(const editor *of, const kerf_item *brush, uint32_t side,
                                uint32_t painted, uint32_t class_flags)
{
    uint32_t old = kerf_side_material(&brush->desc, side);
    uint32_t flags = kerf_traits_flags(traits_of(of, painted)) | class_flags;
    /* Quake 2's bits can give a face flags whatever its name, and a save keeps them. */
    if (of->draft.level->document.source.game == KERF_QUAKE_2) {
        flags |= old & KERF_MATERIAL_MEANING & ~kerf_traits_flags(traits_of(of, old));
    }
    return (painted & KERF_MATERIAL_NAME) |
           (kerf_has_mapping(&brush->desc, side) ? old & KERF_MATERIAL_TEXELS
                                                 : KERF_MATERIAL_TEXELS) |
           (flags & KERF_MATERIAL_HIDDEN ? KERF_MATERIAL_HIDDEN : flags);
}

/* A cutter of tool textures leaves the default material. Other brushes get their contents from
 * their new names, unless Quake 2's bits overruled the old ones. Even those give way to a
 * name that `is_decisive`: one with a meaning of its own, painted on the whole brush. */
static void heed_names(const editor *of, const kerf_item *brush, const kerf_source_brush *home,
                       bool is_decisive, kerf_item *look)
{
    kerf_contents of_class = (kerf_contents)home->class_contents;
    kerf_contents by_names = contents_by_names(of, &look->desc);
    bool has_bits =
        brush->contents != kerf_contents_under(of_class, contents_by_names(of, &brush->desc));
    if (kerf_item_outermost(brush)->desc.op != KERF_ADD) {
        for (uint32_t i = 0; by_names >= KERF_DRAWN_CONTENTS && i < look->desc.side_count; i++) {
            kerf_item_side(look, i)->material &= KERF_MATERIAL_TEXELS;
            look->desc.material = 0;
        }
    } else if (brush->desc.op == KERF_ADD && (is_decisive || !has_bits)) {
        look->contents = kerf_contents_under(of_class, by_names);
    }
    /* The bits that made water translucent would make a wall that replaces it a window. */
    for (uint32_t i = 0; look->contents != brush->contents && i < look->desc.side_count; i++) {
        uint32_t *material = &kerf_item_side(look, i)->material;
        uint32_t named = kerf_traits_flags(traits_of(of, *material)) | home->class_flags;
        *material &= ~(uint32_t)KERF_MATERIAL_TRANSPARENCY | named;
    }
}

/* ---- Painting ---- */

static bool paint_brush(editor *of, const kerf_item *brush, uint32_t material, int side)
{
    const kerf_brush_desc *desc = &brush->desc;
    const form *shape = editor_form(of, brush);
    bool is_map = of->draft.level->document.is_map, ok = shape != NULL;
    const kerf_source_brush home = is_map ? class_of(of, brush) : (kerf_source_brush){0};
    uint32_t count = !ok ? 0 : is_map || side != WHOLE_BRUSH ? shape->side_count : desc->side_count;
    kerf_side_array sides = {0};
    for (uint32_t i = 0; ok && i < count; i++) {
        kerf_side each = i < desc->side_count ? desc->sides[i] : (kerf_side){0};
        bool is_painted = side == WHOLE_BRUSH || side == (int)i;
        each.material = kerf_side_material(desc, i);
        if (is_map) {
            each.material = material_in_map(of, brush, i, is_painted ? material : each.material,
                                            home.class_flags);
        } else if (is_painted) {
            each.material = material | (each.material & KERF_MATERIAL_TEXELS);
        }
        ok = kerf_allocated(&of->context, KERF_PUSH(of->context.allocator, &sides, each));
    }
    kerf_item look = *brush;
    /* A side's 0 would mean the brush's material, so then the brush must have none. */
    if (side == WHOLE_BRUSH || (side != NO_SIDE && material == 0)) {
        look.desc.material = material;
    }
    look.desc.sides = sides.items;
    look.desc.side_count = sides.count;
    if (is_map) {
        bool is_decisive = side == WHOLE_BRUSH && traits_of(of, material) != KERF_TRAIT_DRAWN;
        heed_names(of, brush, &home, is_decisive, &look);
    }
    ok = ok &&
         (look.contents == brush->contents || !brush->parent->parent ||
          EDITOR_REFUSE(
              of, "that material would give it other contents than its group: ungroup it first"));
    /* One that stays as it is keeps its text in a .map. */
    ok = ok && ((side == NO_SIDE && kerf_is_same_desc(&look.desc, desc)) ||
                editor_replace(of, brush->serial, &look));
    KERF_RELEASE(of->context.allocator, &sides);
    return ok;
}

bool editor_renew_paint(editor *of, uint32_t serial)
{
    const kerf_item *item = editor_item(of, serial);
    bool is_map = of->draft.level->document.is_map, ok = true;
    if (is_map && !is_group(item)) {
        return paint_brush(of, item, 0, NO_SIDE);
    }
    for (uint32_t i = 0; ok && is_map && i < kerf_sequence_count(&item->children); i++) {
        ok = editor_renew_paint(of, kerf_item_at(item, i)->serial);
    }
    return ok;
}

bool editor_paint_item(editor *of, uint32_t serial, const char *material, int side)
{
    const kerf_item *item = editor_item(of, serial);
    uint32_t number;
    if (!is_group(item)) {
        return kerf_materials_add(&of->context, &of->draft.level->materials, material, 0,
                                  &number) &&
               paint_brush(of, item, number, side);
    }
    bool ok = true;
    for (uint32_t i = 0; ok && i < kerf_sequence_count(&item->children); i++) {
        ok = editor_paint_item(of, kerf_item_at(item, i)->serial, material, WHOLE_BRUSH);
    }
    return ok;
}

bool editor_paint(editor *of, const char *material, int side)
{
    bool ok = true;
    editor_begin(of, "Change material");
    for (uint32_t i = 0; ok && i < of->selection.count; i++) {
        ok = editor_paint_item(of, of->selection.items[i], material, side);
    }
    return editor_end(of, ok);
}
