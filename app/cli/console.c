#include "console.h"

#include "base/system.h"
#include "commands.h"

#include <stdio.h>

enum { FIRST_PROGRESS_NS = 250000000, PROGRESS_INTERVAL_NS = 100000000, BAR_WIDTH = 24 };

#define ERASE_LINE "\r\033[K"

void console_begin(console *out)
{
    uint64_t now = kerf_now_ns();
    *out = (console){.start_ns = now, .next_progress_ns = now + FIRST_PROGRESS_NS};
}

void console_clear_progress(console *out)
{
    if (out->shows_progress) {
        fputs(ERASE_LINE, stderr);
        out->shows_progress = false;
    }
}

/* In the form that compilers use, which editors can follow to the line. */
static void print_message(console *out, const char *severity, const kerf_message *message)
{
    char line[16] = "";
    if (message->line > 0) {
        snprintf(line, sizeof line, ":%u", message->line);
    }
    console_clear_progress(out);
    fprintf(stderr, "%s%s: %s: %s\n", *message->file ? message->file : "kerf", line, severity,
            message->cause);
}

void console_error(console *out, const kerf_message *error)
{
    print_message(out, "error", error);
}

static void print_warning(void *user, const kerf_message *warning)
{
    console *out = user;
    out->warnings++;
    print_message(out, "warning", warning);
}

static void print_progress(void *user, const char *activity, uint32_t done, uint32_t total)
{
    console *out = user;
    uint64_t now = kerf_now_ns();
    if (now < out->next_progress_ns) {
        return;
    }
    char share[BAR_WIDTH + 16] = "";
    if (total > 0) {
        double part = (double)KERF_MIN(done, total) / total;
        snprintf(share, sizeof share, " [%-*.*s] %.0f%%", BAR_WIDTH, (int)(part * BAR_WIDTH),
                 "########################", 100 * part);
    }
    fprintf(stderr, ERASE_LINE "%s%s (%.1f s)", activity, share,
            (double)(now - out->start_ns) / 1e9);
    out->next_progress_ns = now + PROGRESS_INTERVAL_NS;
    out->shows_progress = true;
}

void console_attach(console *out, kerf_level_options *options)
{
    options->warn = print_warning;
    options->progress = kerf_stderr_is_terminal() ? print_progress : NULL;
    options->user = out;
}

kerf_context *console_task_begin(console_task *task, const char *file)
{
    task->options = (kerf_level_options){0};
    console_begin(&task->out);
    console_attach(&task->out, &task->options);
    task->context = kerf_context_begin(&task->options, file, &task->error);
    return &task->context;
}

bool console_task_end(console_task *task)
{
    console_clear_progress(&task->out);
    if (task->context.status != KERF_OK) {
        console_error(&task->out, &task->error);
    }
    return task->context.status == KERF_OK;
}

int console_wrong_usage(const char *command, const char *subject, const char *cause)
{
    fprintf(stderr, "%s: %s%s%s\nTry '%s --help'.\n", command, subject, *subject ? ": " : "", cause,
            command);
    return STATUS_WRONG_USAGE;
}
