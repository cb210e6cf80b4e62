/* kerf report: see docs/report.md. */
#include "commands.h"

#include "analysis.h"
#include "tools/report/report.h"

static void write_report(const void *profile, kerf_print_format format, kerf_buffer *out)
{
    kerf_report_write(profile, format, out);
}

static int run(analysis_job *job)
{
    if (job->lists[0].count != 1) {
        return console_wrong_usage(job->command, "", "name one FILE");
    }
    if (!analysis_job_choose_format(job, KERF_PRINT_HTML)) {
        return STATUS_WRONG_USAGE;
    }
    job->task.context.file = job->lists[0].items[0];
    job->profile.keeps_timeline = job->output_format == KERF_PRINT_HTML;
    kerf_profile profile;
    if (kerf_profile_read(&profile, &job->task.context, &job->profile)) {
        analysis_job_deliver(job, write_report, &profile);
    }
    kerf_profile_release(&profile);
    return STATUS_DONE;
}

int command_report(int count, const char **arguments)
{
    analysis_job job;
    analysis_job_begin(&job, "kerf report", "also write a page (.html), .md, .json or .txt");
    const struct poptOption options[] = {
        {"budget", 0, POPT_ARG_DOUBLE, &job.profile.budget_ms, 0, "for a frame (16.67)", "MS"},
        {NULL, 0, POPT_ARG_INCLUDE_TABLE, job.options, 0, NULL, NULL},
        POPT_TABLEEND};
    int status;
    if (analysis_job_parse(&job, count, arguments, options, "FILE [OPTION...]", &status)) {
        status = run(&job);
    }
    return analysis_job_finish(&job, status);
}
