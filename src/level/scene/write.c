/* Writes the input as it was given, a brush to a line, so that versions of a scene compare well.
 * yajl writes each object's members; the lists that span lines are laid out here. */
#include "level/scene/write.h"

#include "level/document/units.h"
#include "level/scene/brush.h"

typedef struct scene_writer {
    const kerf_scene_names *names;
    kerf_buffer *out;
    kerf_json_writer json;
    uint32_t depth;
    double units_per_metre; /* 0: the scene does not say */
} scene_writer;

/* ---- Layout ---- */

static void start_line(scene_writer *w, bool is_first)
{
    kerf_buffer_add_text(w->out, is_first ? "\n" : ",\n");
    for (uint32_t i = 0; i < w->depth; i++) {
        kerf_buffer_add_text(w->out, "  ");
    }
}

static void open_object(scene_writer *w)
{
    kerf_json_writer_begin(&w->json, w->out);
    kerf_json_open_object(&w->json, NULL);
}

static void end_members(scene_writer *w)
{
    kerf_json_writer_end(&w->json);
}

static void open_list(scene_writer *w, const char *key)
{
    const kerf_bytes *written = &w->out->bytes;
    bool is_first = w->out->failed || written->items[written->count - 1] == '{';
    kerf_buffer_add_text(w->out, is_first ? "\"" : ",\"");
    kerf_buffer_add_text(w->out, key);
    kerf_buffer_add_text(w->out, "\":[");
    w->depth++;
}

static void close_list(scene_writer *w)
{
    w->depth--;
    start_line(w, true);
    kerf_buffer_add_text(w->out, "]");
}

static void close_object(scene_writer *w)
{
    kerf_buffer_add_text(w->out, "}");
}

/* ---- Brushes ---- */

static bool any_set(const double *values, uint32_t count)
{
    bool any = false;
    for (uint32_t i = 0; i < count; i++) {
        any |= values[i] != 0;
    }
    return any;
}

static void put_if_set(kerf_json_writer *json, const char *key, const double *values,
                       uint32_t count)
{
    if (any_set(values, count)) {
        kerf_json_put_numbers(json, key, values, count);
    }
}

static void put_material(kerf_json_writer *json, const kerf_materials *materials, uint32_t number,
                         uint32_t inherited)
{
    static const char *const keys[] = {KERF_MATERIAL_KEYS};
    if (kerf_material_index(number) != kerf_material_index(inherited)) {
        kerf_json_put_string(json, keys[0], kerf_materials_get(materials, number).name);
        inherited = 0;
    }
    for (int i = 1; i < KERF_MATERIAL_KEY_COUNT; i++) {
        if ((number ^ inherited) & kerf_material_key_flags[i]) {
            kerf_json_put_boolean(json, keys[i], number & kerf_material_key_flags[i]);
        }
    }
}

static void put_round_shape(kerf_json_writer *json, const char *key, const kerf_brush_desc *desc)
{
    kerf_json_open_object(json, key);
    kerf_json_put_number(json, "radius", desc->radius);
    if (kerf_shape_describe(desc->shape).has_height) {
        kerf_json_put_number(json, "height", desc->height);
    }
    if (desc->count > 0) {
        kerf_json_put_number(json, "sides", desc->count);
    }
    kerf_json_close_object(json);
}

static void put_shape(kerf_json_writer *json, const kerf_brush_desc *desc)
{
    const kerf_shape_info shape = kerf_shape_describe(desc->shape);
    if (shape.has_size) {
        kerf_json_put_numbers(json, shape.name, desc->size, 3);
    } else if (shape.has_radius) {
        put_round_shape(json, shape.name, desc);
    } else if (desc->shape == KERF_FACES) {
        kerf_json_open_array(json, shape.name);
        for (size_t i = 0; i < desc->count; i++) {
            kerf_json_put_rows(json, NULL, desc->values + i * 9, 3, 3);
        }
        kerf_json_close_array(json);
    } else if (shape.values_each > 0) {
        kerf_json_put_rows(json, shape.name, desc->values, desc->count, shape.values_each);
    }
}

/* Whether the side is just as the model's file gives it. `model` may be NULL. */
static bool is_own_side(const kerf_model_record *model, const kerf_brush_desc *desc, uint32_t index)
{
    const kerf_side *side = &desc->sides[index];
    return model && side->material == kerf_model_side_material(model, index) &&
           (side->material != 0 || desc->material == 0) && !any_set(side->u, 4) &&
           !any_set(side->v, 4);
}

/* With no "material" and no "sides", a model's sides have the materials of its file. */
static bool needs_sides(const kerf_model_record *model, const kerf_brush_desc *desc)
{
    if (!model || kerf_material_index(desc->material) != 0) {
        return desc->side_count > 0;
    }
    bool are_own = desc->side_count == model->sides.count;
    for (uint32_t i = 0; are_own && i < desc->side_count; i++) {
        are_own = desc->material == 0 && is_own_side(model, desc, i);
    }
    return !are_own;
}

static void put_sides(kerf_json_writer *json, const kerf_materials *materials,
                      const kerf_model_record *model, const kerf_brush_desc *desc)
{
    kerf_json_open_array(json, "sides");
    for (uint32_t i = 0; i < desc->side_count; i++) {
        const kerf_side *side = &desc->sides[i];
        if (is_own_side(model, desc, i)) {
            kerf_json_put_null(json, NULL);
            continue;
        }
        kerf_json_open_object(json, NULL);
        put_material(json, materials, side->material, desc->material);
        if (any_set(side->u, 4) || any_set(side->v, 4)) {
            kerf_json_put_numbers(json, "u", side->u, 4);
            kerf_json_put_numbers(json, "v", side->v, 4);
        }
        kerf_json_close_object(json);
    }
    kerf_json_close_array(json);
}

static void put_item_members(kerf_json_writer *json, const kerf_scene_names *names,
                             const kerf_item *item)
{
    const kerf_materials *materials = names->materials;
    const kerf_brush_desc *desc = &item->desc;
    const kerf_model_record *model =
        desc->shape == KERF_MODEL ? kerf_models_record(names->models, desc->model) : NULL;
    if (item->id) {
        kerf_json_put_string(json, "id", item->id);
    }
    if (desc->op != KERF_ADD) {
        kerf_json_put_string(json, "op", kerf_op_names[desc->op]);
    }
    /* With a materials file, a brush that says nothing gets its contents from there. */
    bool says_contents = item->contents != KERF_SOLID || materials->rules.count > 0;
    if (says_contents && !(item->parent && item->parent->parent)) {
        kerf_json_put_string(json, "contents", kerf_contents_names[item->contents]);
    }
    if (model) {
        kerf_scene_file_put_model(names->context, json, names->path, model);
    } else {
        put_shape(json, desc);
    }
    put_if_set(json, "scale", desc->transform.scale, 3);
    put_if_set(json, "rotation", desc->transform.rotation, 3);
    put_if_set(json, "rotation", desc->transform.quaternion, 4);
    put_if_set(json, "position", desc->transform.position, 3);
    if (desc->smooth != 0) {
        kerf_json_put_number(json, "smooth", KERF_MIN(KERF_MAX(desc->smooth, 0), KERF_MAX_SMOOTH));
    }
    put_material(json, materials, desc->material, 0);
    if (needs_sides(model, desc)) {
        put_sides(json, materials, model, desc);
    }
}

void kerf_scene_file_put_brush(kerf_json_writer *json, const char *key,
                               const kerf_scene_names *names, const kerf_item *item)
{
    kerf_json_open_object(json, key);
    put_item_members(json, names, item);
    if (item->desc.shape == KERF_GROUP) {
        kerf_json_put_numbers(json, "group", NULL, 0);
    }
    kerf_json_close_object(json);
}

static void put_children(scene_writer *w, const char *key, const kerf_item *group)
{
    open_list(w, key);
    const kerf_item *first = kerf_item_at(group, 0);
    KERF_EACH_CHILD(child, group)
    {
        start_line(w, child == first);
        open_object(w);
        put_item_members(&w->json, w->names, child);
        end_members(w);
        if (child->desc.shape == KERF_GROUP) {
            put_children(w, "group", child);
        }
        close_object(w);
    }
    close_list(w);
}

/* ---- Entities ---- */

static void put_curve(scene_writer *w, const kerf_curve *curve)
{
    open_object(w);
    put_material(&w->json, w->names->materials, curve->material, 0);
    put_if_set(&w->json, "steps", (const double[2]){curve->steps[0], curve->steps[1]}, 2);
    if (curve->is_passable) {
        kerf_json_put_boolean(&w->json, "passable", true);
    }
    kerf_json_open_array(&w->json, "points");
    for (uint32_t row = 0; row < curve->size[0]; row++) {
        kerf_json_put_rows(&w->json, NULL, kerf_curve_point(curve, row, 0), curve->size[1],
                           KERF_CURVE_VALUES);
    }
    kerf_json_close_array(&w->json);
    end_members(w);
    close_object(w);
}

static void put_entity(scene_writer *w, const kerf_entity *entity, bool is_world)
{
    open_object(w);
    for (uint32_t i = 0; i < entity->keys.count; i++) {
        kerf_json_put_string(&w->json, entity->keys.items[i].name, entity->keys.items[i].value);
    }
    if (is_world && w->units_per_metre > 0) {
        char digits[KERF_NUMBER_SIZE];
        if (entity->keys.count == 0) {
            kerf_json_put_string(&w->json, "classname", "worldspawn");
        }
        kerf_json_put_string(&w->json, KERF_METRE_KEY,
                             kerf_format_double(digits, w->units_per_metre));
    }
    end_members(w);
    if (!is_world && entity->root.children.top) {
        put_children(w, "brushes", &entity->root);
    }
    if (entity->curves.count > 0) {
        open_list(w, "curves");
        for (uint32_t i = 0; i < entity->curves.count; i++) {
            start_line(w, i == 0);
            put_curve(w, &entity->curves.items[i]);
        }
        close_list(w);
    }
    close_object(w);
}

void kerf_scene_file_write(const kerf_document *document, const kerf_scene_names *names,
                           double units_per_metre, kerf_buffer *out)
{
    scene_writer w = {.names = names, .out = out, .units_per_metre = units_per_metre};
    const kerf_entity *world = kerf_document_world(document);
    open_object(&w);
    kerf_json_put_number(&w.json, "kerf", 1);
    if (document->grid != KERF_DEFAULT_GRID) {
        kerf_json_put_number(&w.json, "grid", document->grid);
    }
    end_members(&w);
    put_children(&w, "brushes", &world->root);
    /* The static world has keys or curves only if it is a worldspawn, and reads back as one. */
    const kerf_entity *first =
        world->keys.count > 0 || units_per_metre > 0 ? world : kerf_entity_next(world);
    if (first) {
        open_list(&w, "entities");
        for (const kerf_entity *entity = first; entity; entity = kerf_entity_next(entity)) {
            start_line(&w, entity == first);
            put_entity(&w, entity, entity == world);
        }
        close_list(&w);
    }
    close_object(&w);
    kerf_buffer_add_text(out, "\n");
}
