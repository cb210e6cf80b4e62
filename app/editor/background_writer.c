#include "editor/background_writer.h"

#include <kerf/meter.h>

#include <errno.h>
#include <stdio.h>

static void drop_copy(background_writer *writer)
{
    kerf_level_destroy(writer->copy);
    writer->copy = NULL;
    writer->replayed = 0;
}

static bool load_copy(background_writer *writer, kerf_context *context)
{
    const kerf_bytes *head = &writer->journal->head.bytes;
    const kerf_file start = {writer->level_path, head->items, head->count};
    return kerf_succeeded(context, kerf_level_create(&writer->options, &writer->copy)) &&
           kerf_call_succeeded(context, kerf_journal_recover(writer->copy, writer->level_path,
                                                             &start, NULL, context->error));
}

static bool catch_up(background_writer *writer, kerf_context *context, const kerf_bytes *steps)
{
    bool ok = (writer->copy || load_copy(writer, context)) &&
              (writer->replayed == steps->count ||
               kerf_journal_replay(writer->copy, steps->items + writer->replayed,
                                   steps->count - writer->replayed, context->error) == KERF_OK);
    writer->replayed = steps->count;
    if (!ok) {
        drop_copy(writer);
    }
    return ok;
}

static bool copy_warnings(kerf_context *context, kerf_level *level, warning_array *copies)
{
    const kerf_level_warning *warnings = NULL;
    uint32_t count = 0;
    bool ok = kerf_level_warnings(level, &warnings, &count, context->error) == KERF_OK;
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = kerf_allocated(context, KERF_PUSH(context->allocator, copies, warnings[i]));
    }
    return ok;
}

static kerf_status run_request(void *data)
{
    KERF_ZONE("editor.writer_request");
    writer_request *request = data;
    background_writer *writer = request->writer;
    kerf_context context =
        kerf_context_begin(&writer->options, writer->level_path, &request->error);
    kerf_output output = writer->textures;
    *(request->kind == REQUEST_SAVE ? &output.level : &output.mesh) = request->path;
    request->is_done =
        catch_up(writer, &context, &request->steps.bytes) &&
        (request->kind == REQUEST_CHECK ? copy_warnings(&context, writer->copy, &request->warnings)
                                        : kerf_level_write(writer->copy, &output, &request->written,
                                                           &request->error) == KERF_OK);
    return KERF_OK;
}

static void finish_request(void *user, kerf_job_result result)
{
    background_writer *writer = user;
    if (result.data) {
        writer->report(writer->user, result.data);
    }
}

static void release_request(void *data)
{
    writer_request *request = data;
    const kerf_allocator *allocator = request->steps.allocator;
    KERF_RELEASE(allocator, &request->warnings);
    kerf_buffer_release(&request->steps);
    kerf_free(allocator, request, sizeof *request);
}

bool background_writer_begin(background_writer *writer, kerf_context *context,
                             void (*wake)(void *user))
{
    const kerf_jobs_options options = {writer->options.allocator, .threads = wake != NULL,
                                       .wake = wake};
    return kerf_succeeded(context, kerf_jobs_create(&options, &writer->jobs));
}

void background_writer_end(background_writer *writer)
{
    kerf_jobs_destroy(writer->jobs);
    writer->jobs = NULL;
    drop_copy(writer);
}

bool background_writer_send(background_writer *writer, kerf_context *context, request_kind kind,
                            const char *path, uint64_t stamp)
{
    const kerf_allocator *allocator = &writer->options.allocator;
    writer_request *request = kerf_alloc(allocator, sizeof *request);
    if (!request) {
        return kerf_allocated(context, false);
    }
    *request =
        (writer_request){kind, .stamp = stamp, .writer = writer, .steps.allocator = allocator};
    kerf_buffer_add(&request->steps, writer->journal->steps.bytes.items,
                    writer->journal->steps.bytes.count);
    /* As writes they run one at a time and in order, which the copy needs. */
    const kerf_job job = {run_request,    release_request, request,
                          finish_request, writer,          .is_write = true};
    bool fits = snprintf(request->path, sizeof request->path, "%s", path) < KERF_PATH_SIZE;
    bool ok = kerf_file_succeeded(context, fits ? 0 : ENAMETOOLONG, NULL, "write it") &&
              kerf_allocated(context, !request->steps.failed) &&
              kerf_succeeded(context, kerf_jobs_submit(writer->jobs, &job));
    if (!ok) {
        release_request(request);
    }
    return ok;
}
