/* Reals are copied as bits, so that -0, and a NaN in a field that the shape does not read, come
 * through as they were. */
#include "csg/damage/flat_desc.h"

#include "base/bits.h"
#include "csg/model/model.h"

const kerf_flat_field kerf_flat_fields[KERF_FLAT_FIELDS] = {
    {KERF_FLAT_POSITION, 3, offsetof(kerf_brush_desc, transform.position)},
    {KERF_FLAT_ROTATION, 3, offsetof(kerf_brush_desc, transform.rotation)},
    {KERF_FLAT_QUATERNION, 4, offsetof(kerf_brush_desc, transform.quaternion)},
    {KERF_FLAT_RADIUS, 1, offsetof(kerf_brush_desc, radius)},
    {KERF_FLAT_SIZE, 3, offsetof(kerf_brush_desc, size)},
    {KERF_FLAT_HEIGHT, 1, offsetof(kerf_brush_desc, height)},
    {KERF_FLAT_SCALE, 3, offsetof(kerf_brush_desc, transform.scale)},
    {KERF_FLAT_SMOOTH, 1, offsetof(kerf_brush_desc, smooth)},
    {.first = KERF_FLAT_MATERIAL},
    {.first = KERF_FLAT_USER_DATA},
    {.first = KERF_FLAT_OP},
    {.first = KERF_FLAT_COUNT},
    {.first = KERF_FLAT_VALUES},
    {.first = KERF_FLAT_SIDES},
    {.first = KERF_FLAT_MODEL}};

_Static_assert(sizeof(double) == sizeof(uint64_t), "a word holds a real");
_Static_assert(offsetof(kerf_brush_desc, smooth) + sizeof(double) == sizeof(kerf_brush_desc),
               "a new field of a description needs a new version of the format");

static uint64_t hash_reals(uint64_t hash, const double *reals, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        hash = kerf_hash_word(hash, kerf_double_bits(&reals[i]));
    }
    return hash;
}

static uint64_t hash_sides(const kerf_side *sides, uint32_t count)
{
    uint64_t hash = 0;
    for (const kerf_side *side = sides; count > 0; side++, count--) {
        hash = kerf_hash_word(hash, side->material);
        hash = hash_reals(hash_reals(hash, side->u, 4), side->v, 4);
    }
    return hash;
}

kerf_flat_desc kerf_flatten_desc(const kerf_brush_desc *desc)
{
    kerf_flat_desc flat = {
        {[KERF_FLAT_MATERIAL] = desc->material,
         [KERF_FLAT_USER_DATA] = desc->user_data,
         [KERF_FLAT_OP] = desc->op,
         [KERF_FLAT_COUNT] = desc->count,
         [KERF_FLAT_VALUES] = hash_reals(0, desc->values, kerf_value_count(desc)),
         [KERF_FLAT_SIDES] = hash_sides(desc->sides, desc->side_count),
         [KERF_FLAT_MODEL] = desc->shape == KERF_MODEL ? desc->model->hash : 0}};
    for (const kerf_flat_field *field = kerf_flat_fields; field->reals > 0; field++) {
        memcpy(&flat.words[field->first], (const char *)desc + field->offset,
               field->reals * sizeof(double));
    }
    return flat;
}

bool kerf_unflatten_desc(const kerf_flat_desc *flat, kerf_shape shape, kerf_brush_desc *desc)
{
    const uint64_t *words = flat->words;
    if (words[KERF_FLAT_OP] > KERF_INTERSECT || words[KERF_FLAT_MATERIAL] > UINT32_MAX ||
        words[KERF_FLAT_COUNT] > UINT32_MAX) {
        return false;
    }
    *desc = (kerf_brush_desc){
        (kerf_op)words[KERF_FLAT_OP], shape, .count = (uint32_t)words[KERF_FLAT_COUNT],
        .material = (uint32_t)words[KERF_FLAT_MATERIAL], .user_data = words[KERF_FLAT_USER_DATA]};
    for (const kerf_flat_field *field = kerf_flat_fields; field->reals > 0; field++) {
        memcpy((char *)desc + field->offset, &words[field->first], field->reals * sizeof(double));
    }
    return true;
}

uint64_t kerf_hash_desc(const kerf_brush_desc *desc)
{
    kerf_flat_desc flat = kerf_flatten_desc(desc);
    flat.words[KERF_FLAT_USER_DATA] = 0;
    uint64_t hash = kerf_hash_word(0, desc->shape);
    for (int i = 0; i < KERF_FLAT_WORDS; i++) {
        hash = kerf_hash_word(hash, flat.words[i]);
    }
    return hash;
}
