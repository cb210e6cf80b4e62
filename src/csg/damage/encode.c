/* Delta coding with dictionaries. A brush is coded against the last one of its shape, so each
 * weapon that has its own shape keeps its own context, and a shot costs little but its position.
 * Lists of values, lists of sides and models go in tables, once each, and brushes give their
 * numbers. decode.c mirrors this file. */
#include "csg/damage/encode.h"

#include "base/bits.h"

void kerf_encoder_start(kerf_damage_encoder *encoder, const kerf_wire_writer *output,
                        uint32_t baseline_count)
{
    const kerf_damage_section empty = {.writer = {output->allocator, .grid = output->grid}};
    const kerf_damage_table table = {.section = empty};
    *encoder =
        (kerf_damage_encoder){empty, empty, table, table, table, .first_new = baseline_count};
}

void kerf_encode_removal(kerf_damage_encoder *encoder, uint32_t ordinal)
{
    KERF_ASSERT(ordinal > encoder->last_removed && ordinal < encoder->first_new);
    kerf_wire_put_varint(&encoder->removals.writer, ordinal - encoder->last_removed);
    encoder->last_removed = ordinal;
    encoder->removals.count++;
}

/* ---- Tables. They use linear probing, and are at most half full ---- */

static kerf_table_slot *find_slot(const kerf_damage_table *table, uint64_t hash)
{
    uint32_t at = (uint32_t)kerf_mix(hash) & (table->slot_count - 1);
    while (table->slots[at].number != 0 && table->slots[at].hash != hash) {
        at = (at + 1) & (table->slot_count - 1);
    }
    return &table->slots[at];
}

static void free_slots(const kerf_damage_table *table)
{
    kerf_free(table->section.writer.allocator, table->slots,
              table->slot_count * sizeof *table->slots);
}

static bool make_room(kerf_damage_table *table)
{
    if (2 * table->section.count < table->slot_count) {
        return true;
    }
    kerf_damage_table grown = {table->section, NULL, KERF_MAX(2 * table->slot_count, 16)};
    grown.slots =
        kerf_alloc_zeroed(table->section.writer.allocator, grown.slot_count * sizeof *grown.slots);
    if (!grown.slots) {
        return false;
    }
    for (uint32_t i = 0; i < table->slot_count; i++) {
        if (table->slots[i].number != 0) {
            *find_slot(&grown, table->slots[i].hash) = table->slots[i];
        }
    }
    free_slots(table);
    *table = grown;
    return true;
}

/* Turns a hash into its entry's number. True: that is a new entry, for the caller to write. */
static bool number_entry(kerf_damage_table *table, uint64_t *word)
{
    if (!make_room(table)) {
        table->section.writer.has_failed = true;
        return false;
    }
    kerf_table_slot *slot = find_slot(table, *word);
    const bool is_new = slot->number == 0;
    if (is_new) {
        *slot = (kerf_table_slot){*word, ++table->section.count};
    }
    *word = slot->number;
    return is_new;
}

static void put_values(kerf_damage_encoder *encoder, const double *values, size_t count)
{
    kerf_wire_writer *writer = &encoder->values.section.writer;
    kerf_wire_put_varint(writer, count);
    kerf_wire_put_reals(writer, values, count, encoder->last_values, encoder->last_value_count);
    encoder->last_values = values;
    encoder->last_value_count = count;
}

static void put_sides(kerf_damage_encoder *encoder, const kerf_side *sides, uint32_t count)
{
    kerf_wire_writer *writer = &encoder->sides.section.writer;
    kerf_wire_put_varint(writer, count);
    for (uint32_t i = 0; i < count; i++) {
        kerf_wire_put_difference(writer, sides[i].material, encoder->last_side.material);
        kerf_wire_put_reals(writer, sides[i].u, 4, encoder->last_side.u, 4);
        kerf_wire_put_reals(writer, sides[i].v, 4, encoder->last_side.v, 4);
        encoder->last_side = sides[i];
    }
}

/* Flattens a description, with numbers in the tables in place of its hashes. */
static kerf_flat_desc enter_in_tables(kerf_damage_encoder *encoder, const kerf_brush_desc *desc)
{
    kerf_flat_desc flat = kerf_flatten_desc(desc);
    const uint64_t model_hash = flat.words[KERF_FLAT_MODEL];
    const size_t value_count = kerf_value_count(desc);
    if (value_count > 0 && number_entry(&encoder->values, &flat.words[KERF_FLAT_VALUES])) {
        put_values(encoder, desc->values, value_count);
    }
    if (desc->side_count > 0 && number_entry(&encoder->sides, &flat.words[KERF_FLAT_SIDES])) {
        put_sides(encoder, desc->sides, desc->side_count);
    }
    if (desc->shape == KERF_MODEL && number_entry(&encoder->models, &flat.words[KERF_FLAT_MODEL])) {
        kerf_wire_put_fixed(&encoder->models.section.writer, model_hash, 8);
    }
    return flat;
}

/* ---- Brushes ---- */

static uint32_t fields_that_differ(const kerf_flat_desc *a, const kerf_flat_desc *b)
{
    uint32_t mask = 0;
    for (int i = 0; i < KERF_FLAT_FIELDS; i++) {
        const kerf_flat_field field = kerf_flat_fields[i];
        const size_t bytes = KERF_MAX(field.reals, 1u) * sizeof *a->words;
        if (memcmp(&a->words[field.first], &b->words[field.first], bytes) != 0) {
            mask |= (uint32_t)KERF_FIRST_FIELD_DIFFERS << i;
        }
    }
    return mask;
}

static void put_field(kerf_wire_writer *writer, kerf_flat_field field, const kerf_flat_desc *flat,
                      const kerf_flat_desc *last)
{
    const uint64_t *words = &flat->words[field.first], *previous = &last->words[field.first];
    if (field.reals > 0) {
        kerf_wire_put_reals(writer, words, field.reals, previous, field.reals);
    } else {
        kerf_wire_put_difference(writer, *words, *previous);
    }
}

uint32_t kerf_encode_brush(kerf_damage_encoder *encoder, const kerf_brush_desc *desc,
                           kerf_listed_place place)
{
    kerf_wire_writer *writer = &encoder->brushes.writer;
    const uint32_t ordinal = encoder->first_new + encoder->brushes.count++;
    KERF_ASSERT(place.parent < ordinal && place.before < encoder->first_new);
    const kerf_flat_desc flat = enter_in_tables(encoder, desc);
    kerf_flat_desc *last = &encoder->last_of_shape[desc->shape];
    const bool place_differs =
        place.parent != encoder->place.parent || place.before != encoder->place.before;
    const uint32_t mask = fields_that_differ(&flat, last) |
                          (place_differs ? KERF_PLACE_DIFFERS : 0) |
                          (desc->shape != encoder->shape ? KERF_SHAPE_DIFFERS : 0);
    kerf_wire_put_varint(writer, mask);
    if (mask & KERF_PLACE_DIFFERS) {
        kerf_wire_put_varint(writer, place.parent);
        kerf_wire_put_varint(writer, place.before);
    }
    if (mask & KERF_SHAPE_DIFFERS) {
        kerf_wire_put_varint(writer, desc->shape);
    }
    for (int i = 0; i < KERF_FLAT_FIELDS; i++) {
        if (mask & (uint32_t)KERF_FIRST_FIELD_DIFFERS << i) {
            put_field(writer, kerf_flat_fields[i], &flat, last);
        }
    }
    *last = flat;
    encoder->shape = desc->shape;
    encoder->place = desc->shape == KERF_GROUP ? (kerf_listed_place){ordinal, 0} : place;
    return ordinal;
}

static void append_section(kerf_wire_writer *output, kerf_damage_section *section)
{
    output->has_failed |= section->writer.has_failed;
    kerf_wire_put_varint(output, section->count);
    kerf_wire_put_bytes(output, section->writer.bytes.items, section->writer.bytes.count);
    KERF_RELEASE(section->writer.allocator, &section->writer.bytes);
}

void kerf_encoder_finish(kerf_damage_encoder *encoder, kerf_wire_writer *output)
{
    kerf_damage_table *tables[] = {&encoder->values, &encoder->sides, &encoder->models};
    append_section(output, &encoder->removals);
    for (size_t i = 0; i < KERF_COUNT_OF(tables); i++) {
        append_section(output, &tables[i]->section);
        free_slots(tables[i]);
    }
    append_section(output, &encoder->brushes);
}
