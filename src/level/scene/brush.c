#include "level/scene/brush.h"

#include "level/document/traits.h"

#include <stdio.h>
#include <string.h>

/* A brush's keys are the names of the shapes, in their order, and then these. */
static const char *const other_keys[] = {
    KERF_RECIPE_KEYS, "op", "position", "rotation",         "scale", "smooth",
    "sides",          "id", "contents", KERF_MATERIAL_KEYS, NULL};
enum {
    SHAPE_KEY_COUNT = KERF_SHAPE_COUNT + KERF_RECIPE_KEY_COUNT,
    OP = SHAPE_KEY_COUNT,
    POSITION,
    ROTATION,
    SCALE,
    SMOOTH,
    SIDES,
    ID,
    CONTENTS,
    MATERIAL,
    KEY_COUNT = MATERIAL + KERF_MATERIAL_KEY_COUNT
};

typedef struct brush_reader {
    kerf_context *context;
    const kerf_scene_scope *scope;
    kerf_materials *materials;
    const char *keys[KEY_COUNT + 1];
    /* Of the brush being read. A group has none of these, so its children may use them. */
    const kerf_model_record *model;
    KERF_ARRAY(double) values;
    KERF_ARRAY(kerf_side) sides;
} brush_reader;

/* ---- Shapes ---- */

static bool read_length(kerf_context *context, const kerf_json *shape, const kerf_json *member,
                        const char *name, double *length)
{
    if (!member) {
        return KERF_BAD(context, shape->line, "a %s needs \"%s\"", shape->key, name);
    }
    if (!kerf_json_expect(context, member, KERF_JSON_NUMBER)) {
        return false;
    }
    *length = member->number;
    return true;
}

static bool read_round_shape(kerf_context *context, const kerf_json *shape, kerf_brush_desc *desc)
{
    static const char *const keys[] = {"radius", "height", "sides", NULL};
    const kerf_json *members[3];
    bool is_sphere = !kerf_shape_describe(desc->shape).has_height;
    if (!kerf_json_members(context, shape, "a round shape", keys, members) ||
        !read_length(context, shape, members[0], keys[0], &desc->radius) ||
        ((members[1] || !is_sphere) &&
         !read_length(context, shape, members[1], keys[1], &desc->height))) {
        return false;
    }
    if (is_sphere && members[1] && desc->height != 2 * desc->radius) {
        kerf_context_warn(context, shape->line,
                          "a sphere's \"height\" is ignored: stretch it with \"scale\"");
    }
    desc->height = is_sphere ? 0 : desc->height;
    return !members[2] || kerf_json_whole(context, members[2], 3, KERF_MAX_SIDES, &desc->count);
}

static bool count_entries(kerf_context *context, const kerf_json *list, uint32_t *count)
{
    if (!kerf_json_expect(context, list, KERF_JSON_ARRAY)) {
        return false;
    }
    *count = kerf_json_count(list);
    return *count <= KERF_MAX_SIDES ||
           KERF_FAIL(context, KERF_TOO_LARGE, list->line, "\"%s\" is past the limit of %d entries",
                     list->key, KERF_MAX_SIDES);
}

static bool read_face_points(kerf_context *context, const kerf_json *face, double *values)
{
    if (face->kind != KERF_JSON_ARRAY || kerf_json_count(face) != 3) {
        return KERF_BAD(context, face->line, "\"faces\" needs an array of three points here");
    }
    bool ok = true;
    for (const kerf_json *point = face->first; ok && point; point = point->next, values += 3) {
        ok = kerf_json_numbers(context, point, values, 3);
    }
    return ok;
}

static bool read_listed_shape(brush_reader *r, const kerf_json *list, kerf_brush_desc *desc)
{
    kerf_context *context = r->context;
    bool ok = count_entries(context, list, &desc->count) &&
              kerf_allocated(context,
                             KERF_RESERVE(context->allocator, &r->values, kerf_value_count(desc)));
    size_t used = 0;
    for (const kerf_json *entry = ok ? list->first : NULL; ok && entry; entry = entry->next) {
        uint32_t each = kerf_shape_describe(desc->shape).values_each;
        ok = desc->shape == KERF_FACES
                 ? read_face_points(context, entry, &r->values.items[used])
                 : kerf_json_numbers(context, entry, &r->values.items[used], each);
        used += each;
    }
    desc->values = r->values.items;
    return ok;
}

static bool refuse_no_shape(const brush_reader *r, uint32_t line)
{
    char names[256] = "";
    for (size_t shape = 0, used = 0; shape + 1 < SHAPE_KEY_COUNT; shape++, used = strlen(names)) {
        snprintf(names + used, sizeof names - used, "%s%s", used ? ", " : "", r->keys[shape]);
    }
    return KERF_BAD(r->context, line, "a brush needs a shape: %s or %s", names,
                    r->keys[SHAPE_KEY_COUNT - 1]);
}

static bool read_shape(brush_reader *r, const kerf_json *object, const kerf_json *const *members,
                       kerf_brush_desc *desc)
{
    const kerf_json *shape = NULL;
    r->model = NULL;
    for (uint32_t kind = 0; kind < SHAPE_KEY_COUNT; kind++) {
        if (members[kind] && shape) {
            return KERF_BAD(r->context, members[kind]->line,
                            "a brush has one shape, not both \"%s\" and \"%s\"", shape->key,
                            members[kind]->key);
        }
        if (members[kind]) {
            shape = members[kind];
            desc->shape = kind < KERF_SHAPE_COUNT ? (kerf_shape)kind : KERF_MODEL;
        }
    }
    if (!shape) {
        return refuse_no_shape(r, object->line);
    }
    const kerf_shape_info fields = kerf_shape_describe(desc->shape);
    if (fields.has_model) {
        r->model = kerf_scene_file_read_model(r->context, r->scope, shape);
        desc->model = r->model ? r->model->model : NULL;
        return r->model;
    }
    if (fields.has_size) {
        return kerf_json_numbers(r->context, shape, desc->size, 3);
    }
    if (fields.has_radius) {
        return read_round_shape(r->context, shape, desc);
    }
    return desc->shape == KERF_GROUP ? kerf_json_expect(r->context, shape, KERF_JSON_ARRAY)
                                     : read_listed_shape(r, shape, desc);
}

/* ---- Transforms: the kernel reads all zero as the default, which a file must not ---- */

static bool read_rotation(kerf_context *context, const kerf_json *value, kerf_transform *transform)
{
    uint32_t count = value->kind == KERF_JSON_ARRAY ? kerf_json_count(value) : 0;
    if (count == 3) {
        return kerf_json_numbers(context, value, transform->rotation, 3);
    }
    if (count != 4) {
        return KERF_BAD(context, value->line, "\"rotation\" needs three angles or a quaternion");
    }
    double *q = transform->quaternion;
    return kerf_json_numbers(context, value, q, 4) &&
           (q[0] != 0 || q[1] != 0 || q[2] != 0 || q[3] != 0 ||
            KERF_BAD(context, value->line, "a quaternion cannot be all zero"));
}

static bool read_scale(kerf_context *context, const kerf_json *value, double scale[3])
{
    if (value->kind == KERF_JSON_NUMBER) {
        scale[0] = scale[1] = scale[2] = value->number;
    } else if (!kerf_json_numbers(context, value, scale, 3)) {
        return false;
    }
    return (scale[0] != 0 && scale[1] != 0 && scale[2] != 0) ||
           KERF_FAIL(context, KERF_EMPTY_BRUSH, value->line, "a \"scale\" of 0 leaves no volume");
}

static bool read_transform(kerf_context *context, const kerf_json *const *members,
                           kerf_transform *transform)
{
    return (!members[POSITION] ||
            kerf_json_numbers(context, members[POSITION], transform->position, 3)) &&
           (!members[ROTATION] || read_rotation(context, members[ROTATION], transform)) &&
           (!members[SCALE] || read_scale(context, members[SCALE], transform->scale));
}

static bool read_smooth(kerf_context *context, const kerf_json *value, double *smooth)
{
    if (value->kind != KERF_JSON_NUMBER || value->number < 0 || value->number > KERF_MAX_SMOOTH) {
        return KERF_BAD(context, value->line, "\"smooth\" needs a number of degrees from 0 to %d",
                        KERF_MAX_SMOOTH);
    }
    *smooth = value->number > 0 ? value->number : KERF_FLAT;
    return true;
}

/* ---- Materials ---- */

const uint32_t kerf_material_key_flags[KERF_MATERIAL_KEY_COUNT] = {0,
                                                                   KERF_MATERIAL_HIDDEN,
                                                                   KERF_MATERIAL_TEXELS,
                                                                   KERF_MATERIAL_SKY,
                                                                   KERF_MATERIAL_MASKED,
                                                                   KERF_MATERIAL_BLENDED,
                                                                   KERF_MATERIAL_TRANS33,
                                                                   KERF_MATERIAL_TRANS66};

bool kerf_scene_file_read_material(kerf_context *context, kerf_materials *materials,
                                   const kerf_json *const members[KERF_MATERIAL_KEY_COUNT],
                                   uint32_t *material)
{
    const kerf_json *name = members[0];
    if (name && (!kerf_json_expect(context, name, KERF_JSON_STRING) ||
                 !kerf_materials_add(context, materials, name->string, name->line, material))) {
        return false;
    }
    for (int i = 1; i < KERF_MATERIAL_KEY_COUNT; i++) {
        if (members[i] && !kerf_json_expect(context, members[i], KERF_JSON_BOOLEAN)) {
            return false;
        }
        if (members[i]) {
            uint32_t flag = kerf_material_key_flags[i];
            *material = members[i]->boolean ? *material | flag : *material & ~flag;
        }
    }
    return true;
}

/* The side starts with its brush's material. */
static bool read_side(brush_reader *r, const kerf_json *value, kerf_side *side)
{
    static const char *const keys[] = {KERF_MATERIAL_KEYS, "u", "v", NULL};
    enum { U = KERF_MATERIAL_KEY_COUNT, V, SIDE_KEY_COUNT };
    const kerf_json *members[SIDE_KEY_COUNT] = {value->kind == KERF_JSON_STRING ? value : NULL};
    if (value->kind != KERF_JSON_STRING && value->kind != KERF_JSON_NULL &&
        !kerf_json_members(r->context, value, "a side", keys, members)) {
        return false;
    }
    if (!members[U] != !members[V]) {
        return KERF_BAD(r->context, value->line, "a side needs both \"u\" and \"v\", or neither");
    }
    return kerf_scene_file_read_material(r->context, r->materials, members, &side->material) &&
           (!members[U] || (kerf_json_numbers(r->context, members[U], side->u, 4) &&
                            kerf_json_numbers(r->context, members[V], side->v, 4)));
}

/* What a model's file gives that side, or else the brush's. */
static uint32_t own_material(const brush_reader *r, const kerf_brush_desc *desc, uint32_t side)
{
    uint32_t own = kerf_model_side_material(r->model, side);
    return own ? own : desc->material;
}

/* The brush's bits, such as "hidden", go to every side. */
static bool take_model_sides(brush_reader *r, kerf_brush_desc *desc)
{
    desc->side_count = r->model->sides.count;
    if (!KERF_RESERVE(r->context->allocator, &r->sides, desc->side_count)) {
        return kerf_allocated(r->context, false);
    }
    for (uint32_t i = 0; i < desc->side_count; i++) {
        r->sides.items[i] = (kerf_side){.material = own_material(r, desc, i) |
                                                    (desc->material & KERF_MATERIAL_MEANING)};
    }
    desc->sides = r->sides.items;
    return true;
}

static bool read_sides(brush_reader *r, const kerf_json *list, kerf_brush_desc *desc)
{
    kerf_context *context = r->context;
    if (desc->shape == KERF_GROUP) {
        return KERF_BAD(context, list->line, "a group has no \"sides\"");
    }
    bool ok =
        count_entries(context, list, &desc->side_count) &&
        kerf_allocated(context, KERF_RESERVE(context->allocator, &r->sides, desc->side_count));
    uint32_t used = 0;
    for (const kerf_json *entry = ok ? list->first : NULL; ok && entry; entry = entry->next) {
        bool is_null = entry->kind == KERF_JSON_NULL;
        r->sides.items[used] =
            (kerf_side){.material = is_null ? own_material(r, desc, used) : desc->material};
        ok = read_side(r, entry, &r->sides.items[used++]);
    }
    desc->sides = r->sides.items;
    return ok;
}

/* ---- Brushes and groups ---- */

/* What a brush has unless it says otherwise. */
typedef struct defaults {
    bool is_nested;
    uint32_t material;
    const char *id;
} defaults;

static bool read_desc(brush_reader *r, const kerf_json *object, const kerf_json *const *members,
                      kerf_brush_desc *desc)
{
    uint32_t op = KERF_ADD;
    if (members[OP] && !kerf_json_choice(r->context, members[OP], kerf_op_names, &op)) {
        return false;
    }
    desc->op = (kerf_op)op;
    return read_shape(r, object, members, desc) &&
           read_transform(r->context, members, &desc->transform) &&
           (!members[SMOOTH] || read_smooth(r->context, members[SMOOTH], &desc->smooth)) &&
           kerf_scene_file_read_material(r->context, r->materials, members + MATERIAL,
                                         &desc->material) &&
           (members[SIDES] ? read_sides(r, members[SIDES], desc)
                           : !r->model || members[MATERIAL] || take_model_sides(r, desc));
}

static bool read_contents(kerf_context *context, const kerf_json *value, bool is_nested,
                          uint32_t *contents)
{
    if (is_nested) {
        return KERF_BAD(context, value->line, "\"contents\" belongs to the outermost group");
    }
    return kerf_json_choice(context, value, kerf_contents_names, contents);
}

static kerf_item *read_child(brush_reader *r, const kerf_json *entry, defaults given);

static kerf_item *read_item(brush_reader *r, const kerf_json *object, defaults given)
{
    kerf_context *context = r->context;
    const kerf_json *members[KEY_COUNT];
    kerf_brush_desc desc = {.material = given.material};
    uint32_t contents = KERF_SOLID;
    if (!kerf_json_members(context, object, "a brush", r->keys, members) ||
        !read_desc(r, object, members, &desc) ||
        (members[ID] && !kerf_json_expect(context, members[ID], KERF_JSON_STRING)) ||
        (members[CONTENTS] &&
         !read_contents(context, members[CONTENTS], given.is_nested, &contents))) {
        return NULL;
    }
    /* A group hands its material down and keeps none, so that a saved scene needs no inheriting. */
    const defaults inner = {true, desc.material, NULL};
    desc.material = members[KERF_GROUP] ? 0 : desc.material;
    kerf_item *item = kerf_item_create(context, &desc, members[ID] ? members[ID]->string : given.id,
                                       object->line);
    if (!item) {
        return NULL;
    }
    item->contents = (kerf_contents)contents;
    const kerf_json *entry = members[KERF_GROUP] ? members[KERF_GROUP]->first : NULL;
    for (; entry; entry = entry->next) {
        kerf_item *child = read_child(r, entry, inner);
        if (!child) {
            kerf_item_destroy(context->allocator, item);
            return NULL;
        }
        kerf_item_append(item, child);
    }
    return item;
}

static kerf_item *read_child(brush_reader *r, const kerf_json *entry, defaults given)
{
    kerf_json_tree tree;
    kerf_item *item = kerf_json_expand(r->context, entry, r->keys[KERF_GROUP], &tree)
                          ? read_item(r, tree.root, given)
                          : NULL;
    kerf_json_release(r->context->allocator, &tree);
    return item;
}

kerf_item *kerf_scene_file_read_brush(kerf_context *context, const kerf_scene_scope *scope,
                                      const kerf_json *object, const kerf_item *parent,
                                      const char *id)
{
    brush_reader r = {.context = context, .scope = scope, .materials = scope->materials};
    for (kerf_shape shape = 0; shape < KERF_SHAPE_COUNT; shape++) {
        r.keys[shape] = kerf_shape_describe(shape).name;
    }
    memcpy((void *)&r.keys[KERF_SHAPE_COUNT], (const void *)other_keys, sizeof other_keys);
    kerf_json_tree tree;
    kerf_item *item = kerf_json_expand(context, object, r.keys[KERF_GROUP], &tree)
                          ? read_item(&r, tree.root, (defaults){parent->parent != NULL, 0, id})
                          : NULL;
    if (item) {
        kerf_item_apply_rules(scope->materials, item,
                              parent->parent || kerf_json_member(tree.root, "contents"));
    }
    kerf_json_release(context->allocator, &tree);
    KERF_RELEASE(context->allocator, &r.values);
    KERF_RELEASE(context->allocator, &r.sides);
    return item;
}
