#include "analysis.h"

#include "base/staged_file.h"
#include "commands.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

void analysis_job_begin(analysis_job *job, const char *command, const char *output_help)
{
    *job = (analysis_job){
        .command = command,
        .profile = {.from_s = NAN, .to_s = NAN, .budget_ms = KERF_DEFAULT_BUDGET_MS},
        .options = {
            {"stream", 0, POPT_ARG_STRING, NULL, TEXT_STREAM + 1,
             "the program to look at, in a log of several", "NAME"},
            {"all", 0, POPT_ARG_NONE, &job->all, 0, "count every frame, start-up included", NULL},
            {"from", 0, POPT_ARG_DOUBLE, &job->profile.from_s, 0, "count frames from here",
             "SECONDS"},
            {"to", 0, POPT_ARG_DOUBLE, &job->profile.to_s, 0, "count frames until here", "SECONDS"},
            {"output", 'o', POPT_ARG_STRING, NULL, TEXT_OUTPUT + 1, output_help, "FILE"},
            {"json", 0, POPT_ARG_NONE, &job->json, 0, "print one JSON object", NULL},
            {"markdown", 0, POPT_ARG_NONE, &job->markdown, 0, "print Markdown", NULL},
            {"help", 'h', POPT_ARG_NONE, &job->help, 0, "show this", NULL},
            POPT_TABLEEND}};
    console_task_begin(&job->task, NULL);
}

static bool is_an_input(const analysis_job *job, const char *path)
{
    bool is_one = false;
    for (int i = SHARED_TEXTS; i < MAX_TEXTS; i++) {
        is_one |= job->texts[i] && kerf_is_same_file(job->texts[i], path);
    }
    for (int list = 0; list < MAX_LISTS; list++) {
        for (uint32_t i = 0; i < job->lists[list].count; i++) {
            is_one |= kerf_is_same_file(job->lists[list].items[i], path);
        }
    }
    return is_one;
}

static const char *find_mistake(const analysis_job *job)
{
    const kerf_profile_options *profile = &job->profile;
    if (profile->from_s < 0 || profile->to_s <= 0 || profile->to_s <= profile->from_s) {
        return "--from and --to are seconds from the first frame, and the second is the later";
    }
    if (!(profile->budget_ms > 0 && isfinite(profile->budget_ms))) {
        return "--budget needs a time in milliseconds";
    }
    if (job->texts[TEXT_OUTPUT] && is_an_input(job, job->texts[TEXT_OUTPUT])) {
        return "the output would replace an input";
    }
    return job->json && job->markdown ? "choose --json or --markdown" : NULL;
}

bool analysis_job_parse(analysis_job *job, int count, const char **arguments,
                        const struct poptOption *options, const char *usage, int *status)
{
    poptContext parser = poptGetContext(NULL, count, arguments, options, POPT_CONTEXT_ARG_OPTS);
    poptSetOtherOptionHelp(parser, usage);
    if (read_lists_or_help(job->command, parser, job->texts, job->lists, &job->help, status) &&
        find_mistake(job)) {
        *status = console_wrong_usage(job->command, "", find_mistake(job));
    }
    poptFreeContext(parser);
    job->profile.stream = job->texts[TEXT_STREAM];
    job->profile.counts_start_up = job->all;
    return *status == STATUS_DONE && !job->help;
}

bool analysis_job_choose_format(analysis_job *job, kerf_print_format extra)
{
    static const char *const endings[] = {"%.txt", "%.md", "%.html", "%.json", "%.xml"};
    const char *path = job->texts[TEXT_OUTPUT];
    for (kerf_print_format format = 0; path && format < KERF_COUNT_OF(endings); format++) {
        bool is_offered =
            format == extra || (format != KERF_PRINT_HTML && format != KERF_PRINT_JUNIT);
        if (is_offered && kerf_text_matches(path, endings[format])) {
            job->output_format = format;
            return true;
        }
    }
    if (path) {
        console_wrong_usage(job->command, path,
                            extra == KERF_PRINT_HTML ? "it must end in .html, .md, .json or .txt"
                                                     : "it must end in .xml, .md, .json or .txt");
    }
    return !path;
}

bool analysis_job_save(analysis_job *job, const kerf_buffer *contents)
{
    const char *path = job->texts[TEXT_OUTPUT];
    if (!kerf_allocated(&job->task.context, !contents->failed)) {
        return false;
    }
    int error = kerf_file_replace(path, contents->bytes.items, contents->bytes.count);
    return kerf_file_succeeded(&job->task.context, error, path, "write it");
}

bool analysis_job_deliver(analysis_job *job, result_writer *write, const void *result)
{
    kerf_buffer text = {.allocator = job->task.context.allocator};
    bool is_done = true;
    if (job->texts[TEXT_OUTPUT]) {
        write(result, job->output_format, &text);
        is_done = analysis_job_save(job, &text);
        text.bytes.count = 0;
    }
    if (is_done) {
        write(result,
              job->json       ? KERF_PRINT_JSON
              : job->markdown ? KERF_PRINT_MARKDOWN
                              : KERF_PRINT_TEXT,
              &text);
        is_done = kerf_allocated(&job->task.context, !text.failed);
    }
    if (is_done) {
        console_clear_progress(&job->task.out);
        fwrite(text.bytes.items, 1, text.bytes.count, stdout);
    }
    kerf_buffer_release(&text);
    return is_done;
}

int analysis_job_finish(analysis_job *job, int status)
{
    status = console_task_end(&job->task) ? status : STATUS_FAILED;
    for (int i = 0; i < MAX_TEXTS; i++) {
        free(job->texts[i]);
    }
    release_lists(job->lists);
    return status;
}
