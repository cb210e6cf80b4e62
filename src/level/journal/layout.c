#include "level/journal/layout.h"

#include "text/json.h"

#include <string.h>

enum { JOURNAL_VERSION = 2 };

static const char *const formats[] = {"json", "map", NULL};

static const char *const header_keys[] = {"kerf_journal", "format", "level_bytes", "external_maps",
                                          NULL};
enum { VERSION, FORMAT, LEVEL_BYTES, EXTERNAL_MAPS, HEADER_KEY_COUNT };

static const char *const map_keys[] = {"within", "name", "text", NULL};
enum { WITHIN, NAME, TEXT, MAP_KEY_COUNT };

/* ---- Writing ---- */

static void put_external_maps(kerf_json_writer *json, const kerf_kept_maps *maps)
{
    kerf_json_open_array(json, header_keys[EXTERNAL_MAPS]);
    for (uint32_t i = 0; i < maps->count; i++) {
        kerf_json_open_object(json, NULL);
        kerf_json_put_count(json, map_keys[WITHIN], maps->items[i].within);
        kerf_json_put_string(json, map_keys[NAME], maps->items[i].name);
        kerf_json_put_string(json, map_keys[TEXT], maps->items[i].text);
        kerf_json_close_object(json);
    }
    kerf_json_close_array(json);
}

void kerf_journal_write_head(const kerf_document *document, const char *level, uint32_t size,
                             kerf_buffer *out)
{
    kerf_json_writer json;
    kerf_json_writer_begin(&json, out);
    json.keeps_bytes = true;
    kerf_json_open_object(&json, NULL);
    kerf_json_put_count(&json, header_keys[VERSION], JOURNAL_VERSION);
    kerf_json_put_string(&json, header_keys[FORMAT], formats[document->is_map]);
    kerf_json_put_count(&json, header_keys[LEVEL_BYTES], size);
    if (document->kept_maps.count > 0) {
        put_external_maps(&json, &document->kept_maps);
    }
    kerf_json_close_object(&json);
    kerf_json_writer_end(&json);
    kerf_buffer_add_text(out, "\n");
    kerf_buffer_add(out, level, size);
    kerf_buffer_add_text(out, "\n");
}

/* ---- Reading ---- */

static bool read_external_maps(kerf_context *context, kerf_journal_parts *parts,
                               const kerf_json *list)
{
    bool ok = kerf_json_expect(context, list, KERF_JSON_ARRAY);
    for (const kerf_json *map = ok ? list->first : NULL; ok && map; map = map->next) {
        const kerf_json *members[MAP_KEY_COUNT];
        uint32_t within;
        ok = kerf_json_members(context, map, "an external map", map_keys, members) &&
             ((members[WITHIN] && members[NAME] && members[TEXT]) ||
              KERF_BAD(context, 1, "an external map needs \"within\", \"name\" and \"text\"")) &&
             kerf_json_whole(context, members[WITHIN], 0, parts->external_maps.count, &within) &&
             kerf_json_expect(context, members[NAME], KERF_JSON_STRING) &&
             kerf_json_expect(context, members[TEXT], KERF_JSON_STRING) &&
             kerf_kept_maps_add(context, &parts->external_maps, within, members[NAME]->string,
                                members[TEXT]->string);
    }
    return ok;
}

static bool read_header(kerf_context *context, kerf_journal_parts *parts, size_t size)
{
    const kerf_json *members[HEADER_KEY_COUNT];
    kerf_json_tree tree;
    uint32_t format = 0;
    bool ok =
        kerf_json_parse_bytes(context, parts->text.bytes.items, size, 1, &tree) &&
        kerf_json_version(context, tree.root, "a journal", header_keys[VERSION], JOURNAL_VERSION) &&
        kerf_json_members(context, tree.root, "a journal", header_keys, members) &&
        ((members[FORMAT] && members[LEVEL_BYTES]) ||
         KERF_BAD(context, 1, "this is no journal of Kerf's")) &&
        kerf_json_choice(context, members[FORMAT], formats, &format) &&
        kerf_json_whole(context, members[LEVEL_BYTES], 0, KERF_MAX_FILE_BYTES,
                        &parts->level.count) &&
        (!members[EXTERNAL_MAPS] || read_external_maps(context, parts, members[EXTERNAL_MAPS]));
    parts->is_map = format == 1;
    parts->needs_upgrade = ok && parts->is_map && members[VERSION]->number == 1;
    kerf_json_release(context->allocator, &tree);
    return ok;
}

/* Kerf writes no carriage return, so each is part of a line end that another program has changed.
 */
static void restore_line_ends(kerf_bytes *text)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < text->count; i++) {
        char c = text->items[i];
        if (c != '\r' || i + 1 == text->count || text->items[i + 1] != '\n') {
            text->items[kept++] = (char)(c == '\r' ? '\n' : c);
        }
    }
    text->count = kept;
}

/* `end` follows the last line end. What comes after it is kept if it is a whole step, which it is
 * if it is valid JSON, since no shorter part of a step is. */
static bool settle_last_line(kerf_context *context, kerf_buffer *text, uint32_t end)
{
    kerf_context trial = kerf_context_begin(context->options, NULL, NULL);
    kerf_json_tree tree = {0};
    uint32_t size = text->bytes.count - end;
    if (size > 0 && kerf_json_parse_bytes(&trial, text->bytes.items + end, size, 1, &tree) &&
        tree.root->kind == KERF_JSON_ARRAY) {
        kerf_buffer_add_text(text, "\n");
    } else {
        text->bytes.count = end;
    }
    kerf_json_release(context->allocator, &tree);
    return kerf_allocated(context, trial.status != KERF_NO_MEMORY && !text->failed);
}

/* A kill may have cut the file anywhere. */
static bool find_parts(kerf_context *context, kerf_journal_parts *parts)
{
    const char *text = parts->text.bytes.items;
    uint32_t end = parts->text.bytes.count;
    while (end > 0 && text[end - 1] != '\n') {
        end--;
    }
    if (end == 0) {
        return true;
    }
    if (text[strspn(text, "\xEF\xBB\xBF \t")] != '{') {
        return KERF_BAD(context, 1, "this is no journal of Kerf's");
    }
    parts->level.first = (uint32_t)((const char *)memchr(text, '\n', end) - text) + 1;
    if (!read_header(context, parts, parts->level.first - 1)) {
        return false;
    }
    if ((uint64_t)parts->level.first + parts->level.count >= end) {
        return true;
    }
    uint32_t first = parts->level.first + parts->level.count + 1;
    if (text[first - 1] != '\n') {
        return KERF_BAD(context, 1, "its copy of the level has been changed: that had %u bytes",
                        parts->level.count);
    }
    parts->first_step_line = 1;
    for (uint32_t i = 0; i < first; i++) {
        parts->first_step_line += text[i] == '\n';
    }
    bool ok = settle_last_line(context, &parts->text, end);
    parts->steps = (kerf_range){first, parts->text.bytes.count - first};
    return ok;
}

bool kerf_journal_parse(kerf_context *context, const kerf_file *journal, kerf_journal_parts *parts)
{
    *parts = (kerf_journal_parts){.text.allocator = context->allocator,
                                  .opened_as.allocator = context->allocator};
    if (!kerf_begin_file(context, journal) ||
        !kerf_read_file_bytes(context, journal, KERF_MAX_JOURNAL_BYTES, &parts->text.bytes)) {
        return false;
    }
    restore_line_ends(&parts->text.bytes);
    return find_parts(context, parts);
}

void kerf_journal_parts_release(kerf_journal_parts *parts)
{
    kerf_kept_maps_release(parts->text.allocator, &parts->external_maps);
    kerf_buffer_release(&parts->text);
    kerf_buffer_release(&parts->opened_as);
}
