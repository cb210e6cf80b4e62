/* What a paged file needs beside its geometry, as JSON in its notes. */
#include "stage/stage.h"
#include "text/json.h"

#include <math.h>
#include <string.h>

enum {
    LIGHT_NUMBERS = sizeof(stage_light) / sizeof(float),
    SPOT_NUMBERS = sizeof(stage_spot) / sizeof(float)
};

static void put_rows(kerf_json_writer *json, const char *key, const void *rows, size_t count,
                     uint32_t width)
{
    kerf_json_open_array(json, key);
    for (size_t row = 0; row < count; row++) {
        float floats[LIGHT_NUMBERS];
        double numbers[LIGHT_NUMBERS];
        memcpy(floats, (const float *)rows + row * width, width * sizeof *floats);
        for (uint32_t i = 0; i < width; i++) {
            numbers[i] = floats[i];
        }
        kerf_json_put_numbers(json, NULL, numbers, width);
    }
    kerf_json_close_array(json);
}

static uint32_t bits_of(kerf_name_hints hints)
{
    return (hints.is_sky ? KERF_MATERIAL_SKY : 0) | (hints.is_masked ? KERF_MATERIAL_MASKED : 0) |
           (hints.is_see_through ? STAGE_ILLUSIONARY : 0);
}

static void write_notes(const stage *made, kerf_buffer *out)
{
    kerf_json_writer json;
    kerf_json_writer_begin(&json, out);
    kerf_json_open_object(&json, NULL);
    kerf_json_put_number(&json, "metre", made->metre);
    kerf_json_open_array(&json, "materials");
    for (uint32_t i = 0; i < made->materials.count; i++) {
        kerf_json_put_string(&json, NULL, made->materials.items[i].name);
    }
    kerf_json_close_array(&json);
    kerf_json_open_array(&json, "hints");
    for (uint32_t i = 0; i < made->materials.count; i++) {
        kerf_json_put_count(&json, NULL, bits_of(made->materials.items[i].hints));
    }
    kerf_json_close_array(&json);
    put_rows(&json, "lights", made->lights.items, made->lights.count, LIGHT_NUMBERS);
    put_rows(&json, "spots", made->spots.items, made->spots.count, SPOT_NUMBERS);
    kerf_json_close_object(&json);
    kerf_json_writer_end(&json);
}

static bool add_bytes(void *out, const void *bytes, size_t size)
{
    kerf_buffer_add(out, bytes, size);
    return true;
}

bool stage_cook(kerf_context *context, kerf_level *level, kerf_buffer *out)
{
    stage made = {.allocator = context->allocator};
    kerf_buffer notes = {.allocator = context->allocator};
    kerf_scene *scene = NULL;
    bool is_done = stage_from_level(&made, context, level,
                                    (kerf_scene_options){.allocator = *context->allocator}, &scene);
    write_notes(&made, &notes);
    is_done = is_done &&
              kerf_succeeded(context, kerf_scene_cook(scene, notes.bytes.items, notes.bytes.count,
                                                      add_bytes, out)) &&
              kerf_allocated(context, !notes.failed && !out->failed);
    kerf_scene_destroy(scene);
    kerf_buffer_release(&notes);
    stage_release(&made);
    return is_done;
}

/* ---- Reading ---- */

static const kerf_json *first_of(const kerf_json *notes, const char *key)
{
    const kerf_json *list = kerf_json_member(notes, key);
    return list && list->kind == KERF_JSON_ARRAY ? list->first : NULL;
}

static bool read_row(kerf_context *context, const kerf_json *row, void *into, uint32_t width)
{
    double numbers[LIGHT_NUMBERS] = {0};
    float floats[LIGHT_NUMBERS];
    bool is_read = kerf_json_numbers(context, row, numbers, width);
    for (uint32_t i = 0; i < width; i++) {
        floats[i] = (float)fmin(fmax(numbers[i], -1e30), 1e30);
    }
    memcpy(into, floats, width * sizeof *floats);
    return is_read;
}

/* A name with no hints beside it has those that it would have in a scene. */
static bool read_materials(stage *made, kerf_context *context, const kerf_json *notes)
{
    const kerf_json *given = first_of(notes, "hints");
    for (const kerf_json *name = first_of(notes, "materials"); name; name = name->next) {
        if (!kerf_json_expect(context, name, KERF_JSON_STRING)) {
            return false;
        }
        uint32_t bits = bits_of(kerf_level_name_hints(NULL, name->string));
        if ((given && !kerf_json_whole(context, given, 0, UINT32_MAX, &bits)) ||
            !stage_add_material(made, context, name->string,
                                (kerf_name_hints){bits & KERF_MATERIAL_SKY,
                                                  bits & KERF_MATERIAL_MASKED,
                                                  bits & STAGE_SEE_THROUGH})) {
            return false;
        }
        given = given ? given->next : NULL;
    }
    return true;
}

static bool read_lists(stage *made, kerf_context *context, const kerf_json *notes)
{
    const kerf_json *metre = kerf_json_member(notes, "metre");
    made->metre =
        metre && metre->kind == KERF_JSON_NUMBER ? (float)fmin(fmax(metre->number, 1e-3), 1e4) : 1;
    bool is_read = read_materials(made, context, notes);
    for (const kerf_json *row = first_of(notes, "lights"); is_read && row; row = row->next) {
        stage_light light;
        is_read = read_row(context, row, &light, LIGHT_NUMBERS) &&
                  kerf_allocated(context, KERF_PUSH(made->allocator, &made->lights, light));
    }
    for (const kerf_json *row = first_of(notes, "spots"); is_read && row; row = row->next) {
        stage_spot spot;
        is_read = read_row(context, row, &spot, SPOT_NUMBERS) &&
                  kerf_allocated(context, KERF_PUSH(made->allocator, &made->spots, spot));
    }
    return is_read;
}

bool stage_read_notes(stage *made, kerf_context *context, const void *notes, uint32_t size)
{
    kerf_json_tree tree = {0};
    made->metre = 1;
    bool is_read = size == 0 || (kerf_json_parse(context, notes, size, 0, &tree) &&
                                 kerf_json_expect(context, tree.root, KERF_JSON_OBJECT) &&
                                 read_lists(made, context, tree.root));
    kerf_json_release(context->allocator, &tree);
    return is_read;
}
