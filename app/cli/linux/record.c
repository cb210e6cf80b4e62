/* kerf record: see docs/record.md. */
#include "commands.h"

#include "console.h"
#include "options.h"
#include "tools/record/recorder.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define COMMAND "kerf record"

enum { MAX_THROTTLE = 100, MAX_SECONDS = 1000000000, STATUS_OF_SIGNALS = 128 };

typedef struct request {
    char *output;
    double throttle, duration;
    int preload, sample, json, help;
} request;

/* Standard output is the program's, so this goes with the messages. */
static void print_text(const request *job, const kerf_record_report *report)
{
    if (report->was_ended) {
        fprintf(stderr, "Ended the program after %g s\n", job->duration);
    } else if (report->signal) {
        fprintf(stderr, "The program died of signal %d (%s)\n", report->signal,
                strsignal(report->signal));
    }
    fprintf(stderr, "Wrote %s: %" PRIu64 " bytes, %s", job->output, report->bytes,
            kerf_verdict_text(report->verdict));
    if (job->throttle > 1) {
        fprintf(stderr, ", throttled %g times", job->throttle);
    }
    fputc('\n', stderr);
    if (report->verdict == KERF_VERDICT_CONTENDED) {
        fprintf(stderr, "Other processes took %.0f%% of the CPU time that it asked for%s%s\n",
                100 * kerf_contention_lost_share(&report->contention),
                *report->cpu_users ? ": " : "", report->cpu_users);
    }
    if (*report->gpu_users) {
        fprintf(stderr, "Also on the GPU: %s\n", report->gpu_users);
    }
}

static void print_result(const request *job, const kerf_record_report *report)
{
    if (report->meters == 0 && report->samples == 0) {
        fprintf(stderr, "%s: warning: nothing was measured: %s\n", job->output,
                job->preload ? "the program made no GLX, EGL, SDL or Vulkan swap"
                             : "the program started no meter. Try --preload or --sample");
    }
    if (job->json) {
        printf("{\"verdict\": \"%s\", \"meters\": %u, \"bytes\": %" PRIu64 "}\n",
               kerf_verdict_text(report->verdict), report->meters, report->bytes);
    } else {
        print_text(job, report);
    }
}

static int run(const request *job, const char *const *command)
{
    console_task task;
    kerf_context *context = console_task_begin(&task, job->output);
    char library[KERF_PATH_SIZE];
    kerf_record_plan plan = {job->output,
                             command,
                             job->throttle,
                             job->preload ? library : NULL,
                             .duration_ns =
                                 isinf(job->duration) ? 0 : (uint64_t)ceil(job->duration * 1e9),
                             .samples_stacks = job->sample};
    kerf_record_report report = {0};
    if (!job->preload || kerf_find_preload(context, library)) {
        kerf_record_program(context, &plan, &report);
    }
    bool done = console_task_end(&task);
    if (done) {
        print_result(job, &report);
    }
    int status = report.signal ? STATUS_OF_SIGNALS + report.signal : report.exit_status;
    status = report.was_ended ? STATUS_DONE : status;
    return status == STATUS_DONE && !done ? STATUS_FAILED : status;
}

static int check_and_run(const request *job, const char *const *command)
{
    if (!job->output) {
        return console_wrong_usage(COMMAND, "", "name a capture with -o CAPTURE");
    }
    if (!command) {
        return console_wrong_usage(COMMAND, "", "give the COMMAND to run, after --");
    }
    if (!(job->throttle >= 1 && job->throttle <= MAX_THROTTLE)) {
        return console_wrong_usage(COMMAND, "", "--throttle needs a number from 1 to 100");
    }
    if (!(job->duration > 0) || (job->duration > MAX_SECONDS && isfinite(job->duration))) {
        return console_wrong_usage(COMMAND, "", "--duration needs a number of seconds above 0");
    }
    return run(job, command);
}

int command_record(int count, const char **arguments)
{
    request job = {.throttle = 1, .duration = INFINITY};
    const struct poptOption options[] = {
        {"output", 'o', POPT_ARG_STRING, NULL, 1, "the capture to write", "CAPTURE"},
        {"throttle", 0, POPT_ARG_DOUBLE, &job.throttle, 0, "imitate a CPU N times slower", "N"},
        {"duration", 0, POPT_ARG_DOUBLE, &job.duration, 0, "end the program after so long",
         "SECONDS"},
        {"preload", 0, POPT_ARG_NONE, &job.preload, 0,
         "take frames and allocations from a program with no meter", NULL},
        {"sample", 0, POPT_ARG_NONE, &job.sample, 0, "also sample every thread's call stack", NULL},
        {"json", 0, POPT_ARG_NONE, &job.json, 0, "end the output with the result, as JSON", NULL},
        {"help", 'h', POPT_ARG_NONE, &job.help, 0, "show this", NULL},
        POPT_TABLEEND};
    poptContext parser =
        poptGetContext(NULL, count, arguments, options, POPT_CONTEXT_POSIXMEHARDER);
    poptSetOtherOptionHelp(parser, "-o CAPTURE [OPTION...] -- COMMAND...");
    int status;
    if (read_options_or_help(COMMAND, parser, &job.output, &job.help, &status)) {
        status = check_and_run(&job, poptGetArgs(parser));
    }
    release_options(parser, &job.output, 1);
    return status;
}
