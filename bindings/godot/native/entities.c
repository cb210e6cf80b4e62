/* KerfLevelFile's entities, and their brushes. */
#include "level_file.h"

#include "axes.h"
#include "copy.h"
#include "solid.h"
#include "surfaces.h"

#include <stdlib.h>

static kerf_entity_id id_at(const level_file *f, int64_t index)
{
    return kerf_level_entity(f->level, (uint32_t)index);
}

static void describe_light(const kerf_entity_light *light, double unit, void *dictionary)
{
    const double *colour = light->colour;
    gd_set_int(gd_entry(dictionary, "kind"), light->kind);
    set_vector(gd_entry(dictionary, "direction"), light->direction, 1);
    gd_set(gd_entry(dictionary, "colour"), GD_TYPE(COLOR),
           (const float[4]){(float)colour[0], (float)colour[1], (float)colour[2], 1});
    gd_set_float(gd_entry(dictionary, "energy"),
                 light->intensity * (light->kind == KERF_SUN ? 1 : unit * unit));
    gd_set_float(gd_entry(dictionary, "range"), light->range * unit);
    gd_set_float(gd_entry(dictionary, "degrees"), light->outer_degrees);
}

/* "contents" lists the kinds that it has brushes of, and CURVES if it has curves. */
void level_file_describe_entity(void *self, gd_arguments arguments, void *result)
{
    const level_file *f = self;
    kerf_entity_info info;
    if (!f->level ||
        kerf_level_describe_entity(f->level, id_at(f, gd_int(arguments[0])), &info) != KERF_OK) {
        return;
    }
    gd_set_text(gd_entry(result, "class"), info.class_name);
    gd_set_bool(gd_entry(result, "is_static"), info.is_static && info.opacity == 1);
    set_vector(gd_entry(result, "origin"), info.origin, f->unit);
    const double *q = info.facing;
    gd_set(gd_entry(result, "facing"), GD_TYPE(QUATERNION),
           (const float[4]){(float)q[0], (float)q[2], (float)-q[1], (float)q[3]});
    void *keys = gd_make(gd_entry(result, "keys"), GD_TYPE(DICTIONARY));
    for (uint32_t i = 0; i < info.key_count; i++) {
        void *slot = gd_entry(keys, info.keys[i].name);
        gd.variant_destroy(slot); /* a key may come twice */
        gd_set_text(slot, info.keys[i].value);
    }
    void *contents = gd_make(gd_entry(result, "contents"), GD_TYPE(ARRAY));
    for (int i = 0; i <= CURVES; i++) {
        if (i == CURVES ? info.curve_count > 0 : i != KERF_MARKER && info.worlds[i]) {
            gd_set_int(gd_append(contents), i);
        }
    }
    const kerf_entity_light light = kerf_level_light(f->level, id_at(f, gd_int(arguments[0])));
    if (light.kind != KERF_NO_LIGHT) {
        describe_light(&light, f->unit, gd_make(gd_entry(result, "light"), GD_TYPE(DICTIONARY)));
    }
}

/* NULL if there is none. */
static kerf_world *world_of(const level_file *f, int64_t entity, int64_t contents)
{
    kerf_entity_info info;
    kerf_world *curves = NULL;
    if (!f->level || contents < 0 || contents > CURVES ||
        kerf_level_describe_entity(f->level, id_at(f, entity), &info) != KERF_OK) {
        return NULL;
    }
    return contents < CURVES ? info.worlds[contents]
           : kerf_level_curve_world(f->level, id_at(f, entity), &curves) == KERF_OK ? curves
                                                                                    : NULL;
}

/* ---- Materials ---- */

typedef ARRAY(int64_t) number_array;

static bool note_materials(const kerf_world *world, kerf_brush group, number_array *numbers)
{
    bool ok = true;
    for (kerf_brush brush = kerf_brush_first(world, group); ok && !kerf_brush_is_none(brush);
         brush = kerf_brush_next(world, brush)) {
        kerf_brush_desc desc;
        kerf_brush_describe(world, brush, &desc);
        if (desc.shape == KERF_GROUP) {
            ok = note_materials(world, brush, numbers);
        }
        for (uint32_t side = 0; ok && desc.shape != KERF_GROUP && side <= desc.side_count; side++) {
            const uint32_t material = kerf_side_material(&desc, side);
            ok = material & KERF_MATERIAL_HIDDEN || PUSH(numbers, material);
        }
    }
    return ok;
}

static int compare_numbers(const void *left, const void *right)
{
    const int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

/* The drawn ones, whether or not they show yet, each once. */
void level_file_list_materials(void *self, gd_arguments arguments, void *result)
{
    const kerf_world *world = world_of(self, gd_int(arguments[0]), gd_int(arguments[1]));
    number_array all = {0};
    int64_t *distinct = world && note_materials(world, (kerf_brush){0}, &all)
                            ? gd_resize(result, GD_TYPE(PACKED_INT64_ARRAY), all.count)
                            : NULL;
    size_t count = 0;
    if (distinct && all.count > 0) {
        qsort(all.items, all.count, sizeof *all.items, compare_numbers);
        for (size_t i = 0; i < all.count; i++) {
            distinct[count] = all.items[i];
            count += i + 1 == all.count || all.items[i + 1] != all.items[i];
        }
    }
    gd_resize(result, GD_TYPE(PACKED_INT64_ARRAY), count);
    RELEASE(&all);
}

/* ---- Copying ---- */

typedef struct adjustment {
    const level_file *file;
    kerf_entity_id entity;
    bool is_of_curves;
    const float *sizes; /* the width and height of each material's image */
    size_t size_count;
    ARRAY(kerf_side) sides;
} adjustment;

/* Godot's materials want texture coordinates in images, and not in texels. */
static bool adjust(void *user, kerf_brush_desc *desc)
{
    adjustment *a = user;
    kerf_curve_info curve;
    const bool is_passable =
        a->is_of_curves && desc->shape == KERF_MODEL && desc->op == KERF_ADD &&
        kerf_level_describe_curve(a->file->level, a->entity, (uint32_t)desc->user_data, &curve) ==
            KERF_OK &&
        curve.is_passable;
    if (!RESERVE(&a->sides, desc->side_count)) {
        return false;
    }
    for (uint32_t i = 0; i < desc->side_count; i++) {
        kerf_side *side = &a->sides.items[i];
        const uint32_t material = kerf_side_material(desc, i);
        const size_t index = kerf_material_index(material);
        *side = desc->sides[i];
        side->material = material | (is_passable ? MATERIAL_PASSABLE : 0);
        const bool has_image =
            index < a->size_count && a->sizes[2 * index] > 0; /* or it is hidden */
        for (int k = 0; k < 4 && material & KERF_MATERIAL_TEXELS && has_image; k++) {
            side->u[k] /= a->sizes[2 * index];
            side->v[k] /= a->sizes[2 * index + 1];
        }
    }
    desc->material |= is_passable ? MATERIAL_PASSABLE : 0;
    desc->sides = a->sides.items;
    desc->user_data = 0;
    return true;
}

/* Each call adds one group to the solid, so that the cutters of one entity spare the others. */
void level_file_copy_into(void *self, gd_arguments arguments, void *result)
{
    const level_file *f = self;
    solid *s = (solid *)arguments[0];
    const kerf_world *world = world_of(f, gd_int(arguments[1]), gd_int(arguments[2]));
    /* An entity with no brushes still gives the solid the level's grid and units. */
    bool ok = s && f->level &&
              solid_open(s, kerf_world_grid(world ? world : kerf_level_world(f->level)), f->unit);
    if (ok && world) {
        adjustment a = {f, id_at(f, gd_int(arguments[1])), gd_int(arguments[2]) == CURVES,
                        gd_elements(arguments[3], GD_TYPE(PACKED_VECTOR2_ARRAY)),
                        .size_count = gd_size(arguments[3], GD_TYPE(PACKED_VECTOR2_ARRAY))};
        ok = solid_check(s,
                         kerf_brush_insert(s->world, &(kerf_brush_desc){.shape = KERF_GROUP},
                                           &(kerf_place){.before = s->nodes_end}, &s->level_end)) &&
             solid_check(s, copy_brushes(&(brush_copy){world, s->world, adjust, &a},
                                         kerf_brush_first(world, (kerf_brush){0}),
                                         (kerf_place){.parent = s->level_end}));
        RELEASE(&a.sides);
    }
    *(GDExtensionBool *)result = ok;
}
