/* kerf govern: see docs/pacing.md. */
#include "commands.h"

#include "console.h"
#include "govern_loop.h"
#include "options.h"

#include <stdio.h>
#include <string.h>

#define COMMAND "kerf govern"
#define DEFAULT_COSTS "1,0.7,0.4"

enum { TEXT_COSTS, TEXT_STREAM, TEXTS };

typedef struct request {
    char *texts[TEXTS];
    kerf_govern_plan plan;
    int busy, json, help;
} request;

static bool read_costs(const char *text, kerf_govern_plan *plan)
{
    const char *end = text + strlen(text);
    while (plan->tier_count < KERF_MAX_TIERS) {
        double *cost = &plan->tier_costs[plan->tier_count++];
        text = kerf_parse_number(text + strspn(text, " "), end, cost);
        if (!text || !(*cost > 0 && *cost <= 1e6) || *text != ',') {
            return text == end && *cost > 0 && *cost <= 1e6;
        }
        text++;
    }
    return false;
}

static int run(const request *job, const char *file)
{
    console_task task;
    kerf_context *context = console_task_begin(&task, file);
    kerf_log log;
    kerf_governed governed = {0};
    kerf_buffer text = {.allocator = context->allocator};
    if (kerf_log_open(&log, context, job->texts[TEXT_STREAM]) &&
        kerf_govern_log(&log, &job->plan, &governed)) {
        kerf_governed_write(&governed, &log, job->json ? KERF_PRINT_JSON : KERF_PRINT_TEXT, &text);
        kerf_allocated(context, !text.failed);
    }
    bool is_done = console_task_end(&task);
    if (is_done) {
        fwrite(text.bytes.items, 1, text.bytes.count, stdout);
    }
    kerf_buffer_release(&text);
    KERF_RELEASE(context->allocator, &governed.decisions);
    kerf_log_close(&log);
    return is_done ? STATUS_DONE : STATUS_FAILED;
}

static int check_and_run(poptContext parser, request *job)
{
    const char *file = poptGetArg(parser), *costs = job->texts[TEXT_COSTS];
    if (!file || poptPeekArg(parser)) {
        return console_wrong_usage(COMMAND, "", "name one FILE");
    }
    if (!(job->plan.refresh_hz >= 1 && job->plan.refresh_hz <= 10000)) {
        return console_wrong_usage(COMMAND, "", "--refresh needs a number from 1 to 10,000");
    }
    if (!read_costs(costs ? costs : DEFAULT_COSTS, &job->plan)) {
        return console_wrong_usage(
            COMMAND, "", "--tier-costs needs 1 to 8 numbers above zero, such as " DEFAULT_COSTS);
    }
    job->plan.uses_busy_time = job->busy;
    return run(job, file);
}

int command_govern(int count, const char **arguments)
{
    request job = {.plan.refresh_hz = 60};
    const struct poptOption options[] = {
        {"refresh", 0, POPT_ARG_DOUBLE, &job.plan.refresh_hz, 0, "of the display (60)", "HZ"},
        {"tier-costs", 0, POPT_ARG_STRING, NULL, TEXT_COSTS + 1, "from the top (" DEFAULT_COSTS ")",
         "COST,..."},
        {"stream", 0, POPT_ARG_STRING, NULL, TEXT_STREAM + 1, "the program, in a log of several",
         "NAME"},
        {"busy", 0, POPT_ARG_NONE, &job.busy, 0,
         "a frame costs its CPU or GPU time, if the log has one", NULL},
        {"json", 0, POPT_ARG_NONE, &job.json, 0, "print one JSON object", NULL},
        {"help", 'h', POPT_ARG_NONE, &job.help, 0, "show this", NULL},
        POPT_TABLEEND};
    poptContext parser = poptGetContext(NULL, count, arguments, options, 0);
    poptSetOtherOptionHelp(parser, "FILE [OPTION...]");
    int status;
    if (read_options_or_help(COMMAND, parser, job.texts, &job.help, &status)) {
        status = check_and_run(parser, &job);
    }
    release_options(parser, job.texts, TEXTS);
    return status;
}
