/* kerf export: see docs/record.md. */
#include "commands.h"

#include "console.h"
#include "options.h"
#include "tools/export/export.h"

#include <inttypes.h>

#define COMMAND "kerf export"

typedef struct request {
    char *output;
    int json, help;
} request;

static int run(const request *job, const char *capture, kerf_exporter *exporter)
{
    console_task task;
    kerf_export_report report;
    kerf_export(console_task_begin(&task, capture), exporter, job->output, &report);
    if (!console_task_end(&task)) {
        return STATUS_FAILED;
    }
    const char *item = report.samples > 0 ? "sample" : "frame";
    const uint64_t count = report.frames + report.samples;
    if (job->json) {
        printf("{\"%ss\": %" PRIu64 ", \"complete\": %s, \"lost_events\": %" PRIu64 "}\n", item,
               count, kerf_capture_is_complete(&report.losses) ? "true" : "false",
               report.losses.lost_events);
    } else {
        printf("Wrote %s: %" PRIu64 " %s%s\n", job->output, count, item, count == 1 ? "" : "s");
    }
    return STATUS_DONE;
}

static int check_and_run(poptContext parser, const request *job)
{
    const char *capture = poptGetArg(parser);
    if (!capture || poptPeekArg(parser)) {
        return console_wrong_usage(COMMAND, "", "name one CAPTURE");
    }
    if (!job->output) {
        return console_wrong_usage(COMMAND, "", "name an output with -o FILE");
    }
    kerf_exporter *exporter = kerf_exporter_for(job->output);
    return exporter
               ? run(job, capture, exporter)
               : console_wrong_usage(COMMAND, job->output,
                                     "it must end in .json, .csv, .speedscope.json or .folded");
}

int command_export(int count, const char **arguments)
{
    request job = {0};
    const struct poptOption options[] = {
        {"output", 'o', POPT_ARG_STRING, NULL, 1,
         "a Chrome trace (.json), frames (.csv), or stacks (.speedscope.json, .folded)", "FILE"},
        {"json", 0, POPT_ARG_NONE, &job.json, 0, "print the result as one JSON object", NULL},
        {"help", 'h', POPT_ARG_NONE, &job.help, 0, "show this", NULL},
        POPT_TABLEEND};
    poptContext parser = poptGetContext(NULL, count, arguments, options, 0);
    poptSetOtherOptionHelp(parser, "CAPTURE -o FILE");
    int status;
    if (read_options_or_help(COMMAND, parser, &job.output, &job.help, &status)) {
        status = check_and_run(parser, &job);
    }
    release_options(parser, &job.output, 1);
    return status;
}
