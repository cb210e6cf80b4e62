/* kerf bench: see docs/bench.md. */
#include "commands.h"

#include "bench.h"
#include "console.h"
#include "options.h"
#include "tools/writing/wording.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COMMAND "kerf bench"

enum { SCENARIO, LEVEL, MODE, REFERENCE, TEXT_COUNT };

typedef struct request {
    char *texts[TEXT_COUNT];
    int threads, hard, budget_us, health, json, help;
} request;

/* ---- Results ---- */

static void print_record(void *out, const char *line, size_t length)
{
    console_clear_progress(out);
    fwrite(line, 1, length, stdout);
    fflush(stdout);
}

static void print_row(const bench_row *row, int name_width)
{
    const bench_record *record = &row->kerf;
    fprintf(stderr, "%-*s  %-18s %9u %9s %9s", name_width, record->scenario, record->mode,
            record->triangles, kerf_format_ns(record->times.p50_ns).text,
            kerf_format_ns(record->times.p99_ns).text);
    if (row->reference_p50_ns > 0 && record->times.p50_ns > 0) {
        double ratio = row->reference_p50_ns / (double)record->times.p50_ns;
        fprintf(stderr, " %10s %8.*fx", kerf_format_ns((uint64_t)row->reference_p50_ns).text,
                ratio < 100 ? 2 : 0, ratio);
    }
    fputc('\n', stderr);
}

static void print_table(const bench_table *table, bool has_reference)
{
    int name_width = (int)strlen("scenario");
    for (uint32_t i = 0; i < table->count; i++) {
        name_width = KERF_MAX(name_width, (int)strlen(table->rows[i].kerf.scenario));
    }
    fprintf(stderr, "\n%-*s  %-18s %9s %9s %9s%s\n", name_width, "scenario", "mode", "triangles",
            "median", "p99", has_reference ? "  reference     ratio" : "");
    for (uint32_t i = 0; i < table->count; i++) {
        print_row(&table->rows[i], name_width);
    }
}

static int run(bench_plan *plan)
{
    console out;
    console_begin(&out);
    console_attach(&out, &plan->options);
    bench_table table;
    kerf_message error;
    bool done = bench_run(plan, &table, &error);
    if (table.count > 0 && kerf_stderr_is_terminal()) {
        print_table(&table, plan->reference);
    }
    if (!done) {
        console_error(&out, &error);
    }
    return done ? STATUS_DONE : STATUS_FAILED;
}

/* ---- Arguments ---- */

static void print_names(void)
{
    puts("\nScenarios (* only by name):");
    for (size_t i = 0; i < SCENARIO_COUNT; i++) {
        printf("  %s%s\n", scenarios[i].name, i < STANDARD_SCENARIOS ? "" : " *");
    }
    puts("\nHard scenes, which run in the modes fresh and edits (by name, or with --hard):");
    for (uint32_t i = 0; i < HARD_SCENE_COUNT; i++) {
        printf("  %s\n", hard_scene(i).name);
    }
    puts("\nModes (* only by name):");
    for (size_t i = 0; i < MODE_COUNT; i++) {
        printf("  %s%s\n", bench_modes[i].name, i < STANDARD_MODES ? "" : " *");
    }
}

static int run_with_reference(bench_plan *plan, const char *command)
{
    const char **words = NULL;
    int count;
    int error = command && *command ? poptParseArgvString(command, &count, &words) : 0;
    if (error) {
        return console_wrong_usage(COMMAND, "the reference's command", poptStrerror(error));
    }
    plan->reference = words;
    int status = run(plan);
    free(words);
    return status;
}

/* NULL if the options agree. */
static const char *find_conflict(const request *job, const bench_plan *plan)
{
    bool has_edits = plan->is_hard || (plan->scenario && plan->scenario->edit_count > 0);
    bool names_edits = bench_needs_edits(plan->mode);
    if (plan->scenario && plan->level) {
        return "give --scenario or --level, not both";
    }
    if (plan->is_hard && (plan->scenario || plan->level)) {
        return "--hard runs all the hard scenes, so give no --scenario or --level";
    }
    if (names_edits && !has_edits) {
        return "that mode needs --hard, or a hard scene that has edits";
    }
    if (job->budget_us != 0 && (!has_edits || (plan->mode && !names_edits))) {
        return "--budget-us is for the modes edits and destruction, on a hard scene that has edits";
    }
    return job->budget_us < 0 ? "--budget-us needs 0 or more"
           : job->threads < 1 ? "--threads needs 1 or more"
                              : NULL;
}

static int check_and_run(const request *job, const char *stray)
{
    if (stray) {
        return console_wrong_usage(COMMAND, stray, "name it with --scenario or --level");
    }
    char *const *texts = job->texts;
    bench_plan plan = {.scenario = texts[SCENARIO] ? scenario_named(texts[SCENARIO]) : NULL,
                       .level = texts[LEVEL],
                       .is_hard = job->hard,
                       .budget_ns = (uint64_t)job->budget_us * 1000,
                       .mode = texts[MODE] ? bench_mode_named(texts[MODE]) : NULL,
                       .health = job->health,
                       .options = {.threads = {.count = (uint32_t)job->threads}},
                       .print = print_record};
    scenario hard;
    if (texts[SCENARIO] && hard_scene_named(texts[SCENARIO], &hard)) {
        plan.scenario = &hard;
    }
    if (texts[SCENARIO] && !plan.scenario) {
        return console_wrong_usage(COMMAND, texts[SCENARIO], "there is no such scenario");
    }
    if (texts[MODE] && !plan.mode) {
        return console_wrong_usage(COMMAND, texts[MODE], "there is no such mode");
    }
    const char *conflict = find_conflict(job, &plan);
    if (conflict) {
        return console_wrong_usage(COMMAND, "", conflict);
    }
    return run_with_reference(&plan,
                              texts[REFERENCE] ? texts[REFERENCE] : getenv("KERF_BENCH_REFERENCE"));
}

int command_bench(int count, const char **arguments)
{
    request job = {.threads = 1};
    const struct poptOption options[] = {
        {"scenario", 0, POPT_ARG_STRING, NULL, SCENARIO + 1, "measure this scenario alone", "NAME"},
        {"level", 0, POPT_ARG_STRING, NULL, LEVEL + 1,
         "measure every brush of a .map, a .json scene or a model", "FILE"},
        {"hard", 0, POPT_ARG_NONE, &job.hard, 0, "measure all the hard scenes", NULL},
        {"mode", 0, POPT_ARG_STRING, NULL, MODE + 1, "measure this mode alone", "MODE"},
        {"budget-us", 0, POPT_ARG_INT, &job.budget_us, 0,
         "give each call after an edit this many microseconds", "N"},
        {"threads", 0, POPT_ARG_INT, &job.threads, 0, "how many; by default one", "N"},
        {"reference", 0, POPT_ARG_STRING, NULL, REFERENCE + 1,
         "compare with this program; by default $KERF_BENCH_REFERENCE", "COMMAND"},
        {"health", 0, POPT_ARG_NONE, &job.health, 0, "check the reference, and time nothing", NULL},
        {"json", 0, POPT_ARG_NONE, &job.json, 0, "no effect: the output is always JSON Lines",
         NULL},
        {"help", 'h', POPT_ARG_NONE, &job.help, 0, "show this", NULL},
        POPT_TABLEEND};
    poptContext parser = poptGetContext(NULL, count, arguments, options, 0);
    int status;
    if (read_options_or_help(COMMAND, parser, job.texts, &job.help, &status)) {
        status = check_and_run(&job, poptPeekArg(parser));
    } else if (status == STATUS_DONE) {
        print_names();
    }
    release_options(parser, job.texts, TEXT_COUNT);
    return status;
}
