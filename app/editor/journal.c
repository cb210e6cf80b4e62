#include "editor/journal.h"

#include "editor/draft.h"
#include "text/json.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { JOURNAL_VERSION = 2, MOST_JOURNAL_BYTES = INT32_MAX };

static const char *const formats[] = {"json", "map", NULL};
static const char *const empty_levels[] = {"{\"kerf\": 1, \"brushes\": []}\n",
                                           "// Game: Generic\n// Format: Valve\n{\n\"classname\" "
                                           "\"worldspawn\"\n\"mapversion\" \"220\"\n}\n"};

/* Long enough that a path which is too long stays so. */
typedef struct journal_path {
    char text[KERF_PATH_SIZE + 16];
} journal_path;

static journal_path path_beside(const char *level)
{
    journal_path path;
    snprintf(path.text, sizeof path.text, "%s.journal", level);
    return path;
}

/* With a NUL after it, as a file that was read has. */
static bool copy_text(kerf_context *context, kerf_bytes *to, const char *text, size_t size)
{
    if (!KERF_RESERVE(context->allocator, to, size + 1)) {
        return kerf_allocated(context, false);
    }
    memcpy(to->items, text, size);
    to->items[to->count = (uint32_t)size] = '\0';
    return true;
}

bool journal_start(journal *made, kerf_context *context, const char *level, bool may_be_new)
{
    if (!kerf_path_is_map(context, level, &made->is_map)) {
        return false;
    }
    const char *empty = empty_levels[made->is_map];
    made->external_maps.allocator = made->steps.allocator;
    made->level_stamp = kerf_file_stamp(level);
    return may_be_new && made->level_stamp == 0
               ? copy_text(context, &made->base, empty, strlen(empty))
               : kerf_read_text(context, level, &made->base);
}

void journal_release(journal *made, bool removes_file)
{
    kerf_held_close(&made->file, removes_file);
    KERF_RELEASE(made->steps.allocator, &made->base);
    kerf_kept_maps_release(&made->external_maps);
    kerf_buffer_release(&made->steps);
}

static bool load_base(const journal *of, kerf_context *context, kerf_map_reading reading,
                      kerf_level *level)
{
    kerf_bytes text = {0};
    return copy_text(context, &text, of->base.items, of->base.count) &&
           kerf_level_load_text(context, level, &text, of->is_map ? &reading : NULL, NULL);
}

bool journal_load(journal *of, kerf_context *context, kerf_level *level)
{
    return load_base(of, context, (kerf_map_reading){.kept = &of->external_maps}, level);
}

bool journal_load_literally(const journal *of, kerf_context *context, kerf_level *level)
{
    return load_base(of, context, (kerf_map_reading){.is_literal = true}, level);
}

void journal_exchange_steps(journal *of, kerf_buffer *steps)
{
    const kerf_buffer old = of->steps;
    of->steps = *steps;
    *steps = old;
    of->needs_upgrade = false;
}

/* ---- Reading a file ---- */

static const char *const header_keys[] = {"kerf_journal", "format", "level_bytes", "external_maps",
                                          NULL};
enum { VERSION, FORMAT, LEVEL_BYTES, EXTERNAL_MAPS, HEADER_KEY_COUNT };

static const char *const map_keys[] = {"within", "name", "text", NULL};
enum { WITHIN, NAME, TEXT, MAP_KEY_COUNT };

static bool read_external_maps(journal *made, kerf_context *context, const kerf_json *list)
{
    bool ok = kerf_json_expect(context, list, KERF_JSON_ARRAY);
    for (const kerf_json *map = ok ? list->first : NULL; ok && map; map = map->next) {
        const kerf_json *members[MAP_KEY_COUNT];
        uint32_t within;
        ok =
            kerf_json_members(context, map, "an external map", map_keys, members) &&
            ((members[WITHIN] && members[NAME] && members[TEXT]) ||
             KERF_BAD(context, 1, "an external map needs \"within\", \"name\" and \"text\"")) &&
            kerf_json_whole(context, members[WITHIN], 0, made->external_maps.list.count, &within) &&
            kerf_json_expect(context, members[NAME], KERF_JSON_STRING) &&
            kerf_json_expect(context, members[TEXT], KERF_JSON_STRING) &&
            kerf_kept_maps_add(context, &made->external_maps, within, members[NAME]->string,
                               members[TEXT]->string);
    }
    return ok;
}

static bool read_header(journal *made, kerf_context *context, const char *text, size_t size,
                        uint32_t *level_bytes)
{
    const kerf_json *members[HEADER_KEY_COUNT];
    kerf_json_tree tree;
    uint32_t format = 0;
    bool ok =
        kerf_json_parse_bytes(context, text, size, 1, &tree) &&
        kerf_json_version(context, tree.root, "a journal", header_keys[VERSION], JOURNAL_VERSION) &&
        kerf_json_members(context, tree.root, "a journal", header_keys, members) &&
        ((members[FORMAT] && members[LEVEL_BYTES]) ||
         KERF_BAD(context, 1, "this is no journal of Kerf's")) &&
        kerf_json_choice(context, members[FORMAT], formats, &format) &&
        kerf_json_whole(context, members[LEVEL_BYTES], 0, KERF_MAX_FILE_BYTES, level_bytes) &&
        (!members[EXTERNAL_MAPS] || read_external_maps(made, context, members[EXTERNAL_MAPS]));
    made->is_map = format == 1;
    made->needs_upgrade = ok && made->is_map && members[VERSION]->number == 1;
    kerf_json_release(context->allocator, &tree);
    return ok;
}

/* Kerf writes no carriage return, so each is part of a line end that another program has changed.
 * Returns whether there was one. */
static bool restore_line_ends(kerf_bytes *text)
{
    uint32_t kept = 0;
    bool has_changed = false;
    for (uint32_t i = 0; i < text->count; i++) {
        char each = text->items[i];
        has_changed |= each == '\r';
        if (each != '\r' || text->items[i + 1] != '\n') {
            text->items[kept++] = (char)(each == '\r' ? '\n' : each);
        }
    }
    text->items[text->count = kept] = '\0';
    return has_changed;
}

/* A last line that lacks only its end is a whole step. No shorter part of one is valid JSON. */
static bool take_last_line(journal *made, kerf_context *context, const char *line, size_t size)
{
    kerf_context trial = kerf_context_begin(context->options, NULL, NULL);
    kerf_json_tree tree = {0};
    if (size > 0 && kerf_json_parse_bytes(&trial, line, size, 1, &tree) &&
        tree.root->kind == KERF_JSON_ARRAY) {
        kerf_buffer_add(&made->steps, line, size);
        kerf_buffer_add_text(&made->steps, "\n");
    }
    kerf_json_release(context->allocator, &tree);
    return kerf_allocated(context, trial.status != KERF_NO_MEMORY && !made->steps.failed);
}

/* A kill may cut the file anywhere. */
static bool take_file(journal *made, kerf_context *context, const kerf_bytes *text)
{
    uint32_t end = text->count, header = (uint32_t)strcspn(text->items, "\n"), level_bytes;
    while (end > 0 && text->items[end - 1] != '\n') {
        end--;
    }
    if (end == 0 || !read_header(made, context, text->items, header, &level_bytes)) {
        return end == 0;
    }
    if ((uint64_t)header + level_bytes + 2 > end) {
        return true;
    }
    uint32_t steps_at = header + level_bytes + 2;
    if (text->items[steps_at - 1] != '\n') {
        return KERF_BAD(context, 1, "its copy of the level has been changed: that had %u bytes",
                        level_bytes);
    }
    made->steps_at = steps_at;
    made->is_to_be_rewritten |= made->needs_upgrade;
    made->written = end - steps_at;
    made->first_line = 1;
    for (uint32_t i = 0; i < steps_at; i++) {
        made->first_line += text->items[i] == '\n';
    }
    kerf_buffer_add(&made->steps, text->items + steps_at, made->written);
    return take_last_line(made, context, text->items + end, text->count - end) &&
           copy_text(context, &made->base, text->items + header + 1, level_bytes);
}

static bool read_file(journal *made, kerf_context *context, const char *path)
{
    kerf_bytes text = {0};
    made->external_maps.allocator = made->steps.allocator;
    int error = kerf_file_read(context->allocator, path, MOST_JOURNAL_BYTES, &text);
    if (error == EFBIG) {
        return KERF_FAIL(context, KERF_TOO_LARGE, 0, "the journal is past the limit of 2 GiB");
    }
    made->is_to_be_rewritten = error == 0 && restore_line_ends(&text);
    bool ok =
        kerf_file_succeeded(context, error, path, "read it") && take_file(made, context, &text);
    KERF_RELEASE(context->allocator, &text);
    return ok;
}

bool journal_resume(journal *made, kerf_context *context, const char *level)
{
    int error = kerf_held_open(&made->file, path_beside(level).text, false);
    context->file = made->file.path;
    return kerf_file_succeeded(context, error, made->file.path, "open it") &&
           read_file(made, context, made->file.path) &&
           (made->steps_at > 0 || KERF_BAD(context, 0, "it ends before its first step"));
}

static uint32_t count_unsaved(const kerf_allocator *allocator, const char *path)
{
    const kerf_level_options options = {.allocator = *allocator};
    kerf_context context = kerf_context_begin(&options, NULL, NULL);
    journal left = {.steps.allocator = allocator};
    uint32_t count = !read_file(&left, &context, path);
    const char *steps = left.steps.bytes.items;
    for (uint32_t i = 0, start = 0; i < left.steps.bytes.count; i++) {
        if (steps[i] == '\n') {
            count = strncmp(steps + start, "[]\n", 3) == 0
                        ? 0
                        : count + !draft_line_is_blank(steps + start);
            start = i + 1;
        }
    }
    journal_release(&left, false);
    return count;
}

uint32_t journal_count_left(const kerf_allocator *allocator, const char *level)
{
    kerf_held_file file = {0};
    uint32_t count = kerf_held_open(&file, path_beside(level).text, false) == 0
                         ? count_unsaved(allocator, file.path)
                         : 0;
    kerf_held_close(&file, false);
    return count;
}

void journal_discard_left(const char *level)
{
    kerf_held_file file = {0};
    kerf_held_open(&file, path_beside(level).text, false);
    kerf_held_close(&file, true);
}

/* ---- Writing ---- */

static bool hold(kerf_held_file *file, kerf_context *context, const char *path)
{
    int error = kerf_held_open(file, path, true);
    if (error == 0 && count_unsaved(context->allocator, path) > 0) {
        kerf_held_close(file, false);
        error = EEXIST;
    }
    const char *cause = error == EBUSY    ? "another Builder has it"
                        : error == EEXIST ? "it has unsaved edits of another Builder's"
                                          : strerror(error);
    return error == 0 || KERF_FAIL(context, KERF_IO_ERROR, 0, "%s: %s", path, cause);
}

static void put_external_maps(kerf_json_writer *json, const kerf_kept_maps *maps)
{
    kerf_json_open_array(json, header_keys[EXTERNAL_MAPS]);
    for (uint32_t i = 0; i < maps->list.count; i++) {
        kerf_json_open_object(json, NULL);
        kerf_json_put_count(json, map_keys[WITHIN], maps->list.items[i].within);
        kerf_json_put_string(json, map_keys[NAME], maps->list.items[i].name);
        kerf_json_put_string(json, map_keys[TEXT], maps->list.items[i].text);
        kerf_json_close_object(json);
    }
    kerf_json_close_array(json);
}

static void put_header(const journal *of, kerf_buffer *out)
{
    kerf_json_writer json;
    kerf_json_writer_begin(&json, out);
    json.keeps_bytes = true;
    kerf_json_open_object(&json, NULL);
    kerf_json_put_count(&json, header_keys[VERSION], JOURNAL_VERSION);
    kerf_json_put_string(&json, header_keys[FORMAT], formats[of->is_map]);
    kerf_json_put_count(&json, header_keys[LEVEL_BYTES], of->base.count);
    if (of->external_maps.list.count > 0) {
        put_external_maps(&json, &of->external_maps);
    }
    kerf_json_close_object(&json);
    kerf_json_writer_end(&json);
    kerf_buffer_add_text(out, "\n");
}

static int write_base(journal *of)
{
    kerf_buffer header = {.allocator = of->steps.allocator};
    put_header(of, &header);
    uint64_t at = header.bytes.count;
    int error =
        header.failed ? ENOMEM : kerf_held_write(&of->file, 0, header.bytes.items, (size_t)at);
    kerf_buffer_release(&header);
    error = error ? error : kerf_held_write(&of->file, at, of->base.items, of->base.count);
    error = error ? error : kerf_held_write(&of->file, at + of->base.count, "\n", 1);
    of->steps_at = error ? 0 : at + of->base.count + 1;
    of->written = 0;
    return error;
}

static int write_steps(journal *of)
{
    const kerf_bytes *steps = &of->steps.bytes;
    int error = of->steps_at > 0 && !of->is_to_be_rewritten ? 0 : write_base(of);
    of->is_to_be_rewritten = false;
    if (!error && of->written < steps->count) {
        error = kerf_held_write(&of->file, of->steps_at + of->written, steps->items + of->written,
                                steps->count - of->written);
    }
    of->written = error ? of->written : steps->count;
    return error;
}

bool journal_flush(journal *of, kerf_context *context, const char *level)
{
    const journal_path path = path_beside(level);
    kerf_held_file old = {0};
    /* Two names may be of one file. */
    if (!of->file.is_held || (strcmp(path.text, of->file.path) != 0 &&
                              kerf_file_stamp(path.text) != kerf_file_stamp(of->file.path))) {
        kerf_held_file fresh = {0};
        if (!hold(&fresh, context, path.text)) {
            if (of->file.is_held) {
                write_steps(of); /* under the level's old name is better than nowhere */
            }
            return false;
        }
        old = of->file;
        of->file = fresh;
        of->steps_at = 0;
    }
    int error = write_steps(of);
    kerf_held_close(&old, error == 0);
    return error == 0 || KERF_FAIL(context, KERF_IO_ERROR, 0, "%s: %s", path.text, strerror(error));
}
