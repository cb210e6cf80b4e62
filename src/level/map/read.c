#include "level/map/map.h"

#include "level/document/classes.h"
#include "level/map/foreign.h"
#include "level/map/game.h"
#include "level/map/place.h"
#include "level/map/reader.h"
#include "text/text.h"

#include <string.h>

/* ---- Brushes and curves ---- */

/* Doom 3 allows keys in a brush or a curve. Only its editor reads them. */
static bool skip_keys(kerf_map_reader *r)
{
    const char *text;
    while (kerf_scan_peek(&r->scan) == '"') {
        if (!kerf_scan_quoted(&r->scan, &text)) {
            return false;
        }
    }
    return true;
}

/* Up to and with the closing brace. */
static bool read_brush(kerf_map_reader *r, uint32_t line)
{
    r->values.count = r->sides.count = r->traits = 0;
    r->shape = KERF_FACES;
    while (!kerf_scan_accept(&r->scan, '}')) {
        bool ok = kerf_scan_peek(&r->scan) == '"' ? skip_keys(r)
                  : kerf_scan_accept(&r->scan, '(')
                      ? kerf_map_read_face(r)
                      : kerf_map_refuse_next(&r->scan, "a face or '}'");
        if (!ok) {
            return false;
        }
    }
    kerf_brush_desc desc = {.shape = r->shape,
                            .values = r->values.items,
                            .count = r->sides.count,
                            .sides = r->sides.items,
                            .side_count = r->sides.count};
    kerf_item *item = kerf_item_create(r->context, &desc, NULL, line);
    if (item) {
        item->contents = kerf_traits_contents(r->traits);
        kerf_item_append(&r->entity->root, item);
        r->origin_brush = r->traits & KERF_TRAIT_ORIGIN ? item : r->origin_brush;
    }
    return item;
}

static uint32_t clamp_count(double number, uint32_t most)
{
    return number < 0 ? 0 : number > most ? most : (uint32_t)number;
}

static bool read_curve_point(kerf_scanner *scan, double point[KERF_CURVE_VALUES])
{
    bool ok = kerf_scan_expect(scan, '(') && kerf_scan_numbers(scan, point, 3);
    scan->forgives = true;
    ok = ok && kerf_scan_numbers(scan, point + 3, 2);
    scan->forgives = false;
    return ok && kerf_scan_expect(scan, ')');
}

static bool read_curve_points(kerf_map_reader *r, const kerf_curve *curve)
{
    kerf_scanner *scan = &r->scan;
    scan->forgiven = 0;
    bool ok = kerf_scan_expect(scan, '(');
    for (uint32_t row = 0; ok && row < curve->size[0]; row++) {
        ok = kerf_scan_expect(scan, '(');
        for (uint32_t i = 0; ok && i < curve->size[1]; i++) {
            ok = read_curve_point(scan, kerf_curve_point(curve, row, i));
        }
        ok = ok && kerf_scan_expect(scan, ')');
    }
    if (ok && scan->forgiven > 0) {
        kerf_context_warn(r->context, curve->line,
                          "a curve's texture coordinates are not finite: those count as 0");
    }
    return ok && kerf_scan_expect(scan, ')');
}

/* Up to and with the closing brace. */
static bool read_curve(kerf_map_reader *r, uint32_t line, bool has_steps)
{
    kerf_curve shape = {.line = line};
    uint32_t traits;
    double header[7];
    if (!kerf_map_read_material(r, &shape.material) ||
        !kerf_map_find_traits(r, shape.material, NULL, &traits) ||
        !kerf_scan_list(&r->scan, "()", header, has_steps ? 7 : 5)) {
        return false;
    }
    shape.material |= kerf_traits_flags(traits);
    shape.is_passable = !kerf_contents_stop_players(kerf_traits_contents(traits));
    for (int way = 0; way < 2; way++) {
        shape.size[way] = clamp_count(header[way], UINT32_MAX);
        shape.steps[way] = has_steps ? clamp_count(header[2 + way], KERF_MAX_CURVE_STEPS) : 0;
    }
    const kerf_curve *curve = kerf_entity_add_curve(r->context, r->entity, shape);
    return curve && read_curve_points(r, curve) && skip_keys(r) && kerf_scan_expect(&r->scan, '}');
}

/* After its opening brace. */
static bool read_shape(kerf_map_reader *r)
{
    kerf_scanner *scan = &r->scan;
    uint32_t line = scan->line;
    bool has_steps = kerf_scan_keyword(scan, "patchDef3");
    bool is_curve = has_steps || kerf_scan_keyword(scan, "patchDef2");
    if (!is_curve && !kerf_scan_keyword(scan, "brushDef") &&
        !kerf_scan_keyword(scan, "brushDef2") && !kerf_scan_keyword(scan, "brushDef3")) {
        return read_brush(r, line);
    }
    return kerf_scan_expect(scan, '{') &&
           (is_curve ? read_curve(r, line, has_steps) : read_brush(r, line)) &&
           kerf_scan_expect(scan, '}');
}

/* The same, and it notes where a brush stands in the file. */
static bool read_primitive(kerf_map_reader *r)
{
    kerf_map_source *source = r->source;
    uint32_t start = kerf_map_place(r) - 1, count = kerf_sequence_count(&r->entity->root.children);
    if (!read_shape(r)) {
        return false;
    }
    kerf_item *brush = kerf_item_at(&r->entity->root, count);
    if (!brush || !source) {
        return true;
    }
    kerf_source_brush noted = {{start, kerf_map_place(r) - start},
                               {source->tails.count - r->sides.count, r->sides.count},
                               .dialect = r->dialect};
    brush->source = source->brushes.count + 1;
    return kerf_allocated(r->context, KERF_PUSH(r->context->allocator, &source->brushes, noted));
}

/* ---- Entities ---- */

static bool read_key(kerf_map_reader *r)
{
    uint32_t line = r->scan.line, name_start = kerf_map_place(r) + 1;
    const char *name, *value;
    if (!kerf_scan_quoted(&r->scan, &name)) {
        return false;
    }
    const kerf_range name_place = {name_start, kerf_map_place(r) - 1 - name_start};
    if (kerf_scan_peek(&r->scan) != '"' || r->scan.line != line) {
        return KERF_BAD(r->context, line, "the key \"%.64s\" has no value in quotes", name);
    }
    uint32_t start = kerf_map_place(r) + 1;
    if (!kerf_scan_quoted(&r->scan, &value) ||
        !kerf_entity_set(r->context, r->entity, name, value, line)) {
        return false;
    }
    const kerf_range place = {start, kerf_map_place(r) - 1 - start};
    const kerf_allocator *allocator = r->context->allocator;
    return !r->source ||
           kerf_allocated(
               r->context,
               KERF_PUSH(allocator, &r->source->keys, (kerf_source_key){name_place, place}) &&
                   (strcmp(name, "_external_map") != 0 ||
                    KERF_PUSH(allocator, &r->source->external_names, place)));
}

static bool note_external_brushes(const kerf_map_reader *r, uint32_t entity_start)
{
    kerf_map_source *source = r->source;
    KERF_EACH_CHILD(brush, &r->entity->root)
    {
        const kerf_source_brush noted = {
            {entity_start, 0}, .dialect = r->dialect, .is_external = true};
        if (!KERF_PUSH(r->context->allocator, &source->brushes, noted)) {
            return kerf_allocated(r->context, false);
        }
        brush->source = source->brushes.count;
    }
    return true;
}

static bool note_entity(const kerf_map_reader *r, uint32_t start, uint32_t first_key)
{
    kerf_entity *entity = r->entity;
    kerf_contents contents = kerf_class_contents(entity);
    uint32_t flags = kerf_class_flags(entity);
    entity->source_end = kerf_map_place(r) - 1;
    if (r->source->world_end == 0 && kerf_entity_is(entity, "worldspawn")) {
        r->source->world_end = entity->source_end;
    }
    KERF_EACH_CHILD(brush, &entity->root)
    {
        kerf_source_brush *noted = &r->source->brushes.items[brush->source - 1];
        noted->entity_end = entity->source_end;
        noted->class_contents = (uint8_t)contents;
        noted->class_flags = flags;
        if (brush->desc.shape == KERF_PLANES) {
            memcpy(noted->origin, brush->desc.transform.position, sizeof noted->origin);
        }
    }
    const kerf_source_entity text = {start, entity->source_end,
                                     .keys = {first_key, r->source->keys.count - first_key}};
    entity->root.source = r->source->entities.count + 1;
    return kerf_allocated(r->context, KERF_PUSH(r->context->allocator, &r->source->entities, text));
}

/* The file that an omitted layer names need not be there. */
static bool wants_external_map(const kerf_map_reader *r)
{
    return kerf_entity_is(r->entity, "misc_external_map") && !r->file.level->reading.is_literal &&
           (r->context->options->is_all_solid || !kerf_layers_surely_omit(&r->layers, r->entity));
}

/* After its opening brace. */
static bool read_entity(kerf_map_reader *r, kerf_document *document)
{
    kerf_scanner *scan = &r->scan;
    uint32_t start = kerf_map_place(r), first_key = r->source ? r->source->keys.count : 0;
    r->origin_brush = NULL;
    r->entity = kerf_document_add_entity(r->context, document, scan->line);
    bool ok = r->entity;
    while (ok && !kerf_scan_accept(scan, '}')) {
        ok = kerf_scan_peek(scan) == '"'   ? read_key(r)
             : kerf_scan_accept(scan, '{') ? read_primitive(r)
                                           : kerf_map_refuse_next(scan, "a key, a brush or '}'");
    }
    if (!ok) {
        return false;
    }
    r->entity->game = r->file.game;
    ok = (kerf_entity_is(r->entity, "worldspawn") ||
          (kerf_map_place_entity(r->context, r->entity, r->file.game) &&
           (!r->origin_brush || kerf_map_set_origin(r->context, r->entity, r->origin_brush))));
    if (ok && wants_external_map(r)) {
        ok = kerf_map_import_external(r->context, &r->file, r->entity) &&
             (!r->source || note_external_brushes(r, start));
    }
    return ok && (!r->source || note_entity(r, start - 1, first_key)) &&
           kerf_layers_note(r->context, &r->layers, r->entity);
}

static bool read_file(kerf_context *context, char *text, const kerf_map_file *file,
                      kerf_document *document)
{
    kerf_map_reader r = {
        .scan = {.context = context, .at = text, .end = text + strlen(text), .line = 1},
        .context = context,
        .file = *file,
        .text = text};
    kerf_game game = kerf_map_find_game(text);
    r.file.game = game != KERF_UNKNOWN_GAME ? game : file->game;
    document->is_map = true;
    if (!context->options->is_all_solid && !file->outer) {
        kerf_buffer copy = {.allocator = context->allocator};
        kerf_buffer_add_text(&copy, text);
        r.source = &document->source;
        r.source->text = copy.bytes;
        if (!kerf_allocated(context, !copy.failed)) {
            return false;
        }
    }
    double version;
    bool ok = !kerf_scan_keyword(&r.scan, "Version") || kerf_scan_numbers(&r.scan, &version, 1);
    /* An empty file is refused too: most often it is a save that has only just begun. */
    while (ok && (!r.entity || kerf_scan_peek(&r.scan))) {
        ok = kerf_scan_accept(&r.scan, '{') ? read_entity(&r, document)
                                            : kerf_map_refuse_next(&r.scan, "an entity's '{'");
    }
    KERF_RELEASE(context->allocator, &r.known);
    kerf_layers_release(context->allocator, &r.layers);
    document->source.game = r.file.game;
    KERF_RELEASE(context->allocator, &r.values);
    KERF_RELEASE(context->allocator, &r.sides);
    return ok;
}

bool kerf_map_read(kerf_context *context, char *text, kerf_materials *materials,
                   kerf_document *document)
{
    uint32_t external_maps = 0;
    const kerf_map_file file = {.path = context->file ? context->file : "",
                                .materials = materials,
                                .level = document,
                                .external_maps = &external_maps,
                                .read = read_file};
    return read_file(context, text, &file, document);
}
