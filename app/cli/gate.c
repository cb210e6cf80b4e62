/* kerf gate: see docs/gate.md. */
#include "commands.h"

#include "analysis.h"
#include "tools/judge/gate.h"

#include <string.h>

enum { TEXT_BUDGETS = SHARED_TEXTS, LIST_RUNS = 0, LIST_BASELINE };

typedef struct request {
    verdict_job job;
    char **varied, **limits[KERF_BOUNDS];
} request;

static void write_gate(const void *gate, kerf_form form, kerf_buffer *out)
{
    kerf_gate_write(gate, form, out);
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
    char *of = strchr(text, ':');
    if (of) {
        *of++ = 0;
    }
    const char *mistake = kerf_limit_mistake(text, of, bound);
    if (mistake) {
        return console_wrong_usage(command, text, mistake);
    }
    return kerf_gate_limit(gate, text, of, bound, limit) ? STATUS_DONE : STATUS_FAILED;
}

static int set_limits(const request *asked, kerf_gate *gate)
{
    const char *command = asked->job.command, *budgets = asked->job.texts[TEXT_BUDGETS];
    int status = !budgets || kerf_gate_read_budgets(gate, budgets) ? STATUS_DONE : STATUS_FAILED;
    for (kerf_bound bound = 0; bound < KERF_BOUNDS; bound++) {
        for (char **text = asked->limits[bound]; status == STATUS_DONE && text && *text; text++) {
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
        const char *output = asked->job.texts[TEXT_OUTPUT];
        if (output && kerf_figure_is_size(figure) &&
            kerf_is_same_file(gate->checks.items[i].of, output)) {
            status = console_wrong_usage(command, "", "the output would replace an input");
        } else if (asked->job.lists[LIST_RUNS].count == 0 && !kerf_figure_is_size(figure)) {
            status =
                console_wrong_usage(command, figure, "name the FILE of a run, before --baseline");
        }
    }
    return status;
}

static int judge(verdict_job *job, kerf_gate *gate)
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
    return kerf_gate_judge(gate) && verdict_job_deliver(job, write_gate, gate)
               ? statuses[gate->outcome]
               : STATUS_FAILED;
}

static int run(request *asked)
{
    verdict_job *job = &asked->job;
    if (!verdict_job_choose_form(job, KERF_FORM_JUNIT)) {
        return STATUS_WRONG_USAGE;
    }
    kerf_gate gate = {
        .runs = {&job->task.context, &job->profile, .varied = (const char *const *)asked->varied}};
    int status = set_limits(asked, &gate);
    status = status == STATUS_DONE ? judge(job, &gate) : status;
    kerf_gate_release(&gate);
    return status;
}

int command_gate(int count, const char **arguments)
{
    request asked = {0};
    verdict_job_begin(&asked.job, "kerf gate", "also write JUnit (.xml), .md, .json or .txt");
    const struct poptOption options[] = {
        {"budgets", 0, POPT_ARG_STRING, NULL, TEXT_BUDGETS + 1, "the limits", "FILE"},
        {"baseline", 0, POPT_ARG_STRING, NULL, FIRST_LIST + LIST_BASELINE,
         "the runs that increases are measured from", "FILE..."},
        {"max", 0, POPT_ARG_ARGV, (void *)&asked.limits[KERF_AT_MOST], 0, "set or override a limit",
         "FIGURE[:OF]=N"},
        {"min", 0, POPT_ARG_ARGV, (void *)&asked.limits[KERF_AT_LEAST], 0, "likewise",
         "FIGURE[:OF]=N"},
        {"max-increase", 0, POPT_ARG_ARGV, (void *)&asked.limits[KERF_MOST_INCREASE], 0,
         "likewise, in percent", "FIGURE[:OF]=N"},
        {"vary", 0, POPT_ARG_ARGV, (void *)&asked.varied, 0,
         "a condition that may differ from the baseline's", "KEY"},
        {NULL, 0, POPT_ARG_INCLUDE_TABLE, asked.job.options, 0, NULL, NULL},
        POPT_TABLEEND};
    int status;
    if (verdict_job_parse(&asked.job, count, arguments, options,
                          "FILE... --budgets FILE [OPTION...]", &status)) {
        status = run(&asked);
    }
    release_words(asked.varied);
    for (kerf_bound bound = 0; bound < KERF_BOUNDS; bound++) {
        release_words(asked.limits[bound]);
    }
    return verdict_job_finish(&asked.job, status);
}
