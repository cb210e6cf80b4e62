/* kerf compare: see docs/compare.md. */
#include "commands.h"

#include "analysis.h"
#include "tools/judge/compare.h"
#include "tools/judge/pictures.h"
#include "tools/writing/wording.h"
#include "trials.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { TEXT_KEEP = SHARED_TEXTS, TEXT_MIN_CHANGE, LIST_BASE = 1, LIST_NEW, LIST_COMMANDS };

#define DEFAULT_MIN_CHANGE "3"

typedef struct request {
    analysis_job job;
    char **varied;
    double min_change_percent;
    int tolerance;
    trials recorded;
} request;

/* ---- Pictures ---- */

static bool is_picture(const word_list *files)
{
    return files->count > 0 && kerf_text_matches(files->items[0], "%.png");
}

static void print_difference(const kerf_picture_difference *found, bool as_json)
{
    const char *result = found->pixels > 0 ? "different" : "same";
    double share = (double)found->pixels / found->width / found->height;
    if (as_json) {
        printf("{\"result\": \"%s\", \"width\": %d, \"height\": %d, \"different_pixels\": %" PRIu64
               ", \"largest_difference\": %d}\n",
               result, found->width, found->height, found->pixels, found->largest);
    } else {
        printf("Result: %s. Pixels that differ: %s (%s), by at most %d of 255\n", result,
               kerf_format_count((double)found->pixels).text, kerf_format_percent(share).text,
               found->largest);
    }
}

static int compare_pictures(analysis_job *job, int tolerance)
{
    const char *output = job->texts[TEXT_OUTPUT];
    if (job->lists[LIST_BASE].count != 1 || job->lists[LIST_NEW].count != 1) {
        return console_wrong_usage(job->command, "", "name one picture a side");
    }
    if (output && !kerf_text_matches(output, "%.png")) {
        return console_wrong_usage(job->command, output, "it must end in .png");
    }
    kerf_picture_difference found;
    kerf_buffer png = {.allocator = job->task.context.allocator};
    if (kerf_compare_pictures(&job->task.context, job->lists[LIST_BASE].items[0],
                              job->lists[LIST_NEW].items[0], tolerance, &found,
                              output ? &png : NULL) &&
        (!output || analysis_job_save(job, &png))) {
        print_difference(&found, job->json);
    }
    kerf_buffer_release(&png);
    return found.pixels > 0 ? STATUS_WORSE : STATUS_DONE;
}

/* ---- Runs ---- */

static void write_comparison(const void *comparison, kerf_print_format format, kerf_buffer *out)
{
    kerf_comparison_write(comparison, format, out);
}

static bool add_runs(kerf_comparison *comparison, char *const *files, uint32_t count,
                     kerf_run_side side)
{
    uint32_t added = 0;
    while (added < count && kerf_comparison_add(comparison, files[added], side)) {
        added++;
    }
    return added == count;
}

static int compare_runs(request *args)
{
    static const int statuses[] = {STATUS_DONE, STATUS_DONE, STATUS_WORSE, STATUS_NO_VERDICT,
                                   STATUS_WORSE};
    analysis_job *job = &args->job;
    kerf_comparison comparison = {
        .runs = {&job->task.context, &job->profile, .varied = (const char *const *)args->varied},
        .min_change = args->min_change_percent / 100};
    args->recorded.kept = job->texts[TEXT_KEEP];
    bool is_done =
        job->lists[LIST_COMMANDS].count == 0 ||
        trials_record(&args->recorded, &job->task.context, job->lists[LIST_COMMANDS].items);
    for (kerf_run_side side = 0; is_done && side < KERF_RUN_SIDES; side++) {
        const word_list *given = &job->lists[LIST_BASE + side];
        const kerf_sentences *recorded_files = &args->recorded.captures[side];
        is_done = add_runs(&comparison, given->items, given->count, side) &&
                  add_runs(&comparison, recorded_files->items, recorded_files->count, side);
    }
    is_done = is_done && kerf_comparison_judge(&comparison) &&
              analysis_job_deliver(job, write_comparison, &comparison);
    kerf_comparison_release(&comparison);
    trials_release(&args->recorded, job->task.context.allocator);
    return is_done ? statuses[comparison.result] : STATUS_FAILED;
}

static bool read_percent(const char *text, double *percent)
{
    const char *end = kerf_parse_number(text, text + strlen(text), percent);
    return end && (!*end || strcmp(end, "%") == 0) && *percent >= 0 && *percent < 1e6;
}

static const char *find_mistake(request *args)
{
    const word_list *lists = args->job.lists;
    const char *min_change = args->job.texts[TEXT_MIN_CHANGE];
    int given = (lists[LIST_BASE].count > 0) + (lists[LIST_NEW].count > 0);
    if (lists[0].count > 0 ||
        (lists[LIST_COMMANDS].count > 0 ? lists[LIST_COMMANDS].count != 2 || given > 0
                                        : given < 2)) {
        return "give --base FILE... and --new FILE..., or --run with two commands, each in quotes";
    }
    if (!read_percent(min_change ? min_change : DEFAULT_MIN_CHANGE, &args->min_change_percent)) {
        return "--min-change needs a number of percent";
    }
    if (args->recorded.runs < 1 || args->recorded.runs > MAX_TRIALS) {
        return "--runs needs a number from 1 to 100";
    }
    return args->tolerance < 0 || args->tolerance > 255 ? "--tolerance needs a number from 0 to 255"
                                                        : NULL;
}

static int run(request *args)
{
    analysis_job *job = &args->job;
    const char *mistake = find_mistake(args);
    if (mistake) {
        return console_wrong_usage(job->command, "", mistake);
    }
    if (is_picture(&job->lists[LIST_BASE])) {
        return compare_pictures(job, args->tolerance);
    }
    return analysis_job_choose_format(job, KERF_PRINT_HTML) ? compare_runs(args)
                                                            : STATUS_WRONG_USAGE;
}

int command_compare(int count, const char **arguments)
{
    request args = {.recorded.runs = 5};
    analysis_job_begin(&args.job, "kerf compare",
                       "also write a page (.html), .md, .json or .txt; of pictures, .png");
    const struct poptOption options[] = {
        {"base", 0, POPT_ARG_STRING, NULL, FIRST_LIST + LIST_BASE, "the runs before, or a PNG",
         "FILE..."},
        {"new", 0, POPT_ARG_STRING, NULL, FIRST_LIST + LIST_NEW, "the runs after, or a PNG",
         "FILE..."},
        {"min-change", 0, POPT_ARG_STRING, NULL, TEXT_MIN_CHANGE + 1,
         "the smallest change that matters (" DEFAULT_MIN_CHANGE ")", "PERCENT"},
        {"vary", 0, POPT_ARG_ARGV, (void *)&args.varied, 0, "a difference that is the point",
         "KEY"},
        {"run", 0, POPT_ARG_STRING, NULL, FIRST_LIST + LIST_COMMANDS, "record two commands in turn",
         "BASE NEW"},
        {"runs", 0, POPT_ARG_INT, &args.recorded.runs, 0, "of each command (5)", "N"},
        {"sample", 0, POPT_ARG_NONE, &args.recorded.sample, 0, "name the functions that changed",
         NULL},
        {"preload", 0, POPT_ARG_NONE, &args.recorded.preload, 0, "the commands have no meter",
         NULL},
        {"keep", 0, POPT_ARG_STRING, NULL, TEXT_KEEP + 1, "leave their captures here", "FOLDER"},
        {"tolerance", 0, POPT_ARG_INT, &args.tolerance, 0,
         "by which a pixel's channel may differ (0)", "N"},
        {NULL, 0, POPT_ARG_INCLUDE_TABLE, args.job.options, 0, NULL, NULL},
        POPT_TABLEEND};
    int status;
    if (analysis_job_parse(&args.job, count, arguments, options,
                           "--base FILE... --new FILE... [OPTION...]", &status)) {
        status = run(&args);
    }
    release_words(args.varied);
    return analysis_job_finish(&args.job, status);
}
