#include "text/context.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

kerf_context kerf_context_begin(const kerf_level_options *options, const char *file,
                                kerf_message *error)
{
    return (kerf_context){options, &options->allocator, file, error, KERF_OK};
}

kerf_level_options kerf_quiet_options(const kerf_context *context)
{
    return (kerf_level_options){.allocator = *context->allocator,
                                .user = context->options->user,
                                .read_file = context->options->read_file};
}

static void compose(kerf_message *message, const char *file, uint32_t line, const char *format,
                    va_list arguments)
{
    snprintf(message->file, sizeof message->file, "%s", file ? file : "");
    message->line = line;
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): both callers start it */
    vsnprintf(message->cause, sizeof message->cause, format, arguments);
    /* A cause quotes the input, whose control characters must not reach a terminal. */
    for (char *c = message->cause; *c; c++) {
        if ((unsigned char)*c < ' ') {
            *c = '?';
        }
    }
}

void kerf_context_fail(kerf_context *context, kerf_status status, uint32_t line, const char *format,
                       ...)
{
    context->status = status;
    if (context->error) {
        va_list arguments;
        va_start(arguments, format);
        compose(context->error, context->file, line, format, arguments);
        va_end(arguments);
    }
}

void kerf_context_blame_line(const kerf_context *context, uint32_t line)
{
    kerf_message *error = context->error;
    if (error &&
        strncmp(error->file, context->file ? context->file : "", sizeof error->file - 1) == 0) {
        error->line = line;
    }
}

void kerf_context_warn(const kerf_context *context, uint32_t line, const char *format, ...)
{
    if (context->options->warn) {
        kerf_message warning;
        va_list arguments;
        va_start(arguments, format);
        compose(&warning, context->file, line, format, arguments);
        va_end(arguments);
        context->options->warn(context->options->user, &warning);
    }
}

void kerf_context_progress(const kerf_context *context, const char *activity, uint32_t done,
                           uint32_t total)
{
    if (context->options->progress) {
        context->options->progress(context->options->user, activity, done, total);
    }
}

bool kerf_file_succeeded(kerf_context *context, int error, const char *path, const char *action)
{
    if (error == 0 || error == ENOMEM) {
        return kerf_allocated(context, error == 0);
    }
    context->file = path;
    return KERF_FAIL(context, KERF_IO_ERROR, 0, "cannot %s: %s", action, strerror(error));
}
