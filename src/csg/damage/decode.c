/* The mirror of encode.c. A count is held to what the remaining bytes could fill before anything is
 * allocated for it, so the memory that is used follows the size of the input. */
#include "csg/damage/decode.h"

#include "csg/shapes/shapes.h"

enum { LEAST_SIDE_BYTES = 3, MODEL_BYTES = 8 };

/* ---- Removals and tables. Each function is false if memory ran out ---- */

static bool read_removals(kerf_damage_body *body, kerf_wire_reader *reader)
{
    const kerf_listing *baseline = body->baseline;
    if (!KERF_RESERVE(body->allocator, &body->is_removed, baseline->count)) {
        return false;
    }
    bool *is_removed = memset(body->is_removed.items, 0, baseline->count * sizeof *is_removed);
    uint32_t ordinal = 0, first_allowed = 1;
    for (uint32_t left = kerf_wire_get_varint(reader, baseline->count); left > 0; left--) {
        ordinal += kerf_wire_get_varint(reader, baseline->count - 1 - ordinal);
        kerf_wire_require(reader, ordinal >= first_allowed);
        if (reader->has_failed) {
            break;
        }
        first_allowed = baseline->items[ordinal].end;
        for (uint32_t i = ordinal; i < first_allowed; i++) {
            is_removed[i] = true;
        }
    }
    return true;
}

/* Of a list, which is never empty. It is 0 if the reader fails. */
static uint32_t read_length(kerf_wire_reader *reader, uint64_t most)
{
    const uint32_t length = kerf_wire_get_varint(reader, most);
    kerf_wire_require(reader, length > 0);
    return length;
}

static bool read_values(kerf_damage_body *body, kerf_wire_reader *reader)
{
    kerf_range last = {0, 0};
    for (uint32_t left = kerf_wire_get_varint(reader, kerf_wire_left(reader)); left > 0; left--) {
        const uint64_t most = (uint64_t)kerf_wire_left(reader) * KERF_REALS_PER_TAG_BYTE;
        const kerf_range list = {body->values.count, read_length(reader, most)};
        if (reader->has_failed) {
            break;
        }
        if (list.count > UINT32_MAX - list.first ||
            !KERF_RESERVE(body->allocator, &body->values, list.first + list.count) ||
            !KERF_PUSH(body->allocator, &body->value_lists, list)) {
            return false;
        }
        double *values = body->values.items;
        kerf_wire_get_reals(reader, values + list.first, list.count, values + last.first,
                            last.count);
        body->values.count += list.count;
        last = list;
    }
    return true;
}

static bool read_sides(kerf_damage_body *body, kerf_wire_reader *reader)
{
    kerf_side side = {0};
    for (uint32_t left = kerf_wire_get_varint(reader, kerf_wire_left(reader));
         left > 0 && !reader->has_failed; left--) {
        const kerf_range list = {body->sides.count,
                                 read_length(reader, kerf_wire_left(reader) / LEAST_SIDE_BYTES)};
        for (uint32_t i = 0; i < list.count && !reader->has_failed; i++) {
            const uint64_t material = kerf_wire_get_difference(reader, side.material);
            kerf_wire_require(reader, material <= UINT32_MAX);
            side.material = (uint32_t)material;
            kerf_wire_get_reals(reader, side.u, 4, side.u, 4);
            kerf_wire_get_reals(reader, side.v, 4, side.v, 4);
            if (!KERF_PUSH(body->allocator, &body->sides, side)) {
                return false;
            }
        }
        if (!KERF_PUSH(body->allocator, &body->side_lists, list)) {
            return false;
        }
    }
    return true;
}

static bool read_models(kerf_damage_body *body, kerf_wire_reader *reader)
{
    for (uint32_t left = kerf_wire_get_varint(reader, kerf_wire_left(reader) / MODEL_BYTES);
         left > 0; left--) {
        const kerf_keyed model = {kerf_wire_get_fixed(reader, MODEL_BYTES), .pointer = NULL};
        if (!KERF_PUSH(body->allocator, &body->models, model)) {
            return false;
        }
    }
    return true;
}

kerf_status kerf_read_damage_body(kerf_damage_body *body, kerf_wire_reader reader)
{
    if (!read_removals(body, &reader) || !read_values(body, &reader) ||
        !read_sides(body, &reader) || !read_models(body, &reader)) {
        return KERF_NO_MEMORY;
    }
    body->brush_count =
        kerf_wire_get_varint(&reader, KERF_MIN(kerf_wire_left(&reader), KERF_MAX_BRUSHES));
    body->brushes = reader;
    return reader.has_failed ? KERF_BAD_FILE : KERF_OK;
}

void kerf_damage_body_release(kerf_damage_body *body)
{
    KERF_RELEASE(body->allocator, &body->is_removed);
    KERF_RELEASE(body->allocator, &body->values);
    KERF_RELEASE(body->allocator, &body->sides);
    KERF_RELEASE(body->allocator, &body->value_lists);
    KERF_RELEASE(body->allocator, &body->side_lists);
    KERF_RELEASE(body->allocator, &body->models);
}

/* ---- Brushes ---- */

static void get_field(kerf_wire_reader *reader, kerf_flat_field field, kerf_flat_desc *flat)
{
    uint64_t *words = &flat->words[field.first];
    if (field.reals > 0) {
        kerf_wire_get_reals(reader, words, field.reals, words, field.reals);
    } else {
        *words = kerf_wire_get_difference(reader, *words);
    }
}

/* Points a description into the tables. False: it names an entry that is not there, or that does
 * not fit its shape. */
static bool look_up(const kerf_damage_body *body, const kerf_flat_desc *flat, kerf_brush_desc *desc)
{
    const uint64_t values = flat->words[KERF_FLAT_VALUES], sides = flat->words[KERF_FLAT_SIDES],
                   model = flat->words[KERF_FLAT_MODEL];
    if (values > body->value_lists.count || sides > body->side_lists.count ||
        model > body->models.count) {
        return false;
    }
    uint32_t value_count = 0;
    if (values > 0) {
        desc->values = body->values.items + body->value_lists.items[values - 1].first;
        value_count = body->value_lists.items[values - 1].count;
    }
    if (sides > 0) {
        desc->sides = body->sides.items + body->side_lists.items[sides - 1].first;
        desc->side_count = body->side_lists.items[sides - 1].count;
    }
    desc->model = model > 0 ? body->models.items[model - 1].pointer : NULL;
    const kerf_shape_info shape = kerf_shape_describe(desc->shape);
    return value_count == (uint64_t)shape.values_each * desc->count &&
           (model > 0) == shape.has_model;
}

bool kerf_decode_brush(kerf_damage_decoder *decoder, kerf_brush_desc *desc,
                       kerf_listed_place *place)
{
    kerf_wire_reader *reader = &decoder->reader;
    const uint32_t first_new = decoder->body->baseline->count;
    const uint32_t ordinal = first_new + decoder->count++;
    const uint32_t mask =
        kerf_wire_get_varint(reader, ((uint32_t)KERF_FIRST_FIELD_DIFFERS << KERF_FLAT_FIELDS) - 1);
    if (mask & KERF_PLACE_DIFFERS) {
        decoder->place.parent = kerf_wire_get_varint(reader, ordinal - 1);
        decoder->place.before = kerf_wire_get_varint(reader, first_new - 1);
    }
    if (mask & KERF_SHAPE_DIFFERS) {
        decoder->shape = (kerf_shape)kerf_wire_get_varint(reader, KERF_SHAPE_COUNT - 1);
    }
    kerf_flat_desc *flat = &decoder->last_of_shape[decoder->shape];
    for (int i = 0; i < KERF_FLAT_FIELDS; i++) {
        if (mask & (uint32_t)KERF_FIRST_FIELD_DIFFERS << i) {
            get_field(reader, kerf_flat_fields[i], flat);
        }
    }
    *place = decoder->place;
    if (decoder->shape == KERF_GROUP) {
        decoder->place = (kerf_listed_place){ordinal, 0};
    }
    return !reader->has_failed && kerf_unflatten_desc(flat, decoder->shape, desc) &&
           look_up(decoder->body, flat, desc);
}

/* A place must be in a group, and name no node that is removed. */
static bool is_sound_place(const kerf_damage_body *body, const bool *is_new_group,
                           kerf_listed_place place)
{
    const kerf_listed_node *nodes = body->baseline->items;
    const bool *is_removed = body->is_removed.items;
    if (place.parent >= body->baseline->count) {
        return is_new_group[place.parent - body->baseline->count] && place.before == 0;
    }
    return nodes[place.parent].shape == KERF_GROUP && !is_removed[place.parent] &&
           (place.before == 0 ||
            (nodes[place.before].parent == place.parent && !is_removed[place.before]));
}

kerf_status kerf_check_damage_brushes(const kerf_damage_body *body)
{
    const size_t bytes = KERF_MAX(body->brush_count, 1) * sizeof(bool);
    bool *is_new_group = kerf_alloc_zeroed(body->allocator, bytes);
    if (!is_new_group) {
        return KERF_NO_MEMORY;
    }
    kerf_damage_decoder decoder = {body, .reader = body->brushes};
    bool is_sound = true;
    for (uint32_t i = 0; i < body->brush_count && is_sound; i++) {
        kerf_brush_desc desc;
        kerf_listed_place place;
        is_sound = kerf_decode_brush(&decoder, &desc, &place) &&
                   is_sound_place(body, is_new_group, place) && kerf_desc_check(&desc) == KERF_OK;
        is_new_group[i] = decoder.shape == KERF_GROUP;
    }
    kerf_free(body->allocator, is_new_group, bytes);
    return is_sound && kerf_wire_left(&decoder.reader) == 0 ? KERF_OK : KERF_BAD_FILE;
}
