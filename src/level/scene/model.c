#include "level/scene/model.h"

#include "level/models/obtain.h"
#include "level/models/paths.h"
#include "level/models/recipes.h"

#include <string.h>

/* ---- Reading ---- */

typedef struct recipe_reader {
    kerf_context *context;
    const kerf_json *shape;
    KERF_ARRAY(double) numbers; /* of all its lists, in order */
    KERF_ARRAY(kerf_contour) holes;
} recipe_reader;

static bool is_there(const recipe_reader *r, const kerf_json *member, const char *key)
{
    return member ||
           KERF_BAD(r->context, r->shape->line, "\"%s\" needs \"%s\"", r->shape->key, key);
}

/* Both leave the value alone if there is no such member. */
static bool read_number(const recipe_reader *r, const kerf_json *member, double *number)
{
    if (member && !kerf_json_expect(r->context, member, KERF_JSON_NUMBER)) {
        return false;
    }
    *number = member ? member->number : *number;
    return true;
}

static bool read_count(const recipe_reader *r, const kerf_json *member, uint32_t least,
                       uint32_t *count)
{
    return !member || kerf_json_whole(r->context, member, least, KERF_MAX_SIDES, count);
}

/* Appends an array of at least `least` arrays, each of `width` numbers. */
static bool read_rows(recipe_reader *r, const kerf_json *list, uint32_t width, uint32_t least,
                      uint32_t *count)
{
    kerf_context *context = r->context;
    if (!kerf_json_expect(context, list, KERF_JSON_ARRAY)) {
        return false;
    }
    *count = kerf_json_count(list);
    bool ok = *count >= least ||
              KERF_BAD(context, list->line, "\"%s\" needs at least %u entries", list->key, least);
    for (const kerf_json *row = list->first; ok && row; row = row->next) {
        size_t used = r->numbers.count;
        ok = kerf_allocated(context, KERF_RESERVE(context->allocator, &r->numbers, used + width)) &&
             kerf_json_numbers(context, row, r->numbers.items + used, width);
        r->numbers.count += ok ? width : 0;
    }
    return ok;
}

static bool read_extrusion(recipe_reader *r, kerf_extrusion *extrusion)
{
    static const char *const keys[] = {"outline", "height", "holes", NULL};
    const kerf_json *members[3];
    kerf_context *context = r->context;
    bool ok = kerf_json_members(context, r->shape, "an extrusion", keys, members) &&
              is_there(r, members[0], keys[0]) && is_there(r, members[1], keys[1]) &&
              read_rows(r, members[0], 2, 3, &extrusion->outline.count) &&
              read_number(r, members[1], &extrusion->height) &&
              (!members[2] || kerf_json_expect(context, members[2], KERF_JSON_ARRAY));
    for (const kerf_json *entry = ok && members[2] ? members[2]->first : NULL; ok && entry;
         entry = entry->next) {
        kerf_contour hole = {0};
        ok = read_rows(r, entry, 2, 3, &hole.count) &&
             kerf_allocated(context, KERF_PUSH(context->allocator, &r->holes, hole));
    }
    size_t used = extrusion->outline.count;
    for (uint32_t i = 0; ok && i < r->holes.count; i++) {
        r->holes.items[i].points = r->numbers.items + 2 * used;
        used += r->holes.items[i].count;
    }
    extrusion->outline.points = r->numbers.items;
    extrusion->holes = r->holes.items;
    extrusion->hole_count = r->holes.count;
    return ok;
}

static bool read_lathe(recipe_reader *r, kerf_lathe *lathe)
{
    static const char *const keys[] = {"outline", "sides", "degrees", NULL};
    const kerf_json *members[3];
    bool ok = kerf_json_members(r->context, r->shape, "a lathe", keys, members) &&
              is_there(r, members[0], keys[0]) &&
              read_rows(r, members[0], 2, 3, &lathe->outline.count) &&
              read_count(r, members[1], 1, &lathe->sides) &&
              read_number(r, members[2], &lathe->degrees) &&
              (!members[2] || lathe->degrees > 0 ||
               KERF_BAD(r->context, members[2]->line, "\"degrees\" needs a number above 0"));
    lathe->outline.points = r->numbers.items;
    return ok;
}

static bool read_torus(const recipe_reader *r, kerf_torus *torus)
{
    static const char *const keys[] = {"radius", "tube", "sides", "tube_sides", NULL};
    const kerf_json *members[4];
    return kerf_json_members(r->context, r->shape, "a torus", keys, members) &&
           is_there(r, members[0], keys[0]) && is_there(r, members[1], keys[1]) &&
           read_number(r, members[0], &torus->radius) && read_number(r, members[1], &torus->tube) &&
           read_count(r, members[2], 3, &torus->sides) &&
           read_count(r, members[3], 3, &torus->tube_sides);
}

static bool read_heightfield(recipe_reader *r, kerf_heightfield *field)
{
    static const char *const keys[] = {"heights", "cell", "floor", NULL};
    const kerf_json *members[3];
    if (!kerf_json_members(r->context, r->shape, "a heightfield", keys, members) ||
        !is_there(r, members[0], keys[0])) {
        return false;
    }
    const kerf_json *first = members[0]->kind == KERF_JSON_ARRAY ? members[0]->first : NULL;
    field->columns = first && first->kind == KERF_JSON_ARRAY ? kerf_json_count(first) : 0;
    field->cell = 1;
    bool ok = (field->columns >= 2 || KERF_BAD(r->context, members[0]->line,
                                               "\"heights\" needs rows of at least 2 numbers")) &&
              read_rows(r, members[0], field->columns, 2, &field->rows) &&
              read_number(r, members[1], &field->cell) && read_number(r, members[2], &field->floor);
    field->heights = r->numbers.items;
    return ok;
}

static bool read_path(kerf_context *context, const kerf_scene_scope *scope, const kerf_json *name,
                      char path[KERF_PATH_SIZE])
{
    return kerf_json_expect(context, name, KERF_JSON_STRING) &&
           (kerf_path_beside(context, scope->path, name->string, path) ||
            KERF_FAIL(context, KERF_TOO_LARGE, name->line,
                      "the model's path is past the limit of %d bytes", KERF_PATH_SIZE - 1));
}

const kerf_model_record *kerf_scene_file_read_model(kerf_context *context,
                                                    const kerf_scene_scope *scope,
                                                    const kerf_json *shape)
{
    recipe_reader r = {.context = context, .shape = shape};
    kerf_model_source source = {0};
    kerf_extrusion extrusion = {0};
    kerf_lathe lathe = {0};
    kerf_torus torus = {0};
    kerf_heightfield field = {0};
    char path[KERF_PATH_SIZE];
    bool ok;
    if (strcmp(shape->key, "extrusion") == 0) {
        source.extrusion = &extrusion;
        ok = read_extrusion(&r, &extrusion);
    } else if (strcmp(shape->key, "lathe") == 0) {
        source.lathe = &lathe;
        ok = read_lathe(&r, &lathe);
    } else if (strcmp(shape->key, "torus") == 0) {
        source.torus = &torus;
        ok = read_torus(&r, &torus);
    } else if (strcmp(shape->key, "heightfield") == 0) {
        source.heightfield = &field;
        ok = read_heightfield(&r, &field);
    } else {
        source.path = path;
        ok = read_path(context, scope, shape, path);
    }
    const kerf_model_record *record =
        ok ? kerf_obtain_model(context, scope->document, scope->materials, &source, shape->line)
           : NULL;
    KERF_RELEASE(context->allocator, &r.numbers);
    KERF_RELEASE(context->allocator, &r.holes);
    return record;
}

/* ---- Writing ---- */

static void put_contour(kerf_json_writer *json, const char *key, kerf_contour contour)
{
    kerf_json_put_rows(json, key, contour.points, contour.count, 2);
}

static void put_if_set(kerf_json_writer *json, const char *key, double number)
{
    if (number != 0) {
        kerf_json_put_number(json, key, number);
    }
}

static void put_extrusion(kerf_json_writer *json, const kerf_extrusion *extrusion)
{
    put_contour(json, "outline", extrusion->outline);
    if (extrusion->hole_count > 0) {
        kerf_json_open_array(json, "holes");
        for (uint32_t i = 0; i < extrusion->hole_count; i++) {
            put_contour(json, NULL, extrusion->holes[i]);
        }
        kerf_json_close_array(json);
    }
    kerf_json_put_number(json, "height", extrusion->height);
}

static void put_recipe(kerf_json_writer *json, const kerf_model_source *source)
{
    kerf_json_open_object(json, kerf_model_source_name(source));
    if (source->extrusion) {
        put_extrusion(json, source->extrusion);
    } else if (source->lathe) {
        put_contour(json, "outline", source->lathe->outline);
        put_if_set(json, "sides", source->lathe->sides);
        put_if_set(json, "degrees", source->lathe->degrees);
    } else if (source->torus) {
        kerf_json_put_number(json, "radius", source->torus->radius);
        kerf_json_put_number(json, "tube", source->torus->tube);
        put_if_set(json, "sides", source->torus->sides);
        put_if_set(json, "tube_sides", source->torus->tube_sides);
    } else {
        const kerf_heightfield *field = source->heightfield;
        kerf_json_put_rows(json, "heights", field->heights, field->rows, field->columns);
        kerf_json_put_number(json, "cell", field->cell);
        kerf_json_put_number(json, "floor", field->floor);
    }
    kerf_json_close_object(json);
}

void kerf_scene_file_put_model(const kerf_context *context, kerf_json_writer *json,
                               const char *path, const kerf_model_record *record)
{
    if (!record->source.path) {
        put_recipe(json, &record->source);
        return;
    }
    kerf_buffer name = {.allocator = context->allocator};
    kerf_add_reference(context, path, record->location, &name);
    kerf_json_put_string(json, kerf_model_source_name(&record->source),
                         name.failed ? "" : name.bytes.items);
    json->out->failed |= name.failed;
    kerf_buffer_release(&name);
}
