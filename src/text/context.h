/* What one call into libkerf-io carries: its allocator, and where its messages go.
 * A function that takes a context and returns false or NULL has put the reason there. */
#ifndef KERF_TEXT_CONTEXT_H
#define KERF_TEXT_CONTEXT_H

#include "base/file.h"

#include <kerf/level.h>

#ifdef __GNUC__
#define KERF_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#else
#define KERF_PRINTF(format_at)
#endif

typedef struct kerf_context {
    const kerf_level_options *options;
    const kerf_allocator *allocator;
    const char *file; /* that messages name, or NULL */
    kerf_message *error;
    kerf_status status;
} kerf_context;

kerf_context kerf_context_begin(const kerf_level_options *options, const char *file,
                                kerf_message *error);

/* Options that allocate and read files as the context does, but give no warning and no progress. */
kerf_level_options kerf_quiet_options(const kerf_context *context);

void kerf_context_fail(kerf_context *context, kerf_status status, uint32_t line, const char *format,
                       ...) KERF_PRINTF(4);
/* Gives the failure that line, unless it is another file's, such as a model's. */
void kerf_context_blame_line(const kerf_context *context, uint32_t line);
void kerf_context_warn(const kerf_context *context, uint32_t line, const char *format, ...)
    KERF_PRINTF(3);
void kerf_context_progress(const kerf_context *context, const char *activity, uint32_t done,
                           uint32_t total);

/* These are false, for `return KERF_FAIL(...)`. */
#define KERF_FAIL(context, status, line, ...)                                                      \
    (kerf_context_fail(context, status, line, __VA_ARGS__), false)
#define KERF_BAD(context, line, ...) KERF_FAIL(context, KERF_BAD_FILE, line, __VA_ARGS__)

/* Whether `status` is KERF_OK. */
static inline bool kerf_succeeded(kerf_context *context, kerf_status status)
{
    return status == KERF_OK || KERF_FAIL(context, status, 0, "%s", kerf_status_text(status));
}

/* The same, of a public call that was given the context's `error` and has put the reason there. */
static inline bool kerf_call_succeeded(kerf_context *context, kerf_status status)
{
    context->status = status == KERF_OK ? context->status : status;
    return status == KERF_OK;
}

/* Returns `allocated`. */
static inline bool kerf_allocated(kerf_context *context, bool allocated)
{
    return allocated || kerf_succeeded(context, KERF_NO_MEMORY);
}

/* For a public call. Returns `is_given`, which is whether no pointer that it needs is NULL. */
static inline bool kerf_is_given(kerf_context *context, bool is_given)
{
    return is_given || KERF_FAIL(context, KERF_BAD_ARGUMENT, 0, "a pointer that it needs is NULL");
}

/* Whether a call of base/file.h succeeded. The message names `path`: "cannot `action`: ...". */
bool kerf_file_succeeded(kerf_context *context, int error, const char *path, const char *action);

#endif
