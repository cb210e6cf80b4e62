/* A key holds the kind of shape, its single numbers, the length of each list, and last the lists'
 * numbers. So a record's lists can point into its key. */
#include "level/models/recipes.h"

const char *kerf_model_source_name(const kerf_model_source *source)
{
    if (!source->path + !source->extrusion + !source->lathe + !source->torus +
            !source->heightfield !=
        4) {
        return NULL;
    }
    return source->path        ? "mesh"
           : source->extrusion ? "extrusion"
           : source->lathe     ? "lathe"
           : source->torus     ? "torus"
                               : "heightfield";
}

typedef struct number_list {
    const double *numbers;
    uint64_t count;
} number_list;

static uint64_t count_lists(const kerf_model_source *source)
{
    return source->extrusion ? 1 + (uint64_t)source->extrusion->hole_count : !source->torus;
}

static number_list list_at(const kerf_model_source *source, uint64_t index)
{
    const kerf_heightfield *field = source->heightfield;
    if (field) {
        return (number_list){field->heights, (uint64_t)field->rows * field->columns};
    }
    const kerf_contour contour = source->lathe ? source->lathe->outline
                                 : index == 0  ? source->extrusion->outline
                                               : source->extrusion->holes[index - 1];
    return (number_list){contour.points, 2 * (uint64_t)contour.count};
}

static void add_head(const kerf_model_source *source, kerf_buffer *key)
{
    const kerf_extrusion *e = source->extrusion;
    const kerf_lathe *l = source->lathe;
    const kerf_torus *t = source->torus;
    const kerf_heightfield *h = source->heightfield;
    typedef struct head {
        double numbers[5];
    } head;
    const head made = e   ? (head){{1, e->height, e->hole_count}}
                      : l ? (head){{2, l->sides, l->degrees}}
                      : t ? (head){{3, t->radius, t->tube, t->sides, t->tube_sides}}
                          : (head){{4, h->columns, h->rows, h->cell, h->floor}};
    kerf_buffer_add(key, made.numbers, sizeof made.numbers);
}

bool kerf_recipe_add_key(kerf_context *context, const kerf_model_source *source, uint32_t line,
                         kerf_buffer *key)
{
    const kerf_extrusion *extrusion = source->extrusion;
    if (!kerf_is_given(context, !extrusion || extrusion->holes || extrusion->hole_count == 0)) {
        return false;
    }
    add_head(source, key);
    uint64_t total = 0;
    for (uint64_t i = 0; i < count_lists(source); i++) {
        const number_list list = list_at(source, i);
        total += KERF_MIN(list.count, UINT32_MAX) + 1;
        if (total > KERF_MAX_MODEL_TRIANGLES) {
            return KERF_FAIL(context, KERF_TOO_LARGE, line,
                             "the %s is past the limit of %d triangles",
                             kerf_model_source_name(source), KERF_MAX_MODEL_TRIANGLES);
        }
        if (!kerf_is_given(context, list.numbers || list.count == 0)) {
            return false;
        }
        kerf_buffer_add(key, &(double){(double)list.count}, sizeof(double));
    }
    for (uint64_t i = 0; i < count_lists(source); i++) {
        const number_list list = list_at(source, i);
        kerf_buffer_add(key, list.numbers, (size_t)list.count * sizeof(double));
    }
    return true;
}

static bool keep_extrusion(kerf_context *context, const kerf_extrusion *given, const double *end,
                           kerf_model_record *record)
{
    if (!KERF_RESERVE(context->allocator, &record->holes, given->hole_count)) {
        return kerf_allocated(context, false);
    }
    record->holes.count = given->hole_count;
    for (uint32_t i = given->hole_count; i-- > 0;) {
        end -= 2 * (size_t)given->holes[i].count;
        record->holes.items[i] = (kerf_contour){end, given->holes[i].count};
    }
    record->extrusion = *given;
    record->extrusion.holes = record->holes.items;
    record->extrusion.outline.points = end - 2 * (size_t)given->outline.count;
    record->source.extrusion = &record->extrusion;
    return true;
}

bool kerf_recipe_keep(kerf_context *context, const kerf_model_source *source,
                      kerf_model_record *record)
{
    const double *end = (const double *)(const void *)(record->key.items + record->key.count);
    if (source->extrusion) {
        return keep_extrusion(context, source->extrusion, end, record);
    }
    if (source->lathe) {
        record->lathe = *source->lathe;
        record->lathe.outline.points = end - list_at(source, 0).count;
        record->source.lathe = &record->lathe;
    } else if (source->torus) {
        record->torus = *source->torus;
        record->source.torus = &record->torus;
    } else {
        record->heightfield = *source->heightfield;
        record->heightfield.heights = end - list_at(source, 0).count;
        record->source.heightfield = &record->heightfield;
    }
    return true;
}

kerf_status kerf_recipe_make(const kerf_world_options *options, const kerf_model_source *source,
                             kerf_model **model)
{
    return source->extrusion ? kerf_model_create_extrusion(options, source->extrusion, model)
           : source->lathe   ? kerf_model_create_lathe(options, source->lathe, model)
           : source->torus   ? kerf_model_create_torus(options, source->torus, model)
                             : kerf_model_create_heightfield(options, source->heightfield, model);
}
