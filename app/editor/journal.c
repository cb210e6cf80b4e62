#include "editor/journal.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static const char empty_scene[] = "{\"kerf\": 1, \"brushes\": []}\n";
static const char empty_map[] = "// Game: Generic\n// Format: Valve\n"
                                "{\n\"classname\" \"worldspawn\"\n\"mapversion\" \"220\"\n}\n";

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

/* ---- Opening ---- */

static bool keep_head(journal *log, kerf_context *context, const kerf_file *text)
{
    log->head.allocator = log->steps.allocator = context->allocator;
    kerf_buffer_add(&log->head, text->bytes, text->size);
    return kerf_allocated(context, !log->head.failed);
}

bool journal_start(journal *log, kerf_context *context, kerf_level *level, const char *path,
                   bool may_be_new)
{
    kerf_file file = {.path = path}, text;
    log->level_stamp = kerf_file_stamp(path);
    if (may_be_new && log->level_stamp == 0) {
        file.bytes = kerf_text_matches(path, "%.map") ? empty_map : empty_scene;
        file.size = strlen(file.bytes);
    }
    return kerf_call_succeeded(context, kerf_journal_start(level, &file, &text, context->error)) &&
           keep_head(log, context, &text);
}

static uint32_t common_prefix(const kerf_bytes *a, const kerf_bytes *b)
{
    uint32_t length = 0;
    while (length < a->count && length < b->count && a->items[length] == b->items[length]) {
        length++;
    }
    return length;
}

bool journal_recover(journal *log, kerf_context *context, kerf_level *level, const char *path)
{
    int error = kerf_held_open(&log->file, path_beside(path).text, false);
    kerf_context reading = *context;
    kerf_file left = {.path = reading.file = log->file.path}, text;
    kerf_bytes bytes = {0};
    bool ok = kerf_file_succeeded(&reading, error, left.path, "open it") &&
              kerf_read_file_bytes(&reading, &left, KERF_MAX_JOURNAL_BYTES, &bytes);
    context->status = reading.status;
    left = (kerf_file){left.path, bytes.items, bytes.count};
    ok = ok &&
         kerf_call_succeeded(context,
                             kerf_journal_recover(level, path, &left, &text, context->error)) &&
         keep_head(log, context, &text);
    /* The file may have a step cut short, other line ends or an older version. */
    log->written = common_prefix(&bytes, &log->head.bytes);
    log->is_recovered = ok;
    KERF_RELEASE(context->allocator, &bytes);
    return ok;
}

void journal_release(journal *log, bool removes_file)
{
    kerf_held_close(&log->file, removes_file);
    if (log->head.allocator) {
        kerf_buffer_release(&log->head);
        kerf_buffer_release(&log->steps);
    }
}

/* ---- Journals that were left ---- */

static uint32_t count_unsaved(const kerf_allocator *allocator, const char *path)
{
    uint32_t count;
    return kerf_journal_count_unsaved(allocator, &(kerf_file){.path = path}, &count) == KERF_OK
               ? count
               : 1;
}

uint32_t journal_count_left(const kerf_allocator *allocator, const char *path)
{
    kerf_held_file file = {0};
    uint32_t count = kerf_held_open(&file, path_beside(path).text, false) == 0
                         ? count_unsaved(allocator, file.path)
                         : 0;
    kerf_held_close(&file, false);
    return count;
}

void journal_discard_left(const char *path)
{
    kerf_held_file file = {0};
    kerf_held_open(&file, path_beside(path).text, false);
    kerf_held_close(&file, true);
}

/* ---- Writing ---- */

static bool add_line(journal *log, kerf_context *context, const kerf_file *line)
{
    kerf_buffer_add(&log->steps, line->bytes, line->size);
    bool is_added = !log->steps.failed;
    log->steps.failed = false; /* it has added nothing, so later steps may follow */
    return kerf_allocated(context, is_added);
}

bool journal_add_step(journal *log, kerf_context *context, kerf_level *level,
                      const kerf_change *changes, uint32_t count)
{
    kerf_file line;
    return kerf_succeeded(context, kerf_journal_step(level, changes, count, &line)) &&
           add_line(log, context, &line);
}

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

/* Writes what the file lacks of a part that starts at `offset` in it. Returns 0 or an errno value.
 */
static int write_part(journal *log, const kerf_bytes *part, uint64_t offset)
{
    if (log->written >= offset + part->count) {
        return 0;
    }
    size_t done = (size_t)(log->written - offset);
    int error = kerf_held_write(&log->file, log->written, part->items + done, part->count - done);
    log->written = error ? log->written : offset + part->count;
    return error;
}

static int write_rest(journal *log)
{
    int error = write_part(log, &log->head.bytes, 0);
    return error ? error : write_part(log, &log->steps.bytes, log->head.bytes.count);
}

bool journal_flush(journal *log, kerf_context *context, kerf_level *level, const char *path)
{
    const journal_path wanted = path_beside(path);
    kerf_held_file old = {0};
    /* Two names may be of one file. */
    if (!log->file.is_held || (strcmp(wanted.text, log->file.path) != 0 &&
                               kerf_file_stamp(wanted.text) != kerf_file_stamp(log->file.path))) {
        kerf_held_file fresh = {0};
        kerf_file line;
        if (!hold(&fresh, context, wanted.text) ||
            !kerf_succeeded(context, kerf_journal_move(level, path, &line)) ||
            !add_line(log, context, &line)) {
            kerf_held_close(&fresh, true);
            if (log->file.is_held) {
                write_rest(log); /* under the level's old name is better than nowhere */
            }
            return false;
        }
        old = log->file;
        log->file = fresh;
        log->written = 0;
    }
    int error = write_rest(log);
    kerf_held_close(&old, error == 0);
    return error == 0 ||
           KERF_FAIL(context, KERF_IO_ERROR, 0, "%s: %s", wanted.text, strerror(error));
}
