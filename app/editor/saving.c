/* Keeps the work: each step in the journal at once, and the files through the background writer. */
#include "editor/editor.h"

#include <kerf/meter.h>

#include <stdio.h>
#include <string.h>

/* ---- The journal ---- */

bool editor_log(editor *ed, const step *made, bool is_undone)
{
    KERF_ZONE_AS(KERF_UI, "edit.journal");
    KERF_ARRAY(kerf_change) changes = {0};
    bool ok = true;
    for (uint32_t i = 0, count = made->changes.count; ok && i < count; i++) {
        const reversible_change *each = &made->changes.items[is_undone ? count - 1 - i : i];
        ok = kerf_allocated(&ed->context, KERF_PUSH(ed->context.allocator, &changes,
                                                    is_undone ? each->undo : each->redo));
    }
    ok = ok && journal_add_step(ed->journal, &ed->context, ed->level, changes.items, changes.count);
    KERF_RELEASE(ed->context.allocator, &changes);
    return ok;
}

void editor_flush_journal(editor *ed)
{
    /* A save that is under way will put another state in the file. */
    if (editor_is_saved(ed) && ed->requests[REQUEST_SAVE] == 0) {
        editor_log(ed, &(step){0}, false);
    }
    KERF_ZONE_AS(KERF_UI, "edit.journal");
    ed->journal_trouble[0] = '\0';
    if (!ed->settings.is_scripted &&
        !journal_flush(ed->journal, &ed->context, ed->level, ed->path)) {
        snprintf(ed->journal_trouble, sizeof ed->journal_trouble,
                 "A crash would lose edits, so save often. %s", ed->error.cause);
    }
}

/* ---- Files ---- */

bool editor_is_saved(const editor *ed)
{
    return editor_stamp(ed) == ed->saved_stamp;
}

const char *editor_save_path(const editor *ed)
{
    return ed->requests[REQUEST_SAVE] > 0 ? ed->next_path : ed->path;
}

static bool has_materials_beside(const char *path)
{
    char beside[KERF_PATH_SIZE];
    snprintf(beside, sizeof beside, "%.*smtl", (int)strlen(path) - 3, path);
    return kerf_text_matches(path, "%.obj") && kerf_file_stamp(beside) != 0;
}

bool editor_would_overwrite(const editor *ed, const char *path)
{
    uint64_t stamp = kerf_file_stamp(path);
    bool is_being_saved = ed->requests[REQUEST_SAVE] > 0 && strcmp(path, ed->next_path) == 0;
    return (stamp != 0 && stamp != ed->file_stamp && !is_being_saved) || has_materials_beside(path);
}

static bool send(editor *ed, request_kind kind, const char *path)
{
    bool ok = background_writer_send(&ed->writer, &ed->context, kind, path, editor_stamp(ed));
    ed->requests[kind] += ok;
    return editor_report(ed, ok);
}

static bool send_to_write(editor *ed, request_kind kind, const char *path, kerf_output output)
{
    editor_tell(ed, "Writing %s", path);
    return editor_report(ed, kerf_output_check(&output, &ed->error) == KERF_OK) &&
           send(ed, kind, path);
}

bool editor_save(editor *ed, const char *path)
{
    bool is_sent = send_to_write(ed, REQUEST_SAVE, path, (kerf_output){.level = path});
    if (is_sent && path != ed->next_path) {
        snprintf(ed->next_path, sizeof ed->next_path, "%s", path);
    }
    return is_sent;
}

bool editor_export(editor *ed, const char *path)
{
    if (kerf_is_same_file(path, editor_save_path(ed))) {
        return editor_report(ed, EDITOR_REFUSE(ed, "%s is the level's own file", path));
    }
    return send_to_write(ed, REQUEST_EXPORT, path, (kerf_output){.mesh = path});
}

bool editor_check(editor *ed)
{
    bool is_fresh = ed->checked_stamp == editor_stamp(ed);
    if (!is_fresh && ed->requests[REQUEST_CHECK] == 0) {
        send(ed, REQUEST_CHECK, "");
    }
    return is_fresh;
}

void editor_take_result(void *user, writer_request *request)
{
    editor *ed = user;
    ed->requests[request->kind]--;
    if (request->kind == REQUEST_CHECK) {
        const warning_array old = ed->warnings;
        ed->warnings = request->warnings;
        request->warnings = old;
        ed->checked_stamp = request->stamp;
    } else if (request->written.baked.cutters + request->written.baked.replaced > 0) {
        editor_tell_of_bake(
            ed, "Saved with cuts baked, in the file alone, since a .map cannot hold them",
            &request->written.baked);
    } else {
        editor_tell(ed, "%s %s", request->kind == REQUEST_SAVE ? "Saved" : "Exported",
                    request->path);
    }
    if (!request->is_done) {
        editor_tell(ed, "%s failed: %s", request->kind == REQUEST_CHECK ? "The check" : "Writing",
                    request->error.cause);
        ed->has_refused = true;
    } else if (request->kind == REQUEST_SAVE) {
        memcpy(ed->path, request->path, sizeof ed->path);
        ed->file_stamp = kerf_file_stamp(ed->path);
        ed->saved_stamp = request->stamp;
        editor_flush_journal(ed);
    }
}

bool editor_poll(editor *ed)
{
    return kerf_jobs_commit(ed->writer.jobs, 0, 0) > 0;
}
