/* kerf gate: see docs/gate.md. */
#include "commands.h"

#include "analysis.h"
#include "tools/judge/gate.h"

#include <string.h>

enum { TEXT_BUDGETS = SHARED_TEXTS, LIST_RUNS = 0, LIST_BASELINE };

typedef struct request {
    analysis_job job;
    char **varied, **limits[KERF_BOUNDS];
} request;

static void write_gate(const void *gate, kerf_print_format format, kerf_buffer *out)
{
    kerf_gate_write(gate, format, out);
}

/* Cuts up `text`, which is FIGURE[:OF]=LIMIT. */
static int add_limit(kerf_gate *gate, const char *command, char *text, kerf_bound bound)
{
    char *equals = strrchr(text, '=');
    double limit;
    if (!equals || !kerf_parse_numbers(equals + 1, &limit, 1)) {
        return console_wrong_usage(command, text, "a limit is FIGURE=NUMBER or FIGURE:OF=NUMBER");
    }
    *equals = 0;
    char *subject = strchr(text, ':');
    if (subject) {
        *subject++ = 0;
    }
    const char *mistake = kerf_limit_mistake(text, subject, bound);
    if (mistake) {
        return console_wrong_usage(command, text, mistake);
    }
    return kerf_gate_limit(gate, text, subject, bound, limit) ? STATUS_DONE : STATUS_FAILED;
}

static int set_limits(const request *args, kerf_gate *gate)
{
    const char *command = args->job.command, *budgets = args->job.texts[TEXT_BUDGETS];
    int status = !budgets || kerf_gate_read_budgets(gate, budgets) ? STATUS_DONE : STATUS_FAILED;
    for (kerf_bound bound = 0; bound < KERF_BOUNDS; bound++) {
        for (char **text = args->limits[bound]; status == STATUS_DONE && text && *text; text++) {
            status = add_limit(gate, command, *text, bound);
        }
    }
    if (status == STATUS_DONE && gate->checks.count == 0) {
        if (!budgets) {
            return console_wrong_usage(command, "", "give limits, with --budgets FILE or --max");
        }
        kerf_context_fail(gate->runs.context, KERF_BAD_FILE, 0, "it sets no limit");
        return STATUS_FAILED;
    }
    for (uint32_t i = 0; status == STATUS_DONE && i < gate->checks.count; i++) {
        const char *figure = gate->checks.items[i].figure;
        const char *output = args->job.texts[TEXT_OUTPUT];
        if (output && kerf_figure_is_size(figure) &&
            kerf_is_same_file(gate->checks.items[i].subject, output)) {
            status = console_wrong_usage(command, "", "the output would replace an input");
        } else if (args->job.lists[LIST_RUNS].count == 0 && !kerf_figure_is_size(figure)) {
            status =
                console_wrong_usage(command, figure, "name the FILE of a run, before --baseline");
        }
    }
    return status;
}

static int judge(analysis_job *job, kerf_gate *gate)
{
    static const int statuses[] = {STATUS_DONE, STATUS_NO_VERDICT, STATUS_WORSE};
    for (int list = LIST_BASELINE; list >= LIST_RUNS; list--) {
        for (uint32_t i = 0; i < job->lists[list].count; i++) {
            if (!kerf_gate_add(gate, job->lists[list].items[i],
                               list == LIST_RUNS ? KERF_NEW : KERF_BASE)) {
                return STATUS_FAILED;
            }
        }
    }
    return kerf_gate_judge(gate) && analysis_job_deliver(job, write_gate, gate)
               ? statuses[gate->outcome]
               : STATUS_FAILED;
}

static int run(request *args)
{
    analysis_job *job = &args->job;
    if (!analysis_job_choose_format(job, KERF_PRINT_JUNIT)) {
        return STATUS_WRONG_USAGE;
    }
    kerf_gate gate = {
        .runs = {&job->task.context, &job->profile, .varied = (const char *const *)args->varied}};
    int status = set_limits(args, &gate);
    status = status == STATUS_DONE ? judge(job, &gate) : status;
    kerf_gate_release(&gate);
    return status;
}

int command_gate(int count, const char **arguments)
{
    request args = {0};
    analysis_job_begin(&args.job, "kerf gate", "also write JUnit (.xml), .md, .json or .txt");
    const struct poptOption options[] = {
        {"budgets", 0, POPT_ARG_STRING, NULL, TEXT_BUDGETS + 1, "the limits", "FILE"},
        {"baseline", 0, POPT_ARG_STRING, NULL, FIRST_LIST + LIST_BASELINE,
         "the runs that increases are measured from", "FILE..."},
        {"max", 0, POPT_ARG_ARGV, (void *)&args.limits[KERF_AT_MOST], 0, "set or override a limit",
         "FIGURE[:OF]=N"},
        {"min", 0, POPT_ARG_ARGV, (void *)&args.limits[KERF_AT_LEAST], 0, "likewise",
         "FIGURE[:OF]=N"},
        {"max-increase", 0, POPT_ARG_ARGV, (void *)&args.limits[KERF_MAX_INCREASE], 0,
         "likewise, in percent", "FIGURE[:OF]=N"},
        {"vary", 0, POPT_ARG_ARGV, (void *)&args.varied, 0,
         "a condition that may differ from the baseline's", "KEY"},
        {NULL, 0, POPT_ARG_INCLUDE_TABLE, args.job.options, 0, NULL, NULL},
        POPT_TABLEEND};
    int status;
    if (analysis_job_parse(&args.job, count, arguments, options,
                           "FILE... --budgets FILE [OPTION...]", &status)) {
        status = run(&args);
    }
    release_words(args.varied);
    for (kerf_bound bound = 0; bound < KERF_BOUNDS; bound++) {
        release_words(args.limits[bound]);
    }
    return analysis_job_finish(&args.job, status);
}
